#include "app/commands.h"
#include "app/scene_input.h"
#include "core/base/names.h"
#include "core/formats/scene_file.h"
#include "ui/document/models.h"
#include "ui/document/opened_file.h"
#include "ui/export/build.h"
#include "ui/figures/figure_kinds.h"

#include <QRegularExpression>

namespace attnlab {
namespace {

struct ExportRequest {
    SceneInput input;
    std::string output;
    ExportOptions options{.view = ""};
    Viewpoint look;
    Page shown;
    int step = 0;
    std::string stage;
    std::string size;
    std::optional<std::string> title;
    std::string pinned;
    bool build = false;
    bool pagesOnly = false;
    bool carry = false;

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
                                : request.stage.empty() || (chosen < 0 && step.stageNamed(request.stage) >= 0);
        if (wanted && (!site || step.involves(*site)))
            chosen = i;
    }
    if (request.step > 0 && chosen < 0)
        refuse("there is no step {}{}: the steps are 1 to {}", request.step, site ? " at that site" : "", highest);
    if (walk.steps.empty())
        return {};
    chosen = chosen < 0 ? sizeOf(walk.steps) - 1 : chosen;
    const std::vector<std::string> stages = collect(walk.steps[chosen].stages, &Stage::name);
    return {chosen, request.stage.empty() ? sizeOf(stages) - 1 : choiceIndex("stage", request.stage, stages)};
}

ExportOptions requestedOptions(const ExportRequest& request, const std::string& title)
{
    ExportOptions options = request.options;
    if (options.view.empty())
        options.view = request.shown.allScores || !request.pinned.empty() ? "compare" : "heatmap";
    options.size = requestedSize(request.size);
    options.heatmap.title = displayText(request.title.value_or(title));
    return options;
}

/// The steps are a build unless the request names one picture: a stage, or a step for a format without pages.
bool wantsBuild(const ExportRequest& request, const std::string& view, FileFormat format)
{
    const bool steps = figuresOfView(view)[0]->name == "steps" && format < FileFormat::Csv;
    return request.build || format == FileFormat::Gif ||
           (steps && request.stage.empty() && (request.step == 0 || format == FileFormat::Pdf));
}

void writeBuild(const Build& build, const ExportOptions& options, const QString& path)
{
    if (const QStringList paths = finishAloud(exportBuild(build, options, path)); paths != QStringList(path))
        fmt::print("{}\n", paths.join('\n').toStdString());
}

MomentPtr requestedMoment(const ExportRequest& request, const Page& shown)
{
    const auto trace = std::make_shared<const Trace>(request.input.evaluated(shown.scene));
    Viewpoint view = request.look;
    view.finished = request.step == 0;
    view.scores = shown.scores;
    within(request.input.name(), [&] {
        if (shown.matrices && trace->walks.size() < 2)
            refuse("this scene has no matrix view");
        const bool imported = !trace->sites.empty() && !trace->sites[0].numbers.hasScores();
        if (shown.scores && imported)
            refuse("imported weights have no scores");
        view.walk = shown.matrices ? 1 : 0;
        const std::optional<int> site = shown.site.empty() ? std::nullopt : std::optional(trace->siteIndex(shown.site));
        view.site = site.value_or(0);
        view.playhead = requestedPlayhead(request, trace->walks[view.walk], imported ? view.site : site);
    });
    if (const CompareWith with = shown.compareWith(); with.any())
        view.comparison = std::make_shared<const Comparison>(
            comparing(with, std::make_shared<const Scene>(shown.scene), trace, programEnvironment()).finish());
    return std::make_shared<const Moment>(trace, view);
}

void exportScene(const ExportRequest& request, Scene scene, const QString& path)
{
    Page shown = request.shown;
    shown.scene = std::move(scene);
    if (!request.pinned.empty())
        shown.pinned = readScene(request.pinned);
    const MomentPtr moment = requestedMoment(request, shown);
    ExportOptions options = requestedOptions(request, moment->trace->title);
    if (request.carry && moment->hasSteps())
        within(request.output, [&] {
            if (formatOf(path) > FileFormat::Svg)
                refuse("only a PNG or an SVG file can carry its scene");
            shown.from = bookmarkAt(moment->walk(), positionOf(moment->walk(), moment->view.playhead));
            options.carried = carriedText(shown);
        });
    if (!wantsBuild(request, options.view, formatOf(path)))
        return exportFile({moment}, options, path);
    const auto step = request.step > 0 ? std::optional(moment->view.playhead.step) : std::nullopt;
    writeBuild(within(request.output, [&] { return stageBuild(moment, options.view, step); }), options, path);
}

void runExport(const ExportRequest& request)
{
    const QString path = QString::fromStdString(request.output);
    const ExportOptions options = requestedOptions(request, {});
    request.input.require();
    withoutWindow([&] {
        SceneInput::Content content = request.input.read();
        const Lesson* lesson = std::get_if<Lesson>(&content.value);
        if (lesson == nullptr)
            return exportScene(request, request.input.sceneOf(std::move(content)), path);
        const Build build = lessonBuild(*lesson, programEnvironment(), request.look, request.pagesOnly).finish();
        for (const std::string& warning : build.warnings)
            noteAbout(request.input.name(), warning);
        writeBuild(build, options, path);
    });
}

std::string viewProblem(std::string& view)
{
    return refusalOf([&] { view = listed(collect(figuresOfView(view), &FigureKind::name), "+"); });
}

} // namespace

void addExportCommand(CLI::App& app)
{
    CLI::App* command = app.add_subcommand("export", "Write a figure, slides, an animation or numbers to a file");
    const auto request = std::make_shared<ExportRequest>(*command);
    command->add_option("-o,--output", request->output, "The file; its suffix picks png, svg, pdf, gif, csv or npy")
        ->required();
    command->add_option("--view", request->options.view, "The figure (heatmap), or up to three joined by +")
        ->transform(CLI::Validator(viewProblem, listed(collect(figureKinds(), &FigureKind::name), "|")));
    command->add_option("--site", request->shown.site, "The site, such as head-2");
    command->add_option("--step", request->step, "As at this step, counted from 1")->check(CLI::Range(1, 999999999));
    command->add_option("--stage", request->stage, "As at this stage, such as normalize");
    command->add_option("--size", request->size, "WxH in pixels, or points for pdf");
    command->add_option("--title", request->title, "The heatmap's title (the scene's)");
    addChoice(*command, "--colours", "colour map", colourMapNames, request->look.colours, "The colour map for weights");
    addChoice(*command, "--sort", "order", {"layer", "previous-word", "first-token", "sharpest"},
              request->look.headOrder, "The order of the heads in the overview");
    command->add_option("--decimals", request->look.decimals, "Decimals of computed numbers (2)")
        ->check(CLI::Range(1, 6));
    command->add_flag("--scores", request->shown.scores, "Scores in place of weights");
    command->add_flag("--matrices", request->shown.matrices, "The matrix view, where a scene has one");
    HeatmapOptions& heatmap = request->options.heatmap;
    command->add_flag_callback(
        "--no-numbers", [&heatmap] { heatmap.numbers = false; }, "No numbers in the heatmap's cells");
    command->add_flag_callback(
        "--no-legend", [&heatmap] { heatmap.legend = false; }, "No colour bar");
    command->add_flag("--transparent", request->options.transparent, "No background");
    addChoice(*command, "--preset", "preset", collect(presets(), &Preset::name), request->options.preset,
              "A size and type for a slide, a paper or print");
    addChoice(*command, "--theme", "theme", themeNames, request->options.theme, "The colours of paper and ink (light)");
    command->add_option("--pin", request->pinned, "A scene file to compare with, as A");
    command->add_flag("--all-scores", request->shown.allScores, "Compare all the scores");
    command->add_flag("--build", request->build, "A picture for each stage, as --view steps gives");
    command->add_flag("--pages", request->pagesOnly, "Of a lesson, only the end of each page");
    command->add_flag("--carry-scene", request->carry, "Put the scene into the PNG or SVG file");
    command->callback([request] { runExport(*request); });
}

} // namespace attnlab
