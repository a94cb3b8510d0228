#pragma once

#include "core/base/matrix.h"
#include "core/base/phrase.h"

#include <memory>
#include <string>

namespace attnlab {

/// Matrices of one size that share their labels: the heads of one sentence, or of one part of a transformer.
struct WeightStack {
    std::string name;             ///< such as "cross" or "sentence-2"; may be empty if there is no other stack
    std::vector<int> leading;     ///< the sizes of the axes before the rows; in a scene {}, {heads} or {layers, heads}
    std::vector<Matrix> matrices; ///< the last leading axis varies fastest; a cell may be NaN or infinite
    std::vector<std::string> queries; ///< empty, or one for each row
    std::vector<std::string> keys;    ///< empty, or one for each column
    std::vector<int> layerNumbers;    ///< from 1, where the file holds only some; otherwise empty
    std::vector<int> headNumbers;

    int rows() const { return matrices.front().rows(); }
    int cols() const { return matrices.front().cols(); }
    void transpose();
};

/// Weights that another tool computed. Copies share the numbers, so that undo snapshots stay small.
class ImportedWeights {
public:
    ImportedWeights() = default;
    /// Gives each of several stacks its own name. Refuses labels that do not fit, and sizes past the limits.
    explicit ImportedWeights(std::vector<WeightStack> stacks);

    std::span<const WeightStack> stacks() const { return m_stacks ? *m_stacks : std::span<const WeightStack>(); }
    /// NaN equals NaN here.
    bool operator==(const ImportedWeights& other) const;

private:
    std::shared_ptr<const std::vector<WeightStack>> m_stacks;
};

/// Counts what a file holds, so that one past a limit is refused before its numbers are allocated.
class ImportBudget {
public:
    /// One array; its last two axes are the rows and columns.
    void spend(const std::vector<std::uint64_t>& shape);

private:
    double m_numbers = 0;
    double m_matrices = 0;
};

/// Refuses labels of another number, giving both sizes. `unit` is noun::row or noun::column.
void requireLabelCount(int size, const Phrase& unit, const std::vector<std::string>& labels);

bool sumsToOne(double sum);

} // namespace attnlab
