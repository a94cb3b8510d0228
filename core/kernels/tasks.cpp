#include "core/kernels/tasks.h"

#include <exception>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace attnlab {
namespace {

int queriesPerBlock(const BatchSize& size)
{
    // Each block's products lay the keys and values out anew, which more queries repay.
    constexpr int fewest = 64;
    constexpr int most = 132;
    if (size.inOrder || size.queries <= (size.items >= 8 ? most : fewest))
        return std::max(size.queries, 1);
    const int blocks = 2 * ((size.queries - 1) / (2 * most) + 1);
    return ((size.queries - 1) / (6 * blocks) + 1) * 6; // the product's tiles have 6 rows
}

} // namespace

int threadCount()
{
#ifdef _OPENMP
    return omp_get_max_threads();
#else
    return 1;
#endif
}

void forEachTask(int count, bool shared, const std::function<void(int)>& work)
{
    if (!shared || count < 2) {
        for (int task = 0; task < count; ++task)
            work(task);
        return;
    }
    std::vector<std::exception_ptr> failures(count);
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic)
#endif
    for (int task = 0; task < count; ++task)
        try {
            work(task);
        } catch (...) { // nothing may be thrown out of an OpenMP loop
            failures[task] = std::current_exception();
        }
    for (const std::exception_ptr& failure : failures)
        if (failure)
            std::rethrow_exception(failure);
}

template <class T>
void fillInBlocks(const BatchSize& size, std::vector<T>& weights, std::vector<T>& contexts,
                  const std::type_identity_t<std::function<void(const QueryBlock<T>&)>>& work)
{
    constexpr double leastTaskWork = 1.2e5; // multiplications that repay handing a task to a thread
    const int rows = queriesPerBlock(size);
    const double blockWork = 1.0 * rows * size.keys * (size.keyWidth + size.valueWidth + 16) + 1000;
    const int perTask = static_cast<int>(leastTaskWork / blockWork) + 1;
    const int perItem = std::max(size.queries - 1, 0) / rows + 1;
    const int blocks = size.items * perItem;
    const auto rowsBefore = [&](int block) {
        return static_cast<std::size_t>(block / perItem) * size.queries + block % perItem * rows;
    };
    weights.reserve(rowsBefore(blocks) * size.keys);
    contexts.reserve(rowsBefore(blocks) * size.valueWidth);
    const auto rowsOf = [&](int block, T* start, int cols) -> MatrixSpan<T> {
        return {start + rowsBefore(block) * cols, static_cast<int>(rowsBefore(block + 1) - rowsBefore(block)), cols,
                cols};
    };
    forEachTask((blocks + perTask - 1) / perTask, true, [&, w = weights.data(), c = contexts.data()](int task) {
        const int end = std::min((task + 1) * perTask, blocks);
        // A vector must zero its numbers. Each task zeroes its own, which leaves them in its thread's cache. OpenMP's
        // lock spins for a moment, where a std::mutex would sleep for longer than the zeroing takes.
#ifdef _OPENMP
#pragma omp critical(attnlabResults)
#endif
        {
            weights.resize(std::max(weights.size(), rowsBefore(end) * size.keys));
            contexts.resize(std::max(contexts.size(), rowsBefore(end) * size.valueWidth));
        }
        for (int block = task * perTask; block < end; ++block)
            work({block / perItem, block % perItem * rows, rowsOf(block, w, size.keys),
                  rowsOf(block, c, size.valueWidth)});
    });
}

template void fillInBlocks(const BatchSize&, std::vector<float>&, std::vector<float>&,
                           const std::function<void(const QueryBlock<float>&)>&);
template void fillInBlocks(const BatchSize&, std::vector<double>&, std::vector<double>&,
                           const std::function<void(const QueryBlock<double>&)>&);

} // namespace attnlab
