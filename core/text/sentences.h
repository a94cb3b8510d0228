#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace attnlab {

/// Words and punctuation marks, spelled as they were typed.
using Sentence = std::vector<std::string>;

/// Splits at full stops, question and exclamation marks and line ends, but not within numbers or after common
/// abbreviations. A text with none of them is one sentence; no sentence is empty.
std::vector<Sentence> splitSentences(std::string_view text);

} // namespace attnlab
