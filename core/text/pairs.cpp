#include "core/text/pairs.h"

#include "core/base/error.h"
#include "core/base/matrix.h"
#include "core/base/names.h"
#include "core/base/split.h"
#include "core/files/csv.h"
#include "core/text/unicode.h"

namespace attnlab {
namespace {

/// A spreadsheet encloses any field that has a quotation mark. In a plain file the marks belong to the sentences.
bool isQuotedByASpreadsheet(std::string_view text)
{
    while (!text.empty())
        if (const std::string_view line = takeLine(text); line.find('"') != std::string_view::npos)
            for (const std::string& field : splitAtAny(line, "\t"))
                if (field.find('"') != std::string::npos && !csvUnquoted(field))
                    return false;
    return true;
}

} // namespace

std::string PairsFile::summary() const
{
    std::string text = counted(sizeOf(pairs), "pair");
    if (blankLines + oneColumnLines > 0)
        text += fmt::format("; skipped {} and {}", counted(blankLines, "blank line"),
                            counted(oneColumnLines, "one-column line"));
    if (extraColumnLines > 0)
        text += fmt::format("; used the first two columns of {}", counted(extraColumnLines, "extra-column line"));
    return text;
}

PairsFile parsePairs(std::string_view text)
{
    const bool quoted = isQuotedByASpreadsheet(text);
    const auto sentence = [&](std::string_view field) {
        return normalizedText(quoted ? csvUnquoted(field).value_or(std::string(field)) : std::string(field));
    };
    PairsFile file;
    while (!text.empty()) {
        std::vector<std::string_view> fields = firstFields(takeLine(text), "\t", 4);
        const bool extraColumn = fields.size() == 4 || (fields.size() == 3 && !fields[2].empty());
        fields.resize(2);
        SentencePair pair{sentence(fields[0]), sentence(fields[1])};
        if (pair.source.empty() && pair.target.empty()) {
            ++file.blankLines;
        } else if (pair.source.empty() || pair.target.empty()) {
            ++file.oneColumnLines;
        } else {
            file.extraColumnLines += extraColumn ? 1 : 0;
            file.pairs.push_back(std::move(pair));
        }
    }
    if (file.pairs.empty())
        refuse("has {}. Each line needs a sentence, a tab and its translation", file.summary());
    return file;
}

} // namespace attnlab
