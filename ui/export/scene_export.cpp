#include "ui/export/scene_export.h"

#include "core/files/replace_file.h"
#include "ui/document/opened_file.h"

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

/// Refuses what cannot be written, and gives the options what the file is to carry and its size.
void prepare(SceneExport& request, ExportOptions& options, FileFormat format)
{
    const Moment& moment = *request.moment;
    options.size = checkedSize({request.moment}, options, format);
    if (request.split && request.stages != SceneExport::Stages::One)
        refuse("a heatmap is split into pages at one stage, not at each");
    if (!request.carry || format == FileFormat::Html)
        return;
    if (format > FileFormat::Svg)
        refuse("only a PNG, SVG or HTML file can carry its scene");
    request.shown.from = bookmarkAt(moment.walk(), positionOf(moment.walk(), moment.view.playhead));
    options.carried = carriedText(request.shown);
}

} // namespace

Work<QStringList> exportScene(SceneExport request, ExportOptions options, QString path, Environment environment)
{
    const FileFormat format = formatOf(path);
    const std::string name = path.toStdString();
    const QSize asked = options.size;
    within(name, [&] { prepare(request, options, format); });
    std::optional<Build> build;
    if (request.split) {
        build = within(name, [&] { return tiledBuild(request.moment, options, format); });
    } else if (holdsSlides(format)) {
        Work<Build> making = lessonBuild(lessonOfScene(request, options), environment, request.moment->view, false);
        build = co_await making;
        options.size = asked;
    } else if (request.stages != SceneExport::Stages::One || format == FileFormat::Gif) {
        const bool all = request.stages == SceneExport::Stages::All;
        build = stageBuild(request.moment, options.view,
                           all ? std::nullopt : std::optional(request.moment->view.playhead.step));
        options.size = asked;
    }
    if (build && !(request.split && build->entries.size() == 1))
        co_return co_await exportBuild(std::move(*build), options, path);
    const QByteArray bytes = within(name, [&] { return renderFile({request.moment}, options, format); });
    co_yield Progress{}; // the last chance to cancel
    replaceFile(path.toStdU16String(), bytes.toStdString());
    co_return QStringList(path);
}

} // namespace attnlab
