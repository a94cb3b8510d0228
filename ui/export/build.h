#pragma once

#include "core/files/replace_file.h"
#include "ui/export/render.h"

// A build is one picture for each stage: the pages of a PDF, numbered files, or the rests of an animation.

namespace attnlab {

/// Frames are made on demand, because a moment holds a whole sheet.
struct Build {
    struct Entry {
        std::function<Frame()> frame;
        bool continues = false; ///< it animates from the entry before
        int page = 0;           ///< of the lesson
    };
    std::vector<Entry> entries;
    QString title;
    std::shared_ptr<const Lesson> lesson; ///< if it is a lesson's
    std::vector<std::string> warnings;    ///< about pages that are not as they were meant
    QSize size;                           ///< if it is not the one that the options give its last entry
    std::string carried;                  ///< by each PNG or SVG file
    bool isOnePicture = false;            ///< so its file needs no number
};

/// Every stage of a walk at which the view has something to show, or only those of one step.
Build stageBuild(const MomentPtr& moment, const View& view, std::optional<int> step);
/// A heatmap on as many pages as it takes for all its words to fit the file's size.
Build tiledBuild(const MomentPtr& moment, ExportOptions options, FileFormat format);
/// Each page's range, or with `endsOnly` its key stage. A quiz is its question and then its answer, and an experiment
/// its result. A page that cannot be computed says why in its place. The first page's scene may be `known` already.
Work<Build> lessonBuild(Lesson lesson, Environment environment, Viewpoint look, bool endsOnly, MomentPtr known = {});
/// Runs an experiment to its end, as its page first sets it up. Training takes seconds.
Work<ExperimentResult> resultOf(Experiment experiment);
/// A small picture of a page, at its start or at its key stage.
Work<QImage> pageImage(Page page, Environment environment, QSize within, bool atKeyStage);

/// The size of its files, or of their pages.
QSize checkedSize(const Build& build, const ExportOptions& options, FileFormat format);
/// Whether two builds would give files that look the same.
bool lookAlike(const Build& one, const ExportOptions& its, const Build& other, const ExportOptions& theirs,
               FileFormat format);

/// A looping GIF with one palette, so that nothing flickers. Here and below, the options have the checked size.
Work<QByteArray> renderGif(const Build& build, const ExportOptions& options);

/// Each is of a lesson's build, and refuses more than mostSlides entries.
constexpr int mostSlides = 2000;
Work<QByteArray> renderWebPage(const Build& build, const ExportOptions& options);
Work<QByteArray> renderPowerPoint(const Build& build, const ExportOptions& options);
/// What a slide's figures show, for those who cannot see them.
QString describeFigures(const Frame& frame);
/// A text file among the program's resources.
QString exportTemplate(const QString& name);

/// One file at `path`, or PNG or SVG files numbered after it. Nothing is written yet.
Work<std::vector<NamedBytes>> exportBuild(Build build, ExportOptions options, QString path);

} // namespace attnlab
