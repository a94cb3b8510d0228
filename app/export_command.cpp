#include "app/commands.h"
#include "app/export_request.h"
#include "ui/document/models.h"
#include "ui/document/opened_file.h"
#include "ui/export/web/book.h"
#include "ui/platform/languages.h"

#include <QScopedValueRollback>

namespace attnlab {
namespace {

Scene pinnedScene(const std::string& path)
{
    OpenedFile file = openFile(QString::fromStdString(path));
    if (const Page* view = std::get_if<Page>(&file))
        return view->scene;
    if (!std::holds_alternative<Scene>(file))
        refuse("{path}: --pin takes a scene, or a picture that carries one", path);
    return std::get<Scene>(std::move(file));
}

class ExportCommand : ExportRequest {
public:
    explicit ExportCommand(CLI::App& command) : ExportRequest(command), m_command(command)
    {
        command.add_option("-o,--output", output, say("The file; its suffix picks {list}", listed(formatNames)))
            ->required();
        addPlaceFlags();
        addLookFlags();
        addHeatmapFlags();
        Flags& flags = input.flags;
        flags.add("--split", split, say("As many pages as the heatmap's words need at this size"));
        flags.add("--build", build, say("A picture for each stage, as --view steps gives"));
        flags.add("--pages", pagesOnly, say("Of a lesson, only the end of each page"));
        flags.add("--carry-scene", carry, say("Put the scene into the PNG or SVG file"));
        flags.add("--excel", options.forExcel, say("A CSV file whose accents Excel reads"));
        flags.add("--notes", options.withNotes, say("A web page or a deck with the speaker's notes"));
        flags.add("--book", m_book,
                  say("A folder with the lesson as a chapter to read; with no lesson, all the courses"));
        flags.add("--address", m_address, say("Where the book's links find the browser program (the folder above)"));
        flags.add("--transparent", options.transparent, say("No background"));
    }

    void run()
    {
        if (m_book)
            return withoutWindow([this] { writeBook(); });
        fileOptions({});
        if (format() >= FileFormat::Csv)
            useEnglishForData();
        input.require();
        withoutWindow([this] {
            SceneInput::Content content = input.read();
            if (Lesson* lesson = std::get_if<Lesson>(&content.value)) {
                m_lesson = std::move(*lesson);
            } else {
                shown.scene = input.sceneOf(std::move(content));
                m_trace = std::make_shared<const Trace>(input.evaluated(shown.scene));
            }
            m_plan = plan();
            write(*m_plan);
        });
    }

private:
    /// What is to be drawn.
    struct Plan {
        Build build;
        ExportOptions options;
        Viewpoint look;
        CompareWith with;
        std::shared_ptr<const Comparison> comparison;
    };

    void writeBook()
    {
        std::optional<Chapter> only;
        if (input.isGiven()) {
            SceneInput::Content content = input.read();
            if (!std::holds_alternative<Lesson>(content.value))
                refuse("{name}: a book is made of lessons, and this is a scene", input.name());
            only = {content.file.bundledName, std::get<Lesson>(std::move(content.value))};
        }
        Book book = finishAloud(renderBook(only, QString::fromStdString(m_address), programEnvironment()));
        input.flags.requireUsed();
        if (std::error_code failure; !std::filesystem::create_directories(output, failure) && failure)
            refuse("{path}: {cause}", output, failure.message());
        for (NamedBytes& file : book.files)
            file.path = output / file.path;
        replaceFiles(book.files);
        fmt::print("{}\n", (std::filesystem::path(output) / "index.html").string());
        for (const std::string& warning : book.warnings)
            noteAbout(output, warning);
    }

    /// It takes what it can from the first plan, so that no model runs again.
    Plan plan() const
    {
        Plan next{.options = fileOptions(m_trace ? m_trace->title : ""), .look = look};
        if (m_lesson) {
            next.build = m_plan && m_plan->look == look
                             ? m_plan->build
                             : finishAloud(lessonBuild(*m_lesson, programEnvironment(), look, pagesOnly));
            return next;
        }
        Page page = shown;
        if (!pinned.empty())
            page.pinned = m_plan ? *m_plan->with.pinned : pinnedScene(pinned);
        next.with = page.compareWith();
        if (m_plan && next.with.allScores == m_plan->with.allScores && !next.with.pinned == !m_plan->with.pinned)
            next.comparison = m_plan->comparison;
        else if (next.with.any())
            next.comparison = std::make_shared<const Comparison>(
                comparing(next.with, std::make_shared<const Scene>(page.scene), m_trace, programEnvironment())
                    .finish());
        Viewpoint view = within(input.name(), [&] { return viewpoint(*m_trace); });
        view.comparison = next.comparison;
        const SceneExport request{std::make_shared<const Moment>(m_trace, view), std::move(page),
                                  stages(next.options.view), split, carry};
        const FileFormat kind = format();
        next.build = within(output, [&] { return sceneBuild(request, next.options, kind, programEnvironment()); });
        return next;
    }

    void write(const Plan& chosen) const
    {
        const std::vector<NamedBytes> files =
            finishAloud(exportBuild(chosen.build, chosen.options, QString::fromStdString(output)));
        input.flags.requireUsed();
        replaceFiles(files);
        for (const NamedBytes& file : files)
            if (file.path != output)
                fmt::print("{}\n", file.path.string());
        for (const std::string& warning : chosen.build.warnings)
            noteAbout(input.name(), warning);
        if (!chosen.build.lesson && !split &&
            countedAxes(chosen.build.entries.back().frame(), chosen.options, format()))
            noteAbout(output, say("this size has no room for every word, so an axis counts positions; see --rows, "
                                  "--columns and --split"));
    }

    /// Whether the file would look different, or be refused, if a field had this value.
    template <class T>
    bool wouldDiffer(T& field, const T& value)
    {
        if (field == value)
            return false;
        const QScopedValueRollback tried(field, value);
        try {
            const Plan other = plan();
            return !lookAlike(m_plan->build, m_plan->options, other.build, other.options, format());
        } catch (const Error&) {
            return true;
        }
    }

    /// The flag is used if leaving it out would show. In case it only states what holds anyway, `others` are tried too.
    template <class T>
    CLI::Option* shapes(CLI::Option* option, T& field, std::vector<T> others = {})
    {
        others.insert(others.begin(), field);
        return input.flags.usedIf(option, [this, &field, others] {
            return m_plan && std::ranges::any_of(others, [&](const T& value) { return wouldDiffer(field, value); });
        });
    }

    template <class T>
    CLI::Option* addOption(const char* name, T& field, const std::string& help, std::vector<T> others = {})
    {
        return shapes(m_command.add_option(name, field, help), field, std::move(others));
    }

    void addSwitch(const char* name, bool& field, const std::string& help)
    {
        shapes(m_command.add_flag_callback(
                   name, [&field, given = !field] { field = given; }, help),
               field);
    }

    template <class Choice>
    void addNamed(const char* name, const std::string& what, const std::vector<std::string>& names, Choice& field,
                  const std::string& help)
    {
        shapes(addChoice(m_command, name, what, names, field, help), field,
               {static_cast<Choice>(1), static_cast<Choice>(2)});
    }

    void addPlaceFlags()
    {
        CLI::Option* view = m_command.add_option_function<std::string>(
            "--view", [this](const std::string& text) { options.view = View::parse(text); },
            say("The figure (heatmap), or up to three joined by +"));
        shapes(view, options.view, {FigureId::Steps, FigureId::Heatmap})
            ->check([](const std::string& text) { return refusalOf([&] { View::parse(text); }); },
                    listed(namesOf(figureTerms), "|"));
        input.flags.usedIf(m_command.add_option("--site", shown.site, say("The site, such as head-2")), [this] {
            return m_trace && (m_trace->sites.size() == 1 || wouldDiffer(shown.site, m_trace->sites.front().name) ||
                               wouldDiffer(shown.site, m_trace->sites.back().name));
        });
        addOption("--step", step, say("As at this step, counted from 1"), {1, 2})->check(CLI::Range(1, 999999999));
        addOption("--stage", stage, say("As at this stage, such as normalize"), {"score"});
        addSwitch("--matrices", shown.matrices,
                  say("The second way through: matrices, a prompt at once, or the GRU's gates"));
        addOption("--pin", pinned, say("A scene file to compare with, as A"));
        addSwitch("--all-scores", shown.allScores, say("Compare all the scores"));
    }

    void addLookFlags()
    {
        addOption("--size", size, say("WxH in pixels, or points for pdf"), {"640x480"});
        addNamed("--preset", say("preset"), collect(presets(), &Preset::name), options.preset,
                 say("A size and type for a slide, a paper or print"));
        addNamed("--theme", say("theme"), namesOf(themeTerms), options.theme,
                 say("The colours of paper and ink (light)"));
        addNamed("--colours", say("colour map"), namesOf(colourMapTerms), look.colours,
                 say("The colour map for weights"));
        addOption("--decimals", look.decimals, say("Decimals of computed numbers (2)"), {1})->check(CLI::Range(1, 6));
        addOption("--title", title, say("The title of the heatmap or the slide (the scene's)"), {"?"});
        CLI::Option* sort = m_command.add_option_function<std::string>(
            "--sort", [this](const std::string& text) { look.sort = HeadSort::parse(text); },
            say("The order of the heads in the overview: layer, a kind as for `heads --by`, or a pair such as 'it -> "
                "animal'"));
        shapes(sort, look.sort, {HeadSort::parse("sharpest")})->check([](const std::string& text) {
            return refusalOf([&] { HeadSort::parse(text); });
        });
        addNamed("--thumbnails", say("scale"), {"fixed", "fitted", "set-aside"}, look.thumbnails,
                 say("The scale of the overview's heatmaps (fixed)"));
    }

    void addHeatmapFlags()
    {
        HeatmapOptions& heatmap = options.heatmap;
        addSwitch("--scores", shown.scores, say("Scores in place of weights"));
        addSwitch("--no-numbers", heatmap.numbers, say("No numbers in the heatmap's cells"));
        addSwitch("--no-legend", heatmap.legend, say("No colour bar"));
        for (const auto& [flag, field] :
             {std::pair("--row-title", &heatmap.rowTitle), std::pair("--column-title", &heatmap.columnTitle)})
            shapes(m_command.add_option_function<std::string>(
                       flag, [field = field](const std::string& text) { *field = displayText(text); },
                       say("The title of that axis of the heatmap; \"\" for none")),
                   *field, {"?"});
        addOption("--rows", rows, say("Crops the heatmap to these rows, such as 3-12"), {"2"});
        addOption("--columns", columns, say("Crops the heatmap to these columns"), {"2"});
        addSwitch("--fit-scale", heatmap.fitted, say("Colours from the least number to the largest"));
        addSwitch("--reached", heatmap.reachedOnly, say("Leave out the rows that --step has not reached"));
    }

    CLI::App& m_command;
    Watched<bool> m_book;
    Watched<std::string> m_address;
    std::optional<Lesson> m_lesson;
    std::shared_ptr<const Trace> m_trace; ///< without a lesson
    std::optional<Plan> m_plan;
};

} // namespace

void addExportCommand(CLI::App& app)
{
    CLI::App* command =
        app.add_subcommand("export", say("Write a figure, slides, a web page, an animation or numbers to a file"));
    command->callback([exporter = std::make_shared<ExportCommand>(*command)] { exporter->run(); });
}

} // namespace attnlab
