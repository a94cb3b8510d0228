#pragma once

#include "core/base/error.h"
#include "core/base/matrix.h"

#include <nlohmann/json.hpp>

#include <optional>

// For the core's own readers and writers; not part of its public interface.

namespace attnlab {

using Json = nlohmann::ordered_json;

/// Refuses broken text with its line and column, repeated keys, and nesting or lists past the limits.
Json parseJson(std::string_view text);

/// Indented, with each list of plain values on one line, so that a matrix reads as one.
std::string readableJson(const Json& value);

Json rowsToJson(const Matrix& matrix);

/// A JSON value that knows its place in the file, for messages. Keys match whatever their letter case.
class JsonNode {
public:
    JsonNode(const Json& value, std::string place) : m_value(&value), m_place(std::move(place)) {}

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
    /// A mistyped key would otherwise change the results in silence.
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

private:
    [[noreturn]] void expected(const char* what) const;

    const Json* m_value;
    std::string m_place;
};

} // namespace attnlab
