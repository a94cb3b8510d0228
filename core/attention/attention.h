#pragma once

#include "core/attention/mask.h"
#include "core/attention/normalizer.h"
#include "core/attention/score.h"

#include <stop_token>

namespace attnlab {

struct AttentionOptions {
    Score score;
    Normalizer normalizer;
    Mask mask;
    Window window;
    Matrix bias; ///< queries × keys, added to the scores; nothing is added past its last row

    /// Refuses options that do not fit these sizes.
    void check(int queryWidth, int keyWidth, int keyCount) const;
    bool operator==(const AttentionOptions&) const = default;
};

/// Everything that attention computes, with one row per query.
template <class T>
struct Attended {
    BasicMatrix<T> scores; ///< after scaling and bias, before temperature; blocked keys have one too
    FlagMatrix blocked;
    BasicMatrix<T> weights;
    BasicMatrix<T> context;
    std::vector<double> centres; ///< of the window, if there is one
    bool sparse = false;         ///< a visible key's weight can be exactly 0; otherwise a 0 there is an underflow

    /// Adds the rows of later steps.
    void append(const Attended& more)
    {
        sparse = more.sparse;
        scores.appendRows(more.scores);
        blocked.appendRows(more.blocked);
        weights.appendRows(more.weights);
        context.appendRows(more.context);
        centres.insert(centres.end(), more.centres.begin(), more.centres.end());
    }
};

/// Attention over fixed keys and values, for float or double. Large inputs are divided among OpenMP threads.
template <class T>
class Attention {
public:
    /// The keys (S × d_k) and values (S × d_v) must outlive this. Throws Error if the sizes do not fit.
    Attention(AttentionOptions options, int queryWidth, ConstSpan<T> keys, ConstSpan<T> values);

    /// Row i of `queries` is step `firstStep + i` to masks, bias and windows. Monotonic continues from
    /// `previousWeights`. Throws Error if a number overflows, and Cancelled if asked to stop.
    Attended<T> attend(ConstSpan<T> queries, int firstStep = 0, std::span<const T> previousWeights = {},
                       const std::stop_token& stop = {}) const;

private:
    /// False if a number is not finite.
    bool attendRows(MatrixSpan<const T> queries, int first, int count, int firstStep, std::span<const T> previous,
                    Attended<T>& out) const;
    void maskRow(MatrixSpan<const T> queries, int row, int step, Attended<T>& out) const;

    AttentionOptions m_options;
    int m_queryWidth;
    MatrixSpan<const T> m_keys;
    MatrixSpan<const T> m_values;
    Scorer<T> m_scorer;
};

extern template class Attention<float>;
extern template class Attention<double>;

} // namespace attnlab
