#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/base/split.h"
#include "core/formats/weight_readers.h"

#include <boost/algorithm/string/replace.hpp>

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
    row.items()[col].expected("a number");
}

/// Rows of one length or, as generate() leaves them, each one longer than the last once the prompt is over.
WeightArray nestedMatrix(const std::vector<JsonNode>& rows, ImportBudget& budget)
{
    const std::size_t first = rows[0].value().size();
    std::size_t width = first;
    for (const JsonNode& row : rows) {
        if (!row.value().is_array())
            row.expected("a list in [ ]");
        if (const std::size_t length = row.value().size(); length != width + 1 && (length != width || width > first))
            row.checking([&] { refuse("the length is {}, but the row above has {}", length, width); });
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

Json printedValue(std::string_view word)
{
    if (word == "..." || word == "…")
        refuse("the print-out leaves numbers out (“...”): print the whole array");
    if (const std::optional<double> value = cellNumber(word, false))
        return *value;
    return sameName(word, "true") ? Json(1) : sameName(word, "false") ? Json(0) : Json(word);
}

/// Where the first bracket of a print-out stands: at the start, or in the first lines as "[[" or "([".
std::size_t printOutStart(std::string_view text)
{
    const std::string_view head = text.substr(0, 400);
    const std::size_t at =
        head.starts_with('[') ? 0 : std::min(head.find("[["), std::min(head.find("(["), head.size()) + 1);
    if (at >= head.size() || text.find_first_of("{\"") != std::string_view::npos)
        return std::string_view::npos;
    const std::vector<std::string> words = splitAtAny(text.substr(at, 400), "[], \t\r\n;");
    const bool opensLabel =
        text.substr(at).starts_with("[,") || text.substr(at).starts_with("[\t") || text.substr(at).starts_with("[;");
    return !opensLabel && !words.empty() && (words[0] == "..." || printedValue(words[0]).is_number())
               ? at
               : std::string_view::npos;
}

/// Every outermost list of the text. Outside them, only a wrapper such as "shape=(2, 3)" may hold numbers.
Json printedLists(std::string_view text)
{
    std::vector<Json> open{Json::array()};
    int parentheses = 0;
    for (int values = 0; !text.empty(); ++values) {
        const std::string_view word = text.substr(0, std::max<std::size_t>(text.find_first_of("[](), \t\r\n"), 1));
        text.remove_prefix(word.size());
        if (word == "[") {
            open.push_back(Json::array());
        } else if (word == "]" && open.size() > 1) {
            open[open.size() - 2].push_back(std::move(open.back()));
            open.pop_back();
        } else if (word == "(" || word == ")") {
            parentheses = std::max(parentheses + (word == "(" ? 1 : -1), 0);
        } else if (word == "," || trimmed(word).empty()) {
            --values;
        } else if (open.size() > 1) {
            open.back().push_back(printedValue(word));
        } else if (word == "]" || (parentheses == 0 && cellNumber(word, false))) {
            refuse("{} stands outside the print-out’s brackets: print one array, with nothing beside it",
                   inQuotes(word));
        }
        if (sizeOf(open) > limits::jsonDepth || values > limits::jsonValues)
            refuse("the lists are past the limit of {} levels or {} values", limits::jsonDepth, limits::jsonValues);
    }
    if (open.size() > 1)
        refuse("the brackets do not match: copy the whole print-out");
    return std::move(open[0]);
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
            refuse("a list has more than {0} rows, past the limit of {0} × {0} for a matrix", limits::importedSide);
    }
}

WeightArray joinedArrays(std::vector<WeightArray> arrays, ImportBudget& budget)
{
    const WeightStack& first = arrays[0].stack;
    const WeightStack& last = arrays.back().stack;
    const bool grows = last.cols() > first.cols();
    // A step of generate() has layers, sentences and heads. In cross-attention its rows do not grow.
    WeightArray joined{.stack = {.leading = first.leading}, .stepped = grows || first.leading.size() == 3};
    for (int i = 1; i < sizeOf(arrays); ++i)
        if (const WeightStack& next = arrays[i].stack; next.leading != first.leading ||
                                                       next.rows() != (joined.stepped ? 1 : first.rows()) ||
                                                       next.cols() != first.cols() + (grows ? i : 0))
            refuse("item {} is {}, but the first is {}", i + 1, sizeText(next), sizeText(first));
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
        list.expected("nested lists of numbers");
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
        list.checking(
            [&] { refuse("the array has {} dimensions, past the limit of {}", depth, limits::importedAxes); });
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

std::optional<WeightFile> parsePrintOut(std::string_view text)
{
    if (text.starts_with("torch.Size(") && text.find('\n') != std::string_view::npos) // printed above its tensor
        takeLine(text);
    const std::size_t start = printOutStart(text);
    if (start == std::string_view::npos)
        return std::nullopt;
    text.remove_prefix(start);
    requireFewNestedRows(text);
    const bool matlab = text.find(';') < text.find(']');
    const Json lists = printedLists(matlab ? boost::replace_all_copy(std::string(text), ";", "][") : text);
    ImportBudget budget;
    WeightFile file{"nested lists"};
    file.parts.push_back(nestedArray(JsonNode(lists.size() == 1 ? lists[0] : lists, ""), budget));
    return file;
}

} // namespace attnlab
