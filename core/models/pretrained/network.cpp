#include "core/models/pretrained/network.h"

#include "core/kernels/algebra.h"
#include "core/kernels/tasks.h"

namespace attnlab {
namespace {

constexpr int rowsThatRepayThreads = 16;

FloatMatrix embedded(const Stack& stack, std::span<const int> tokens, int firstPosition)
{
    FloatMatrix x(sizeOf(tokens), stack.tokens.cols);
    for (int r = 0; r < x.rows(); ++r) {
        const auto add = [&](MatrixSpan<const float> table, int row) {
            if (table.rows > 0)
                kernels<float>().addScaled(x.row(r).data(), table.row(row).data(), x.cols(), 1);
        };
        add(stack.tokens, tokens[r]);
        add(stack.segments, 0);
        add(stack.positions, firstPosition + r);
    }
    return x;
}

/// Multi-head attention for new rows `x`, whose keys and values join those of the earlier rows.
FloatMatrix attendInLayer(const Network& network, Part part, int layer, const FloatMatrix& x, NetworkState& state)
{
    const AttentionLayer& weights = network.attentionLayer(part, layer);
    state.layers[part].resize(network.layerCount(part));
    LayerMemory& memory = state.layers[part][layer];
    const int past = memory.queries.rows();
    memory.inputs.appendRows(x);
    if (weights.together) {
        const FloatMatrix all = (*weights.together)(x);
        for (int i = 0; FloatMatrix * third : {&memory.queries, &memory.keys, &memory.values})
            third->appendRows(all.span().middleCols(i++ * all.cols() / 3, all.cols() / 3));
    } else {
        memory.queries.appendRows(weights.query(x));
        if (part != Part::Cross || past == 0) {
            const FloatMatrix& source = part == Part::Cross ? state.encoded : x;
            memory.keys.appendRows(weights.key(source));
            memory.values.appendRows(weights.value(source));
        }
    }

    const int width = network.headWidth;
    FloatMatrix contexts(x.rows(), network.heads * width);
    std::vector<FloatMatrix> attended(network.heads);
    forEachTask(network.heads, x.rows() >= rowsThatRepayThreads, [&](int head) {
        const auto ofHead = [&](FloatMatrix& all) { return all.span().middleCols(head * width, width); };
        const Attention<float> attention(network.headOptions({part, layer, head}, past, x.rows(), memory.keys.rows()),
                                         width, ofHead(memory.keys), ofHead(memory.values));
        const MatrixSpan<float> queries = ofHead(memory.queries).middleRows(past, x.rows());
        const MatrixSpan<float> numbers = (attended[head] = FloatMatrix(x.rows(), memory.keys.rows())).span();
        attention.score(queries, 0, numbers);
        attention.mask(queries, 0, numbers);
        attention.normalize(numbers, {}, {});
        if (!state.headsOff.contains({part, layer, head}))
            attention.mix(numbers, ofHead(contexts));
    });
    for (int head = 0; head < network.heads; ++head)
        state.weightBlocks[{part, layer, head}].push_back(std::move(attended[head]));
    return weights.output(contexts);
}

Work<FloatMatrix> runStack(const Network& network, Part part, const std::vector<int>& tokens, NetworkState& state)
{
    const Stack& stack = network.stack(part);
    const int past = state.layers.contains(part) ? state.layers[part][0].queries.rows() : 0;
    const FloatMatrix embeddings = embedded(stack, tokens, past);
    FloatMatrix x = stack.normFirst ? embeddings : stack.norm(embeddings);
    const auto record = [&](int layer, Sublayer sublayer, const FloatMatrix& added) {
        if (state.recorder)
            state.recorder({part, layer, sublayer, past, added, x});
    };
    const auto addResidual = [&](int layer, Sublayer sublayer, const LayerNorm& norm, const auto& f) {
        const FloatMatrix added = stack.normFirst ? f(norm(x)) : f(x);
        x = stack.normFirst ? sumOf(std::move(x), added) : norm(sumOf(std::move(x), added));
        record(layer, sublayer, added);
    };

    record(0, Sublayer::Embedding, embeddings);
    for (int i = 0; i < sizeOf(stack.layers); ++i) {
        const TransformerLayer& layer = stack.layers[i];
        addResidual(i, Sublayer::SelfAttention, layer.self.norm,
                    [&](const FloatMatrix& in) { return attendInLayer(network, part, i, in, state); });
        co_yield state.progress;
        if (layer.cross) {
            addResidual(i, Sublayer::CrossAttention, layer.cross->norm,
                        [&](const FloatMatrix& in) { return attendInLayer(network, Part::Cross, i, in, state); });
            co_yield state.progress;
        }
        addResidual(i, Sublayer::FeedForward, layer.feedForward.norm, layer.feedForward);
        ++state.progress.done;
        co_yield state.progress;
    }
    if (stack.normFirst)
        x = stack.norm(std::move(x));
    co_return x;
}

} // namespace

std::string partName(Part part)
{
    return part == Part::Encoder ? "encoder" : part == Part::Decoder ? "decoder" : "cross";
}

std::string HeadId::name() const
{
    return fmt::format("{}/layer-{}/head-{}", partName(part), layer + 1, head + 1);
}

int Network::layerCount(Part part) const
{
    return part == Part::Cross && encoder.layers.empty() ? 0 : sizeOf(stack(part).layers);
}

const AttentionLayer& Network::attentionLayer(Part part, int layer) const
{
    const TransformerLayer& whole = stack(part).layers[layer];
    return part == Part::Cross && whole.cross ? *whole.cross : whole.self;
}

std::vector<HeadId> Network::allHeads() const
{
    std::vector<HeadId> ids;
    for (const Part part : allParts)
        for (int layer = 0; layer < layerCount(part); ++layer)
            for (int head = 0; head < heads; ++head)
                ids.push_back({part, layer, head});
    return ids;
}

AttentionOptions Network::headOptions(HeadId id, int firstQuery, int queries, int keys) const
{
    assert(firstQuery == 0 || queries == 1);
    AttentionOptions options;
    options.score.kind = scalesScores ? "scaled-dot" : "dot";
    options.mask.causal = id.part == Part::Decoder && firstQuery == 0;
    if (const auto& bias = stack(id.part).positionBias; bias && id.part != Part::Cross)
        options.bias = (*bias)(id.head, firstQuery, queries, keys);
    return options;
}

Work<> Network::encode(std::vector<int> tokens, NetworkState& state) const
{
    state.encoded = co_await runStack(*this, Part::Encoder, tokens, state);
}

Work<FloatMatrix> Network::decode(std::vector<int> tokens, NetworkState& state) const
{
    const FloatMatrix states = co_await runStack(*this, Part::Decoder, tokens, state);
    FloatMatrix last = states.middleRows(states.rows() - 1, 1);
    for (float& value : last.values())
        value *= outputScale;
    co_return last;
}

} // namespace attnlab
