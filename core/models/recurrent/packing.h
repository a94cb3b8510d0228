#pragma once

#include "core/base/matrix.h"

namespace attnlab {

/// Where a batch of sequences lies in a matrix: all the first items, then all the second items, and so on,
/// with no rows for padding. One sequence alone simply lies in order.
class Packing {
public:
    /// Every length is at least 1.
    explicit Packing(std::vector<int> lengths);

    int sequences() const { return sizeOf(m_lengths); }
    int length(int sequence) const { return m_lengths[sequence]; }
    int longest() const { return sizeOf(m_firstRows) - 1; }
    int rows() const { return m_firstRows.back(); }
    int row(int sequence, int position) const { return m_firstRows[position] + m_ranks[sequence]; }

    /// The rows of one position. Longer sequences come first, so those that go on are always a prefix.
    int firstRow(int position) const { return m_firstRows[position]; }
    int rowsAt(int position) const { return m_firstRows[position + 1] - m_firstRows[position]; }

    /// The rows of the first sequence, then those of the second, and so on.
    std::vector<int> rowsBySequence() const;

    /// item(sequence, position) for every row.
    template <class Item>
    auto arrange(Item item) const
    {
        std::vector<decltype(item(0, 0))> items(rows());
        for (int sequence = 0; sequence < sequences(); ++sequence)
            for (int position = 0; position < length(sequence); ++position)
                items[row(sequence, position)] = item(sequence, position);
        return items;
    }

private:
    std::vector<int> m_lengths;
    std::vector<int> m_ranks; ///< each sequence's place by falling length
    std::vector<int> m_firstRows;
};

} // namespace attnlab
