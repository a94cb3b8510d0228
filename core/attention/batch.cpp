#include "core/attention/batch.h"

#include "core/kernels/tasks.h"

#include <fmt/ranges.h>

#include <mutex>

namespace attnlab {
namespace {

/// Multiplications that repay handing a task to a thread.
constexpr double leastTaskWork = 1.2e5;

template <class T>
void checkTensor(const char* name, const Tensor<T>& tensor, int leastRank, int batch)
{
    const auto shape = [&] { return fmt::join(tensor.shape, ", "); };
    if (sizeOf(tensor.shape) < leastRank || sizeOf(tensor.shape) > 3)
        refuse("{} have the shape ({}), but need {} axes", name, shape(), leastRank == 2 ? "2 or 3" : "3");
    double count = 1;
    for (const int size : tensor.shape)
        count *= size;
    if (*std::min_element(tensor.shape.begin(), tensor.shape.end()) < 0 || tensor.shape.back() == 0 ||
        count != static_cast<double>(tensor.values.size()))
        refuse("{} have the shape ({}), but hold {} numbers", name, shape(), tensor.values.size());
    if (tensor.shape[0] != batch)
        refuse("{} have a batch of {}, but the queries one of {}", name, tensor.shape[0], batch);
}

template <class T>
MatrixSpan<const T> itemOf(const Tensor<T>& tensor, int item)
{
    const int rows = tensor.shape.size() == 3 ? tensor.shape[1] : 1;
    const int cols = tensor.shape.back();
    return {tensor.values.data() + static_cast<std::ptrdiff_t>(item) * rows * cols, rows, cols, cols};
}

/// A result that threads fill part by part. A vector must zero its numbers; a large one does so only as each part
/// is asked for, which shares that work and leaves the part in the cache of the thread that fills it.
template <class T>
class GrowingTensor {
public:
    GrowingTensor(int batch, int rows, int cols) : m_tensor{{batch, rows, cols}, {}}
    {
        const std::size_t size = static_cast<std::size_t>(batch) * rows * cols;
        m_grows = size > 1U << 15U;
        m_tensor.values.reserve(size);
        m_tensor.values.resize(m_grows ? 0 : size);
    }

    MatrixSpan<T> rowsOf(int item, int first, int count)
    {
        const int cols = m_tensor.shape[2];
        const std::size_t start = (static_cast<std::size_t>(item) * m_tensor.shape[1] + first) * cols;
        std::unique_lock lock(m_mutex, std::defer_lock);
        if (m_grows) {
            lock.lock();
            m_tensor.values.resize(std::max(m_tensor.values.size(), start + static_cast<std::size_t>(count) * cols));
        }
        return {m_tensor.values.data() + start, count, cols, cols};
    }

    Tensor<T> take() { return std::move(m_tensor); }

private:
    Tensor<T> m_tensor;
    bool m_grows = false;
    std::mutex m_mutex;
};

Mask bothMasks(const Mask& shared, const Mask& own, int queryCount, int keyCount)
{
    shared.check(keyCount);
    own.check(keyCount);
    Mask both{.blocked = FlagMatrix(queryCount, keyCount)};
    for (int query = 0; query < queryCount; ++query) {
        shared.mark(query, both.blocked.row(query));
        own.mark(query, both.blocked.row(query));
    }
    return both;
}

} // namespace

template <class T>
BatchResult<T> attendBatch(const Tensor<T>& queries, const Tensor<T>& keys, const Tensor<T>& values,
                           const AttentionOptions& options, const std::vector<Mask>& masks)
{
    const int batch = queries.shape.empty() ? 0 : queries.shape[0];
    checkTensor("the queries", queries, 2, batch);
    checkTensor("the keys", keys, 3, batch);
    checkTensor("the values", values, 3, batch);
    if (!masks.empty() && sizeOf(masks) != batch)
        refuse("there are {} masks for a batch of {}", masks.size(), batch);
    const int queryCount = itemOf(queries, 0).rows;
    const int keyCount = keys.shape[1];
    if (const int rows = options.mask.blocked.rows(); rows > queryCount)
        refuse("mask.blocked has {} rows for {} queries; give each item its own mask", rows, queryCount);

    GrowingTensor<T> contexts(batch, queryCount, values.shape[2]);
    GrowingTensor<T> weights(batch, queryCount, keyCount);
    const auto attentionTo = [&](int item) {
        AttentionOptions own = options;
        if (!masks.empty())
            own.mask = bothMasks(options.mask, masks[item], queryCount, keyCount);
        return Attention<T>(std::move(own), queries.shape.back(), itemOf(keys, item), itemOf(values, item));
    };

    // A task is some rows of one item, or several small items. Each monotonic row needs the one before it.
    const double itemWork = 1.0 * queryCount * keyCount * (keys.shape[2] + values.shape[2] + 16) + 1000;
    const bool whole = options.normalizer.kind == Normalizer::Kind::Monotonic || (batch >= 8 && queryCount <= 132);
    const int rowsPerTask = whole ? std::max(queryCount, 1) : queriesPerTask(queryCount);
    const int tasksPerItem = std::max(queryCount - 1, 0) / rowsPerTask + 1;
    const int itemsPerTask = tasksPerItem > 1 ? 1 : static_cast<int>(leastTaskWork / itemWork) + 1;
    forEachTask((batch + itemsPerTask - 1) / itemsPerTask * tasksPerItem, true, [&](int task) {
        const int firstItem = task / tasksPerItem * itemsPerTask;
        const int first = task % tasksPerItem * rowsPerTask;
        const int count = std::min(rowsPerTask, queryCount - first);
        Attention<T> attention = attentionTo(firstItem);
        for (int item = firstItem; item < std::min(firstItem + itemsPerTask, batch); ++item) {
            if (item > firstItem && masks.empty())
                attention.moveTo(itemOf(keys, item), itemOf(values, item));
            else if (item > firstItem)
                attention = attentionTo(item);
            attention.attendInto(itemOf(queries, item).middleRows(first, count), first,
                                 weights.rowsOf(item, first, count), contexts.rowsOf(item, first, count));
        }
    });
    return {contexts.take(), weights.take()};
}

template BatchResult<float> attendBatch(const Tensor<float>&, const Tensor<float>&, const Tensor<float>&,
                                        const AttentionOptions&, const std::vector<Mask>&);
template BatchResult<double> attendBatch(const Tensor<double>&, const Tensor<double>&, const Tensor<double>&,
                                         const AttentionOptions&, const std::vector<Mask>&);

} // namespace attnlab
