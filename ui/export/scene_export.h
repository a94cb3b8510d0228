#pragma once

#include "ui/export/build.h"

namespace attnlab {

/// What of a scene goes into a file. The window and the command both ask for it so.
struct SceneExport {
    enum class Stages { One, OfStep, All };

    MomentPtr moment;
    Page shown; ///< its scene and comparison, for a file to carry or to make slides of
    Stages stages = Stages::One;
    bool split = false; ///< a heatmap takes as many pages as its words need
    bool carry = false;
};

/// For exportBuild. It computes nothing again, and refuses what the format cannot hold.
Build sceneBuild(const SceneExport& request, const ExportOptions& options, FileFormat format,
                 const Environment& environment);

} // namespace attnlab
