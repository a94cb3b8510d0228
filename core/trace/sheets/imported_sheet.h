#pragma once

#include "core/trace/trace.h"

namespace attnlab {

/// One row of weights that another tool computed.
void fillImportedSheet(Sheet& sheet, const Trace& trace, const SheetRequest& request);

} // namespace attnlab
