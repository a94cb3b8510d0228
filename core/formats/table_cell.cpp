#include "core/formats/table_cell.h"

#include "core/base/number_text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

namespace attnlab {
namespace {

/// Spreadsheets put a no-break space before a percent sign, and some pad their cells with one.
std::string_view withoutPadding(std::string_view text)
{
    for (std::size_t before = 0; std::exchange(before, text.size()) != text.size();)
        for (const std::string_view space : {" ", "\t", "\u00A0", "\u202F"}) {
            text.remove_prefix(text.starts_with(space) ? space.size() : 0);
            text.remove_suffix(text.ends_with(space) ? space.size() : 0);
        }
    return text;
}

} // namespace

std::optional<double> cellNumber(std::string_view cell, bool decimalComma)
{
    if (const std::optional<double> value = plainNumber(cell))
        return value;
    cell = withoutPadding(cell);
    constexpr std::array<std::string_view, 13> missing{"",     "NA",   "N/A",   "n/a",     "<NA>",    "null", "NULL",
                                                       "None", "#N/A", "#NUM!", "#DIV/0!", "#VALUE!", "#NV"};
    if (std::find(missing.begin(), missing.end(), cell) != missing.end())
        return NAN;
    const bool percent = cell.ends_with('%');
    const std::string plain(percent ? withoutPadding(cell.substr(0, cell.size() - 1)) : cell);
    const std::optional<double> value = writtenNumber(plain, decimalComma);
    // Moving the point rounds once, where dividing would round twice.
    return value && percent ? writtenNumber(plain + "e-2", decimalComma).value_or(*value / 100) : value;
}

} // namespace attnlab
