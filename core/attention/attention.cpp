#include "core/attention/attention.h"

#include "core/base/algebra.h"

#include <atomic>
#include <limits>

namespace attnlab {
namespace {

constexpr int rowsPerTask = 64;
/// Multiplications below which threads cost more than they give.
constexpr double parallelFrom = 1e6;

template <class T>
bool rowsAreFinite(MatrixSpan<T> rows)
{
    int faults = 0;
    for (int r = 0; r < rows.rows; ++r) {
        const T* row = rows.row(r).data();
#pragma omp simd reduction(| : faults)
        for (int c = 0; c < rows.cols; ++c)
            faults |= static_cast<int>(!(std::abs(row[c]) <= std::numeric_limits<T>::max()));
    }
    return faults == 0;
}

} // namespace

void AttentionOptions::check(int queryWidth, int keyWidth, int keyCount) const
{
    if (!(normalizer.temperature > 0) || std::isinf(normalizer.temperature))
        refuse("the temperature is {}, but must be a number above 0", normalizer.temperature);
    if (bias.rows() > 0 && bias.cols() != keyCount)
        refuse("bias has {} columns, but needs {} (the number of keys)", bias.cols(), keyCount);
    mask.check(keyCount);
    window.check(queryWidth);
    checkScore(score, queryWidth, keyWidth);
}

template <class T>
Attention<T>::Attention(AttentionOptions options, int queryWidth, ConstSpan<T> keys, ConstSpan<T> values)
    : m_options(std::move(options)), m_queryWidth(queryWidth), m_keys(keys), m_values(values)
{
    if (keys.rows != values.rows)
        refuse("there are {} keys but {} values", keys.rows, values.rows);
    m_options.check(queryWidth, keys.cols, keys.rows);
    const ScoreFunction& function = scoreFunction(m_options.score.kind);
    if constexpr (std::is_same_v<T, float>)
        m_scorer = function.floatScorer(m_options.score, keys);
    else
        m_scorer = function.doubleScorer(m_options.score, keys);
}

template <class T>
Attended<T> Attention<T>::attend(ConstSpan<T> queries, int firstStep, std::span<const T> previousWeights,
                                 const std::stop_token& stop) const
{
    if (queries.cols != m_queryWidth)
        refuse("the queries have {} columns, but need {}", queries.cols, m_queryWidth);
    const int count = queries.rows;
    const int keyCount = m_keys.rows;
    if (!previousWeights.empty() && sizeOf(previousWeights) != keyCount)
        refuse("there are {} previous weights but {} keys", previousWeights.size(), keyCount);
    Attended<T> out{{count, keyCount}, {count, keyCount}, {count, keyCount}, {count, m_values.cols}, {}};
    out.sparse = m_options.normalizer.kind != Normalizer::Kind::Softmax;
    if (m_options.window.kind != Window::Kind::None)
        out.centres.resize(count);
    if (keyCount == 0)
        return out;

    // Each monotonic row needs the one before it.
    const bool inOrder = m_options.normalizer.kind == Normalizer::Kind::Monotonic;
    const int stride = inOrder ? 1 : rowsPerTask;
    const double work = 1.0 * count * keyCount * (m_keys.cols + m_values.cols + 16);
    const bool parallel = !inOrder && count > rowsPerTask && work > parallelFrom;
    std::atomic<bool> finite = true;
#pragma omp parallel for schedule(dynamic) if (parallel)
    for (int first = 0; first < count; first += stride) {
        const std::span<const T> previous = first > 0 && inOrder ? out.weights.row(first - 1) : previousWeights;
        if (finite && !stop.stop_requested() &&
            !attendRows(queries, first, std::min(stride, count - first), firstStep, previous, out))
            finite = false;
    }
    if (stop.stop_requested())
        throw Cancelled();
    if (!finite)
        refuse("the numbers are too large: a score or a context overflows");
    return out;
}

template <class T>
bool Attention<T>::attendRows(MatrixSpan<const T> queries, int first, int count, int firstStep,
                              std::span<const T> previous, Attended<T>& out) const
{
    const MatrixSpan<T> scores = out.scores.span().middleRows(first, count);
    const MatrixSpan<T> weights = out.weights.span().middleRows(first, count);
    const MatrixSpan<T> context = out.context.span().middleRows(first, count);

    m_scorer(queries.middleRows(first, count), scores);
    for (int r = 0; r < count && firstStep + first + r < m_options.bias.rows(); ++r)
        for (int key = 0; key < scores.cols; ++key)
            scores(r, key) += static_cast<T>(m_options.bias(firstStep + first + r, key));
    if (!rowsAreFinite(scores))
        return false;

    for (int row = first; row < first + count; ++row)
        maskRow(queries, row, firstStep + row, out);
    normalize(m_options.normalizer, weights, previous);
    if (m_options.window.kind == Window::Kind::Predicted)
        for (int r = 0; r < count; ++r)
            for (int key = 0; key < weights.cols; ++key)
                weights(r, key) *= static_cast<T>(m_options.window.gaussian(key, out.centres[first + r]));

    kernels<T>().multiply(weights, m_values, context, Transpose::None, 1);
    return rowsAreFinite(weights) && rowsAreFinite(context);
}

/// Copies a row's scores into its weights, with −∞ for blocked keys.
template <class T>
void Attention<T>::maskRow(MatrixSpan<const T> queries, int row, int step, Attended<T>& out) const
{
    const std::span<T> weights = out.weights.row(row);
    std::copy_n(out.scores.row(row).begin(), weights.size(), weights.begin());
    const Window& window = m_options.window;
    if (!m_options.mask.any() && window.kind == Window::Kind::None)
        return;

    const std::span<std::uint8_t> blocked = out.blocked.row(row);
    m_options.mask.mark(step, blocked);
    if (window.kind != Window::Kind::None) {
        out.centres[row] = window.centre(step, Matrix(queries.middleRows(row, 1)), m_keys.rows);
        for (int key = 0; key < m_keys.rows; ++key)
            if (std::abs(key - out.centres[row]) > window.radius)
                blocked[key] = 1;
    }
    for (int key = 0; key < m_keys.rows; ++key)
        if (blocked[key] != 0)
            weights[key] = -std::numeric_limits<T>::infinity();
}

template class Attention<float>;
template class Attention<double>;

} // namespace attnlab
