#include "core/text/unicode.h"

#include <utf8proc.h>

#include <array>
#include <cstdlib>
#include <memory>

namespace attnlab {
namespace {

using CodePoint = utf8proc_int32_t;

/// Removes the first character from `text` and returns it.
CodePoint takeCodePoint(std::string_view& text)
{
    CodePoint point = 0;
    const auto length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &point);
    text.remove_prefix(length > 0 ? length : 1);
    return length > 0 ? point : 0xFFFD;
}

void appendCodePoint(std::string& text, CodePoint point)
{
    std::array<utf8proc_uint8_t, 4> bytes{};
    text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(point, bytes.data()));
}

/// Related categories have consecutive numbers.
bool inCategories(CodePoint point, utf8proc_category_t first, utf8proc_category_t last)
{
    const utf8proc_category_t category = utf8proc_category(point);
    return category >= first && category <= last;
}

/// A letter, a mark or a number.
bool isWordPoint(CodePoint point)
{
    return inCategories(point, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_NO);
}

/// A separator or a control character.
bool isBlankPoint(CodePoint point)
{
    return inCategories(point, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_CC);
}

bool isSpacePoint(CodePoint point)
{
    return (point >= '\t' && point <= '\r') || point == 0x85 ||
           inCategories(point, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP);
}

bool isIdeograph(CodePoint point)
{
    const auto between = [point](CodePoint first, CodePoint last) { return point >= first && point <= last; };
    return between(0x3400, 0x4DBF) || between(0x4E00, 0x9FFF) || between(0xF900, 0xFAFF) || between(0x20000, 0x2A6DF) ||
           between(0x2A700, 0x2B81F) || between(0x2B920, 0x2CEAF) || between(0x2F800, 0x2FA1F);
}

std::string withFirstLetter(std::string_view text, CodePoint (*change)(CodePoint))
{
    std::string result;
    while (!text.empty()) {
        const CodePoint point = takeCodePoint(text);
        appendCodePoint(result, change(point));
        if (isWordPoint(point))
            break;
    }
    return result.append(text);
}

} // namespace

std::string inUnicodeForm(const std::string& text, bool compatible, bool composed)
{
    utf8proc_uint8_t* bytes = nullptr;
    const int options =
        UTF8PROC_STABLE | (composed ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE) | (compatible ? UTF8PROC_COMPAT : 0);
    const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                                               &bytes, static_cast<utf8proc_option_t>(options));
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(bytes, std::free);
    if (size < 0)
        throw std::bad_alloc();
    return {bytes, bytes + size};
}

std::string normalizedText(std::string_view text)
{
    std::string valid;
    while (!text.empty()) {
        const CodePoint point = takeCodePoint(text);
        const bool blank = isBlankPoint(point) || point == U'▁'; // SentencePiece's space
        if (utf8proc_category(point) != UTF8PROC_CATEGORY_CF)
            appendCodePoint(valid, blank ? ' ' : point == U'’' || point == U'‘' ? '\'' : point);
    }
    std::string result;
    for (const char byte : inUnicodeForm(valid, true, true))
        if (byte != ' ' || (!result.empty() && result.back() != ' '))
            result += byte;
    if (result.ends_with(' '))
        result.pop_back();
    return result;
}

std::string cleanedForBert(std::string_view text, bool cleans, bool isolatesIdeographs)
{
    std::string result;
    while (!text.empty()) {
        const CodePoint point = takeCodePoint(text);
        const bool control = point != '\t' && point != '\n' && point != '\r' &&
                             inCategories(point, UTF8PROC_CATEGORY_CC, UTF8PROC_CATEGORY_CO);
        if (cleans && (control || point == 0xFFFD))
            continue;
        const char* margin = isolatesIdeographs && isIdeograph(point) ? " " : "";
        result += margin;
        appendCodePoint(result, cleans && isSpacePoint(point) ? ' ' : point);
        result += margin;
    }
    return result;
}

std::string withoutMarks(std::string_view text, bool onlyNonSpacing)
{
    const utf8proc_category_t last = onlyNonSpacing ? UTF8PROC_CATEGORY_MN : UTF8PROC_CATEGORY_ME;
    std::string result;
    while (!text.empty())
        if (const CodePoint point = takeCodePoint(text); !inCategories(point, UTF8PROC_CATEGORY_MN, last))
            appendCodePoint(result, point);
    return result;
}

std::string lowerCased(std::string_view text)
{
    std::string result;
    while (!text.empty())
        appendCodePoint(result, utf8proc_tolower(takeCodePoint(text)));
    return result;
}

std::string withCapital(std::string_view text)
{
    return withFirstLetter(text, utf8proc_totitle);
}

std::string withoutCapital(std::string_view text)
{
    return withFirstLetter(text, utf8proc_tolower);
}

bool startsWithCapital(std::string_view text)
{
    while (!text.empty())
        if (const CodePoint point = takeCodePoint(text); isWordPoint(point))
            return utf8proc_tolower(point) != point;
    return false;
}

std::vector<std::string_view> charactersOf(std::string_view text)
{
    std::vector<std::string_view> characters;
    while (!text.empty()) {
        const std::string_view before = text;
        takeCodePoint(text);
        characters.push_back(before.substr(0, before.size() - text.size()));
    }
    return characters;
}

std::vector<std::string_view> wordsOf(std::string_view text)
{
    std::vector<std::string_view> words;
    bool inWord = false;
    for (const std::string_view character : charactersOf(text)) {
        const bool letter = isLetterOrDigit(character);
        if (letter && inWord)
            words.back() = {words.back().data(), words.back().size() + character.size()};
        else if (letter)
            words.push_back(character);
        inWord = letter;
    }
    return words;
}

std::vector<std::string> splitWords(std::string_view sentence)
{
    std::vector<std::string> words;
    for (bool inWord = false; !sentence.empty();) {
        const CodePoint point = takeCodePoint(sentence);
        const bool space = isBlankPoint(point);
        const bool mark = inCategories(point, UTF8PROC_CATEGORY_PC, UTF8PROC_CATEGORY_PO) && point != '\'' &&
                          point != U'’' && point != '-' && point != '_';
        if (!space && (mark || !inWord))
            words.emplace_back();
        if (!space)
            appendCodePoint(words.back(), point);
        inWord = !space && !mark;
    }
    return words;
}

bool isWhiteSpace(std::string_view character)
{
    return character.empty() || isSpacePoint(takeCodePoint(character));
}

bool isLetterOrDigit(std::string_view character)
{
    return !character.empty() && isWordPoint(takeCodePoint(character));
}

} // namespace attnlab
