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

/// How many queries a thread takes at once. It does not depend on the number of threads, so neither does the rounding.
int queriesPerTask(int queryCount);

/// Attention over fixed keys and values, for float or double. Large inputs are divided among OpenMP threads.
template <class T>
class Attention {
public:
    /// The keys (S × d_k) and values (S × d_v) must outlive this. Throws Error if the sizes do not fit.
    Attention(AttentionOptions options, int queryWidth, ConstSpan<T> keys, ConstSpan<T> values);

    /// Goes on with other keys and values of the same sizes.
    void moveTo(ConstSpan<T> keys, ConstSpan<T> values);

    /// Row i of `queries` is step `firstStep + i` to masks, bias and windows. Monotonic continues from
    /// `previousWeights`. Throws Error if a number overflows, and Cancelled if asked to stop.
    Attended<T> attend(ConstSpan<T> queries, int firstStep = 0, std::span<const T> previousWeights = {},
                       const std::stop_token& stop = {}) const;

    /// The same on the calling thread, into the caller's memory, keeping only the weights and the contexts.
    void attendInto(ConstSpan<T> queries, int firstStep, MatrixSpan<T> weights, MatrixSpan<T> context) const;

private:
    /// Where the results of some rows go. The scores may share the weights' memory, and the flags' rows one another's.
    struct Rows {
        MatrixSpan<T> scores;
        MatrixSpan<T> weights;
        MatrixSpan<T> context;
        MatrixSpan<std::uint8_t> blocked;
        std::span<double> centres;
    };

    void checkQueries(MatrixSpan<const T> queries) const;
    bool masks() const { return m_options.mask.any() || m_options.window.kind != Window::Kind::None; }
    /// False if a number is not finite.
    bool attendRows(MatrixSpan<const T> queries, int firstStep, std::span<const T> previous, const Rows& out) const;
    void maskRow(MatrixSpan<const T> queries, int row, int step, const Rows& out) const;

    AttentionOptions m_options;
    int m_queryWidth;
    MatrixSpan<const T> m_keys;
    MatrixSpan<const T> m_values;
    Scorer<T> m_scorer;
};

extern template class Attention<float>;
extern template class Attention<double>;

} // namespace attnlab
