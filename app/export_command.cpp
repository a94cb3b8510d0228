#include "app/commands.h"
#include "app/scene_input.h"
#include "core/base/names.h"
#include "ui/document/models.h"
#include "ui/document/opened_file.h"
#include "ui/export/scene_export.h"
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
    bool split = false;
    std::string rows;
    std::string columns;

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
        throw CLI::ValidationError(flag, "expected the first and the last, counted from 1, such as 3-12");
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
        refuse("there is no step {}{}: the steps are 1 to {}", request.step, site ? " at that site" : "", highest);
    if (walk.steps.empty())
        return {};
    chosen = chosen < 0 ? sizeOf(walk.steps) - 1 : chosen;
    if (const int named = walk.steps[chosen].stageNamed(request.stage, request.shown.site); named >= 0)
        return {chosen, named};
    const std::vector<std::string> stages = collect(walk.steps[chosen].stages, &Stage::name);
    return {chosen, request.stage.empty() ? sizeOf(stages) - 1 : choiceIndex("stage", request.stage, stages)};
}

ExportOptions requestedOptions(const ExportRequest& request, const std::string& title)
{
    ExportOptions options = request.options;
    if (options.view.empty())
        options.view = request.shown.allScores || !request.pinned.empty()              ? "compare"
                       : holdsSlides(formatOf(QString::fromStdString(request.output))) ? Page().view
                                                                                       : "heatmap";
    const auto [top, height] = requestedSpan("--rows", request.rows);
    const auto [left, width] = requestedSpan("--columns", request.columns);
    options.heatmap.crop = {left, top, width, height};
    options.size = requestedSize(request.size);
    options.heatmap.title = displayText(request.title.value_or(title));
    return options;
}

/// The steps are a build unless the request names one picture: a stage, or a step for a format without pages.
bool wantsBuild(const ExportRequest& request, const std::string& view, FileFormat format)
{
    const bool steps = figuresOfView(view)[0]->name == "steps" && format < FileFormat::Csv;
    return request.build || format == FileFormat::Gif || (holdsSlides(format) && request.stage.empty()) ||
           (steps && request.stage.empty() && (request.step == 0 || format == FileFormat::Pdf));
}

void writeAndList(Work<QStringList> writing, const QString& path)
{
    if (const QStringList paths = finishAloud(std::move(writing)); paths != QStringList(path))
        fmt::print("{}\n", paths.join('\n').toStdString());
}

Scene pinnedScene(const std::string& path)
{
    OpenedFile file = openFile(QString::fromStdString(path));
    if (const Page* view = std::get_if<Page>(&file))
        return view->scene;
    if (!std::holds_alternative<Scene>(file))
        refuse("{}: --pin takes a scene, or a picture that carries one", path);
    return std::get<Scene>(std::move(file));
}

MomentPtr requestedMoment(const ExportRequest& request, const Page& shown)
{
    const auto trace = std::make_shared<const Trace>(request.input.evaluated(shown.scene));
    Viewpoint view = request.look;
    view.finished = request.step == 0;
    view.scores = shown.scores;
    within(request.input.name(), [&] {
        if (shown.matrices && trace->walks.size() < 2)
            refuse("this scene has no second way through it, such as a matrix view");
        const bool imported = !trace->sites.empty() && !trace->sites[0].numbers.hasScores();
        if (shown.scores && imported)
            refuse("imported weights have no scores");
        if (view.sort.order == HeadOrder::Pair)
            rankHeads(*trace, view.sort); // refuses words that are not there
        view.walk = shown.matrices ? 1 : 0;
        const std::optional<int> site = shown.site.empty() ? std::nullopt : std::optional(trace->siteIndex(shown.site));
        view.site = site.value_or(trace->mainSite);
        view.playhead = requestedPlayhead(request, trace->walks[view.walk], imported ? view.site : site);
    });
    if (const CompareWith with = shown.compareWith(); with.any())
        view.comparison = std::make_shared<const Comparison>(
            comparing(with, std::make_shared<const Scene>(shown.scene), trace, programEnvironment()).finish());
    return std::make_shared<const Moment>(trace, view);
}

void writeScene(const ExportRequest& request, Scene scene, const QString& path)
{
    Page shown = request.shown;
    shown.scene = std::move(scene);
    if (!request.pinned.empty())
        shown.pinned = pinnedScene(request.pinned);
    const MomentPtr moment = requestedMoment(request, shown);
    const ExportOptions options = requestedOptions(request, moment->trace->title);
    using Stages = SceneExport::Stages;
    const FileFormat format = formatOf(path);
    const Stages stages = !wantsBuild(request, options.view, format) ? Stages::One
                          : request.step > 0                         ? Stages::OfStep
                                                                     : Stages::All;
    writeAndList(
        exportScene({moment, shown, stages, request.split, request.carry}, options, path, programEnvironment()), path);
    if (!request.split && !holdsSlides(format) && countedAxes({moment}, options, format))
        noteAbout(
            request.output,
            "this size has no room for every word, so an axis counts positions; see --rows, --columns and --split");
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
            return writeScene(request, request.input.sceneOf(std::move(content)), path);
        const Build build = finishAloud(lessonBuild(*lesson, programEnvironment(), request.look, request.pagesOnly));
        for (const std::string& warning : build.warnings)
            noteAbout(request.input.name(), warning);
        writeAndList(exportBuild(build, options, path), path);
    });
}

std::string viewProblem(std::string& view)
{
    return refusalOf([&] { view = listed(collect(figuresOfView(view), &FigureKind::name), "+"); });
}

} // namespace

void addExportCommand(CLI::App& app)
{
    CLI::App* command =
        app.add_subcommand("export", "Write a figure, slides, a web page, an animation or numbers to a file");
    const auto request = std::make_shared<ExportRequest>(*command);
    command->add_option("-o,--output", request->output, "The file; its suffix picks " + listed(formatNames))
        ->required();
    command->add_option("--view", request->options.view, "The figure (heatmap), or up to three joined by +")
        ->transform(CLI::Validator(viewProblem, listed(collect(figureKinds(), &FigureKind::name), "|")));
    command->add_option("--site", request->shown.site, "The site, such as head-2");
    command->add_option("--step", request->step, "As at this step, counted from 1")->check(CLI::Range(1, 999999999));
    command->add_option("--stage", request->stage, "As at this stage, such as normalize");
    command->add_option("--size", request->size, "WxH in pixels, or points for pdf");
    command->add_option("--title", request->title, "The heatmap's title (the scene's)");
    addChoice(*command, "--colours", "colour map", colourMapNames, request->look.colours, "The colour map for weights");
    command
        ->add_option_function<std::string>(
            "--sort", [request](const std::string& text) { request->look.sort = HeadSort::parse(text); },
            "The order of the heads in the overview: layer, a kind as for `heads --by`, or a pair such as 'it -> "
            "animal'")
        ->check([](const std::string& text) { return refusalOf([&] { HeadSort::parse(text); }); });
    addChoice(*command, "--thumbnails", "scale", {"fixed", "fitted", "set-aside"}, request->look.thumbnails,
              "The scale of the overview's heatmaps (fixed)");
    command->add_option("--decimals", request->look.decimals, "Decimals of computed numbers (2)")
        ->check(CLI::Range(1, 6));
    command->add_flag("--scores", request->shown.scores, "Scores in place of weights");
    command->add_flag("--matrices", request->shown.matrices,
                      "The second way through: matrices, a prompt at once, or the GRU's gates");
    HeatmapOptions& heatmap = request->options.heatmap;
    command->add_flag_callback(
        "--no-numbers", [&heatmap] { heatmap.numbers = false; }, "No numbers in the heatmap's cells");
    command->add_flag_callback(
        "--no-legend", [&heatmap] { heatmap.legend = false; }, "No colour bar");
    for (const auto& [flag, title] :
         {std::pair("--row-title", &heatmap.rowTitle), std::pair("--column-title", &heatmap.columnTitle)})
        command->add_option_function<std::string>(
            flag, [title = title](const std::string& text) { *title = displayText(text); },
            "The title of that axis of the heatmap; \"\" for none");
    command->add_option("--rows", request->rows, "Crops the heatmap to these rows, such as 3-12");
    command->add_option("--columns", request->columns, "Crops the heatmap to these columns");
    command->add_flag("--split", request->split, "As many pages as the heatmap's words need at this size");
    command->add_flag("--fit-scale", heatmap.fitted, "Colours from the least number to the largest");
    command->add_flag("--reached", heatmap.reachedOnly, "Leave out the rows that --step has not reached");
    command->add_flag("--excel", request->options.forExcel, "A CSV file whose accents Excel reads");
    command->add_flag("--notes", request->options.withNotes, "A web page with the speaker's notes");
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
