#include "core/formats/table_cell.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

namespace attnlab {
namespace {

std::optional<double> plainNumber(std::string_view text)
{
    double value = 0;
    const char* end = text.data() + text.size();
    const auto parsed = fast_float::from_chars(text.data(), end, value);
    return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(value) : std::nullopt;
}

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
    std::string plain(percent ? withoutPadding(cell.substr(0, cell.size() - 1)) : cell);
    for (const auto& [written, meant] :
         {std::pair<std::string_view, std::string_view>{"−", "-"}, {"–", "-"}, {"∞", "inf"}})
        for (int times = 0; times < 2; ++times) // the number and its exponent
            if (const std::size_t at = plain.find(written); at != std::string::npos)
                plain.replace(at, written.size(), meant);
    if (plain.starts_with('+') && !plain.starts_with("+-"))
        plain.erase(0, 1);
    if (decimalComma)
        std::replace(plain.begin(), plain.end(), ',', '.');
    const std::optional<double> value = plainNumber(plain);
    // Moving the point rounds once, where dividing would round twice.
    return value && percent ? plainNumber(plain + "e-2").value_or(*value / 100) : value;
}

} // namespace attnlab
