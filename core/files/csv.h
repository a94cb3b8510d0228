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
    int emptyAbove = 0; ///< the rows just above it that have separators, but nothing in any field
    int firstEmptyLine = 0;
};

struct CsvDialect {
    char separator = ','; ///< a space stands for any run of spaces
    bool quoted = true;   ///< otherwise a quotation mark is a character like any other
    bool padded = true;   ///< spaces around a field are not part of it
};

/// Calls `visit` with each row that has something in a field, until it returns false.
/// Refuses a row of more fields than any table may have.
void visitCsv(std::string_view text, CsvDialect dialect, const std::function<bool(CsvRow&)>& visit);

/// Splits delimited text with quoted fields. Rows with nothing in any field are left out.
std::vector<CsvRow> parseCsv(std::string_view text, CsvDialect dialect);

/// The dialect that leaves the most text in cells that are `wanted`, such as numbers, judged from the first rows.
CsvDialect likeliestDialect(std::string_view text, const std::function<bool(const std::string&)>& wanted);

/// The first few dozen rows.
std::vector<CsvRow> sampleRows(std::string_view text, CsvDialect dialect);

/// The text of one field in quotation marks; none unless it is quoted exactly as a CSV writer would.
std::optional<std::string> csvUnquoted(std::string_view field);

/// A user's text as one field: quoted when needed, and never a formula to a spreadsheet.
std::string csvTextField(std::string_view text);
/// A parsed field without the apostrophe that csvTextField puts before a formula.
std::string csvFieldText(std::string field);

} // namespace attnlab
