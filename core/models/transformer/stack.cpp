#include "core/models/transformer/stack.h"

#include "core/models/operations.h"
#include "core/models/positions.h"

namespace attnlab {

template <class T>
std::vector<Sublayer> Stack<T>::sublayers() const
{
    if (!layers.empty() && layers[0].cross)
        return {Sublayer::SelfAttention, Sublayer::CrossAttention, Sublayer::FeedForward};
    return {Sublayer::SelfAttention, Sublayer::FeedForward};
}

template <class T>
Embedded<T> Stack<T>::embed(Tape<T>& tape, std::vector<int> ids, const std::vector<int>& places) const
{
    Embedded<T> x{gathered(tape, tokens, std::move(ids), tokenScale)};
    x.sum = x.words;
    if (addsPositions()) {
        const auto [first, last] = std::ranges::minmax(places);
        const BasicMatrix<T> waves(sinusoidalPositions(first, sinusoidal ? last + 1 - first : 0, tokens.cols()).span());
        const MatrixSpan<T> rows = tape.room(sizeOf(places), tokens.cols());
        for (int r = 0; r < rows.rows; ++r) {
            copyRows(sinusoidal ? waves.span().middleRows(places[r] - first, 1) : positions.middleRows(places[r], 1),
                     rows.middleRows(r, 1));
            addRows(segments.middleRows(0, std::min(segments.rows, 1)), rows.middleRows(r, 1));
        }
        x.positions = {rows};
        x.sum = added(tape, x.words, x.positions);
    }
    x.stream = normFirst ? x.sum : normed(tape, norm, x.sum);
    return x;
}

template <class T>
SublayerValues<T> Stack<T>::pass(Tape<T>& tape, int layer, Sublayer sublayer, Variable<T> x, const Attend<T>& attend,
                                 bool off) const
{
    const TransformerLayer<T>& parts = layers[layer];
    SublayerValues<T> v{normFirst ? normed(tape, parts.norm(sublayer), x) : x};
    if (const FeedForward<T>& feedForward = parts.feedForward; sublayer == Sublayer::FeedForward) {
        v.hidden = mapped(tape, feedForward.up, v.read);
        v.inner = activated(tape, feedForward.activation, v.hidden);
        if (feedForward.gated) {
            v.gate = mapped(tape, *feedForward.gated, v.read);
            v.inner = multiplied(tape, v.inner, v.gate);
        }
        v.added = mapped(tape, feedForward.down, v.inner);
    } else {
        v.inner = attend(parts.attention(sublayer), v.read);
        v.added = mapped(tape, parts.attention(sublayer).output, v.inner);
    }
    v.sum = off ? x : added(tape, x, v.added);
    v.stream = normFirst ? v.sum : normed(tape, parts.norm(sublayer), v.sum);
    return v;
}

template struct Stack<float>;
template struct Stack<double>;

} // namespace attnlab
