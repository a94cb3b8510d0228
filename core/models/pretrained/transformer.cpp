#include "core/models/pretrained/transformer.h"

#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/kernels/algebra.h"
#include "core/models/pretrained/model_folder.h"

namespace attnlab {
namespace {

constexpr int likeliestTokens = 5;
constexpr int usualContinuation = 20;
/// No real text this long fits a model, so it is refused without the wait for its tokens.
constexpr std::size_t longestTextBytes = std::size_t{1} << 18U;

/// One block below the other, with zeros to the right of the narrower ones.
FloatMatrix stackedBlocks(std::vector<FloatMatrix> blocks)
{
    if (blocks.size() == 1)
        return std::move(blocks.front());
    int rows = 0;
    for (const FloatMatrix& block : blocks)
        rows += block.rows();
    FloatMatrix whole(rows, blocks.back().cols());
    for (int row = 0; const FloatMatrix& block : blocks)
        for (int r = 0; r < block.rows(); ++r)
            std::copy_n(block.row(r).begin(), block.cols(), whole.row(row++).begin());
    return whole;
}

} // namespace

std::vector<int> TransformerRun::output() const
{
    return collect(written, [](const WrittenToken& token) { return token.chosen.piece.id; });
}

Transformer::Transformer(const std::filesystem::path& folder, const ModelConfig& config)
    : m_family(familyOf(config)), m_tensors(weightFiles(folder)), m_network(m_family.network(config, m_tensors))
{
}

Work<std::shared_ptr<const Transformer>> Transformer::load(std::filesystem::path folder)
{
    const std::shared_ptr<Transformer> model(new Transformer(folder, ModelConfig(folder / "config.json")));
    model->m_tokenizer = co_await model->m_family.tokenizer(folder);
    const int rows = std::max(model->m_network.encoder.tokens.rows, model->m_network.decoder.tokens.rows);
    if (const int tokens = model->m_tokenizer->size(); tokens > rows)
        refuse("{}: the tokenizer has {} tokens, but the model has only {}", folder.string(), tokens, rows);
    co_await model->m_tensors.readMatrices();
    co_return model;
}

std::vector<int> Transformer::checkedTokens(std::string_view text) const
{
    if (text.size() > longestTextBytes)
        refuse("the text has {} bytes, far past this model’s limit of {} tokens", text.size(), tokenLimit());
    std::vector<int> tokens = m_tokenizer->encode(text);
    if (sizeOf(tokens) > tokenLimit())
        refuse("the text has {} tokens, past this model’s limit of {}", tokens.size(), tokenLimit());
    return tokens;
}

WrittenToken Transformer::choose(FloatMatrix state, int listed, const std::string* forced) const
{
    const FloatMatrix logits = m_network.output(state);
    if (!kernels<float>().allFinite(logits))
        refuse("the model’s weights are damaged: an output score is not finite");
    const FloatMatrix probabilities = softmaxOf(logits);
    const auto choice = [&](int id) {
        return Prediction{{id, m_tokenizer->piece(id)}, logits(0, id), probabilities(0, id)};
    };

    const std::vector<int> ids = indicesOfLargest(logits.values(), listed);
    WrittenToken token{std::move(state), collect(ids, choice), choice(ids.front()), forced != nullptr};
    if (forced != nullptr) {
        const std::optional<int> id = m_tokenizer->idOf(*forced);
        if (!id || *id >= logits.cols())
            refuse("the forced word {} is not one of this model’s pieces", inQuotes(*forced));
        token.chosen = choice(*id);
    }
    return token;
}

int Transformer::stepLimit(const std::vector<int>& input, int maxSteps) const
{
    const int usual = crosses() ? 2 * sizeOf(input) + usualContinuation : usualContinuation;
    return std::min(maxSteps > 0 ? maxSteps : usual, tokenLimit() - (crosses() ? 0 : sizeOf(input)));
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
        const std::uintmax_t vectors = queries * (m_network.stack(part).tokens.cols + inner) + 2 * keys * inner;
        bytes += sizeof(float) * m_network.layerCount(part) * (weightCopies * heads * queries * keys + vectors);
    }
    if (bytes > limits::traceBytes)
        refuse("{} heads over {} tokens need {} MB, past the limit of {} GB for a scene", m_network.allHeads().size(),
               std::max(read, decoded), bytes >> 20U, limits::traceBytes >> 30U);
}

Beam Transformer::searchOutputs(const std::vector<int>& input, int width) const
{
    NetworkState read;
    m_network.encode(input, read).finish();
    const auto extend = [this](NetworkState& state, int /*step*/, const Piece* last, int count) {
        FloatMatrix final = m_network.decode({last != nullptr ? last->id : m_network.startToken}, state).finish();
        state.weightBlocks.clear(); // each candidate copies the state
        return collect(choose(std::move(final), count, nullptr).likeliest, [](const Prediction& next) {
            return Continuation{next.piece, std::log(next.probability)};
        });
    };
    return searchBeam(NetworkState{.encoded = std::move(read.encoded)},
                      {width, stepLimit(input, 0), m_network.stopToken}, extend)
        .finish();
}

Work<> Transformer::write(TransformerRun& run, const TransformerOptions& options) const
{
    const int steps = stepLimit(run.input, options.maxSteps);
    std::vector<int> next = crosses() ? std::vector{m_network.startToken} : run.input;
    for (int step = 0; step < steps && !run.stopped; ++step) {
        run.decoderInput.insert(run.decoderInput.end(), next.begin(), next.end());
        FloatMatrix state = co_await m_network.decode(next, run.state);
        const auto forced = options.forcedWords.find(step);
        run.written.push_back(
            choose(std::move(state), likeliestTokens, forced == options.forcedWords.end() ? nullptr : &forced->second));
        next = {run.written.back().chosen.piece.id};
        run.stopped = next.front() == m_network.stopToken;
    }
    if (!crosses()) { // a continued text has a row for every token, so its last token is read too
        run.decoderInput.insert(run.decoderInput.end(), next.begin(), next.end());
        co_await m_network.decode(next, run.state);
    }
    const std::string text = m_tokenizer->decode(run.output());
    run.text = crosses() ? trimmed(text) : text;
}

Work<TransformerRun> Transformer::run(std::string text, TransformerOptions options) const
{
    TransformerRun run{.input = checkedTokens(text)};
    if (run.input.empty()) // GPT-2 saw its stop token before the start of every text
        run.input = {std::min(m_network.stopToken, m_network.decoder.tokens.rows - 1)};
    const int encoderLayers = m_network.layerCount(Part::Encoder);
    const int decoderLayers = m_network.layerCount(Part::Decoder);
    const int steps = decoderLayers > 0 ? stepLimit(run.input, options.maxSteps) : 0;
    checkRunSize(sizeOf(run.input), steps + (crosses() ? 0 : sizeOf(run.input)), options.weightCopies);

    run.state.headsOff = options.headsOff;
    run.state.recorder = options.recorder;
    run.state.progress.total = encoderLayers + decoderLayers * (crosses() ? steps : steps + 1);
    if (encoderLayers > 0)
        co_await m_network.encode(run.input, run.state);
    if (decoderLayers > 0)
        co_await write(run, options);
    for (auto& head : run.state.weightBlocks) {
        run.weights[head.first] = stackedBlocks(std::move(head.second));
        co_yield run.state.progress;
    }
    run.state.weightBlocks.clear();
    co_return run;
}

TransformerRun Transformer::translate(std::string_view english, int beamWidth) const
{
    if (!crosses())
        refuse("a {} model cannot translate; that takes T5", m_family.title);
    const std::string text = std::string(translationPrefix).append(english);
    TransformerOptions options;
    if (beamWidth > 1)
        for (int step = 0; const Piece& piece : winnerOf(searchOutputs(checkedTokens(text), beamWidth)))
            options.forcedWords[step++] = piece.text;
    return run(text, options).finish();
}

} // namespace attnlab
