#include "core/attention/attention.h"

#include "core/kernels/algebra.h"
#include "core/kernels/tasks.h"

#include <atomic>
#include <limits>

namespace attnlab {
namespace {

/// Multiplications below which threads cost more than they give.
constexpr double parallelFrom = 1e6;

[[noreturn]] void refuseOverflow()
{
    refuse("the numbers are too large: a score or a context overflows");
}

} // namespace

int queriesPerTask(int queryCount)
{
    // Each task lays the keys out anew, which more queries repay; but their scores should stay in the cache.
    constexpr int fewest = 64;
    constexpr int most = 132;
    if (queryCount <= fewest)
        return fewest;
    const int tasks = 2 * ((queryCount - 1) / (2 * most) + 1);
    return ((queryCount - 1) / (6 * tasks) + 1) * 6; // the product's tiles have 6 rows
}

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
    moveTo(keys, values);
}

template <class T>
void Attention<T>::moveTo(ConstSpan<T> keys, ConstSpan<T> values)
{
    assert(keys.rows == m_keys.rows && keys.cols == m_keys.cols && values.rows == keys.rows);
    m_keys = keys;
    m_values = values;
    const ScoreFunction& function = scoreFunction(m_options.score.kind);
    if constexpr (std::is_same_v<T, float>)
        m_scorer = function.floatScorer(m_options.score, keys);
    else
        m_scorer = function.doubleScorer(m_options.score, keys);
}

template <class T>
void Attention<T>::checkQueries(MatrixSpan<const T> queries) const
{
    if (queries.cols != m_queryWidth)
        refuse("the queries have {} columns, but need {}", queries.cols, m_queryWidth);
}

template <class T>
Attended<T> Attention<T>::attend(ConstSpan<T> queries, int firstStep, std::span<const T> previousWeights,
                                 const std::stop_token& stop) const
{
    checkQueries(queries);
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
    const int stride = queriesPerTask(count);
    std::atomic<bool> finite = true;
    const auto attendFrom = [&](int first) {
        const auto part = [&](auto& matrix) {
            return matrix.span().middleRows(first, std::min(stride, count - first));
        };
        const Rows rows{part(out.scores), part(out.weights), part(out.context), part(out.blocked),
                        std::span(out.centres).subspan(out.centres.empty() ? 0 : first)};
        const std::span<const T> previous = first > 0 && inOrder ? out.weights.row(first - 1) : previousWeights;
        if (finite && !stop.stop_requested() &&
            !attendRows(queries.middleRows(first, rows.scores.rows), firstStep + first, previous, rows))
            finite = false;
    };
    const double work = 1.0 * count * keyCount * (m_keys.cols + m_values.cols + 16);
    forEachTask((count + stride - 1) / stride, !inOrder && work > parallelFrom,
                [&](int task) { attendFrom(task * stride); });
    if (stop.stop_requested())
        throw Cancelled();
    if (!finite)
        refuseOverflow();
    return out;
}

template <class T>
void Attention<T>::attendInto(ConstSpan<T> queries, int firstStep, MatrixSpan<T> weights, MatrixSpan<T> context) const
{
    checkQueries(queries);
    assert(weights.rows == queries.rows && weights.cols == m_keys.rows);
    assert(context.rows == queries.rows && context.cols == m_values.cols);
    std::vector<std::uint8_t> flags(masks() ? m_keys.rows : 0); // one row, used again and again
    std::vector<double> centres(m_options.window.kind == Window::Kind::None ? 0 : queries.rows);
    if (m_keys.rows == 0)
        kernels<T>().multiply(weights, m_values, context, Transpose::None, 1);
    else if (!attendRows(queries, firstStep, {},
                         {weights, weights, context, {flags.data(), queries.rows, sizeOf(flags), 0}, centres}))
        refuseOverflow();
}

template <class T>
bool Attention<T>::attendRows(MatrixSpan<const T> queries, int firstStep, std::span<const T> previous,
                              const Rows& out) const
{
    const Kernels<T>& kernel = kernels<T>();
    m_scorer(queries, out.scores);
    for (int r = 0; r < queries.rows && firstStep + r < m_options.bias.rows(); ++r)
        for (int key = 0; key < m_keys.rows; ++key)
            out.scores(r, key) += static_cast<T>(m_options.bias(firstStep + r, key));
    if (!kernel.allFinite(out.scores))
        return false;

    for (int r = 0; r < queries.rows && out.weights.data != out.scores.data; ++r)
        std::copy_n(out.scores.row(r).begin(), m_keys.rows, out.weights.row(r).begin());
    for (int r = 0; r < queries.rows && masks(); ++r)
        maskRow(queries, r, firstStep + r, out);
    const bool bends = m_options.window.kind == Window::Kind::Predicted;
    if (!bends)
        normalize(m_options.normalizer, out.weights, previous);
    for (int r = 0; r < queries.rows && bends; ++r) { // monotonic continues from weights that have the Gaussian
        normalize<T>(m_options.normalizer, out.weights.middleRows(r, 1), r == 0 ? previous : out.weights.row(r - 1));
        for (int key = 0; key < m_keys.rows; ++key)
            out.weights(r, key) *= static_cast<T>(m_options.window.gaussian(key, out.centres[r]));
    }

    // A weight that is not finite shows in the context, if there is one.
    kernel.multiply(out.weights, m_values, out.context, Transpose::None, 1);
    return kernel.allFinite(m_values.cols > 0 ? out.context : out.weights);
}

/// Flags a row's blocked keys, and puts −∞ in their place among the weights.
template <class T>
void Attention<T>::maskRow(MatrixSpan<const T> queries, int row, int step, const Rows& out) const
{
    const std::span<std::uint8_t> blocked = out.blocked.row(row);
    std::fill(blocked.begin(), blocked.end(), 0);
    m_options.mask.mark(step, blocked);
    if (const Window& window = m_options.window; window.kind != Window::Kind::None) {
        out.centres[row] = window.centre(step, Matrix(queries.middleRows(row, 1)), m_keys.rows);
        for (int key = 0; key < m_keys.rows; ++key)
            if (std::abs(key - out.centres[row]) > window.radius)
                blocked[key] = 1;
    }
    for (int key = 0; key < m_keys.rows; ++key)
        if (blocked[key] != 0)
            out.weights(row, key) = -std::numeric_limits<T>::infinity();
}

template class Attention<float>;
template class Attention<double>;

} // namespace attnlab
