#pragma once

#include "core/files/replace_file.h"

namespace attnlab {

/// The bytes of a zip file with these members, in this order. The same members always give the same bytes.
std::string zipArchive(const std::vector<NamedBytes>& members);

} // namespace attnlab
