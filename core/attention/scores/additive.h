#pragma once

#include "core/attention/notation.h"
#include "core/attention/scorer.h"
#include "core/kernels/algebra.h"

namespace attnlab {

/// e = u·tanh(q·Wq + k·Wk + b) (Bahdanau et al. 2015). b may be absent.
/// u is v or, given g, g·v/‖v‖ (Salimans and Kingma 2016).
template <class T>
struct Additive : Scorer<T> {
    In<T> wq, wk, b, v, g;
    int width = static_cast<int>(v.cols());
    T length = g.size() > 0 ? static_cast<T>(norm(v.span().row(0))) : 0;
    Rows<T> u = length > 0 ? Rows<T>(g(0, 0) * (v / length)) : Rows<T>(v);

    explicit Additive(const ScoreParameters<T>& given) : Additive(given["Wq"], given["Wk"], given) {}
    Additive(Variable<T> queryMap, Variable<T> keyMap, const ScoreParameters<T>& given)
        : wq(queryMap), wk(keyMap), b(given["b"]), v(given["v"]), g(given["g"])
    {
    }

    int preparedWidth(Side /*side*/) const override { return width; }

    /// q·Wq, or k·Wk + b
    void prepare(Side side, const In<T>& x, Out<T> y) const override
    {
        y = times(x, side == Side::Queries ? wq : wk);
        if (side == Side::Keys && b.size() > 0)
            y.rowwise() += b.row(0);
    }

    void prepareBackward(Side side, const In<T>& x, const In<T>& y) const override
    {
        const In<T>& w = side == Side::Queries ? wq : wk;
        x.gradient() += times(y.gradient(), w.transpose());
        w.gradient() += times(x.transpose(), y.gradient());
        for (int j = 0; j < x.rows() && side == Side::Keys && b.size() > 0; ++j)
            b.gradient() += y.gradient().row(j);
    }

    /// e(i, j) = u·tanh(qᵢ + kⱼ), by a kernel that spares most of the tanh's work
    void compare(const In<T>& q, const In<T>& k, Out<T> e) const override
    {
        kernels<T>().additiveScores(q.span(), k.span(), u.data(), e.span());
    }

    void compareBackward(const In<T>& q, const In<T>& k, const In<T>& de) const override
    {
        Rows<T> du = Rows<T>::Zero(1, width);
        Rows<T> hidden(1, width);
        Rows<T> dSum(1, width);
        for (int i = 0; i < q.rows(); ++i)
            for (int j = 0; j < k.rows(); ++j) {
                hidden = q.row(i) + k.row(j);
                kernels<T>().tanh({hidden.data(), 1, width, width});
                du += de(i, j) * hidden;
                dSum = de(i, j) * u.array() * (1 - hidden.array().square());
                q.gradient().row(i) += dSum;
                k.gradient().row(j) += dSum;
            }
        if (length > 0) {
            const T dg = du.row(0).dot(v.row(0)) / length;
            g.gradient()(0, 0) += dg;
            du = g(0, 0) / length * (du - dg / length * v);
        }
        v.gradient() += du;
    }
};

/// Seeded parameters, or those that score as a `concat` among the others does.
Score additiveDefaults(int queryWidth, int keyWidth, const std::vector<Score>& others);

} // namespace attnlab
