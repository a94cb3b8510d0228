#pragma once

#include "core/base/phrase.h"

namespace attnlab {

/// Adds the translations of a gettext file, in place of any that are there. Empty and fuzzy ones are passed over.
/// Its header may give Plural-Forms, X-Language-Name and X-Decimal-Mark. Refusals name the line.
void readPoFile(std::string_view text, Catalogue& catalogue);

} // namespace attnlab
