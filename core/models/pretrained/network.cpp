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
    forEachTask(network.heads, x.rows() >= rowsThatRepayThreads, [&](int head) {
        if (state.headsOff.contains({part, layer, head}))
            return;
        const auto ofHead = [&](FloatMatrix& all) { return all.span().middleCols(head * width, width); };
        FloatMatrix attended(x.rows(), memory.keys.rows());
        Attention<float>(network.headOptions({part, layer, head}, past, x.rows(), memory.keys.rows()), width,
                         ofHead(memory.keys), ofHead(memory.values))
            .attendInto(ofHead(memory.queries).middleRows(past, x.rows()), 0, attended.span(), ofHead(contexts));
    });
    return weights.output(contexts);
}

FloatMatrix runStack(const Network& network, Part part, std::span<const int> tokens, NetworkState& state,
                     const std::stop_token& stop)
{
    const Stack& stack = network.stack(part);
    FloatMatrix x = embedded(stack, tokens, state.layers.contains(part) ? state.layers[part][0].queries.rows() : 0);
    if (!stack.normFirst)
        x = stack.norm(x);
    const auto addResidual = [&](const LayerNorm& norm, const auto& sublayer) {
        if (stop.stop_requested())
            throw Cancelled();
        x = stack.normFirst ? sumOf(sublayer(norm(x)), x) : norm(sumOf(sublayer(x), x));
    };
    for (int i = 0; i < sizeOf(stack.layers); ++i) {
        const TransformerLayer& layer = stack.layers[i];
        addResidual(layer.self.norm, [&](const FloatMatrix& in) { return attendInLayer(network, part, i, in, state); });
        if (layer.cross)
            addResidual(layer.cross->norm,
                        [&](const FloatMatrix& in) { return attendInLayer(network, Part::Cross, i, in, state); });
        addResidual(layer.feedForward.norm, layer.feedForward);
    }
    return stack.normFirst ? stack.norm(x) : x;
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

void Network::encode(std::span<const int> tokens, NetworkState& state, const std::stop_token& stop) const
{
    state.encoded = runStack(*this, Part::Encoder, tokens, state, stop);
}

FloatMatrix Network::decode(std::span<const int> tokens, NetworkState& state, const std::stop_token& stop) const
{
    FloatMatrix last = runStack(*this, Part::Decoder, tokens, state, stop).middleRows(sizeOf(tokens) - 1, 1);
    for (float& value : last.values())
        value *= outputScale;
    return last;
}

} // namespace attnlab
