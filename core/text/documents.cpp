#include "core/text/documents.h"

#include "core/base/error.h"
#include "core/base/matrix.h"
#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/files/csv.h"
#include "core/text/unicode.h"

#include <cmath>
#include <map>

namespace attnlab {
namespace {

constexpr int mostDocumentClasses = 100;

struct DocumentTable {
    std::vector<CsvRow> rows; ///< those below the header
    int textColumn = 0;
    int labelColumn = 0;
    std::string labelHeading;
};

int columnNamed(const CsvRow& row, const std::string& name)
{
    return indexOf(row.fields, true, [&](const std::string& field) { return sameName(field, name); });
}

DocumentTable findDocumentTable(std::string_view text, const std::string& textColumn, const std::string& labelColumn)
{
    constexpr int headerWithinRows = 20;
    const auto isHeading = [&](const std::string& cell) {
        return sameName(cell, textColumn) || sameName(cell, labelColumn);
    };
    CsvDialect dialect = likeliestDialect(text, isHeading);
    if (dialect.separator == ' ') // the words of a text
        dialect = {','};
    std::vector<CsvRow> rows = parseCsv(text, {dialect.separator});
    if (rows.empty())
        refuse("is empty");
    int likeliest = 0; // header, for the refusal
    for (int r = std::min(sizeOf(rows), headerWithinRows) - 1; r >= 0; --r)
        likeliest = std::ranges::any_of(rows[r].fields, isHeading) && (rows[r].fields.size() > 1 || likeliest == 0)
                        ? r
                        : likeliest;
    for (int r = 0; r < std::min(sizeOf(rows), headerWithinRows); ++r) {
        const int textIndex = columnNamed(rows[r], textColumn);
        const int labelIndex = columnNamed(rows[r], labelColumn);
        if (textIndex >= 0 && labelIndex >= 0) {
            std::string heading = normalizedText(rows[r].fields[labelIndex]);
            rows.erase(rows.begin(), rows.begin() + r + 1);
            return {std::move(rows), textIndex, labelIndex, std::move(heading)};
        }
    }
    refuse("has no header with the columns {textColumn} and {labelColumn}; its columns are {columns}",
           inQuotes(textColumn), inQuotes(labelColumn), shortened(listed(rows[likeliest].fields), 200));
}

/// "1.0" is the class 1, and a marker such as "NA" is none. "None" is a word that a class may have.
std::string classOf(const std::string& cell)
{
    const std::string label = normalizedText(cell);
    const std::optional<double> number =
        label == "None" || label.ends_with('%') ? std::nullopt : cellNumber(label, true);
    return !number                          ? label
           : std::isnan(*number)            ? ""
           : *number == std::round(*number) ? fmt::format("{}", *number + 0.0)
                                            : label;
}

void nameYesAndNo(std::vector<std::string>& labels, const std::string& heading)
{
    using Names = std::vector<std::string>;
    if (labels.size() != 2)
        return;
    const Names lower{lowerCased(labels[0]), lowerCased(labels[1])};
    if (lower == Names{"0", "1"} || lower == Names{"no", "yes"} || lower == Names{"false", "true"})
        labels = {say("not {heading}", lowerCased(heading)), lowerCased(heading)};
}

} // namespace

std::string DocumentsFile::summary() const
{
    std::string text = say("{documents} documents in {classes} classes ({labels})", documents.size(), labels.size(),
                           shortened(listed(labels), 120));
    if (incompleteRows > 0)
        text += "; " + say(plural("skipped {count} row with no text or no label",
                                  "skipped {count} rows with no text or no label"),
                           incompleteRows);
    return text;
}

DocumentsFile parseDocuments(std::string_view text, const std::string& textColumn, const std::string& labelColumn)
{
    if (sameName(textColumn, labelColumn))
        refuse("the text and the label cannot both be the column {column}", inQuotes(textColumn));
    DocumentTable table = findDocumentTable(text, textColumn, labelColumn);
    DocumentsFile file;
    std::vector<std::string> keys;                // each document's label, lower-cased
    std::map<std::string, std::string> spellings; // each label as it was first written
    for (CsvRow& row : table.rows) {
        row.fields.resize(std::max(table.textColumn, table.labelColumn) + 1);
        const std::string label = classOf(row.fields[table.labelColumn]);
        if (label.empty() || normalizedText(row.fields[table.textColumn]).empty()) {
            ++file.incompleteRows;
            continue;
        }
        keys.push_back(lowerCased(label));
        spellings.emplace(keys.back(), label);
        file.documents.push_back({std::move(row.fields[table.textColumn])});
    }
    if (sizeOf(spellings) < 2 || sizeOf(spellings) > mostDocumentClasses)
        refuse("the column {column} needs from 2 to {limit} different labels beside a text, but has {labels}",
               inQuotes(labelColumn), mostDocumentClasses, spellings.size());

    file.labels = collect(spellings, [](const auto& entry) { return entry.second; });
    for (int i = 0; i < sizeOf(keys); ++i)
        file.documents[i].label = static_cast<int>(std::distance(spellings.begin(), spellings.find(keys[i])));
    nameYesAndNo(file.labels, table.labelHeading);
    return file;
}

} // namespace attnlab
