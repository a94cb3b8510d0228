#pragma once

#include "core/base/matrix.h"

#include <functional>

namespace attnlab {

/// Work on the rows of several matrices of one size.
struct RowWork {
    int items = 1;
    int rows = 0;
    double perRow = 0;    ///< about how many multiplications a row takes
    bool inOrder = false; ///< each row needs the one before it
};

/// Neighbouring rows of one matrix.
struct RowBlock {
    int item;
    int first;
    int count;

    template <class T>
    MatrixSpan<T> of(MatrixSpan<T> matrix) const
    {
        return matrix.middleRows(first, count);
    }
};

/// Calls work for blocks that stay in the cache, on several threads if that pays. The blocks do not depend on the
/// number of threads, so neither does the rounding.
void forEachRowBlock(const RowWork& size, const std::function<void(RowBlock)>& work);

/// The numbers of a result that threads fill block by block. A vector must zero its numbers; a large one does so
/// only as each block is asked for, which shares that work and leaves the block in the cache of the thread that fills
/// it.
template <class T>
class BlockedResult {
public:
    BlockedResult(int items, int rows, int cols);

    MatrixSpan<T> operator[](RowBlock block);
    std::vector<T> take() { return std::move(m_values); }

private:
    std::vector<T> m_values;
    T* m_start;
    int m_rows;
    int m_cols;
    bool m_grows;
};

} // namespace attnlab
