#include "core/models/transformer/network.h"

#include "core/kernels/tasks.h"
#include "core/models/operations.h"

#include <numeric>

namespace attnlab {
namespace {

constexpr int rowsThatRepayThreads = 16;

/// With zeros in the new columns.
template <class T>
BasicMatrix<T> widenedTo(const BasicMatrix<T>& matrix, int cols)
{
    return matrix.rows() == 0 ? matrix : sideBySide(matrix, BasicMatrix<T>(matrix.rows(), cols - matrix.cols()));
}

/// Adds the queries of the new rows `x` to the memory, with their keys and values or, once, those of the source.
template <class T>
void remember(const Network<T>& network, Tape<T>& tape, const AttentionLayer<T>& layer, Variable<T> x,
              const BasicMatrix<T>* source, LayerMemory<T>& memory)
{
    const int past = memory.queries.rows();
    const auto turned = [&](Variable<T> rows) {
        return (network.rotary ? rotated(tape, *network.rotary, rows, network.headWidth, past) : rows).value;
    };
    if (layer.together) {
        const Variable<T> all = mapped(tape, *layer.together, x);
        const int width = all.cols() / 3;
        memory.queries.appendRows(turned(all.middleCols(0, width)));
        memory.keys.appendRows(turned(all.middleCols(width, width)));
        memory.values.appendRows(all.value.middleCols(2 * width, width));
        return;
    }
    memory.queries.appendRows(turned(mapped(tape, layer.query, x)));
    if (source == nullptr || past == 0) {
        const Variable<T> rows = source != nullptr ? Variable<T>{*source} : x;
        memory.keys.appendRows(turned(mapped(tape, layer.key, rows)));
        memory.values.appendRows(mapped(tape, layer.value, rows).value);
    }
}

/// Multi-head attention for the last `rows` queries in a layer's memory.
template <class T>
Variable<T> attendFromMemory(const Network<T>& network, Tape<T>& tape, Part part, int layer, int rows,
                             NetworkState<T>& state)
{
    const LayerMemory<T>& memory = state.layers.at(part)[layer];
    const int past = memory.queries.rows() - rows;
    const int keys = memory.keys.rows();
    const int width = memory.values.cols() / network.keyHeads;
    const WhatIfs& whatIfs = state.whatIfs;
    const MatrixSpan<T> contexts = tape.zeroed(rows, network.heads * width);
    std::vector<BasicMatrix<T>> attended(network.heads);
    forEachTask(network.heads, rows >= rowsThatRepayThreads, [&](int head) {
        const HeadId id{part, layer, head};
        const auto ofHead = [&](auto which) { return network.headColumns(state, id, which); };
        const Attention<T> attention(network.headOptions(id, past, rows, keys, whatIfs), network.headWidth,
                                     ofHead(&LayerMemory<T>::keys), ofHead(&LayerMemory<T>::values));
        const MatrixSpan<const T> queries = ofHead(&LayerMemory<T>::queries).middleRows(past, rows);
        const MatrixSpan<T> numbers = (attended[head] = BasicMatrix<T>(rows, keys)).span();
        std::vector<T> previous; // which only monotonic attention needs
        if (network.options && past > 0) {
            const BasicMatrix<T>& block = state.weightBlocks.at(id).back();
            previous.assign(block.row(block.rows() - 1).begin(), block.row(block.rows() - 1).end());
            previous.resize(keys);
        }
        attention.score(queries, 0, numbers);
        attention.mask(queries, part == Part::Cross ? past : 0, numbers);
        attention.normalize(numbers, {}, previous);
        if (part == Part::Cross && whatIfs.sourceWeights.contains(past))
            std::ranges::copy(whatIfs.sourceWeights.at(past), numbers.data);
        if (!whatIfs.headsOff.contains(id))
            attention.mix(numbers, contexts.middleCols(head * width, width));
    });
    for (int head = 0; head < network.heads; ++head)
        state.weightBlocks[{part, layer, head}].push_back(std::move(attended[head]));
    return {contexts};
}

template <class T>
BasicMatrix<T> passSublayer(const Network<T>& network, Tape<T>& tape, SublayerId id, const BasicMatrix<T>& x,
                            NetworkState<T>& state)
{
    const Attend<T> attend = [&](const AttentionLayer<T>& layer, Variable<T> read) {
        const Part part = id.headPart();
        state.layers[part].resize(network.layerCount(part));
        remember(network, tape, layer, read, part == Part::Cross ? &state.encoded : nullptr,
                 state.layers[part][id.layer]);
        return attendFromMemory(network, tape, part, id.layer, read.rows(), state);
    };
    tape.clear();
    const bool off = state.whatIfs.sublayersOff.contains(id);
    return BasicMatrix<T>(network.stack(id.part).pass(tape, id.layer, id.sublayer, {x}, attend, off).stream.value);
}

template <class T>
Work<BasicMatrix<T>> runStack(const Network<T>& network, Part part, const std::vector<int>& tokens,
                              NetworkState<T>& state)
{
    const Stack<T>& stack = network.stack(part);
    const std::vector<Sublayer> sublayers = stack.sublayers();
    std::vector<int> places(tokens.size());
    std::iota(places.begin(), places.end(), state.layers.contains(part) ? state.layers[part][0].queries.rows() : 0);
    Tape<T> tape;
    BasicMatrix<T> x((part == Part::Encoder ? stack.embedPart(tape, tokens, state.pixels, 0, sizeOf(tokens))
                                            : stack.embed(tape, tokens, places))
                         .stream.value);
    std::vector<BasicMatrix<T>>& streams = state.streams[part];
    streams.resize(stack.layers.size() * sublayers.size() + 1);
    auto stream = streams.begin();
    for (int layer = 0; layer < sizeOf(stack.layers); ++layer)
        for (const Sublayer sublayer : sublayers) {
            if (state.keepsStreams)
                (stream++)->appendRows(x);
            x = passSublayer(network, tape, {part, layer, sublayer}, x, state);
            state.progress.done += sublayer == Sublayer::FeedForward ? 1 : 0;
            co_yield state.progress;
        }
    if (state.keepsStreams)
        stream->appendRows(x);
    co_return BasicMatrix<T>(stack.finish(tape, {x}).value);
}

} // namespace

std::string partName(Part part)
{
    return part == Part::Encoder ? "encoder" : part == Part::Decoder ? "decoder" : "cross";
}

std::string sublayerName(Sublayer sublayer)
{
    return std::array{"attention", "cross-attention", "feed-forward"}.at(static_cast<std::size_t>(sublayer));
}

std::string HeadId::name() const
{
    return fmt::format("{}/layer-{}/head-{}", partName(part), layer + 1, head + 1);
}

std::string SublayerId::name() const
{
    return fmt::format("{}/layer-{}/{}", partName(part), layer + 1, sublayerName(sublayer));
}

template <class T>
int Network<T>::layerCount(Part part) const
{
    return part == Part::Cross && encoder.layers.empty() ? 0 : sizeOf(stack(part).layers);
}

template <class T>
std::vector<HeadId> Network<T>::allHeads() const
{
    std::vector<HeadId> ids;
    for (const Part part : allParts)
        for (int layer = 0; layer < layerCount(part); ++layer)
            for (int head = 0; head < heads; ++head)
                ids.push_back({part, layer, head});
    return ids;
}

template <class T>
std::vector<SublayerId> Network<T>::allSublayers() const
{
    std::vector<SublayerId> ids;
    for (const Part part : {Part::Encoder, Part::Decoder})
        for (int layer = 0; layer < layerCount(part); ++layer)
            for (const Sublayer sublayer : stack(part).sublayers())
                ids.push_back({part, layer, sublayer});
    return ids;
}

template <class T>
MatrixSpan<const T> Network<T>::headColumns(const NetworkState<T>& state, HeadId id,
                                            BasicMatrix<T> LayerMemory<T>::*which) const
{
    const BasicMatrix<T>& all = state.layers.at(id.part)[id.layer].*which;
    const int blocks = which == &LayerMemory<T>::queries ? heads : keyHeads;
    const int width = all.cols() / blocks;
    return all.span().middleCols(id.head * blocks / heads * width, width);
}

template <class T>
AttentionOptions Network<T>::headOptions(HeadId id, int firstQuery, int queries, int keys, const WhatIfs& whatIfs) const
{
    assert(firstQuery == 0 || queries == 1);
    if (options && firstQuery > 0)
        return {options->score, options->normalizer, {.padding = options->mask.padding}};
    if (options) {
        AttentionOptions own = *options;
        own.bias = widenedTo(own.bias, keys);
        own.mask.blocked = widenedTo(own.mask.blocked, keys);
        return own;
    }
    AttentionOptions usual;
    usual.score.kind = scalesScores ? "scaled-dot" : "dot";
    usual.mask =
        id.part == Part::Cross ? whatIfs.sourceMask : Mask{.causal = id.part == Part::Decoder && firstQuery == 0};
    if (const auto& bias = stack(id.part).positionBias; bias && id.part != Part::Cross)
        usual.bias = (*bias)(id.head, firstQuery, queries, keys);
    return usual;
}

template <class T>
BasicMatrix<T> Network<T>::logits(MatrixSpan<const T> states) const
{
    if (!transform)
        return output(states);
    Tape<T> tape;
    const Variable<T> hidden = activated(tape, transform->activation, mapped<T>(tape, transform->dense, {states}));
    return output(normed(tape, transform->norm, hidden).value);
}

template <class T>
BasicMatrix<T> Network<T>::logitsOfStream(Part part, MatrixSpan<const T> stream) const
{
    Tape<T> tape;
    BasicMatrix<T> states(stack(part).finish(tape, {stream}).value);
    for (T& value : states.values())
        value *= outputScale;
    return logits(states);
}

template <class T>
Work<> Network<T>::encode(std::vector<int> tokens, NetworkState<T>& state) const
{
    state.encoded = co_await runStack(*this, Part::Encoder, tokens, state);
}

template <class T>
Work<BasicMatrix<T>> Network<T>::decode(std::vector<int> tokens, NetworkState<T>& state) const
{
    const BasicMatrix<T> states = co_await runStack(*this, Part::Decoder, tokens, state);
    BasicMatrix<T> last = states.middleRows(states.rows() - 1, 1);
    for (T& value : last.values())
        value *= outputScale;
    co_return last;
}

template struct Network<float>;
template struct Network<double>;

} // namespace attnlab
