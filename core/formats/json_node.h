#pragma once

#include "core/base/error.h"
#include "core/base/matrix.h"

#include <nlohmann/json.hpp>

#include <optional>

// For the core's own readers and writers; not part of its public interface.

namespace attnlab {

using Json = nlohmann::ordered_json;

/// Refuses broken text with its line and column, repeated keys, and nesting or lists past the limits.
/// `longLists` admits the sizes of imported weights, as a scene's "parts" always does.
Json parseJson(std::string_view text, bool longLists = false);

/// Indented, with each list of plain values on one line, so that a matrix reads as one.
std::string readableJson(const Json& value);

Json rowsToJson(const Matrix& matrix);

/// A JSON value that knows its place in the file, for messages. Keys match whatever their letter case.
class JsonNode {
public:
    /// With `warnings`, an unknown key here or further in is noted there rather than refused.
    JsonNode(const Json& value, std::string place, std::vector<std::string>* warnings = nullptr)
        : m_value(&value), m_place(std::move(place)), m_warnings(warnings)
    {
    }

    const Json& value() const { return *m_value; }
    /// Runs `work`, naming this place in any refusal.
    template <class Work>
    auto checking(Work&& work) const
    {
        return within(m_place.empty() ? "top level" : m_place, std::forward<Work>(work));
    }

    /// Null counts as absent.
    std::optional<JsonNode> find(const std::string& key) const;
    JsonNode member(const std::string& key) const;
    /// Names any other key and the one that was probably meant, or it would change the results in silence.
    void allowOnly(const std::vector<std::string>& keys) const;
    std::vector<JsonNode> items() const;

    std::string text() const;
    /// Also takes a number, as typed without quotation marks.
    std::string label() const;
    double number() const;
    int integer() const;
    /// true, false, 1 or 0
    bool flag() const;
    /// A list of rows. A flat list is one row, and a number is 1 × 1.
    Matrix matrix() const;

    [[noreturn]] void expected(const char* what) const;

private:
    const Json* m_value;
    std::string m_place;
    std::vector<std::string>* m_warnings;
};

} // namespace attnlab
