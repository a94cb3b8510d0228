#pragma once

#include "core/attention/scores/formula.h"

namespace attnlab {

/// e = q·k
template <class T>
struct Dot {
    static void compare(const In<T>& q, const In<T>& k, Out<T> e) { e = times(q, k.transpose()); }

    static void compareBackward(const In<T>& q, const In<T>& k, const In<T>& de)
    {
        q.gradient() += times(de, k);
        k.gradient() += times(de.transpose(), q);
    }
};

} // namespace attnlab
