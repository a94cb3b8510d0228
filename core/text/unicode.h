#pragma once

#include <string>
#include <string_view>
#include <vector>

// All text is UTF-8.

namespace attnlab {

/// The form that models read: NFKC, straight apostrophes, single spaces, no invisible characters, and U+FFFD for
/// bytes that are not UTF-8.
std::string normalizedText(std::string_view text);
/// NFC, NFD, NFKC or NFKD, of valid UTF-8.
std::string inUnicodeForm(const std::string& text, bool compatible, bool composed);
/// BERT's: no control characters, one kind of space, and spaces around ideographs.
std::string cleanedForBert(std::string_view text, bool cleans, bool isolatesIdeographs);
/// BERT drops only the marks that take no room.
std::string withoutMarks(std::string_view text, bool onlyNonSpacing);

std::string lowerCased(std::string_view text);

/// Each changes or inspects the first letter, passing over any punctuation before it.
std::string withCapital(std::string_view text);
std::string withoutCapital(std::string_view text);
bool startsWithCapital(std::string_view text);

/// One view for each code point.
std::vector<std::string_view> charactersOf(std::string_view text);

/// Runs of letters and digits.
std::vector<std::string_view> wordsOf(std::string_view text);

/// Words and punctuation marks, of a typed sentence.
std::vector<std::string> splitWords(std::string_view sentence);

/// By Unicode's property of that name.
bool isWhiteSpace(std::string_view character);
bool isLetterOrDigit(std::string_view character);

} // namespace attnlab
