#include "core/text/pairs.h"

#include "core/base/error.h"
#include "core/base/matrix.h"
#include "core/files/csv.h"
#include "core/files/text_file.h"
#include "core/text/unicode.h"

namespace attnlab {
namespace {

/// Removes the text up to and including the first of `ends`, and returns it without that character.
std::string_view takeUpTo(std::string_view& text, std::string_view ends)
{
    const std::string_view taken = text.substr(0, text.find_first_of(ends));
    text.remove_prefix(taken.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
    return taken;
}

/// A spreadsheet encloses any field that has a quotation mark. In a plain file the marks belong to the sentences.
bool isQuotedByASpreadsheet(std::string_view text)
{
    while (!text.empty())
        if (const std::string_view field = takeUpTo(text, "\t\r\n");
            field.find('"') != std::string_view::npos && !csvUnquoted(field))
            return false;
    return true;
}

std::string countOfLines(int count, std::string_view kind)
{
    return fmt::format("{} {} line{}", count, kind, count == 1 ? "" : "s");
}

} // namespace

std::string PairsFile::summary() const
{
    std::string text = fmt::format("{} pair{}", pairs.size(), pairs.size() == 1 ? "" : "s");
    if (blankLines + oneColumnLines > 0)
        text += fmt::format("; skipped {} and {}", countOfLines(blankLines, "blank"),
                            countOfLines(oneColumnLines, "one-column"));
    if (extraColumnLines > 0)
        text += fmt::format("; used the first two columns of {}", countOfLines(extraColumnLines, "extra-column"));
    return text;
}

PairsFile parsePairs(std::string_view text)
{
    const bool quoted = isQuotedByASpreadsheet(text);
    const auto takeSentence = [&](std::string_view& line) {
        const std::string_view field = takeUpTo(line, "\t");
        return normalizedText(quoted ? csvUnquoted(field).value_or(std::string(field)) : std::string(field));
    };
    PairsFile file;
    while (!text.empty()) {
        std::string_view line = takeUpTo(text, "\r\n");
        SentencePair pair{takeSentence(line), takeSentence(line)};
        if (pair.source.empty() && pair.target.empty()) {
            ++file.blankLines;
        } else if (pair.source.empty() || pair.target.empty()) {
            ++file.oneColumnLines;
        } else {
            file.extraColumnLines += line.empty() ? 0 : 1;
            file.pairs.push_back(std::move(pair));
        }
    }
    if (file.pairs.empty())
        refuse("has {}. Each line needs a sentence, a tab and its translation", file.summary());
    return file;
}

PairsFile readPairs(const std::filesystem::path& path)
{
    const std::string text = readText(path);
    return within(path.string(), [&] { return parsePairs(text); });
}

} // namespace attnlab
