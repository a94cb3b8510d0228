#include "ui/export/scene_export.h"

#include "ui/document/opened_file.h"
#include "ui/export/pagination.h"

namespace attnlab {
namespace {

/// A lesson of one page that runs through the stages.
Lesson lessonOfScene(const SceneExport& request, const ExportOptions& options)
{
    const Moment& moment = *request.moment;
    const Playhead playhead = moment.view.playhead;
    Page page = request.shown;
    page.view = options.view;
    noteLook(page, moment.view);
    if (options.heatmap.title != displayText(moment.trace->title))
        page.title = options.heatmap.title.toStdString();
    const auto placeOf = [&](Playhead at) { return bookmarkAt(moment.walk(), positionOf(moment.walk(), at)); };
    if (request.stages == SceneExport::Stages::All)
        std::tie(page.from, page.to) = std::pair(Bookmark(), Bookmark{Bookmark::end});
    else if (request.stages == SceneExport::Stages::OfStep)
        std::tie(page.from, page.to) = std::pair(placeOf({playhead.step, 0}), Bookmark{playhead.step});
    else
        page.to = page.from = placeOf(playhead);
    return {options.heatmap.title.toStdString(), {page}};
}

std::string carriedScene(const SceneExport& request, FileFormat format, const Environment& environment)
{
    if (!request.carry || format == FileFormat::Html)
        return {};
    if (format > FileFormat::Svg)
        refuse("only a PNG, SVG or HTML file can carry its scene");
    const Moment& moment = *request.moment;
    Lesson carried{{}, {request.shown}};
    carried.pages[0].from = bookmarkAt(moment.walk(), positionOf(moment.walk(), moment.view.playhead));
    carried.noteOwnModels(environment);
    return carriedText(carried.published(false));
}

} // namespace

Build sceneBuild(const SceneExport& request, const ExportOptions& options, FileFormat format,
                 const Environment& environment)
{
    using Stages = SceneExport::Stages;
    const MomentPtr& moment = request.moment;
    const QSize size = checkedSize({moment}, options, format);
    if (!options.view.isSingle() && format <= FileFormat::Gif)
        requireWholeLines({options.view, options.heatmap.title}, *moment, size);
    if (request.split && request.stages != Stages::One)
        refuse("a heatmap is split into pages at one stage, not at each");
    Build build{.entries = {{[moment] { return Frame{moment}; }}}, .isOnePicture = true};
    if (request.split)
        build = tiledBuild(moment, options, format);
    else if (holdsSlides(format))
        build = lessonBuild(lessonOfScene(request, options), environment, moment->view, false, moment).finish();
    else if (request.stages != Stages::One || format == FileFormat::Gif)
        build = stageBuild(moment, options.view,
                           request.stages == Stages::All ? std::nullopt : std::optional(moment->view.playhead.step));
    build.carried = carriedScene(request, format, environment);
    return build;
}

} // namespace attnlab
