#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/formats/import/weight_readers.h"
#include "core/text/unicode.h"

#include <cmath>
#include <set>

namespace attnlab {
namespace {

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

/// Sorts an object's lists into numbers and words. A list of numbers under a name for labels is words.
NamedContents contentsOf(const JsonNode& object)
{
    static const std::vector<std::string> labelKeys{"queries", "keys",   "tokens", "labels", "index",     "columns",
                                                    "source",  "target", "src",    "tgt",    "left_text", "right_text"};
    if (!object.value().is_object())
        object.expected(say("an object in {{ }}"));
    NamedContents contents;
    for (const auto& item : object.value().items()) {
        int axes = 0;
        const Json* leaf = &item.value();
        for (; leaf->is_array() && !leaf->empty(); leaf = &leaf->front())
            ++axes;
        if (axes == 0 || leaf->is_object())
            continue;
        const JsonNode list = object.member(item.key());
        if (axes <= 2 && !namesWeights(item.key()) && item.key() != "data" &&
            (leaf->is_string() || (axes == 1 && isAmong(lowerCased(item.key()), labelKeys))))
            contents.words.push_back({item.key(), labelLists(list)});
        else if (!item.key().starts_with("include_"))
            contents.arrays.push_back(
                {item.key(), axes, 'f', [list](ImportBudget& budget) { return nestedArray(list, budget); }});
    }
    return contents;
}

WeightFile objectWeights(const JsonNode& object, const std::string& array, ImportBudget& budget)
{
    NamedContents contents = contentsOf(object);
    if (std::ranges::none_of(contents.arrays, [&](const NamedContents::Array& each) {
            return !array.empty() || namesWeights(each.name) || sameName(each.name, "matrix") ||
                   sameName(each.name, "data");
        }))
        object.reject(
            say("this is neither a scene or lesson, which has an \"attnlab\" format version, nor weights under a "
                "key such as \"weights\" or \"attention\""));
    return weightsAmong(std::move(contents), array, budget);
}

/// The numbers of the layers or heads that a file holds; `first` is the number that it gives the first of all.
std::vector<int> axisNumbers(const JsonNode& object, const std::string& key, int first, const WeightStack& stack,
                             int fromEnd)
{
    const std::optional<JsonNode> list = object.value().is_object() ? object.find(key) : std::nullopt;
    if (!list)
        return {};
    const std::vector<int> numbers = collect(list->items(), &JsonNode::integer);
    const int size = sizeOf(stack.leading) < fromEnd ? 0 : stack.leading[stack.leading.size() - fromEnd];
    if (sizeOf(numbers) != size || sizeOf(std::set(numbers.begin(), numbers.end())) != size ||
        std::ranges::any_of(numbers, [&](int number) { return number < first || number > limits::importedMatrices; }))
        list->reject(say(plural("it needs {count} number from {first} on, each once",
                                "it needs {count} numbers from {first} on, each once"),
                         size, first));
    return collect(numbers, [&](int number) { return number + 1 - first; });
}

bool isListOfObjects(const Json& value)
{
    return value.is_array() && !value.empty() && value.front().is_object();
}

/// pandas writes a table as an object for each column, or for each row, unless it is told otherwise.
void refuseTableOfObjects(const Json& document)
{
    const auto allCells = [&](auto isCell) {
        return document.is_structured() && !document.empty() &&
               std::all_of(document.begin(), document.end(), [&](const Json& line) {
                   return line.is_object() && !line.empty() && std::all_of(line.begin(), line.end(), isCell);
               });
    };
    if (document.is_object() && allCells([](const Json& cell) { return cell.is_number() || cell.is_null(); }))
        refuse("is a table as pandas’ to_json writes it, which does not tell the rows from the columns. Save it with "
               "to_json(file, orient=\"split\")");
    if (allCells([](const Json& cell) { return cell.is_primitive(); }) ||
        (document.contains("schema") && document.contains("data") && isListOfObjects(document["data"])))
        refuse("is a table of records, as pandas’ to_json writes them. Save it with to_csv(file)");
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

WeightFile parseJsonWeights(std::string_view text, const std::string& array)
{
    requireFewNestedRows(text);
    const bool mayBeBare =
        text.find("NaN") != std::string_view::npos || text.find("Infinity") != std::string_view::npos;
    const Json document = mayBeBare ? parseJson(withQuotedNonFinite(text), true) : parseJson(text, true);
    refuseTableOfObjects(document);
    const JsonNode whole(document, "");
    const JsonNode node = unwrapped(whole);
    WeightFile file{"JSON"};
    ImportBudget budget;
    if (!node.value().is_object() && !isListOfObjects(node.value())) {
        file.parts.push_back(nestedArray(node, budget));
        return file;
    }
    const std::vector<JsonNode> objects = node.value().is_object() ? std::vector{node} : node.items();
    const auto numbers = [&](const char* key) {
        return collect(objects, [&](const JsonNode& object) {
            const std::optional<JsonNode> number = object.value().is_object() ? object.find(key) : std::nullopt;
            return number && number->value().is_number_unsigned() && number->value() <= limits::importedMatrices
                       ? number->integer()
                       : -1;
        });
    };
    const std::vector<std::string> places = placeNames(numbers("layer"), numbers("head"));
    for (int i = 0; const JsonNode& object : objects) {
        const std::string& place = places[i++];
        WeightFile own = objectWeights(object, array, budget);
        const bool bertViz = object.value().contains("left_text");
        file.format = bertViz ? say("BertViz’s JSON") : "JSON" + own.format;
        std::tie(file.arrays, file.choices) = std::tie(own.arrays, own.choices);
        file.labelFault = file.labelFault.empty() ? own.labelFault : file.labelFault;
        for (WeightArray& part : own.parts) {
            if (const auto name = object.find("name"); name && node.value().is_array() && own.parts.size() == 1)
                part.stack.name = bertViz ? lowerCased(name->label()) : name->label();
            else if (!bertViz && own.parts.size() == 1 && part.stack.leading.size() < 2)
                part.stack.name = place;
            if (bertViz && part.stack.leading.size() == 2) {
                part.axes = "layer,head";
                part.stack.layerNumbers = axisNumbers(whole, "include_layers", 0, part.stack, 2);
                part.stack.headNumbers = axisNumbers(whole, "include_heads", 0, part.stack, 1);
            }
            file.parts.push_back(std::move(part));
        }
    }
    return file;
}

ImportedWeights readSceneParts(const JsonNode& parts, OwnKeys& own)
{
    ImportBudget budget;
    std::vector<WeightStack> stacks;
    for (const JsonNode& part : parts.items()) {
        part.keepOwnKeys({"name", "queries", "keys", "weights", "layer_numbers", "head_numbers"}, own,
                         fmt::format("parts.{}", stacks.size()));
        WeightStack& stack = stacks.emplace_back(nestedArray(part.member("weights"), budget).stack);
        if (stack.leading.size() > 2)
            part.member("weights").reject(say("the array has 5 dimensions, past the limit of 4"));
        stack.queries = part.get("queries", &JsonNode::labels);
        stack.keys = part.get("keys", &JsonNode::labels);
        stack.name = part.get("name", &JsonNode::label);
        stack.layerNumbers = axisNumbers(part, "layer_numbers", 1, stack, 2);
        stack.headNumbers = axisNumbers(part, "head_numbers", 1, stack, 1);
    }

    return parts.checking([&] { return ImportedWeights(std::move(stacks)); });
}

Json scenePartsJson(const ImportedWeights& weights, const OwnKeys& own)
{
    // Each row and matrix is a value too.
    std::size_t values = 0;
    for (const WeightStack& stack : weights.stacks())
        values += stack.matrices.size() * (stack.rows() + 2) * (stack.cols() + 2) + 8;
    if (values > limits::jsonValues)
        refuse("the weights are past the limit of {values} values for a scene file; export them as .npy",
               limits::jsonValues);

    Json parts = Json::array();
    for (const WeightStack& stack : weights.stacks()) {
        Json part = Json::object();
        putUnlessEmpty(part, "name", stack.name);
        putUnlessEmpty(part, "queries", stack.queries);
        putUnlessEmpty(part, "keys", stack.keys);
        putUnlessEmpty(part, "layer_numbers", stack.layerNumbers);
        putUnlessEmpty(part, "head_numbers", stack.headNumbers);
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
