#include "core/formats/json_node.h"

#include "core/base/limits.h"
#include "core/base/names.h"

#include <cmath>
#include <set>

namespace attnlab {
namespace {

/// Watches the parser, so that a file past a limit is refused before all of it is read.
class ParseGuard {
public:
    explicit ParseGuard(bool longLists) : m_longLists(longLists) {}

    bool operator()(int depth, Json::parse_event_t event, const Json& parsed)
    {
        using Event = Json::parse_event_t;
        if (event == Event::array_end || event == Event::object_end) {
            m_open.pop_back();
            return true;
        }
        if (event == Event::key) {
            const auto& key = parsed.get_ref<const std::string&>();
            if (depth == 1) {
                m_section = key;
                m_inParts = sameName(key, "parts");
            }
            if (!m_open.back().keys.insert(key).second)
                refuse("the key {key} appears twice", inQuotes(key));
            if (sizeOf(m_open.back().keys) > limits::words)
                refuse("an object has more keys than the limit of {limit}", limits::words);
            return true;
        }
        if (++m_values > limits::jsonValues)
            refuse("the JSON has more values than the limit of {limit}", limits::jsonValues);
        const int items = m_open.empty() ? 0 : ++m_open.back().items;
        if (items > limits::words && !m_longLists && !m_inParts)
            refuse("{section} has a list of more than {items} items, past the limit of {items} words and {dimensions} "
                   "dimensions",
                   inQuotes(m_section), limits::words, limits::dimensions);
        if (items > limits::importedSide && event == Event::value)
            refuse("a list has more than {items} items, past the limit of {items} × {items} for a matrix",
                   limits::importedSide);
        if (items > limits::importedMatrices)
            refuse("a list has more items than the limit of {limit}", limits::importedMatrices);
        if (event != Event::value)
            m_open.emplace_back();
        if (sizeOf(m_open) > limits::jsonDepth)
            refuse("the JSON is nested past the limit of {levels} levels", limits::jsonDepth);
        return true;
    }

private:
    struct Container {
        int items = 0;
        std::set<std::string> keys;
    };
    std::vector<Container> m_open;
    std::string m_section;
    bool m_longLists;
    bool m_inParts = false;
    int m_values = 0;
};

void appendReadable(std::string& out, const Json& value, const std::string& indent)
{
    if (!value.is_structured() || value.empty()) {
        out += compactJson(value);
        return;
    }
    if (value.is_array() && std::ranges::all_of(value, [](const Json& item) { return item.is_number(); })) {
        for (const char c : compactJson(value)) // a row at a time is several times faster than a number at a time
            c == ',' ? out.append(", ") : out += c;
        return;
    }
    const bool flat = std::ranges::none_of(value, [](const Json& item) { return item.is_structured(); });
    const std::string inner = indent + "  ";
    out += value.is_array() ? '[' : '{';
    for (auto item = value.begin(); item != value.end(); ++item) {
        if (item != value.begin())
            out += flat ? ", " : ",";
        if (!flat)
            out += '\n' + inner;
        if (value.is_object())
            out += compactJson(item.key()) + ": ";
        appendReadable(out, *item, inner);
    }
    if (!flat)
        out += '\n' + indent;
    out += value.is_array() ? ']' : '}';
}

bool isOneOf(const std::string& key, const std::vector<std::string>& keys)
{
    return std::ranges::any_of(keys, [&](const std::string& other) { return sameName(key, other); });
}

} // namespace

Json parseJson(std::string_view text, bool longLists)
{
    if (trimmed(text).empty())
        refuse("the file is empty");
    try {
        return Json::parse(text, ParseGuard(longLists));
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        refuse("not valid JSON: {cause}", shortened(message.substr(message.find("] ") + 2), 240));
    }
}

std::string compactJson(const Json& value)
{
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string readableJson(const Json& value)
{
    std::string out;
    appendReadable(out, value, "");
    out += '\n';
    if (out.size() > limits::fileBytes)
        refuse("it would take {size} MB, past the limit of {limit} MB for a file", out.size() >> 20U,
               limits::fileBytes >> 20U);
    return out;
}

Json rowsToJson(const Matrix& matrix)
{
    Json rows = Json::array();
    for (int r = 0; r < matrix.rows(); ++r)
        rows.push_back(std::vector<double>(matrix.row(r).begin(), matrix.row(r).end()));
    return rows;
}

Json withOwnKeys(Json object, const OwnKeys& own, const std::string& part)
{
    if (!own.contains(part))
        return object;
    std::vector<std::string> realKeys;
    for (const auto& item : object.items())
        realKeys.push_back(item.key());
    const Json kept = Json::parse(own.at(part));
    for (const auto& item : kept.items())
        if (!isOneOf(item.key(), realKeys))
            object[item.key()] = item.value();
    return object;
}

void JsonNode::expected(const std::string& what) const
{
    const std::string found = m_value->is_array()    ? say("a list")
                              : m_value->is_object() ? say("an object")
                                                     : shortened(m_value->dump(), 40);
    refuse("{place}: expected {expected}, found {found}", place(), what, found);
}

std::optional<JsonNode> JsonNode::find(const std::string& key) const
{
    if (!m_value->is_object())
        expected(say("an object in {{ }}"));
    for (const auto& [name, value] : m_value->items())
        if (sameName(name, key) && !value.is_null())
            return JsonNode(value, m_place.empty() ? key : m_place + "." + key);
    return std::nullopt;
}

JsonNode JsonNode::member(const std::string& key) const
{
    if (const std::optional<JsonNode> found = find(key))
        return *found;
    refuseMisspelt({key});
    refuse("{key} is missing", (m_place.empty() ? "" : m_place + ": ") + inQuotes(key));
}

void JsonNode::refuseMisspelt(const std::vector<std::string>& realKeys) const
{
    if (!m_value->is_object())
        expected(say("an object in {{ }}"));
    for (const auto& item : m_value->items())
        for (const std::string& real : realKeys)
            if (isMisspelling(item.key(), real) && !isOneOf(item.key(), realKeys))
                reject(say("unknown key {key}: did you mean {real}? A key of your own needs a name less like it",
                           inQuotes(item.key()), inQuotes(real)));
}

void JsonNode::keepOwnKeys(const std::vector<std::string>& realKeys, OwnKeys& own, const std::string& part) const
{
    refuseMisspelt(realKeys);
    Json kept = own.contains(part) ? Json::parse(own.at(part)) : Json::object();
    std::set<int> seen;
    for (const auto& item : m_value->items())
        if (!isOneOf(item.key(), realKeys))
            kept[item.key()] = item.value();
        else if (!seen.insert(choiceIndex(say("key"), item.key(), realKeys)).second)
            reject(say("the key {key} appears twice", inQuotes(item.key())));
    if (!kept.empty())
        own[part] = kept.dump();
}

std::vector<JsonNode> JsonNode::items() const
{
    if (!m_value->is_array())
        expected(say("a list in [ ]"));
    std::vector<JsonNode> result;
    for (const Json& item : *m_value)
        result.emplace_back(item, fmt::format("{}[{}]", m_place, result.size()));
    return result;
}

std::string JsonNode::text() const
{
    if (!m_value->is_string())
        expected(say("text in quotation marks"));
    return m_value->get<std::string>();
}

int JsonNode::choice(std::string_view what, const std::vector<std::string>& choices) const
{
    const std::string name = text();
    return checking([&] { return choiceIndex(what, name, choices); });
}

double JsonNode::number() const
{
    if (!m_value->is_number())
        expected(say("a number"));
    return m_value->get<double>();
}

int JsonNode::integer() const
{
    if (!m_value->is_number() || number() != std::floor(number()))
        expected(say("a whole number"));
    if (std::abs(number()) > 1e9)
        expected(say("a whole number within the limit"));
    return static_cast<int>(number());
}

bool JsonNode::flag() const
{
    if (*m_value != true && *m_value != false && *m_value != 0 && *m_value != 1)
        expected(say("true, false, 1 or 0"));
    return *m_value == true || *m_value == 1;
}

Matrix JsonNode::matrix() const
{
    if (m_value->is_number())
        return {{number()}};
    std::vector<JsonNode> rows = items();
    if (!rows.empty() && !rows[0].value().is_array())
        rows = {*this};
    Matrix result(sizeOf(rows), rows.empty() ? 0 : sizeOf(rows[0].value()));
    for (int r = 0; r < result.rows(); ++r) {
        const Json& row = rows[r].value();
        if (!row.is_array())
            rows[r].expected(say("a row of numbers in [ ]"));
        if (sizeOf(row) != result.cols())
            refuse("{place} has the length {size}, but the first row has {columns}", rows[r].m_place, row.size(),
                   result.cols());
        for (int c = 0; c < result.cols(); ++c)
            result(r, c) = row[c].is_number() ? row[c].get<double>() : rows[r].items()[c].number();
    }
    return result;
}

} // namespace attnlab
