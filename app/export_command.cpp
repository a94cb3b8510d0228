#include "app/commands.h"
#include "app/progress_line.h"
#include "app/scene_input.h"
#include "core/base/names.h"
#include "core/formats/scene_file.h"
#include "ui/document/carried_scene.h"
#include "ui/document/models.h"
#include "ui/export/build.h"
#include "ui/figures/figure_kinds.h"
#include "ui/window/launch.h"

#include <QRegularExpression>

#include <fmt/ranges.h>

namespace attnlab {
namespace {

struct ExportRequest {
    SceneInput input;
    std::string output;
    std::string view;
    std::string site;
    int step = 0;
    std::string stage;
    std::string size;
    std::optional<std::string> title;
    std::string colours = "cividis";
    std::string order = "layer";
    std::string preset = "none";
    std::string theme = "light";
    std::string pinned;
    int decimals = 2;
    bool scores = false;
    bool matrices = false;
    bool noNumbers = false;
    bool noLegend = false;
    bool transparent = false;
    bool allScores = false;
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
    const std::vector<std::string> stages = stageNames(walk.steps[chosen].stages);
    return {chosen, request.stage.empty() ? sizeOf(stages) - 1 : choiceIndex("stage", request.stage, stages)};
}

ExportOptions requestedOptions(const ExportRequest& request, const std::string& title)
{
    const bool compares = request.allScores || !request.pinned.empty();
    return {!request.view.empty() ? request.view
            : compares            ? "compare"
                                  : "heatmap",
            requestedSize(request.size),
            {displayText(request.title.value_or(title)), !request.noNumbers, !request.noLegend},
            request.transparent,
            choiceIndex("preset", request.preset, presetNames()),
            static_cast<Theme>(choiceIndex("theme", request.theme, themeNames()))};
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

Viewpoint requestedLook(const ExportRequest& request)
{
    return {.decimals = request.decimals,
            .finished = request.step == 0,
            .scores = request.scores,
            .colours = static_cast<ColourMap>(choiceIndex("colour map", request.colours, colourMapNames())),
            .headOrder = static_cast<HeadOrder>(choiceIndex("order", request.order, headOrderNames()))};
}

MomentPtr requestedMoment(const ExportRequest& request, const Page& shown)
{
    const auto trace = std::make_shared<const Trace>(request.input.evaluated(shown.scene));
    Viewpoint view = requestedLook(request);
    within(request.input.name(), [&] {
        if (request.matrices && trace->walks.size() < 2)
            refuse("this scene has no matrix view");
        const bool imported = !trace->sites.empty() && !trace->sites[0].numbers.hasScores();
        if (request.scores && imported)
            refuse("imported weights have no scores");
        view.walk = request.matrices ? 1 : 0;
        const std::optional<int> site =
            request.site.empty() ? std::nullopt : std::optional(trace->siteIndex(request.site));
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
    Page shown{.scene = std::move(scene),
               .allScores = request.allScores,
               .matrices = request.matrices,
               .site = request.site,
               .scores = request.scores};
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
    if (!wantsBuild(request, options.view, formatOf(path))) {
        exportFile({moment}, options, path);
        return;
    }
    const auto step = request.step > 0 ? std::optional(moment->view.playhead.step) : std::nullopt;
    writeBuild(within(request.output, [&] { return stageBuild(moment, options.view, step); }), options, path);
}

void runExport(const ExportRequest& request)
{
    const QString path = QString::fromStdString(request.output);
    const ExportOptions options = requestedOptions(request, {});
    request.input.require();
    withoutDisplay([&] {
        SceneInput::Content content = request.input.read();
        const Lesson* lesson = std::get_if<Lesson>(&content.value);
        if (lesson == nullptr) {
            exportScene(request, request.input.sceneOf(std::move(content)), path);
            return;
        }
        const Build build =
            lessonBuild(*lesson, programEnvironment(), requestedLook(request), request.pagesOnly).finish();
        for (const std::string& warning : build.warnings)
            noteAbout(request.input.name(), warning);
        writeBuild(build, options, path);
    });
}

std::string viewProblem(std::string& view)
{
    try {
        std::vector<std::string> names;
        for (const FigureKind* kind : figuresOfView(view))
            names.push_back(kind->name);
        view = fmt::format("{}", fmt::join(names, "+"));
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

} // namespace

void addExportCommand(CLI::App& app)
{
    std::vector<std::string> views;
    for (const FigureKind& kind : figureKinds())
        views.push_back(kind.name);
    CLI::App* command = app.add_subcommand("export", "Write a figure, slides, an animation or numbers to a file");
    const auto request = std::make_shared<ExportRequest>(*command);
    command->add_option("-o,--output", request->output, "The file; its suffix picks png, svg, pdf, gif, csv or npy")
        ->required();
    command->add_option("--view", request->view, "The figure (heatmap), or up to three joined by +")
        ->transform(CLI::Validator(viewProblem, fmt::format("{}", fmt::join(views, "|"))));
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
    command->add_option("--preset", request->preset, "A size and type for a slide, a paper or print")
        ->transform(oneOf("preset", presetNames()));
    command->add_option("--theme", request->theme, "The colours of paper and ink (light)")
        ->transform(oneOf("theme", themeNames()));
    command->add_option("--pin", request->pinned, "A scene file to compare with, as A");
    command->add_flag("--all-scores", request->allScores, "Compare all the scores");
    command->add_flag("--build", request->build, "A picture for each stage, as --view steps gives");
    command->add_flag("--pages", request->pagesOnly, "Of a lesson, only the end of each page");
    command->add_flag("--carry-scene", request->carry, "Put the scene into the PNG or SVG file");
    command->callback([request] { runExport(*request); });
}

} // namespace attnlab
