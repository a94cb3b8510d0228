#include "core/models/transformer/block.h"

#include "core/models/operations/operations.h"

namespace attnlab {

template <class T>
SublayerValues<T> passThrough(const TransformerBlock<T>& block, Sublayer sublayer, bool normFirst, bool off,
                              Tape<T>& tape, Variable<T> x, const Attend<T>& attend)
{
    SublayerValues<T> v{normFirst ? normed(tape, block.norm(sublayer), x) : x};
    if (const FeedForward<T>& feedForward = block.feedForward; sublayer == Sublayer::FeedForward) {
        v.hidden = mapped(tape, feedForward.up, v.read);
        v.inner = activated(tape, feedForward.activation, v.hidden);
        if (feedForward.gated) {
            v.gate = mapped(tape, *feedForward.gated, v.read);
            v.inner = multiplied(tape, v.inner, v.gate);
        }
        v.added = mapped(tape, feedForward.down, v.inner);
    } else {
        v.inner = attend(block.attention(sublayer), v.read);
        v.added = mapped(tape, block.attention(sublayer).output, v.inner);
    }
    v.sum = off ? x : added(tape, x, v.added);
    v.stream = normFirst ? v.sum : normed(tape, block.norm(sublayer), v.sum);
    return v;
}

template SublayerValues<float> passThrough(const TransformerBlock<float>&, Sublayer, bool, bool, Tape<float>&,
                                           Variable<float>, const Attend<float>&);
template SublayerValues<double> passThrough(const TransformerBlock<double>&, Sublayer, bool, bool, Tape<double>&,
                                            Variable<double>, const Attend<double>&);

} // namespace attnlab
