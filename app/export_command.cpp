#include "app/commands.h"
#include "app/scene_input.h"
#include "core/base/names.h"
#include "ui/export/render.h"
#include "ui/figures/figure_kinds.h"
#include "ui/window/launch.h"

#include <QRegularExpression>

namespace attnlab {
namespace {

struct ExportRequest {
    SceneInput input;
    std::string output;
    std::string view = "heatmap";
    std::string site;
    int step = 0;
    std::string stage;
    std::string size;
    std::optional<std::string> title;
    std::string colours = "cividis";
    std::string order = "layer";
    int decimals = 2;
    bool scores = false;
    bool matrices = false;
    bool noNumbers = false;
    bool noLegend = false;
    bool transparent = false;

    explicit ExportRequest(CLI::App& command) : input(command) {}
};

QSize requestedSize(const std::string& text)
{
    if (text.empty())
        return {};
    const QRegularExpressionMatch match =
        QRegularExpression("^0*([1-9]\\d{0,8})[xX×]0*([1-9]\\d{0,8})$").match(QString::fromStdString(text));
    if (!match.hasMatch())
        throw CLI::ValidationError("--size", "expected a width and a height in pixels, such as 1600x900");
    return {match.captured(1).toInt(), match.captured(2).toInt()};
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
                                : request.stage.empty() || (chosen < 0 && step.stageIndex(request.stage) >= 0);
        if (wanted && (!site || step.involves(*site)))
            chosen = i;
    }
    if (request.step > 0 && chosen < 0)
        refuse("there is no step {}{}: the steps are 1 to {}", request.step, site ? " at that site" : "", highest);
    if (walk.steps.empty())
        return {};
    chosen = chosen < 0 ? sizeOf(walk.steps) - 1 : chosen;
    const std::vector<std::string>& stages = walk.steps[chosen].stages;
    return {chosen, request.stage.empty() ? sizeOf(stages) - 1 : choiceIndex("stage", request.stage, stages)};
}

void runExport(const ExportRequest& request)
{
    const QString path = QString::fromStdString(request.output);
    const QSize size = requestedSize(request.size);
    const auto trace = std::make_shared<const Trace>(request.input.evaluated());
    Viewpoint view{.decimals = request.decimals,
                   .finished = request.step == 0,
                   .scores = request.scores,
                   .colours = static_cast<ColourMap>(choiceIndex("colour map", request.colours, colourMapNames())),
                   .headOrder = static_cast<HeadOrder>(choiceIndex("order", request.order, headOrderNames()))};
    within(request.input.name(), [&] {
        if (request.matrices && trace->walks.size() < 2)
            refuse("this scene has no matrix view");
        if (request.scores && !trace->sites.empty() && !trace->sites[0].hasScores())
            refuse("imported weights have no scores");
        view.walk = request.matrices ? 1 : 0;
        const std::optional<int> site =
            request.site.empty() ? std::nullopt : std::optional(trace->siteIndex(request.site));
        view.site = site.value_or(0);
        view.playhead = requestedPlayhead(request, trace->walks[view.walk], site);
    });
    withoutDisplay([&] {
        const HeatmapOptions heatmap{displayText(request.title.value_or(trace->title)), !request.noNumbers,
                                     !request.noLegend};
        exportFile(std::make_shared<const Moment>(trace, view), {request.view, size, heatmap, request.transparent},
                   path);
    });
}

} // namespace

void addExportCommand(CLI::App& app)
{
    std::vector<std::string> views;
    for (const FigureKind& kind : figureKinds())
        views.push_back(kind.name);
    CLI::App* command = app.add_subcommand("export", "Write a figure, or its numbers, to a file");
    const auto request = std::make_shared<ExportRequest>(*command);
    command->add_option("-o,--output", request->output, "The file; its suffix picks png, svg, pdf, csv or npy")
        ->required();
    command->add_option("--view", request->view, "The figure (heatmap)")->transform(oneOf("view", views));
    command->add_option("--site", request->site, "The site, such as head-2");
    command->add_option("--step", request->step, "As at this step, counted from 1")->check(CLI::Range(1, 999999999));
    command->add_option("--stage", request->stage, "As at this stage, such as normalize");
    command->add_option("--size", request->size, "WxH in pixels, or points for pdf");
    command->add_option("--title", request->title, "The heatmap's title (the scene's)");
    command->add_option("--colours", request->colours, "The colour map for weights")
        ->transform(oneOf("colour map", colourMapNames()));
    command->add_option("--sort", request->order, "The order of the heads in the overview")
        ->transform(oneOf("order", {"layer", "previous-word", "first-token", "sharpest"}));
    command->add_option("--decimals", request->decimals, "Decimals of computed numbers (2)")->check(CLI::Range(1, 6));
    command->add_flag("--scores", request->scores, "Scores in place of weights");
    command->add_flag("--matrices", request->matrices, "The matrix view, where a scene has one");
    command->add_flag("--no-numbers", request->noNumbers, "No numbers in the heatmap's cells");
    command->add_flag("--no-legend", request->noLegend, "No colour bar");
    command->add_flag("--transparent", request->transparent, "No background");
    command->callback([request] { runExport(*request); });
}

} // namespace attnlab
