#pragma once

#include "core/base/matrix.h"

#include <optional>

// The parts that every transformer is made of. Matrices point into the mapped weights.

namespace attnlab {

/// y = x·W + b
struct Linear {
    MatrixSpan<const float> weights;
    std::vector<float> bias; ///< empty for none
    bool outByIn = true;     ///< W is stored transposed, as PyTorch does

    int outputs() const { return outByIn ? weights.rows : weights.cols; }
    float weight(int input, int output) const { return outByIn ? weights(output, input) : weights(input, output); }
    /// The same map with only some of its outputs.
    Linear slice(int first, int count) const;
    /// Divides the work among OpenMP threads.
    FloatMatrix operator()(ConstSpan<float> x) const;
};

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
    Linear up;
    Linear down;
    Activation activation = Activation::Relu;
    std::optional<Linear> gated;

    FloatMatrix operator()(const FloatMatrix& x) const;
};

struct AttentionLayer {
    LayerNorm norm;
    Linear query;
    Linear key;
    Linear value;
    Linear output;
    std::optional<Linear> together; ///< [query key value], if they are stored as one matrix, which is quicker to read
};

/// T5's score bias: a learned number for each head and each bucket of distances (Raffel et al. 2020).
struct PositionBias {
    FloatMatrix table; ///< buckets × heads
    int farthest = 0;  ///< longer distances share the last bucket
    bool bothWays = false;

    /// For a key `offset` places after the query. Near distances have a bucket each; far ones share, by logarithm.
    int bucket(int offset) const;
    /// queries × keys, for the queries from `firstQuery` on.
    Matrix operator()(int head, int firstQuery, int queries, int keys) const;
};

} // namespace attnlab
