#include "ui/export/build.h"

#include "core/models/model_library.h"
#include "ui/export/pagination.h"
#include "ui/figures/heatmap/heatmap.h"
#include "ui/platform/places.h"

#include <QFileInfo>

namespace attnlab {
namespace {

MomentPtr momentAt(const std::shared_ptr<const Trace>& trace, Viewpoint view, int position, bool impartial = false)
{
    view = view.at(trace->walks[view.walk], position);
    view.finished = false;
    view.impartial = impartial;
    return std::make_shared<const Moment>(trace, view);
}

/// The page's scene from its own viewpoint, or why there is none. A cause that may name folders goes into `cause`
/// alone.
Work<MomentPtr> pageMoment(const Page& page, Environment environment, Viewpoint view, std::string& cause)
{
    if (!page.hasScene() || page.experiment != Experiment::None)
        co_return seenFrom(Moment(Problem()), view);
    const auto scene = std::make_shared<const Scene>(page.scene);
    std::shared_ptr<const Trace> trace;
    try {
        trace = std::make_shared<const Trace>(co_await evaluation(scene, environment));
    } catch (const ModelUnavailable& error) {
        cause = error.what();
        co_return seenFrom(Moment(Problem{displayText(error.forOthers)}), view);
    } catch (const Error& error) {
        const Problem problem = problemOf(error, *scene);
        cause = problem.ofWidths ? "" : error.what(); // those are what their page is about
        co_return seenFrom(Moment(problem), view);
    }
    if (page.compareWith().any()) {
        Work<Comparison> work = comparing(page.compareWith(), scene, trace, environment);
        view.comparison = std::make_shared<const Comparison>(co_await work);
    }
    lookAsPage(view, page, trace.get());
    co_return std::make_shared<const Moment>(trace, view);
}

Work<> addPage(Build& build, int index, Environment environment, Viewpoint look, bool endsOnly, MomentPtr start)
{
    const std::shared_ptr<const Page> page(build.lesson, &build.lesson->pages[index]);
    const int count = sizeOf(build.lesson->pages);
    const QString place = count > 1 ? QStringLiteral("%1 / %2").arg(index + 1).arg(count) : "";
    std::string problem;
    if (start) {
        look.comparison = start->view.comparison;
        lookAsPage(look, *page, start->trace.get());
        start = seenFrom(*start, look);
    } else {
        start = co_await pageMoment(*page, environment, look, problem);
    }
    std::shared_ptr<const ExperimentResult> result;
    if (page->experiment != Experiment::None)
        result = std::make_shared<const ExperimentResult>(co_await resultOf(page->experiment));
    if (problem = problem.empty() ? pageProblem(*page, *start) : problem; !problem.empty())
        build.warnings.push_back(say("page {page}: {problem}", index + 1, problem));

    const auto add = [&](int position, bool continues, bool answered) {
        const auto frame = [=] {
            const bool open = page->hasQuiz() && !answered;
            const MomentPtr moment = start->hasSteps() ? momentAt(start->trace, start->view, position, open) : start;
            return Frame{.moment = moment,
                         .slide = pageSlide(*page, page->scene, *moment, page->view, place, {answered}),
                         .result = result};
        };
        build.entries.push_back({frame, continues, index});
    };
    auto [first, last] = start->hasSteps() ? page->range(start->walk()) : std::pair(0, 0);
    if (page->hasQuiz()) {
        add(first, false, false);
        add(last, true, true);
        co_return;
    }
    if (endsOnly && start->hasSteps())
        first = last = page->keyPosition(start->walk());
    for (int position = first; position <= last; ++position)
        add(position, position > first, false);
}

QString numberedPath(const QString& path, int number, int count)
{
    const QString suffix = "." + QFileInfo(path).suffix();
    const int digits = std::max(2, sizeOf(QString::number(count)));
    return path.chopped(suffix.size()) + "-" + QString::number(number).rightJustified(digits, '0') + suffix;
}

Work<std::vector<NamedBytes>> renderBuild(Build build, ExportOptions options, QString path, FileFormat format)
{
    std::vector<NamedBytes> files;
    options.size = checkedSize(build, options, format);
    if (build.isOnePicture) {
        files.push_back({path.toStdU16String(),
                         renderFile(build.entries[0].frame(), options, format, build.carried).toStdString()});
        co_return files;
    }
    if (format == FileFormat::Gif)
        options.transparent = false;
    if (build.lesson) {
        build.lesson =
            std::make_shared<const Lesson>(build.lesson->published(holdsSlides(format) && options.withNotes));
        co_await paginate(build, options, format);
    }
    const int count = sizeOf(build.entries);
    const PaintPage paintPage = [&](QPainter& painter, int page) {
        paintFrame(painter, build.entries[page].frame(), options, options.size);
    };
    if (format > FileFormat::Svg) {
        Work<QByteArray> whole = format == FileFormat::Gif    ? renderGif(build, options)
                                 : format == FileFormat::Html ? renderWebPage(build, options)
                                 : format == FileFormat::Pptx ? renderPowerPoint(build, options)
                                                              : renderPdf(options.size, build.title, count, paintPage);
        const QByteArray bytes = co_await whole;
        files.push_back({path.toStdU16String(), bytes.toStdString()});
        co_return files;
    }
    for (int i = 0; i < count; ++i) {
        co_yield Progress{i, count};
        files.push_back({numberedPath(path, i + 1, count).toStdU16String(),
                         renderFile(build.entries[i].frame(), options, format, build.carried).toStdString()});
    }
    co_return files;
}

} // namespace

Build stageBuild(const MomentPtr& moment, const View& view, std::optional<int> step)
{
    checkedSize({moment}, {view, {1, 1}}, FileFormat::Png);
    const Walk& walk = moment->walk();
    Build build{.title = displayText(moment->trace->title)};
    for (int i = step.value_or(0); i < (step ? *step + 1 : sizeOf(walk.steps)); ++i) {
        const int first = positionOf(walk, {i, 0});
        if (!view.hasStage() && !(walk.steps[i].involves(moment->view.site) &&
                                  mainFigure(view).applies(*momentAt(moment->trace, moment->view, first))))
            continue;
        for (int position = first; position < first + sizeOf(walk.steps[i].stages); ++position)
            build.entries.push_back(
                {[=] { return Frame{momentAt(moment->trace, moment->view, position)}; }, !build.entries.empty()});
    }
    return build;
}

Build tiledBuild(const MomentPtr& moment, ExportOptions options, FileFormat format)
{
    constexpr int mostTiles = 400;
    if (!options.view.has(FigureId::Heatmap) || format > FileFormat::Pdf)
        refuse("only a heatmap is split into pages, as png, svg or pdf");
    options.size = checkedSize({moment}, options, format);
    const QRect crop = Heatmap(*exportedMoment({moment}, options)).crop;
    QSize pieces(1, 1);
    const auto tileAt = [&](int across, int down) {
        const QSize size((crop.width() + pieces.width() - 1) / pieces.width(),
                         (crop.height() + pieces.height() - 1) / pieces.height());
        return QRect(crop.topLeft() + QPoint(across * size.width(), down * size.height()), size);
    };
    while (const Qt::Orientations axes = countedAxes({.moment = moment, .tile = tileAt(0, 0)}, options, format)) {
        pieces += QSize(axes.testFlag(Qt::Horizontal) ? 1 : 0, axes.testFlag(Qt::Vertical) ? 1 : 0);
        if (pieces.width() * pieces.height() > mostTiles)
            refuse("its words would take more than the limit of {pages} pages; crop it, or choose a larger size",
                   mostTiles);
    }
    Build build{.title = options.heatmap.title, .size = options.size};
    for (int down = 0; down < pieces.height(); ++down)
        for (int across = 0; across < pieces.width(); ++across)
            if (const QRect tile = tileAt(across, down); tile.intersects(crop) || build.entries.empty())
                build.entries.push_back({[moment, tile] { return Frame{.moment = moment, .tile = tile}; }});
    build.isOnePicture = build.entries.size() == 1;
    return build;
}

QString describeFigures(const Frame& frame)
{
    if (frame.result)
        return frame.result->description;
    const bool weights =
        frame.moment->hasSite() && frame.slide && frame.slide->view != FigureId::Steps && !frame.moment->isOnMap();
    return describeStage(*frame.moment) + (weights ? " " + describeWeights(*frame.moment) : "");
}

QString exportTemplate(const QString& name)
{
    return bundledFile(":/export/" + name);
}

Work<Build> lessonBuild(Lesson lesson, Environment environment, Viewpoint look, bool endsOnly, MomentPtr known)
{
    const int count = sizeOf(lesson.pages);
    lesson.noteOwnModels(environment);
    Build build{.title = displayText(lesson.title)};
    build.lesson = std::make_shared<const Lesson>(std::move(lesson));
    const Viewpoint view{.decimals = look.decimals, .exported = true, .colours = look.colours};
    for (int i = 0; i < count; ++i) {
        Work<> page = addPage(build, i, environment, view, endsOnly, std::exchange(known, {}));
        do
            co_yield Progress{i, count};
        while (page.advance());
        page.finish();
    }
    co_return build;
}

Work<QImage> pageImage(Page page, Environment environment, QSize within, bool atKeyStage)
{
    // An experiment takes seconds, and no model is downloaded for the sake of a small picture.
    const auto model = page.scene.setting<std::string>("weights");
    bool served = false;
    if (!model.empty() && environment.models != nullptr)
        refusalOf([&] { served = environment.models->describe(model).served; }); // the page itself names an unknown one
    if (page.experiment != Experiment::None || served)
        page = {.title = page.title, .caption = page.caption};
    Lesson one{{}, {std::move(page)}};
    const Viewpoint plain;
    const Build build = co_await lessonBuild(std::move(one), environment, plain, atKeyStage);
    co_return renderImage(build.entries.front().frame(), {.size = slideDesign}, within);
}

QSize checkedSize(const Build& build, const ExportOptions& options, FileFormat format)
{
    const int count = sizeOf(build.entries);
    if ((format >= FileFormat::Csv && !build.isOnePicture) || count == 0)
        refuse("pages and stages need png, svg, pdf, gif, html or pptx, and a scene with stages");
    if (holdsSlides(format) && count > mostSlides)
        refuse("there are {stages} stages, past the limit of {limit} for this format; export one step, or only each "
               "page’s end",
               count, mostSlides);
    return build.size.isValid() ? build.size : checkedSize(build.entries.back().frame(), options, format);
}

bool lookAlike(const Build& one, const ExportOptions& its, const Build& other, const ExportOptions& theirs,
               FileFormat format)
{
    const QSize size = checkedSize(one, its, format);
    if (format >= FileFormat::Csv)
        return renderFile(one.entries[0].frame(), its, format) ==
               renderFile(other.entries.at(0).frame(), theirs, format);
    if (size != checkedSize(other, theirs, format) || one.carried != other.carried ||
        (format == FileFormat::Html &&
         one.lesson->pages[0].compareWith().any() != other.lesson->pages[0].compareWith().any()))
        return false;
    return std::ranges::equal(one.entries, other.entries, [&](const Build::Entry& a, const Build::Entry& b) {
        return visibleMarks(framePicture(a.frame(), its, size).picture) ==
               visibleMarks(framePicture(b.frame(), theirs, size).picture);
    });
}

Work<std::vector<NamedBytes>> exportBuild(Build build, ExportOptions options, QString path)
{
    Work<std::vector<NamedBytes>> rendering = renderBuild(std::move(build), std::move(options), path, formatOf(path));
    while (rendering.advance())
        co_yield rendering.progress();
    co_return within(path.toStdString(), [&] { return rendering.finish(); });
}

} // namespace attnlab
