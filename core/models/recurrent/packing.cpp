#include "core/models/recurrent/packing.h"

#include <numeric>

namespace attnlab {

Packing::Packing(std::vector<int> lengths) : m_lengths(std::move(lengths)), m_ranks(m_lengths.size())
{
    std::vector<int> order(m_lengths.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](int a, int b) { return m_lengths[a] > m_lengths[b]; });
    m_firstRows.resize(m_lengths[order.front()] + 1);
    for (int rank = 0; rank < sequences(); ++rank) {
        m_ranks[order[rank]] = rank;
        for (int position = 0; position < m_lengths[order[rank]]; ++position)
            ++m_firstRows[position + 1];
    }
    std::partial_sum(m_firstRows.begin(), m_firstRows.end(), m_firstRows.begin());
}

std::vector<int> Packing::rowsBySequence() const
{
    std::vector<int> order;
    for (int sequence = 0; sequence < sequences(); ++sequence)
        for (int position = 0; position < length(sequence); ++position)
            order.push_back(row(sequence, position));
    return order;
}

} // namespace attnlab
