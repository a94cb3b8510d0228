#pragma once

#include "core/base/error.h"
#include "core/base/lists.h"
#include "core/scene/scene.h"

#include <nlohmann/json.hpp>

#include <optional>

namespace attnlab {

using Json = nlohmann::ordered_json;

/// Refuses broken text with its line and column, repeated keys, and nesting or lists past the limits.
/// `longLists` admits the sizes of imported weights, as a scene's "parts" always does.
Json parseJson(std::string_view text, bool longLists = false);

/// Indented, with each list of plain values on one line, so that a matrix reads as one.
std::string readableJson(const Json& value);
/// On one line, without spaces. Bytes that are not UTF-8 are replaced.
std::string compactJson(const Json& value);

Json rowsToJson(const Matrix& matrix);

template <class Items>
void putUnlessEmpty(Json& object, const char* key, const Items& items)
{
    if (!items.empty())
        object[key] = items;
}

/// An object followed by the user's own keys of that part, except any that has become a real one.
Json withOwnKeys(Json object, const OwnKeys& own, const std::string& part);

/// A JSON value that knows its place in the file, for messages. Keys match whatever their letter case.
class JsonNode {
public:
    JsonNode(const Json& value, std::string place) : m_value(&value), m_place(std::move(place)) {}

    const Json& value() const { return *m_value; }
    /// Runs `work`, naming this place in any refusal.
    template <class Action>
    auto checking(Action&& work) const
    {
        return within(place(), std::forward<Action>(work));
    }
    /// Refuses, naming this place.
    [[noreturn]] void reject(const std::string& cause) const { throw Error(place() + ": " + cause); }

    /// Null counts as absent.
    std::optional<JsonNode> find(const std::string& key) const;
    JsonNode member(const std::string& key) const;
    /// A member that may be absent, as in get("rate", &JsonNode::number, 0.1).
    template <class T>
    T get(const std::string& key, T (JsonNode::*read)() const, T fallback = {}) const
    {
        const std::optional<JsonNode> found = find(key);
        return found ? std::invoke(read, *found) : std::move(fallback);
    }
    /// Refuses a near miss of a real key, which would change the results in silence.
    void refuseMisspelt(const std::vector<std::string>& realKeys) const;
    /// The same, and any other key goes into `own`, under `part`.
    void keepOwnKeys(const std::vector<std::string>& realKeys, OwnKeys& own, const std::string& part) const;
    std::vector<JsonNode> items() const;

    std::string text() const;
    /// Also takes a number, as typed without quotation marks.
    std::string label() const { return m_value->is_number() ? m_value->dump() : text(); }
    std::vector<std::string> labels() const { return collect(items(), &JsonNode::label); }
    /// Its index among `choices`; `what` is a noun such as "origin".
    int choice(std::string_view what, const std::vector<std::string>& choices) const;
    double number() const;
    int integer() const;
    /// true, false, 1 or 0
    bool flag() const;
    /// A list of rows. A flat list is one row, and a number is 1 × 1.
    Matrix matrix() const;

    [[noreturn]] void expected(const std::string& what) const;

private:
    std::string place() const { return m_place.empty() ? say("top level") : m_place; }

    const Json* m_value;
    std::string m_place;
};

/// A scene as a JSON value, whether it is a file of its own or part of a lesson.
Scene sceneFromJson(const Json& json);
Json sceneJson(const Scene& scene);

/// The "parts" of an imported scene.
ImportedWeights readSceneParts(const JsonNode& parts, OwnKeys& own);
Json scenePartsJson(const ImportedWeights& weights, const OwnKeys& own);

} // namespace attnlab
