#pragma once

#include "ui/export/render.h"

// A build is one picture for each stage: the pages of a PDF, numbered files, or the rests of an animation.

namespace attnlab {

/// Frames are made on demand, because a moment holds a whole sheet.
struct Build {
    struct Entry {
        std::function<Frame()> frame;
        bool continues = false; ///< it animates from the entry before
    };
    std::vector<Entry> entries;
    QString title;
    std::vector<std::string> warnings; ///< about pages that are not as they were meant
};

/// Told how far the work is. It may throw Cancelled, and then nothing is written.
using Progress = std::function<void(int done, int total)>;

/// Every stage of a walk at which the view has something to show, or only those of one step.
Build stageBuild(const MomentPtr& moment, const std::string& view, std::optional<int> step = {});
/// Each page's range, or with `endsOnly` the end of it. A page that cannot be computed says why in its place.
Build lessonBuild(const Lesson& lesson, const Environment& environment, const Viewpoint& look, bool endsOnly,
                  const Progress& progress = {});

/// A PDF or a GIF at `path`, or PNG or SVG files numbered after it: all of them or none. Returns their paths.
QStringList exportBuild(const Build& build, const ExportOptions& options, const QString& path,
                        const Progress& progress = {});

} // namespace attnlab
