#pragma once

#include "core/training/tape.h"

#include <string>
#include <vector>

namespace attnlab {

/// Where a batch of sequences lies in a matrix: all the first items, then all the second items, and so on,
/// with no rows for padding.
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

/// PyTorch's GRU, with the parameters that addGruShapes names.
template <class T>
class GruLayer {
public:
    GruLayer(Tape<T>& tape, const std::string& name);

    /// x·W + b, which needs no state and so can be computed for all positions at once.
    Variable<T> project(Variable<T> x) const;
    /// The next state, from project(x) and the state before.
    Variable<T> step(Variable<T> projected, Variable<T> state) const;
    /// The state at every row of a packed batch, starting from zeros.
    Variable<T> run(Variable<T> x, const Packing& packing, bool backward) const;

private:
    Tape<T>& m_tape;
    Variable<T> m_inputWeights;
    Variable<T> m_inputBias;
    Variable<T> m_stateWeights;
    Variable<T> m_stateBias;
};

/// [forward state; backward state] at every row, from the GRUs `name`.forward and `name`.backward.
template <class T>
Variable<T> bidirectionalGru(Tape<T>& tape, const std::string& name, Variable<T> x, const Packing& packing);

} // namespace attnlab
