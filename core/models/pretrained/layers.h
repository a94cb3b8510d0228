#pragma once

#include "core/models/affine.h"

#include <optional>

// The parts that every transformer is made of. Matrices point into a TensorStore.

namespace attnlab {

/// Threaded, with W as PyTorch stores it: out × in.
Affine<float> linearLayer(MatrixSpan<const float> weights, std::vector<float> bias = {});

/// y = gain ⊙ (x − mean)/√(variance + ε) + shift. Without a shift it is T5's, which takes the mean as 0.
struct LayerNorm {
    std::vector<float> gain;
    std::vector<float> shift;
    double epsilon = 0;

    FloatMatrix operator()(FloatMatrix x) const;
};

enum class Activation { Relu, Gelu, GeluByTanh };

/// y = down(f(up(x))), or down(f(up(x)) ⊙ gated(x))
struct FeedForward {
    LayerNorm norm;
    Affine<float> up;
    Affine<float> down;
    Activation activation = Activation::Relu;
    std::optional<Affine<float>> gated;

    FloatMatrix operator()(const FloatMatrix& x) const;
};

struct AttentionLayer {
    LayerNorm norm;
    Affine<float> query;
    Affine<float> key;
    Affine<float> value;
    Affine<float> output;
    std::optional<Affine<float>>
        together; ///< [query key value], if they are stored as one matrix, which is quicker to read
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
