#include "core/text/sentences.h"

#include "core/base/matrix.h"
#include "core/base/split.h"
#include "core/text/unicode.h"

#include <set>

namespace attnlab {
namespace {

struct SpacedToken {
    std::string text;
    bool afterSpace = false;
};

bool isAsciiDigit(std::string_view character)
{
    return character.front() >= '0' && character.front() <= '9';
}

bool isFinalMark(std::string_view token)
{
    return token.find_first_of(".!?") == 0 || token.starts_with("。");
}

/// Whether character i belongs to a word, as the marks in "didn't" and "5.5" do.
bool isWithinWord(const std::vector<std::string_view>& characters, int i)
{
    if (isLetterOrDigit(characters[i]))
        return true;
    if (i == 0 || i + 1 == sizeOf(characters))
        return false;
    if (characters[i] == "'")
        return isLetterOrDigit(characters[i - 1]) && isLetterOrDigit(characters[i + 1]);
    return (characters[i] == "." || characters[i] == ",") && isAsciiDigit(characters[i - 1]) &&
           isAsciiDigit(characters[i + 1]);
}

/// Words, runs of final marks such as "?!" and "...", and single other marks.
std::vector<SpacedToken> tokensOfLine(std::string_view line)
{
    const std::vector<std::string_view> characters = charactersOf(line);
    std::vector<SpacedToken> tokens;
    for (int i = 0; i < sizeOf(characters); ++i) {
        if (characters[i] == " ")
            continue;
        const bool continues = i > 0 && ((isWithinWord(characters, i - 1) && isWithinWord(characters, i)) ||
                                         (isFinalMark(characters[i - 1]) && isFinalMark(characters[i])));
        if (!continues)
            tokens.push_back({"", i > 0 && characters[i - 1] == " "});
        tokens.back().text += characters[i];
    }
    return tokens;
}

bool endsSentence(const std::vector<SpacedToken>& tokens, int i)
{
    static const std::set<std::string> abbreviations{"approx", "dr", "e", "g", "mr", "mrs", "ms", "prof", "st", "vs"};
    if (i == 0 || !isFinalMark(tokens[i].text))
        return false;
    const std::string before = lowerCased(tokens[i - 1].text);
    const bool initial = before.size() == 1 && i + 1 < sizeOf(tokens) && tokens[i + 1].text.size() == 1 &&
                         !tokens[i + 1].afterSpace && isLetterOrDigit(tokens[i + 1].text); // the "i." of "i.e."
    return tokens[i].text != "." || !(initial || abbreviations.contains(before));
}

void addSentencesOfLine(std::string_view line, std::vector<Sentence>& sentences)
{
    const std::vector<SpacedToken> tokens = tokensOfLine(line);
    bool ended = true;
    for (int i = 0; i < sizeOf(tokens); ++i) {
        const bool closes = i > 0 && !tokens[i].afterSpace && !isLetterOrDigit(tokens[i].text); // as ")" does
        if (ended && !closes) {
            sentences.emplace_back();
            ended = false;
        }
        sentences.back().push_back(tokens[i].text);
        ended = ended || endsSentence(tokens, i);
    }
}

} // namespace

std::vector<Sentence> splitSentences(std::string_view text)
{
    std::vector<Sentence> sentences;
    for (const std::string& line : splitAtAny(text, "\n"))
        addSentencesOfLine(normalizedText(line), sentences);
    return sentences;
}

} // namespace attnlab
