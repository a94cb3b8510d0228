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

/// Every stage of a walk at which the view has something to show, or only those of one step.
Build stageBuild(const MomentPtr& moment, const std::string& view, std::optional<int> step = {});
/// Each page's range, or with `endsOnly` the end of it. A page that cannot be computed says why in its place.
Work<Build> lessonBuild(Lesson lesson, Environment environment, Viewpoint look, bool endsOnly);

/// A looping GIF with one palette, so that nothing flickers. The options must have a size.
Work<QByteArray> renderGif(const Build& build, const ExportOptions& options);

/// A PDF or a GIF at `path`, or PNG or SVG files numbered after it. Returns their paths. Its last slice writes all of
/// them or none.
Work<QStringList> exportBuild(Build build, ExportOptions options, QString path);

} // namespace attnlab
