#pragma once

#include "core/models/affine.h"
#include "core/models/tape.h"

#include <optional>

// The parts that every transformer is made of, each with its backward function: a hand-sized one in double, and a
// pretrained one or one in training in float. Their matrices point into memory that must outlive them.

namespace attnlab {

/// Threaded, with W as PyTorch stores it: out × in.
Affine<float> linearLayer(MatrixSpan<const float> weights, std::vector<float> bias = {});

/// y = (x − mean)/√(variance + ε) ⊙ gain + shift
template <class T>
struct LayerNorm {
    std::vector<T> gain;  ///< empty for no norm at all
    std::vector<T> shift; ///< empty for the RMS form, which takes the mean as 0
    double epsilon = 0;
    MatrixSpan<T> gainGradient; ///< only while it is being learned
    MatrixSpan<T> shiftGradient;

    bool exists() const { return !gain.empty(); }
    bool centres() const { return !shift.empty(); }
    /// The mean, and the variance about it, which divides by the width.
    std::pair<double, double> spreadOf(std::span<const T> row) const;
};

/// The norm must last as long as the tape's operations.
template <class T>
Variable<T> normed(Tape<T>& tape, const LayerNorm<T>& norm, Variable<T> x);

enum class Activation { Relu, Gelu, GeluByTanh, Silu };

template <class T>
Variable<T> activated(Tape<T>& tape, Activation activation, Variable<T> x);

/// y = down(f(up(x))), or down(f(up(x)) ⊙ gated(x))
template <class T>
struct FeedForward {
    LayerNorm<T> norm;
    Affine<T> up;
    Affine<T> down;
    Activation activation = Activation::Relu;
    std::optional<Affine<T>> gated;
};

template <class T>
struct AttentionLayer {
    LayerNorm<T> norm;
    Affine<T> query;
    Affine<T> key;
    Affine<T> value;
    Affine<T> output;
    /// [query key value], if they are stored as one matrix, which is quicker to read.
    std::optional<Affine<T>> together;
};

/// What stands between BERT's last layer and its output layer: norm(f(dense(x))).
template <class T>
struct OutputTransform {
    Affine<T> dense;
    Activation activation = Activation::Gelu;
    LayerNorm<T> norm;
};

/// T5's score bias: a learned number for each head and each bucket of distances (Raffel et al. 2020).
struct PositionBias {
    MatrixSpan<const float> table; ///< buckets × heads
    int farthest = 0;              ///< longer distances share the last bucket
    bool bothWays = false;

    /// For a key `offset` places after the query. Near distances have a bucket each; far ones share, by logarithm.
    int bucket(int offset) const;
    /// queries × keys, for the queries from `firstQuery` on.
    Matrix operator()(int head, int firstQuery, int queries, int keys) const;
};

} // namespace attnlab
