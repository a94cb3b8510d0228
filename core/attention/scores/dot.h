#pragma once

#include "core/attention/notation.h"
#include "core/attention/scorer.h"

namespace attnlab {

/// e = q·k
template <class T>
struct Dot : Scorer<T> {
    void compare(const In<T>& q, const In<T>& k, Out<T> e) const override { e = times(q, k.transpose()); }

    void compareBackward(const In<T>& q, const In<T>& k, const In<T>& de) const override
    {
        q.gradient() += times(de, k);
        k.gradient() += times(de.transpose(), q);
    }
};

} // namespace attnlab
