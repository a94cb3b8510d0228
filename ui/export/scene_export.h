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

/// The suffix picks the format. Returns the paths that it wrote, all of them or none, in its last slice.
Work<QStringList> exportScene(SceneExport request, ExportOptions options, QString path, Environment environment);

} // namespace attnlab
