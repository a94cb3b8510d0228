#include "core/base/names.h"
#include "core/models/model_library.h"
#include "core/models/pretrained/model_folder.h"
#include "core/text/unicode.h"
#include "ui/document/courses.h"
#include "ui/document/examples.h"
#include "ui/document/models.h"
#include "ui/window/home/home.h"

#include <numeric>

namespace attnlab {
namespace {

HomeShelf courseShelf(const Course& course, SceneFiles& files)
{
    HomeShelf shelf{
        .tab = qsay("Courses"), .heading = displayText(course.title), .detail = displayText(course.summary())};
    for (const std::string& name : course.lessons) {
        const Lesson lesson = bundledLesson(name);
        shelf.entries.push_back({QStringLiteral("%1. %2").arg(shelf.entries.size() + 1).arg(displayText(lesson.title)),
                                 qsay("lesson of “{heading}”", shelf.heading),
                                 QString::fromStdString(name + " " + lesson.pages[0].markdown),
                                 [&files, place = CoursePlace{course.name, name}] { files.openCourse(place); },
                                 QString::fromStdString(name)});
        shelf.entries.back().ticked = isFinished(name);
    }
    return shelf;
}

HomeShelf exampleShelf(SceneFiles& files)
{
    HomeShelf shelf{qsay("Examples")};
    for (const std::string& name : exampleNames()) {
        const auto scene = std::make_shared<const Scene>(exampleScene(name));
        const auto credit = scene->setting<std::string>("weights", scene->source);
        shelf.entries.push_back({displayText(scene->title),
                                 displayText(fmt::format("{} · {}{}{}", name, termOf(scene->origin).label(),
                                                         credit.empty() ? "" : ", ", credit)),
                                 qsay("example"),
                                 [&files, scene] { files.open(*scene); },
                                 {},
                                 scene});
    }
    // Our own first and the published ones after them, each kind of scene together.
    std::ranges::stable_sort(std::span(shelf.entries).subspan(1), {}, [](const HomeEntry& entry) {
        return std::pair(!entry.scene->source.empty(), indexOf(sceneModels(), entry.scene->model.operator->()));
    });
    return shelf;
}

/// A text that suits the model.
Scene firstScene(const ModelInfo& model, const Environment& environment)
{
    const bool chats = startsInChatForm(model.name, environment);
    const bool continues = (model.writes && !model.crosses) || model.name.ends_with("gpt2");
    Scene scene =
        trainedScene(model.name, model.kind == ModelKind::Classifier ? "The fabric is lovely. It runs a little small."
                                 : chats                             ? "What is the capital of France?"
                                 : continues                         ? "She lost her keys, so she had to"
                                                                     : firstSentence);
    if (chats)
        scene.settings["chat_form"] = true;
    return scene;
}

HomeShelf modelShelf(const ModelLibrary* library, SceneFiles& files)
{
    HomeShelf shelf{qsay("Models")};
    const auto add = [&](const ModelInfo& model, const std::string& detail) {
        const Scene scene = firstScene(model, programEnvironment());
        const QString cover = "models/" + QString::fromStdString(model.name).section('/', -1);
        const bool pictured = QFile::exists(":/covers/" + cover + ".png"); // the user's own show their heatmap
        shelf.entries.push_back(
            {displayText(model.name), displayText(detail),
             qsay("model") + " " + wordsForCommand(displayText(model.name).replace('/', ' ').replace('-', ' ')),
             [&files, scene, picture = model.readsPictures] { picture ? files.askForPicture() : files.open(scene); },
             pictured ? cover : "",
             pictured || model.kind == ModelKind::Pretrained ? nullptr : std::make_shared<const Scene>(scene)});
    };
    if (library == nullptr)
        return shelf;
    for (const ModelInfo& model : library->list())
        if (model.problem.empty())
            add(model, model.description());
    for (const SuggestedModel& model : suggestedModels())
        if (library->missing(model.name) != nullptr)
            add({.name = model.name, .kind = ModelKind::Transformer, .readsPictures = model.readsPictures},
                say("{description} ({megabytes} MB to fetch)", say(model.description), model.megabytes));
    return shelf;
}

void addCommandEntries(const QList<QAction*>& actions, const QString& place, QSet<const QAction*>& seen,
                       std::vector<HomeEntry>& entries)
{
    for (QAction* action : actions) {
        const QString name = action->text().section('\t', 0, 0).replace("&&", "&");
        if (!action->isEnabled() || !action->isVisible() || name.isEmpty() || seen.contains(action))
            continue;
        seen.insert(action);
        if (QMenu* menu = action->menu()) {
            emit menu->aboutToShow(); // some are filled only then
            addCommandEntries(menu->actions(), name + " ▸ ", seen, entries);
            continue;
        }
        const QString key = action->shortcut().toString(QKeySequence::NativeText);
        entries.push_back({place + name, key.isEmpty() ? qsay("command") : qsay("command, {key}", key),
                           wordsForCommand(name), [kept = QPointer(action)] {
                               if (kept != nullptr)
                                   kept->trigger();
                           }});
    }
}

QStringList searchWords(const QString& text)
{
    static const QRegularExpression between(R"([^\p{L}\p{N}√]+)");
    return text.toLower().split(between, Qt::SkipEmptyParts);
}

/// 3 for the word itself, 2 for its start or another ending, 1 for a slip of the fingers, and otherwise 0.
int likeness(const QString& wanted, const QStringList& words)
{
    if (words.contains(wanted))
        return 3;
    const auto sharesStart = [&](const QString& word) {
        return word.startsWith(wanted) ||
               (word.size() > 3 && wanted.startsWith(word) && wanted.size() <= word.size() + 3);
    };
    const auto isSlip = [&](const QString& word) {
        return wanted.size() > 5 && word[0] == wanted[0] && isMisspelling(wanted.toStdString(), word.toStdString());
    };
    if (std::ranges::any_of(words, sharesStart))
        return 2;
    return std::ranges::any_of(words, isSlip) ? 1 : 0;
}

} // namespace

std::vector<HomeShelf> homeShelves(Panes& panes, SceneFiles& files)
{
    std::vector<HomeShelf> shelves =
        collect(courses(), [&](const Course& course) { return courseShelf(course, files); });
    shelves.push_back(exampleShelf(files));
    shelves.push_back(modelShelf(panes.document.environment().models, files));
    shelves.push_back({qsay("Recent")});
    for (const QString& path : recentFiles())
        shelves.back().entries.push_back({displayText(QFileInfo(path).fileName().toStdString()),
                                          displayText(QDir::toNativeSeparators(QFileInfo(path).path()).toStdString()),
                                          qsay("recent file"), [&files, path] { files.openPath(path); }});
    std::erase_if(shelves, [](const HomeShelf& shelf) { return shelf.entries.empty(); });
    return shelves;
}

std::optional<HomeEntry> continueEntry(SceneFiles& files)
{
    const CoursePlace place = lastPlace();
    if (!isAmong(place.lesson, lessonNames()))
        return std::nullopt;
    return HomeEntry{.title = qsay("Continue: {lesson}, page {page}", displayText(bundledLesson(place.lesson).title),
                                   place.page + 1),
                     .open = [&files, place] { files.openCourse(place); }};
}

std::vector<HomeEntry> searchableEntries(Panes& panes, SceneFiles& files, QMenu& menu)
{
    std::vector<HomeEntry> entries;
    std::vector<HomeEntry> pages;
    const std::vector<Demonstration> points = demonstrations();
    for (const std::string& name : lessonNames()) {
        const Lesson lesson = bundledLesson(name);
        for (int i = 1; i < sizeOf(lesson.pages); ++i) {
            const Page& page = lesson.pages[i];
            const QString place = qsay("page {page} of “{title}”", i + 1, displayText(lesson.title));
            const auto open = [&files, name, i] { files.openCourse({courseOf(name).name, name, i}); };
            const int point = indexOf(points, true, [&](const Demonstration& each) {
                return each.lesson == name && each.page == page.title;
            });
            if (point >= 0)
                entries.push_back({displayText(withCapital(points[point].point)), qsay("demonstration, {place}", place),
                                   QString::fromStdString(points[point].words + " " + page.title), open});
            else
                pages.push_back(
                    {.title = page.hasQuiz() ? qsay("Quiz: {title}", displayText(page.title)) : displayText(page.title),
                     .detail = place,
                     .open = open,
                     .text = displayText(page.hasQuiz() ? page.quiz.question : page.caption)});
        }
    }
    QSet<const QAction*> seen;
    addCommandEntries(menu.actions(), {}, seen, entries);
    addCommandEntries(panes.window.actions(), {}, seen, entries);
    for (const HomeShelf& shelf : homeShelves(panes, files))
        for (const HomeEntry& entry : shelf.entries)
            if (shelf.heading.isEmpty() || !isAmong(entry.cover, entries, &HomeEntry::cover))
                entries.push_back(entry);
    // An example's title is its sentence, where "chat" is a cat.
    std::stable_partition(entries.begin(), entries.end(),
                          [](const HomeEntry& entry) { return entry.scene == nullptr; });
    entries.insert(entries.end(), pages.begin(), pages.end());
    return entries;
}

std::vector<HomeEntry> matchingEntries(const std::vector<HomeEntry>& entries, const QString& search)
{
    static const QStringList idle{"a",    "an", "the", "of",   "to", "is",  "in",   "do",
                                  "does", "i",  "how", "show", "me", "and", "what", "mode"};
    QStringList wanted = searchWords(search.left(200));
    if (const auto isIdle = [](const QString& word) { return idle.contains(word); };
        !std::ranges::all_of(wanted, isIdle))
        wanted.removeIf(isIdle);
    std::vector<std::pair<int, const HomeEntry*>> rated;
    for (const HomeEntry& entry : entries) {
        const QStringList title = searchWords(entry.title);
        const QStringList keywords = searchWords(entry.words);
        const QStringList rest = searchWords(entry.detail + " " + entry.text);
        const std::vector<int> points = collect(wanted, [&](const QString& word) {
            const bool unspaced = word[0].script() == QChar::Script_Han; // so it may lie within a longer run
            return std::max({unspaced && entry.title.contains(word)  ? 12
                             : unspaced && entry.text.contains(word) ? 3
                                                                     : 0,
                             4 * likeness(word, title), 4 * likeness(word, keywords), likeness(word, rest)});
        });
        if (!points.empty() && std::ranges::min(points) > 0)
            rated.emplace_back(std::accumulate(points.begin(), points.end(), 0), &entry);
    }
    std::ranges::stable_sort(rated, std::greater(), [](const auto& each) { return each.first; });
    return collect(rated, [](const auto& each) { return *each.second; });
}

} // namespace attnlab
