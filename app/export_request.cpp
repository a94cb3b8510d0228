#include "app/export_request.h"

#include "core/base/names.h"

#include <QRegularExpression>

namespace attnlab {
namespace {

QSize requestedSize(const std::string& text)
{
    if (text.empty())
        return {};
    const QRegularExpressionMatch match =
        QRegularExpression("^0*([1-9]\\d{0,8})[xX×]0*([1-9]\\d{0,8})$").match(QString::fromStdString(text));
    if (!match.hasMatch())
        throw CLI::ValidationError("--size", say("expected a width and a height in pixels, such as 1600x900"));
    return {match.captured(1).toInt(), match.captured(2).toInt()};
}

/// The first place and how many, from such as "3-12", "3-" or "3", which count from 1.
std::pair<int, int> requestedSpan(const std::string& flag, const std::string& text)
{
    if (text.empty())
        return {0, limits::importedSide};
    const QRegularExpressionMatch match =
        QRegularExpression(R"(^\s*(\d{1,6})\s*(?:([-–:])\s*(\d{0,6}))?\s*$)").match(QString::fromStdString(text));
    const int first = match.captured(1).toInt();
    const int last = match.captured(2).isEmpty()   ? first
                     : match.captured(3).isEmpty() ? first + limits::importedSide
                                                   : match.captured(3).toInt();
    if (first < 1 || last < first)
        throw CLI::ValidationError(flag, say("expected the first and the last, counted from 1, such as 3-12"));
    return {first - 1, last - first + 1};
}

/// With neither a step nor a stage, the last step of the site; with only a stage, the first step that has it.
Playhead requestedPlayhead(const ExportRequest& request, const Walk& walk, std::optional<int> site)
{
    int chosen = -1;
    int highest = 0;
    for (int i = 0; i < sizeOf(walk.steps); ++i) {
        const Step& step = walk.steps[i];
        highest = std::max(highest, step.number);
        const bool wanted = request.step > 0
                                ? step.number == request.step
                                : request.stage.empty() || (chosen < 0 && step.stageNamed(request.stage) >= 0);
        if (wanted && (!site || step.involves(*site)))
            chosen = i;
    }
    if (request.step > 0 && chosen < 0)
        throw Error(site ? say("there is no step {step} at that site: the steps are 1 to {last}", request.step, highest)
                         : say("there is no step {step}: the steps are 1 to {last}", request.step, highest));
    if (walk.steps.empty())
        return {};
    chosen = chosen < 0 ? sizeOf(walk.steps) - 1 : chosen;
    if (const int named = walk.steps[chosen].stageNamed(request.stage, request.shown.site); named >= 0)
        return {chosen, named};
    const std::vector<std::string> stages = collect(walk.steps[chosen].stages, &Stage::name);
    return {chosen, request.stage.empty() ? sizeOf(stages) - 1 : choiceIndex(say("stage"), request.stage, stages)};
}

} // namespace

ExportOptions ExportRequest::fileOptions(const std::string& ownTitle) const
{
    ExportOptions chosen = options;
    if (chosen.view.empty())
        chosen.view = shown.allScores || !pinned.empty() ? View(FigureId::Compare)
                      : holdsSlides(format())            ? Page().view
                                                         : View(FigureId::Heatmap);
    const auto [top, height] = requestedSpan("--rows", rows);
    const auto [left, width] = requestedSpan("--columns", columns);
    chosen.heatmap.crop = {left, top, width, height};
    chosen.size = requestedSize(size);
    const std::string heading = title.value_or(ownTitle);
    if (shortened(heading, mostLineCharacters) != heading)
        refuse("the title has more than the limit of {characters} characters; give a shorter one with --title",
               mostLineCharacters);
    chosen.heatmap.title = displayText(heading);
    return chosen;
}

Viewpoint ExportRequest::viewpoint(const Trace& trace) const
{
    Viewpoint view = look;
    view.finished = step == 0;
    view.scores = shown.scores;
    if (shown.matrices && trace.walks.size() < 2)
        refuse("this scene has no second way through it, such as a matrix view");
    const bool imported = !trace.sites.empty() && !trace.sites[0].numbers.hasScores();
    if (shown.scores && imported)
        refuse("imported weights have no scores");
    if (view.sort.order == HeadOrder::Pair)
        rankHeads(trace, view.sort); // refuses words that are not there
    const bool onMap = options.view.has(FigureId::Model);
    if (onMap && (trace.map.walk < 0 || shown.matrices))
        throw Error(shown.matrices ? say("the whole model has no second way through it")
                                   : say("only a trained transformer has a map of the whole model"));
    view.walk = onMap ? trace.map.walk : shown.matrices ? 1 : 0;
    const std::optional<int> site = shown.site.empty() ? std::nullopt : std::optional(trace.siteIndex(shown.site));
    view.site = site.value_or(onMap ? trace.map.site : trace.mainSite);
    const Walk& walk = trace.walks[view.walk];
    if (onMap && step == 0 && walk.steps[trace.map.step].involves(view.site)) { // where the window opens
        const StagePlan& stages = walk.steps[trace.map.step].stages;
        view.playhead = {trace.map.step,
                         stage.empty() ? 0 : choiceIndex(say("stage"), stage, collect(stages, &Stage::name))};
        return view;
    }
    view.playhead = requestedPlayhead(*this, walk, imported ? view.site : site);
    if (onMap && stage.empty())
        view.playhead.stage = 0;
    return view;
}

/// The steps are a build unless the request names one picture: a stage, or a step for a format without pages.
SceneExport::Stages ExportRequest::stages(const View& view) const
{
    using Stages = SceneExport::Stages;
    const bool steps = mainFigure(view).id == FigureId::Steps && format() < FileFormat::Csv;
    const bool isBuild = build || format() == FileFormat::Gif || (holdsSlides(format()) && stage.empty()) ||
                         (steps && stage.empty() && (step == 0 || format() == FileFormat::Pdf));
    return !isBuild ? Stages::One : step > 0 ? Stages::OfStep : Stages::All;
}

} // namespace attnlab
