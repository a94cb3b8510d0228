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
    int claimed; ///< the rows from here on, over any items, that this thread has just taken on; 0 if it had before

    template <class T>
    MatrixSpan<T> of(MatrixSpan<T> matrix) const
    {
        return matrix.middleRows(first, count);
    }
};

/// Calls work for blocks that stay in the cache, on several threads if that pays. The blocks do not depend on the
/// number of threads, so neither does the rounding.
void forEachRowBlock(const RowWork& size, const std::function<void(RowBlock)>& work);

/// The numbers of a result that threads fill, each asking for all its blocks. A vector must zero its numbers; this
/// does so only as they are claimed, which shares that work and leaves them in the cache of the thread that fills them.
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
};

} // namespace attnlab
