#pragma once

#include "core/attention/notation.h"
#include "core/attention/scorer.h"

namespace attnlab {

/// e = q·k × scale, where `usual` stands in for a scale that is not given
template <class T>
struct DotTimes : Scorer<T> {
    In<T> scale;
    T factor;

    DotTimes(Variable<T> given, double usual)
        : scale(given), factor(scale.size() > 0 ? scale(0, 0) : static_cast<T>(usual))
    {
    }

    void compare(const In<T>& q, const In<T>& k, Out<T> e) const override { e = times(q, k.transpose(), factor); }

    void compareBackward(const In<T>& q, const In<T>& k, const In<T>& de) const override
    {
        q.gradient() += times(de, k, factor);
        k.gradient() += times(de.transpose(), q, factor);
        for (int i = 0; i < q.rows() && scale.size() > 0; ++i)
            for (int j = 0; j < k.rows(); ++j)
                scale.gradient()(0, 0) += de(i, j) * q.row(i).dot(k.row(j));
    }
};

} // namespace attnlab
