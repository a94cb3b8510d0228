#pragma once

#include "ui/export/build.h"

namespace attnlab {

/// Says on standard error, every two seconds, how far a long export is.
Progress progressLines();

} // namespace attnlab
