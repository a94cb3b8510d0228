#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/base/split.h"
#include "core/formats/matrix_text.h"
#include "core/formats/weight_readers.h"

#include <fmt/ranges.h>

#include <cctype>

namespace attnlab {
namespace {

using Fields = std::vector<std::string>;

/// Meant as a number, though perhaps not a valid one.
bool looksNumeric(std::string_view field)
{
    if (field.starts_with("−"))
        field.remove_prefix(std::string_view("−").size());
    field.remove_prefix(std::min(field.find_first_not_of("+-.,"), field.size()));
    return !field.empty() && (std::isdigit(static_cast<unsigned char>(field[0])) != 0 || sameName(field, "nan") ||
                              sameName(field, "inf") || field.starts_with("#N"));
}

/// Each innermost pair of brackets is a row; "array(", "dtype=…" and line wrapping are ignored.
std::vector<Fields> bracketedRows(std::string_view text)
{
    if (text.find("...") != std::string_view::npos)
        refuse("the print-out leaves numbers out (“...”): print the whole array");
    const auto lists = std::ranges::count(text, '[');
    if (lists != std::ranges::count(text, ']'))
        refuse("the brackets do not match: copy the whole print-out");
    if (lists > limits::words + 8)
        refuse("the print-out has more rows than the limit of {}", limits::words);
    std::vector<Fields> rows;
    std::size_t open = std::string_view::npos;
    int groups = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '[') {
            groups += open != std::string_view::npos && !rows.empty() ? 1 : 0;
            open = i;
        } else if (text[i] == ']' && open != std::string_view::npos) {
            for (const std::string& row : splitAtAny(text.substr(open + 1, i - open - 1), ";"))
                rows.push_back(splitAtAny(row, ", \t\r\n"));
            open = std::string_view::npos;
        }
    }
    if (groups > 0)
        refuse("the print-out holds {} matrices: copy one", groups + 1);
    return rows;
}

std::vector<Fields> delimitedRows(std::string_view text)
{
    std::vector<Fields> rows;
    CsvDialect dialect = likeliestDialect(text);
    if (const std::string_view all = trimmed(text);
        dialect.separator == ',' && all.find(',', all.find_last_of("\r\n") + 1) == std::string_view::npos)
        dialect.separator = '\t'; // one column, in which commas are decimal marks
    for (const CsvRow& line : parseCsv(text, dialect)) {
        Fields& row = rows.emplace_back(
            collect(line.fields, [](const std::string& field) { return std::string(trimmed(field)); }));
        while (!row.empty() && row.back().empty())
            row.pop_back();
    }
    std::erase_if(rows, [](const Fields& row) { return row.empty(); });
    return rows;
}

/// Drops the rows above the numbers. Returns whether the first column holds labels.
bool dropHeadings(std::vector<Fields>& rows)
{
    const auto isHeading = [&](const Fields& row) {
        const auto numeric = std::ranges::count_if(row, looksNumeric);
        return numeric == 0 ||
               (!looksNumeric(row[0]) && numeric < sizeOf(row) - 1 && row.size() != rows.back().size()) ||
               (!looksNumeric(row[0]) && row.size() < rows.back().size() && looksNumeric(rows.back()[0]));
    };
    while (rows.size() > 1 && isHeading(rows.front()))
        rows.erase(rows.begin());
    while (std::ranges::all_of(rows, [](const Fields& row) { return row[0].empty(); }))
        for (Fields& row : rows)
            row.erase(row.begin());

    // Column numbers as a header: above an empty corner, or one field short of the labelled rows.
    const bool wordBelow = !looksNumeric(rows.back()[0]);
    if (rows.size() > 1 &&
        (rows[0][0].empty() || (wordBelow && looksNumeric(rows[0][0]) && rows[0].size() + 1 == rows[1].size()))) {
        rows.erase(rows.begin());
        return true;
    }
    const auto words = std::ranges::count_if(rows, [](const Fields& row) { return !looksNumeric(row[0]); });
    return rows[0].size() > 1 && 2 * words > sizeOf(rows);
}

} // namespace

Table parseNumberBlock(std::string_view text)
{
    // Brackets around a word, as in "[CLS]", are a label's.
    const Fields afterBracket = splitAtAny(text.substr(std::min(text.find('['), text.size()), 64), "[], \t\r\n");
    const bool bracketed = !afterBracket.empty() && looksNumeric(afterBracket[0]);
    std::vector<Fields> rows = bracketed ? bracketedRows(text) : delimitedRows(text);
    if (rows.empty() || rows[0].empty())
        refuse("there are no numbers in the text");
    if (sizeOf(rows) > limits::words + 8)
        refuse("the block has {} rows, past the limit of {}", rows.size(), limits::words);
    const int first = !bracketed && dropHeadings(rows) ? 1 : 0;
    const bool decimalComma = std::ranges::any_of(rows, [&](const Fields& row) {
        return std::any_of(row.begin() + std::min(first, sizeOf(row)), row.end(), hasDecimalComma);
    });

    Table table{{}, Matrix(sizeOf(rows), sizeOf(rows[0]) - first)};
    for (int r = 0; r < sizeOf(rows); ++r) {
        if (rows[r].size() != rows[0].size())
            refuse("row {} has the length {}, but row 1 has {}", r + 1, sizeOf(rows[r]) - first, table.numbers.cols());
        if (first == 1)
            table.labels.push_back(rows[r][0]);
        for (int c = 0; c < table.numbers.cols(); ++c)
            try {
                table.numbers(r, c) = parseNumber(rows[r][c + first], decimalComma);
            } catch (const Error& error) {
                refuse("row {}, column {}: {}", r + 1, c + 1, error.what());
            }
    }
    if (table.numbers.empty())
        refuse("there are no numbers in the text");
    return table;
}

std::string numberBlockText(const Matrix& numbers)
{
    std::string text;
    for (int r = 0; r < numbers.rows(); ++r)
        text += fmt::format("{}\n", fmt::join(numbers.row(r), "\t"));
    return text;
}

} // namespace attnlab
