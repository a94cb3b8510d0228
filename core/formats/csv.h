#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace attnlab {

struct CsvRow {
    int line = 0; ///< where the row starts, counted from 1
    std::vector<std::string> fields;
};

/// Splits delimited text with quoted fields. Rows with nothing in any field are left out.
std::vector<CsvRow> parseCsv(std::string_view text, char separator);

/// A user's text as one field: quoted when needed, and never a formula to a spreadsheet.
std::string csvTextField(std::string_view text);

} // namespace attnlab
