#pragma once

#include "core/text/pairs.h"

#include <string_view>
#include <vector>

namespace attnlab {

/// Whether the text has a whole word from a list of English and French obscenities and slurs.
bool isProfane(std::string_view text);

/// Removes the pairs that are profane on either side, and returns how many there were.
int removeProfane(std::vector<SentencePair>& pairs);

} // namespace attnlab
