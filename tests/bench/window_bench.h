#pragma once

#include <QString>

// The real window at 1920 × 1080. peers/window_rows.py lists the counters and their limits.

namespace attnlab {

/// A number from a file in /proc/PROCESS, so the figures that use it need Linux. 0 without the file.
double processField(qint64 process, const char* file, int index);
double residentMegabytes(qint64 process);

} // namespace attnlab
