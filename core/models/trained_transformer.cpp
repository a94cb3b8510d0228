#include "core/models/trained_transformer.h"

#include "core/base/names.h"
#include "core/models/decoding/translation.h"
#include "core/models/pretrained/model_folder.h"
#include "core/text/unicode.h"

#include <numeric>

namespace attnlab {
namespace {

/// What T5 was trained to see before a sentence to translate.
constexpr std::string_view translationPrefix = "translate English to French: ";
constexpr int usualContinuation = 20;
constexpr int usualAnswer = 60;
/// No real text this long fits a model, so it is refused without the wait for its tokens.
constexpr std::size_t longestTextBytes = std::size_t{1} << 18U;

/// The tokens that spell the last mention of a text.
std::pair<int, int> stretchOf(std::string_view text, const std::vector<int>& tokens, const Tokenizer& tokenizer)
{
    std::string spelt;
    std::vector<std::size_t> ends;
    ends.reserve(tokens.size());
    for (const int id : tokens)
        ends.push_back((spelt += tokenizer.spelt(id)).size());
    const std::size_t start = spelt.rfind(trimmed(text));
    if (start == std::string::npos)
        return {0, sizeOf(tokens)};
    return {std::ranges::upper_bound(ends, start) - ends.begin(),
            std::ranges::lower_bound(ends, start + trimmed(text).size()) - ends.begin() + 1};
}

} // namespace

TrainedTransformer::TrainedTransformer(const std::filesystem::path& folder, const ModelConfig& config)
{
    const Family& family = familyOf(config);
    requirePlainModel(folder, config);
    m_tensors = std::make_unique<TensorStore>(weightFiles(folder));
    m_network = family.network(config, *m_tensors);
    if (family.writes) {
        m_writingProblem = readGeneration(folder, config, m_network);
        m_chat = ChatForm::of(folder);
    }
    if (family.tokenizer == nullptr) {
        m_pictureReader = PictureReader::of(folder);
        m_tokenizer = namingTokenizer(m_pictureReader->rowNames());
    }
}

TrainedTransformer::TrainedTransformer(TransformerParts parts)
    : m_parts(std::move(parts).checked()), m_network(m_parts->design.network(parametersOf(m_parts->weights))),
      m_tokenizer(subwordTokenizer(m_parts->source, m_parts->design.form)),
      m_targetTokenizer(subwordTokenizer(m_parts->target, m_parts->design.form))
{
}

Work<std::shared_ptr<const TrainedTransformer>> TrainedTransformer::load(std::filesystem::path folder)
{
    const ModelConfig config(folder / "config.json");
    const std::shared_ptr<TrainedTransformer> model(new TrainedTransformer(folder, config));
    if (!model->m_pictureReader) {
        model->m_tokenizer = co_await familyOf(config).tokenizer(folder);
        Network<float>& network = model->m_network;
        const int rows = std::max(network.encoder.tokens.rows(), network.decoder.tokens.rows());
        if (const int tokens = model->m_tokenizer->size(); tokens > rows)
            refuse("{folder}: the tokenizer has {tokens} tokens, but the model has only {rows}", folder.string(),
                   tokens, rows);
        network.encoder.separator = model->m_tokenizer->idInRole("sep_token");
        network.maskToken = model->m_tokenizer->idInRole("mask_token");
    }
    co_await model->m_tensors->readMatrices();
    co_return model;
}

std::string TrainedTransformer::outputName(int id) const
{
    return m_network.labels.empty() ? tokenizer(Part::Decoder).piece(id) : m_network.labels[id];
}

std::vector<int> TrainedTransformer::checkedTokens(const std::string& text, const TransformerOptions& options) const
{
    if (m_pictureReader.has_value() != options.picture.has_value())
        throw Error(options.picture ? say("this model reads a text, not a picture")
                                    : say("this model reads a picture: open, paste or drop one, or give --image"));
    if (options.picture) {
        std::vector<int> rows(m_network.maxTokens);
        std::iota(rows.begin(), rows.end(), 0);
        return rows;
    }
    if (text.size() > longestTextBytes)
        refuse("the text has {bytes} bytes, far past this model’s limit of {tokens} tokens", text.size(), tokenLimit());
    std::vector<int> tokens = options.chat ? m_tokenizer->encodeBare(m_chat.around(text)) : m_tokenizer->encode(text);
    if (sizeOf(tokens) > tokenLimit())
        refuse("the text has {tokens} tokens, past this model’s limit of {limit}", tokens.size(), tokenLimit());
    if (m_parts && crosses() && tokens.size() == 1)
        refuse("the sentence is empty, so there is nothing to translate");
    if (!tokens.empty())
        return tokens;
    if (m_network.startToken < 0 || crosses())
        refuse("the text is empty");
    return {m_network.startToken};
}

WritingOptions TrainedTransformer::writingOptions(const std::vector<int>& input,
                                                  const TransformerOptions& options) const
{
    const Tokenizer& target = tokenizer(Part::Decoder);
    WritingOptions writing{.name = [this](int id) { return outputName(id); },
                           .whatIfs = options.whatIfs,
                           .sampling = options.sampling,
                           .beamWidth = options.beamWidth,
                           .readsLast = !crosses(),
                           .keepsStreams = options.keepsStreams};
    if (m_pictureReader && options.picture)
        writing.pixels = m_pictureReader->patches(m_pictureReader->resized(*options.picture));
    if (options.promptOnly && crosses())
        refuse("only a language model can read a text and generate nothing; this one translates");
    if (m_network.decoder.layers.empty() || options.promptOnly)
        return writing;
    if (!m_writingProblem.empty())
        throw Error(m_writingProblem);
    if (options.beamWidth > 1 && crosses() && !m_network.otherStopTokens.empty())
        refuse("a beam ends at one end-of-sequence token, but this model’s eos_token_id lists several");
    checkForcedWeights(options.whatIfs.sourceWeights, sizeOf(input));
    if (options.forcedTarget && m_parts)
        for (int step = 0; const Piece& piece : targetPieces(m_parts->target, *options.forcedTarget))
            writing.forced[step++] = piece.id;
    const int usual = std::max(crosses() ? 2 * sizeOf(input) : 0, sizeOf(writing.forced)) +
                      (options.chat ? usualAnswer : usualContinuation);
    writing.steps =
        std::min(options.maxSteps > 0 ? options.maxSteps : usual, tokenLimit() - (crosses() ? 0 : sizeOf(input)));
    for (const auto& [step, word] : options.forcedWords) {
        const std::optional<int> id = target.idOf(word);
        if (!id || *id >= m_network.output.outputs())
            refuse("the forced word {word} is not one of this model’s tokens", inQuotes(word));
        writing.forced[step] = *id;
    }
    return writing;
}

/// For `read` tokens in the encoder and `decoded` in the decoder.
void TrainedTransformer::checkRunSize(int read, int decoded, int weightCopies) const
{
    const std::uintmax_t heads = m_network.heads;
    const std::uintmax_t inner = heads * m_network.headWidth;
    std::uintmax_t bytes = 0;
    for (const Part part : allParts) {
        const std::uintmax_t queries = part == Part::Encoder ? read : decoded;
        const std::uintmax_t keys = part == Part::Decoder ? decoded : read;
        const std::uintmax_t streams = part == Part::Cross ? 1 : 2;
        const std::uintmax_t vectors =
            queries * (streams * m_network.stack(part).tokens.cols() + inner) + 2 * keys * inner;
        bytes += sizeof(float) * m_network.layerCount(part) * (weightCopies * heads * queries * keys + vectors);
    }
    if (bytes > limits::traceBytes)
        refuse("{heads} heads over {tokens} tokens need {bytes} MB, past the limit of {limit} GB for a scene",
               m_network.allHeads().size(), std::max(read, decoded), bytes >> 20U, limits::traceBytes >> 30U);
}

Work<TransformerRun> TrainedTransformer::run(std::string text, TransformerOptions options) const
{
    const std::vector<int> input = checkedTokens(text, options);
    const WritingOptions writing = writingOptions(input, options);
    checkRunSize(sizeOf(input), writing.steps + (crosses() ? 0 : sizeOf(input)), options.weightCopies);
    Work<TransformerRun> running = runNetwork(m_network, input, writing);
    TransformerRun run = co_await running;
    run.text = tokenizer(Part::Decoder).decode(run.output());
    if (options.chat)
        run.typed = stretchOf(text, input, *m_tokenizer);
    if (!run.filled.empty()) {
        std::vector<int> whole = run.input;
        for (const auto& [row, choice] : run.filled)
            whole[row] = choice.chosen.piece.id;
        run.text = m_network.labels.empty() ? std::string(trimmed(m_tokenizer->decode(whole))) : outputName(whole[0]);
    }
    if (crosses())
        run.text = std::string(trimmed(run.text));
    if (m_parts && m_parts->design.form == TextForm::Running) // each line's first token has the mark of a word's start
        std::erase_if(run.text, [last = ' '](char c) mutable { return std::exchange(last, c) == '\n' && c == ' '; });
    if (m_parts && crosses() && startsWithCapital(text))
        run.text = withCapital(run.text);
    co_return run;
}

TransformerRun TrainedTransformer::translate(std::string_view english, int beamWidth) const
{
    if (!crosses())
        refuse("this model cannot translate; that takes an encoder and a decoder, as T5 has");
    return run(std::string(m_parts ? "" : translationPrefix).append(english),
               {.beamWidth = beamWidth, .keepsStreams = false})
        .finish();
}

} // namespace attnlab
