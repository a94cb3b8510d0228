#pragma once

#include "ui/export/build.h"

namespace attnlab {

struct WorksheetRequest {
    std::optional<Scene> scene; ///< without one, the numbers are seeded small integers
    std::string score = "dot";  ///< for those
    int step = 0;               ///< as the user counts it; by default the first with scores
    std::vector<std::string> blanks;
    int variants = 1; ///< above 1, a scene's tables are redrawn too
    std::uint64_t seed = 1;
};

/// A PDF of all the exercises, followed by all the answer keys.
Work<QByteArray> renderWorksheets(WorksheetRequest request, Environment environment);

} // namespace attnlab
