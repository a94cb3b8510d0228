#include "ui/export/build.h"

#include "core/files/replace_file.h"

#include <QFileInfo>

namespace attnlab {
namespace {

MomentPtr momentAt(const std::shared_ptr<const Trace>& trace, Viewpoint view, int position)
{
    view.finished = false;
    return std::make_shared<const Moment>(trace, view.at(trace->walks[view.walk], position));
}

Work<> addPage(Build& build, const Page& page, QString place, const Environment& environment, Viewpoint view,
               bool endsOnly)
{
    const auto framed = [shared = std::make_shared<const Page>(page), place](const MomentPtr& moment) {
        Slide slide = pageSlide(*shared, shared->scene, *moment, shared->view, place);

        return Frame{.moment = moment, .slide = slide, .experiment = shared->experiment};
    };
    const auto addMessage = [&](const QString& message) {
        build.entries.push_back(
            {[framed, message] { return framed(std::make_shared<const Moment>(Problem{message})); }});
    };
    if (page.experiment == Experiment::Train || page.experiment == Experiment::Race) {
        addMessage("This page trains live in Attention Lab.");
        co_return;
    }
    const auto scene = std::make_shared<const Scene>(page.scene);
    std::shared_ptr<const Trace> trace;
    try {
        Work<Trace> work = evaluation(scene, environment);
        trace = std::make_shared<const Trace>(co_await work);
    } catch (const Error& error) {
        addMessage(error.what());
        build.warnings.push_back(fmt::format("page {}: {}", place.toStdString(), error.what()));
        co_return;
    }
    if (page.compareWith().any()) {
        Work<Comparison> work = comparing(page.compareWith(), scene, trace, environment);
        view.comparison = std::make_shared<const Comparison>(co_await work);
    }
    lookAsPage(view, page, trace.get());
    if (const std::string problem = page.problemIn(*trace, trace->walks[view.walk]); !problem.empty())
        build.warnings.push_back(fmt::format("page {}: {}", place.toStdString(), problem));
    const auto [first, last] = page.range(trace->walks[view.walk]);
    const int start = endsOnly || page.experiment != Experiment::None ? last : first;
    for (int position = start; position <= last; ++position)
        build.entries.push_back({[=] { return framed(momentAt(trace, view, position)); }, position > start});
}

QString numberedPath(const QString& path, int number, int count)
{
    const QString suffix = "." + QFileInfo(path).suffix();
    const int digits = std::max(2, sizeOf(QString::number(count)));
    return path.chopped(suffix.size()) + "-" + QString::number(number).rightJustified(digits, '0') + suffix;
}

Work<std::vector<NamedBytes>> renderBuild(const Build& build, ExportOptions options, QString path, FileFormat format)
{
    const int count = sizeOf(build.entries);
    if (format >= FileFormat::Csv || count == 0)
        refuse("a picture for each stage needs png, svg, pdf or gif, and a scene with stages");
    options.size = checkedSize(build.entries.back().frame(), options, format);
    options.transparent = options.transparent && format != FileFormat::Gif;
    const PaintPage paintPage = [&](QPainter& painter, int page) {
        paintFrame(painter, build.entries[page].frame(), options, options.size);
    };
    std::vector<NamedBytes> files;
    if (format == FileFormat::Gif || format == FileFormat::Pdf) {
        Work<QByteArray> whole = format == FileFormat::Gif ? renderGif(build, options)
                                                           : renderPdf(options.size, build.title, count, paintPage);
        const QByteArray bytes = co_await whole;
        files.push_back({path.toStdU16String(), bytes.toStdString()});
        co_return files;
    }
    for (int i = 0; i < count; ++i) {
        co_yield Progress{i, count};
        files.push_back({numberedPath(path, i + 1, count).toStdU16String(),
                         renderFile(build.entries[i].frame(), options, format).toStdString()});
    }
    co_return files;
}

} // namespace

Build stageBuild(const MomentPtr& moment, const std::string& view, std::optional<int> step)
{
    checkedSize({moment}, {view, {1, 1}}, FileFormat::Png);
    const Walk& walk = moment->walk();
    const std::vector<const FigureKind*> kinds = figuresOfView(view);
    const bool hasStage = isAmong("steps", kinds, &FigureKind::name);
    Build build{.title = displayText(moment->trace->title)};
    for (int i = step.value_or(0); i < (step ? *step + 1 : sizeOf(walk.steps)); ++i) {
        const int first = positionOf(walk, {i, 0});
        if (!hasStage && !(walk.steps[i].involves(moment->view.site) &&
                           kinds[0]->applies(*momentAt(moment->trace, moment->view, first))))
            continue;
        for (int position = first; position < first + sizeOf(walk.steps[i].stages); ++position)
            build.entries.push_back(
                {[=] { return Frame{momentAt(moment->trace, moment->view, position)}; }, !build.entries.empty()});
    }
    return build;
}

Work<Build> lessonBuild(Lesson lesson, Environment environment, Viewpoint look, bool endsOnly)
{
    Build build{.title = displayText(lesson.title)};
    const int count = sizeOf(lesson.pages);
    for (int i = 0; i < count; ++i) {
        Work<> page = addPage(build, lesson.pages[i], QStringLiteral("%1 / %2").arg(i + 1).arg(count), environment,
                              {.decimals = look.decimals, .colours = look.colours}, endsOnly);
        do
            co_yield Progress{i, count};
        while (page.advance());
        page.finish();
    }
    co_return build;
}

Work<QStringList> exportBuild(Build build, ExportOptions options, QString path)
{
    Work<std::vector<NamedBytes>> rendering = renderBuild(build, std::move(options), path, formatOf(path));
    while (rendering.advance())
        co_yield rendering.progress();
    const std::vector<NamedBytes> files = within(path.toStdString(), [&] { return rendering.finish(); });
    co_yield Progress{sizeOf(build.entries), sizeOf(build.entries)};
    replaceFiles(files);
    QStringList paths;
    for (const NamedBytes& file : files)
        paths << QString::fromStdU16String(file.path.u16string());
    co_return paths;
}

} // namespace attnlab
