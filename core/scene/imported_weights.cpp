#include "core/scene/imported_weights.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/text/unicode.h"

#include <cmath>
#include <set>

namespace attnlab {
namespace {

bool sameCells(const Matrix& a, const Matrix& b)
{
    return a.cols() == b.cols() &&
           std::equal(a.values().begin(), a.values().end(), b.values().begin(), b.values().end(),
                      [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

bool sameStack(const WeightStack& a, const WeightStack& b)
{
    return a.name == b.name && a.leading == b.leading && a.queries == b.queries && a.keys == b.keys &&
           a.layerNumbers == b.layerNumbers && a.headNumbers == b.headNumbers &&
           std::equal(a.matrices.begin(), a.matrices.end(), b.matrices.begin(), b.matrices.end(), sameCells);
}

} // namespace

void WeightStack::transpose()
{
    for (Matrix& matrix : matrices)
        matrix = matrix.transposed();
    queries.swap(keys);
}

ImportedWeights::ImportedWeights(std::vector<WeightStack> stacks)
{
    ImportBudget budget;
    std::set<std::string> taken;
    for (int number = 0; WeightStack & stack : stacks) {
        if (++number; stack.name.empty() && stacks.size() > 1)
            stack.name = fmt::format("sentence-{}", number);
        while (!taken.insert(lowerCased(stack.name)).second) // sites are found by name
            stack.name += fmt::format("-{}", number);
        budget.spend({stack.matrices.size(), std::uint64_t(stack.rows()), std::uint64_t(stack.cols())});
        const auto checkLabels = [&] {
            requireLabelCount(stack.rows(), noun::row, stack.queries);
            requireLabelCount(stack.cols(), noun::column, stack.keys);
        };
        if (stack.name.empty())
            checkLabels();
        else
            within(shortened(stack.name, 40), checkLabels);
    }
    m_stacks = std::make_shared<const std::vector<WeightStack>>(std::move(stacks));
}

bool ImportedWeights::operator==(const ImportedWeights& other) const
{
    return m_stacks == other.m_stacks ||
           std::equal(stacks().begin(), stacks().end(), other.stacks().begin(), other.stacks().end(), sameStack);
}

void ImportBudget::spend(const std::vector<std::uint64_t>& shape)
{
    const int axes = sizeOf(shape);
    if (axes > limits::importedAxes)
        refuse("the array has {dimensions} dimensions, past the limit of {limit}", axes, limits::importedAxes);
    const std::string size = listed(shape, " × ");
    if (std::ranges::count(shape, 0) > 0)
        refuse("the array is empty: its size is {size}", size);
    const std::uint64_t rows = axes > 1 ? shape[axes - 2] : 1;
    const std::uint64_t cols = axes > 0 ? shape[axes - 1] : 1;
    if (std::max(rows, cols) > limits::importedSide)
        refuse("the size is {size}, past the limit of {limit} × {limit} for a matrix", size, limits::importedSide);
    double matrices = 1;
    for (int axis = 0; axis < axes - 2; ++axis)
        matrices *= static_cast<double>(shape[axis]);
    m_matrices += matrices;
    m_numbers += matrices * static_cast<double>(rows * cols);
    if (m_matrices > limits::importedMatrices)
        refuse("the size {size} makes {matrices:.0f} matrices, past the limit of {limit}", size, m_matrices,
               limits::importedMatrices);
    if (m_numbers > limits::importedNumbers)
        refuse("the size {size} makes {numbers:.0f} numbers, past the limit of {limit}", size, m_numbers,
               limits::importedNumbers);
}

void requireLabelCount(int size, const Phrase& unit, const std::vector<std::string>& labels)
{
    if (!labels.empty() && sizeOf(labels) != size)
        refuse(plural("{size}, {count} label", "{size}, {count} labels"), counted(size, unit), sizeOf(labels));
}

bool sumsToOne(double sum)
{
    return std::abs(sum - 1) <= 0.0201; // tables are often rounded to two decimals
}

} // namespace attnlab
