#pragma once

#include "core/models/operations/activation.h"
#include "core/models/operations/affine.h"
#include "core/models/operations/layer_norm.h"

#include <optional>

// The parts that every transformer is made of: a hand-sized one in double, and a
// pretrained one or one in training in float. Their matrices point into memory that must outlive them.

namespace attnlab {

template <class T>
struct Expert {
    Affine<T> up;
    Affine<T> down;
};

/// y = down(f(up(x))), or down(f(up(x)) ⊙ gated(x))
template <class T>
struct FeedForward {
    LayerNorm<T> norm;
    Affine<T> up;
    Affine<T> down;
    Activation activation = Activation::Relu;
    std::optional<Affine<T>> gated;
    std::vector<Expert<T>> experts; ///< in place of `up` and `down`
    Affine<T> router;
    int active = 0;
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
    LayerNorm<T> queryNorm; ///< on each head's query before any rotation, as in Qwen3
    LayerNorm<T> keyNorm;
    std::optional<Affine<T>> latent; ///< the keys and values are made from this short vector (DeepSeek-AI 2024)
    int window = 0;                  ///< above 0, its sliding window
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
