#include "core/base/limits.h"
#include "core/base/number_text.h"
#include "core/formats/json_node.h"
#include "core/formats/weight_readers.h"
#include "core/text/unicode.h"

#include <cmath>
#include <set>

namespace attnlab {
namespace {

using JsonKeys = std::initializer_list<const char*>;

/// Python writes NaN and Infinity bare, which JSON forbids, so they are put in quotation marks.
std::string withQuotedNonFinite(std::string_view text)
{
    std::string result;
    result.reserve(text.size());
    bool inString = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        const auto starts = [&](std::string_view word) { return c == word[0] && text.substr(i).starts_with(word); };
        if (const std::size_t bare = inString              ? 0
                                     : starts("NaN")       ? 3
                                     : starts("Infinity")  ? 8
                                     : starts("-Infinity") ? 9
                                                           : 0;
            bare > 0) {
            result.append("\"").append(text.substr(i, bare)).append("\"");
            i += bare - 1;
            continue;
        }
        result += c;
        if (inString && c == '\\' && i + 1 < text.size())
            result += text[++i];
        inString ^= c == '"';
    }
    return result;
}

/// Counting brackets is many times faster than parsing, so a matrix that is too long is refused at once.
void requireFewJsonRows(std::string_view text)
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

double jsonCell(const JsonNode& row, int col)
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

/// Appends the numbers below `node`, which stands at `axis` of the shape.
void readNested(const JsonNode& node, const std::vector<std::uint64_t>& shape, int axis, std::span<double>& room,
                WeightStack& stack)
{
    if (!node.value().is_array())
        node.expected("a list in [ ]");
    if (node.value().size() != shape[axis])
        node.checking([&] {
            refuse("the length is {}, but the first list at this depth has {}", node.value().size(), shape[axis]);
        });
    const int axes = sizeOf(shape);
    if (axis == std::max(axes - 2, 0))
        room = stack.matrices.emplace_back(axes > 1 ? shape[axis] : 1, shape.back()).values();
    if (axis + 1 < axes) {
        for (const JsonNode& item : node.items())
            readNested(item, shape, axis + 1, room, stack);
        return;
    }
    for (int col = 0; col < sizeOf(node.value()); ++col)
        room[col] = jsonCell(node, col);
    room = room.subspan(shape.back());
}

WeightStack nestedStack(const JsonNode& node, int mostAxes, ImportBudget& budget)
{
    std::vector<std::uint64_t> shape;
    for (const Json* list = &node.value(); list != nullptr && list->is_array();
         list = list->empty() ? nullptr : &list->front())
        shape.push_back(list->size());
    if (shape.empty())
        node.expected("nested lists of numbers");
    node.checking([&] {
        if (sizeOf(shape) > mostAxes)
            refuse("the array has {} dimensions, past the limit of {}", shape.size(), mostAxes);
        budget.spend(shape);
    });
    WeightStack stack{.leading = {shape.begin(), shape.end() - std::min(sizeOf(shape), 2)}};
    std::span<double> room;
    readNested(node, shape, 0, room, stack);
    return stack;
}

std::optional<JsonNode> firstList(const JsonNode& object, JsonKeys keys)
{
    for (const char* key : keys)
        if (auto node = object.find(key); node && node->value().is_array())
            return node;
    return std::nullopt;
}

std::vector<std::string> jsonLabels(const JsonNode& object, JsonKeys keys)
{
    const std::optional<JsonNode> list = firstList(object, keys);
    return list ? list->labels() : std::vector<std::string>();
}

WeightStack labelledStack(const JsonNode& object, int mostAxes, ImportBudget& budget)
{
    const std::optional<JsonNode> numbers =
        firstList(object, {"attn", "attention", "attentions", "weights", "attention_weights", "matrix", "data"});
    if (!numbers)
        object.checking([] {
            refuse("this is neither a scene or lesson, which has an \"attnlab\" format version, nor weights under a "
                   "key such as \"weights\" or \"attention\"");
        });
    WeightStack stack = nestedStack(*numbers, mostAxes, budget);
    stack.queries = jsonLabels(object, {"left_text", "queries", "target", "tgt", "index", "tokens", "labels"});
    stack.keys = jsonLabels(object, {"right_text", "keys", "source", "src", "columns", "tokens", "labels"});
    return stack;
}

/// Sites are found by name, so each part needs its own.
void nameApart(std::vector<WeightStack>& stacks)
{
    std::set<std::string> taken;
    for (int i = 0; i < sizeOf(stacks) && stacks.size() > 1; ++i) {
        std::string& name = stacks[i].name;
        if (name.empty())
            name = fmt::format("sentence-{}", i + 1);
        while (!taken.insert(lowerCased(name)).second)
            name += fmt::format("-{}", i + 1);
    }
}

std::vector<WeightStack> namedStacks(const JsonNode& list)
{
    ImportBudget budget;
    std::vector<WeightStack> stacks;
    for (const JsonNode& item : list.items()) {
        stacks.push_back(labelledStack(item, limits::importedAxes - 1, budget));
        if (const auto name = item.find("name"))
            stacks.back().name = name->label();
    }
    nameApart(stacks);
    return stacks;
}

bool isListOfObjects(const Json& value)
{
    return value.is_array() && !value.empty() && value.front().is_object();
}

/// BertViz wraps its data in "attention", and that of a single model in "all", beside parts of the same numbers.
JsonNode unwrapped(JsonNode node)
{
    for (const char* key : {"attention", "all", "sites"})
        if (const auto inner = node.value().is_object() ? node.find(key) : std::nullopt;
            inner && (inner->value().is_object() || isListOfObjects(inner->value())))
            node = *inner;
    return node;
}

Json cellsJson(const Matrix& matrix)
{
    Json rows = rowsToJson(matrix);
    for (int r = 0; r < matrix.rows(); ++r)
        for (int c = 0; c < matrix.cols(); ++c)
            if (const double value = matrix(r, c); std::isinf(value))
                rows[r][c] = value < 0 ? "-Infinity" : "Infinity";
    return rows;
}

} // namespace

WeightFile parseJsonWeights(std::string_view text)
{
    requireFewJsonRows(text);
    const bool mayBeBare =
        text.find("NaN") != std::string_view::npos || text.find("Infinity") != std::string_view::npos;
    const Json document = mayBeBare ? parseJson(withQuotedNonFinite(text), true) : parseJson(text, true);
    const JsonNode node = unwrapped(JsonNode(document, ""));
    WeightFile file{"JSON"};
    ImportBudget budget;
    if (isListOfObjects(node.value()))
        file.stacks = namedStacks(node);
    else if (node.value().is_object())
        file.stacks.push_back(labelledStack(node, limits::importedAxes, budget));
    else
        file.stacks.push_back(nestedStack(node, limits::importedAxes, budget));
    if (const Json& first = isListOfObjects(node.value()) ? node.value().front() : node.value();
        first.contains("left_text")) {
        file.format = "BertViz’s JSON";
        for (WeightStack& stack : file.stacks)
            stack.name = lowerCased(stack.name);
    }
    return file;
}

ImportedWeights readSceneParts(const JsonNode& parts, OwnKeys& own)
{
    int index = 0;
    for (const JsonNode& part : parts.items()) {
        part.keepOwnKeys({"name", "queries", "keys", "weights"}, own, fmt::format("parts.{}", index++));
        part.member("weights");
    }
    std::vector<WeightStack> stacks = namedStacks(parts);
    return parts.checking([&] { return ImportedWeights(std::move(stacks)); });
}

Json scenePartsJson(const ImportedWeights& weights, const OwnKeys& own)
{
    // Each row and matrix is a value too.
    std::size_t values = 0;
    for (const WeightStack& stack : weights.stacks())
        values += stack.matrices.size() * (stack.rows() + 2) * (stack.cols() + 2) + 8;
    if (values > limits::jsonValues)
        refuse("the weights are past the limit of {} values for a scene file; export them as .npy", limits::jsonValues);

    Json parts = Json::array();
    for (const WeightStack& stack : weights.stacks()) {
        Json part = Json::object();
        if (!stack.name.empty())
            part["name"] = stack.name;
        if (!stack.queries.empty())
            part["queries"] = stack.queries;
        if (!stack.keys.empty())
            part["keys"] = stack.keys;
        Json& nested = part["weights"];
        for (int index = 0; index < sizeOf(stack.matrices); ++index) {
            Json& place = stack.leading.empty()       ? nested
                          : stack.leading.size() == 1 ? nested[index]
                                                      : nested[index / stack.leading[1]][index % stack.leading[1]];
            place = cellsJson(stack.matrices[index]);
        }
        parts.push_back(withOwnKeys(std::move(part), own, fmt::format("parts.{}", parts.size())));
    }
    return parts;
}

} // namespace attnlab
