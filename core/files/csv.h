#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace attnlab {

struct CsvRow {
    int line = 0; ///< where the row starts, counted from 1
    std::vector<std::string> fields;
};

struct CsvDialect {
    char separator = ','; ///< a space stands for any run of spaces
    bool quoted = true;   ///< otherwise a quotation mark is a character like any other
};

/// Calls `visit` with each row that has something in a field, until it returns false.
/// Refuses a row of more fields than any table may have.
void visitCsv(std::string_view text, CsvDialect dialect, const std::function<bool(CsvRow&)>& visit);

/// Splits delimited text with quoted fields. Rows with nothing in any field are left out.
std::vector<CsvRow> parseCsv(std::string_view text, CsvDialect dialect);

/// The text of one field in quotation marks; none unless it is quoted exactly as a CSV writer would.
std::optional<std::string> csvUnquoted(std::string_view field);

/// A user's text as one field: quoted when needed, and never a formula to a spreadsheet.
std::string csvTextField(std::string_view text);
/// A parsed field without the apostrophe that csvTextField puts before a formula.
std::string csvFieldText(std::string field);

} // namespace attnlab
