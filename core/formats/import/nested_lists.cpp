#include "core/base/limits.h"
#include "core/base/number_text.h"
#include "core/formats/import/weight_readers.h"

#include <cmath>

namespace attnlab {
namespace {

double nestedCell(const JsonNode& row, int col)
{
    const Json& cell = row.value()[col];
    if (cell.is_number())
        return cell.get<double>();
    if (cell.is_null() || cell.is_boolean())
        return cell.is_null() ? NAN : cell.get<bool>() ? 1 : 0;
    if (cell.is_string())
        if (const std::optional<double> value = cellNumber(cell.get_ref<const std::string&>(), false))
            return *value;
    row.items()[col].expected(say("a number"));
}

/// Rows of one length or, as generate() leaves them, each one longer than the last once the prompt is over.
WeightArray nestedMatrix(const std::vector<JsonNode>& rows, ImportBudget& budget)
{
    const std::size_t first = rows[0].value().size();
    std::size_t width = first;
    for (const JsonNode& row : rows) {
        if (!row.value().is_array())
            row.expected(say("a list in [ ]"));
        if (const std::size_t length = row.value().size(); length != width + 1 && (length != width || width > first))
            row.reject(say("the length is {length}, but the row above has {width}", length, width));
        width = row.value().size();
    }
    budget.spend({rows.size(), width});
    WeightArray array{.stepped = width > first};
    Matrix& matrix = array.stack.matrices.emplace_back(sizeOf(rows), static_cast<int>(width));
    for (int r = 0; r < matrix.rows(); ++r)
        for (int c = 0; c < sizeOf(rows[r].value()); ++c)
            matrix(r, c) = nestedCell(rows[r], c);
    return array;
}

std::string sizeText(const WeightStack& stack)
{
    std::vector<int> shape = stack.leading;
    shape.insert(shape.end(), {stack.rows(), stack.cols()});
    return listed(shape, " × ");
}

} // namespace

void requireFewNestedRows(std::string_view text)
{
    int rows = 0; // innermost lists in a run
    char previous = 0;
    bool inString = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        inString ^= c == '"';
        i += c == '\\' ? 1 : 0;
        if (inString || (c != '[' && c != ']' && c != ':'))
            continue;
        rows = c == ']' && previous == '[' ? rows + 1 : c == '[' ? rows : 0;
        previous = c;
        if (rows > limits::importedSide)
            refuse("a list has more than {rows} rows, past the limit of {rows} × {rows} for a matrix",
                   limits::importedSide);
    }
}

WeightArray joinedArrays(std::vector<WeightArray> arrays, ImportBudget& budget, bool steps)
{
    const WeightStack& first = arrays[0].stack;
    const WeightStack& last = arrays.back().stack;
    const bool grows = last.cols() > first.cols();
    // A step of generate() has layers, sentences and heads. In cross-attention its rows do not grow.
    WeightArray joined{.stack = {.leading = first.leading}, .stepped = steps || grows || first.leading.size() == 3};
    for (int i = 1; i < sizeOf(arrays); ++i)
        if (const WeightStack& next = arrays[i].stack; next.leading != first.leading ||
                                                       next.rows() != (joined.stepped ? 1 : first.rows()) ||
                                                       next.cols() != first.cols() + (grows ? i : 0))
            refuse("item {number} is {size}, but the first is {firstSize}", i + 1, sizeText(next), sizeText(first));
    if (!joined.stepped) {
        joined.stack.leading.insert(joined.stack.leading.begin(), sizeOf(arrays));
        for (WeightArray& array : arrays) {
            std::ranges::move(array.stack.matrices, std::back_inserter(joined.stack.matrices));
            joined.stepped = joined.stepped || array.stepped;
        }
        return joined;
    }
    const int rows = first.rows() + sizeOf(arrays) - 1;
    budget.spend({first.matrices.size(), std::uint64_t(rows), std::uint64_t(last.cols())});
    joined.axes = first.leading.size() == 3 ? "layer,sentence,head" : "";
    for (std::size_t index = 0; index < first.matrices.size(); ++index) {
        Matrix& matrix = joined.stack.matrices.emplace_back(rows, last.cols());
        for (int row = 0; const WeightArray& step : arrays)
            for (int r = 0; r < step.stack.rows(); ++r)
                std::ranges::copy(step.stack.matrices[index].row(r), matrix.row(row++).begin());
    }
    return joined;
}

WeightArray nestedArray(const JsonNode& list, ImportBudget& budget)
{
    const Json& value = list.value();
    if (!value.is_array())
        list.expected(say("nested lists of numbers"));
    if (value.empty() || !value[0].is_array())
        return nestedMatrix({list}, budget);
    if (value[0].empty() || !value[0][0].is_array())
        return nestedMatrix(list.items(), budget);
    // The matrices of a step are counted once, when the steps are joined.
    const Json* inner = &value;
    int depth = 0;
    for (; inner->is_array() && !inner->empty(); inner = &inner->front())
        ++depth;
    if (depth > limits::importedAxes + 1)
        list.reject(
            say("the array has {dimensions} dimensions, past the limit of {limit}", depth, limits::importedAxes));
    std::vector<WeightArray> items;
    for (const JsonNode& item : list.items()) {
        ImportBudget ofStep;
        items.push_back(nestedArray(item, depth > limits::importedAxes ? ofStep : budget));
    }
    return list.checking([&] { return joinedArrays(std::move(items), budget); });
}

LabelLists labelLists(const JsonNode& list)
{
    if (list.value().is_array() && !list.value().empty() && list.value()[0].is_array())
        return collect(list.items(), &JsonNode::labels);
    return {list.labels()};
}

} // namespace attnlab
