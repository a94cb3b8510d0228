#include "core/kernels/row_blocks.h"

#include "core/kernels/tasks.h"

namespace attnlab {
namespace {

/// Multiplications that repay handing a task to a thread.
constexpr double leastTaskWork = 1.2e5;

int rowsPerBlock(const RowWork& size)
{
    // Each block's products lay their right sides out anew, which more rows repay.
    constexpr int fewest = 64;
    constexpr int most = 132;
    if (size.inOrder || size.rows <= (size.items >= 8 ? most : fewest))
        return std::max(size.rows, 1);
    const int blocks = 2 * ((size.rows - 1) / (2 * most) + 1);
    return ((size.rows - 1) / (6 * blocks) + 1) * 6; // the product's tiles have 6 rows
}

} // namespace

void forEachRowBlock(const RowWork& size, const std::function<void(RowBlock)>& work)
{
    const int rows = rowsPerBlock(size);
    const int perItem = std::max(size.rows - 1, 0) / rows + 1;
    const int blocks = size.items * perItem;
    const int perTask = static_cast<int>(leastTaskWork / (rows * size.perRow + 1000)) + 1;
    forEachTask((blocks + perTask - 1) / perTask, true, [&](int task) {
        const int begin = task * perTask;
        const int end = std::min(begin + perTask, blocks);
        const int claimed = (end / perItem - begin / perItem) * size.rows + (end % perItem - begin % perItem) * rows;
        for (int block = begin; block < end; ++block) {
            const int first = block % perItem * rows;
            work({block / perItem, first, std::min(rows, size.rows - first), block == begin ? claimed : 0});
        }
    });
}

template <class T>
BlockedResult<T>::BlockedResult(int items, int rows, int cols) : m_rows(rows), m_cols(cols)
{
    m_values.reserve(static_cast<std::size_t>(items) * rows * cols);
    m_start = m_values.data();
}

template <class T>
MatrixSpan<T> BlockedResult<T>::operator[](RowBlock block)
{
    const std::size_t start = (static_cast<std::size_t>(block.item) * m_rows + block.first) * m_cols;
    if (block.claimed > 0) {
        // OpenMP's lock spins for a moment. A std::mutex sleeps at once, and waking takes longer than the zeroing.
#ifdef _OPENMP
#pragma omp critical(attnlabBlockedResult)
#endif
        m_values.resize(std::max(m_values.size(), start + static_cast<std::size_t>(block.claimed) * m_cols));
    }
    return {m_start + start, block.count, m_cols, m_cols};
}

template class BlockedResult<float>;
template class BlockedResult<double>;

} // namespace attnlab
