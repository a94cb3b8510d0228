#include "core/models/transformer/transformer.h"

#include "core/base/names.h"
#include "core/models/pretrained/model_folder.h"
#include "core/models/translation.h"
#include "core/text/unicode.h"

namespace attnlab {
namespace {

constexpr int usualContinuation = 20;
/// No real text this long fits a model, so it is refused without the wait for its tokens.
constexpr std::size_t longestTextBytes = std::size_t{1} << 18U;

} // namespace

Transformer::Transformer(const std::filesystem::path& folder, const ModelConfig& config)
{
    const Family& family = familyOf(config);
    m_tensors = std::make_unique<TensorStore>(weightFiles(folder));
    m_network = family.network(config, *m_tensors);
}

Transformer::Transformer(TransformerParts parts)
    : m_parts(std::move(parts).checked()), m_network(m_parts->design.network(parametersOf(m_parts->weights))),
      m_tokenizer(subwordTokenizer(m_parts->source)), m_targetTokenizer(subwordTokenizer(m_parts->target))
{
}

Work<std::shared_ptr<const Transformer>> Transformer::load(std::filesystem::path folder)
{
    const ModelConfig config(folder / "config.json");
    const std::shared_ptr<Transformer> model(new Transformer(folder, config));
    model->m_tokenizer = co_await familyOf(config).tokenizer(folder);
    const int rows = std::max(model->m_network.encoder.tokens.rows(), model->m_network.decoder.tokens.rows());
    if (const int tokens = model->m_tokenizer->size(); tokens > rows)
        refuse("{}: the tokenizer has {} tokens, but the model has only {}", folder.string(), tokens, rows);
    co_await model->m_tensors->readMatrices();
    co_return model;
}

std::vector<int> Transformer::checkedTokens(std::string_view text) const
{
    if (text.size() > longestTextBytes)
        refuse("the text has {} bytes, far past this model’s limit of {} tokens", text.size(), tokenLimit());
    std::vector<int> tokens = m_tokenizer->encode(text);
    if (sizeOf(tokens) > tokenLimit())
        refuse("the text has {} tokens, past this model’s limit of {}", tokens.size(), tokenLimit());
    if (m_parts && tokens.size() == 1)
        refuse("the sentence is empty, so there is nothing to translate");
    if (tokens.empty()) // GPT-2 saw its stop token before the start of every text
        return {std::min(m_network.stopToken, m_network.decoder.tokens.rows() - 1)};
    return tokens;
}

WritingOptions Transformer::writingOptions(const std::vector<int>& input, const TransformerOptions& options) const
{
    const Tokenizer& target = tokenizer(Part::Decoder);
    WritingOptions writing{.name = [&target](int id) { return target.piece(id); },
                           .whatIfs = options.whatIfs,
                           .sampling = options.sampling,
                           .beamWidth = options.beamWidth,
                           .readsLast = !crosses(),
                           .keepsStreams = options.keepsStreams};
    if (options.promptOnly && crosses())
        refuse("only a language model can read a text and write nothing; this one translates");
    if (m_network.decoder.layers.empty() || options.promptOnly)
        return writing;
    checkForcedWeights(options.whatIfs.sourceWeights, sizeOf(input));
    if (options.forcedTarget && m_parts)
        for (int step = 0; const Piece& piece : targetPieces(m_parts->target, *options.forcedTarget))
            writing.forced[step++] = piece.id;
    const int usual = std::max(crosses() ? 2 * sizeOf(input) : 0, sizeOf(writing.forced)) + usualContinuation;
    writing.steps =
        std::min(options.maxSteps > 0 ? options.maxSteps : usual, tokenLimit() - (crosses() ? 0 : sizeOf(input)));
    for (const auto& [step, word] : options.forcedWords) {
        const std::optional<int> id = target.idOf(word);
        if (!id || *id >= m_network.output.outputs())
            refuse("the forced word {} is not one of this model’s pieces", inQuotes(word));
        writing.forced[step] = *id;
    }
    return writing;
}

/// For `read` tokens in the encoder and `decoded` in the decoder.
void Transformer::checkRunSize(int read, int decoded, int weightCopies) const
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
        refuse("{} heads over {} tokens need {} MB, past the limit of {} GB for a scene", m_network.allHeads().size(),
               std::max(read, decoded), bytes >> 20U, limits::traceBytes >> 30U);
}

Work<TransformerRun> Transformer::run(std::string text, TransformerOptions options) const
{
    const std::vector<int> input = checkedTokens(text);
    const WritingOptions writing = writingOptions(input, options);
    checkRunSize(sizeOf(input), writing.steps + (crosses() ? 0 : sizeOf(input)), options.weightCopies);
    Work<TransformerRun> running = runNetwork(m_network, input, writing);
    TransformerRun run = co_await running;
    run.text = tokenizer(Part::Decoder).decode(run.output());
    if (crosses())
        run.text = std::string(trimmed(run.text));
    if (m_parts && startsWithCapital(text))
        run.text = withCapital(run.text);
    co_return run;
}

TransformerRun Transformer::translate(std::string_view english, int beamWidth) const
{
    if (!crosses())
        refuse("this model cannot translate; that takes an encoder and a decoder, as T5 has");
    return run(std::string(m_parts ? "" : translationPrefix).append(english),
               {.beamWidth = beamWidth, .keepsStreams = false})
        .finish();
}

} // namespace attnlab
