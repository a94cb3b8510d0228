#include "ui/window/panes/scene_files.h"

#include "core/formats/import/weight_file.h"
#include "core/formats/scene_file.h"
#include "core/models/model_library.h"
#include "core/models/pretrained/model_folder.h"
#include "ui/document/examples.h"
#include "ui/document/link.h"
#include "ui/document/models.h"
#include "ui/editors/clipboard.h"
#include "ui/figures/canvas/illustration.h"
#include "ui/platform/languages.h"
#include "ui/window/dialogs/window_dialogs.h"

namespace attnlab {
namespace {

constexpr const char* recentSetting = "recent";
constexpr int mostRecentFiles = 10;

/// Empty unless the data is one local file.
QString fileIn(const QMimeData* data)
{
    return data != nullptr && data->urls().size() == 1 ? data->urls().front().toLocalFile() : QString();
}

} // namespace

QStringList recentFiles()
{
    return QSettings().value(recentSetting).toStringList();
}

void rememberRecentFile(const QString& path)
{
    if (path.isEmpty() || inBrowser())
        return;
    QStringList paths = recentFiles();
    paths.prepend(QFileInfo(path).absoluteFilePath());
    paths.removeDuplicates();
    QSettings().setValue(recentSetting, paths.mid(0, mostRecentFiles));
}

SceneFiles::SceneFiles(Panes& panes)
    : m_panes(panes), m_window(&panes.window), m_lecture(panes.lecture), m_document(panes.document)
{
    m_window->setAcceptDrops(true);
    m_window->installEventFilter(this);
    m_lecture.askToLeaveScene = [this](const Then& leave) { leaveScene(leave); };
    panes.watch(m_opening, qsay("Opening"), [this] { m_opening.cancel(); });
    connect(&m_document, &Document::replaced, &m_opening, &Job::cancel);
    connect(&m_document, &Document::stateChanged, this, &SceneFiles::updateTitle);
    connect(&m_document, &Document::modelWanted, this, [this](const std::string& name, const Then& then) {
        askToFetch(m_window, *m_document.environment().models, name, then);
    });
    connect(&m_lecture, &Lecture::changed, this, [this] {
        if (const std::optional<CoursePlace> place = placeOf(m_lecture))
            notePlace(*place, place->page + 1 == sizeOf(m_lecture.lesson().pages));
        updateTitle();
    });
}

void SceneFiles::addCommands(QMenu& menu)
{
    addNewCommands(*menu.addMenu(qsay("New") + withKeyNames("\tAlt+N")));
    menu.addAction(m_panes.command(qsay("Open…"), {{"Ctrl+O"}}, [this] {
        askToOpen(filesOf(qsay("Scenes, lessons, models, pictures and weights"),
                          QStringLiteral("*.html *.safetensors *.png *.jpg *.jpeg *.svg ") + weightFilePatterns));
    }));
    if (!inBrowser())
        menu.addAction(m_panes.command(qsay("Open a model folder…"), {}, [this] {
            askFolder(m_window, qsay("A Hugging Face model’s folder"), std::bind_front(&SceneFiles::openPath, this));
        }));
    const auto save = [this](bool askForPath) {
        const Then saved = [this] { m_panes.announceFile(qsay("Saved")); };
        m_lecture.page() != nullptr ? saveLesson(askForPath, saved) : saveScene(askForPath, saved);
    };
    menu.addAction(m_panes.command(qsay("Save"), {{"Ctrl+S"}}, [save] { save(false); }));
    if (!inBrowser())
        menu.addAction(m_panes.command(qsay("Save as…"), {{"Ctrl+Shift+S"}}, [save] { save(true); }));
}

void SceneFiles::addNewCommands(QMenu& menu)
{
    connect(&menu, &QMenu::aboutToShow, this, [this, &menu] {
        if (!menu.isEmpty())
            return;
        for (const Scene& scene : newScenes())
            menu.addAction(literalLabel(scene.title), this, [this, scene] { open(scene); });
        if (!inBrowser())
            menu.addAction(qsay("A picture for a vision model…"), this, [this] { askForPicture(); });
        menu.addSeparator();
        menu.addAction(qsay("A lesson"), this, [this] {
            leaveBoth([this] {
                m_lecture.open({{}, {{.cover = true}}, {}, newLessonLanguage()});
                if (!m_panes.editLesson->isChecked())
                    m_panes.editLesson->trigger();
            });
        });
    });
    m_panes.command(qsay("New"), {{"Alt+N"}, {"Ctrl+N"}}, [this, &menu] { m_panes.popUp(menu); });
}

void SceneFiles::askToOpen(const QString& filter)
{
    askOpenPath(m_window, qsay("Open"), filter, std::bind_front(&SceneFiles::openPath, this));
}

Autosave& SceneFiles::startAutosave(const QString& folder, const QString& tab)
{
    m_autosave = std::make_unique<Autosave>(m_lecture, folder, tab, [this](const QString& cause) {
        m_panes.warn(qsay("Unsaved work cannot be kept safe. {cause}", cause));
    });
    attempt([this] { m_autosave->resume(); }, reporter(m_window, qsay("The work was not restored.")));
    m_panes.restoreBar().offer(m_autosave->abandoned(), [this](const std::shared_ptr<WorkFolder>& work) {
        const auto restore = [this, work] {
            work->restore(m_lecture);
            m_panes.restoreBar().offerNext();
            m_panes.focusLecture();
            m_autosave->flush([work] { work->remove(); });
        };
        leaveBoth([this, restore] { attempt(restore, reporter(m_window, qsay("The work was not restored."))); });
    });
    return *m_autosave;
}

void SceneFiles::open(const Scene& scene, const OwnFile& file, const Then& then)
{
    if (const std::string model = missingModel(scene, m_document.environment()); !model.empty())
        return emit m_document.modelWanted(model, [=, this] { open(scene, file, then); });
    const auto adopt = [=, this](const std::shared_ptr<const Trace>& trace) {
        leaveScene([=, this] {
            CompareWith with; // weights cannot be edited, so opening them is the way to compare them with the pin
            if (const CompareWith& now = m_document.compareWith(); scene.model == "imported")
                with = {now.pinned, now.pinnedTrace};
            m_document.open(scene, {.file = file, .with = with, .trace = trace});
            rememberRecentFile(file.path);
            then();
        });
    };
    m_opening.start(
        [=, environment = m_document.environment()] { return traceForOpening(scene, environment, file.path); }, adopt,
        reporter(m_window, qsay("The scene was not opened.")), Job::forABlink);
}

void SceneFiles::openLesson(const Lesson& lesson, const OwnFile& file)
{
    leaveBoth([=, this] {
        m_lecture.open(lesson, file);
        rememberRecentFile(file.path);
    });
}

void SceneFiles::openCourse(const CoursePlace& place)
{
    leaveBoth([=, this] {
        notePlace(place);
        m_lecture.open(bundledLesson(place.lesson), OwnFile::bundled(place.lesson), place.page);
    });
}

void SceneFiles::openPath(const QString& path)
{
    m_opening.start([path]() -> Work<OpenedFile> { co_return openFile(path); },
                    [this, file = OwnFile(path)](OpenedFile content) { openContent(std::move(content), file); },
                    reporter(m_window, qsay("The file was not opened.")));
}

void SceneFiles::openLink(const QString& link, const Then& then)
{
    const auto open = [&] {
        const Linked linked = readLink(link);
        const std::string name = linked.file.bundledName;
        const auto arrive = [=, this] {
            m_document.whenReady(this, [=, this] {
                if (linked.stage > 0 && m_panes.player.moment()->hasSteps() && !m_lecture.quizIsOpen())
                    m_panes.player.goTo(m_panes.player.position() + std::min(linked.stage, mostLinkCharacters));
            });
            then();
        };
        if (linked.isScene()) {
            leaveScene([=, this] {
                m_lecture.openView(linked.lesson.pages[0]);
                arrive();
            });
        } else if (!name.empty() && name == m_lecture.file().bundledName && !m_lecture.isModified() &&
                   m_lecture.page() != nullptr) {
            if (linked.page != m_lecture.pageIndex() || linked.stage > 0) // live edits stay
                m_lecture.turnTo(linked.page);
            arrive();
        } else {
            leaveBoth([=, this] {
                if (!linked.course.empty())
                    notePlace({linked.course, name, linked.page});
                m_lecture.open(linked.lesson, linked.file, linked.page);
                arrive();
            });
        }
    };
    attempt(open, reporter(m_window, qsay("Nothing was opened.")));
}

void SceneFiles::openContent(OpenedFile content, const OwnFile& file)
{
    if (const auto* scene = std::get_if<Scene>(&content))
        open(*scene, file);
    else if (const auto* lesson = std::get_if<Lesson>(&content))
        openLesson(*lesson, file);
    else if (const auto* carried = std::get_if<CarriedLesson>(&content))
        openLesson(carried->lesson);
    else if (const auto* view = std::get_if<Page>(&content))
        leaveScene([this, view = *view] { m_lecture.openView(view); });
    else if (const auto* photo = std::get_if<Pixels>(&content))
        openPicture(*photo, QFileInfo(file.path).completeBaseName());
    else if (auto* weights = std::get_if<WeightBytes>(&content))
        import(QFileInfo(file.path).fileName().toStdString(), std::move(weights->bytes));
    else
        open(sceneForModelFile(file.path, m_document.scene().setting<std::string>("text", firstSentence)));
}

void SceneFiles::openPicture(const Pixels& picture, const QString& title)
{
    const Scene& now = m_document.scene();
    const std::string model =
        now.settings.contains("pixels") ? now.setting<std::string>("weights") : defaultPictureModel;
    const Environment environment = m_document.environment();
    if (environment.models != nullptr && environment.models->missing(model) != nullptr)
        return emit m_document.modelWanted(model, [=, this] { openPicture(picture, title); });
    const auto adopt = [this, title](Scene scene) {
        scene.title = title.toStdString();
        if (m_lecture.page() != nullptr && m_document.scene().settings.contains("pixels"))
            m_document.edit(qsay("change the picture"), [&](Scene& edited) { edited = scene; });
        else
            open(scene);
    };
    m_opening.start([=]() -> Work<Scene> { co_return pictureScene(model, picture, environment); }, adopt,
                    reporter(m_window, qsay("The picture was not opened.")));
}

bool SceneFiles::openImageIn(const QMimeData* data)
{
    // A spreadsheet puts a picture of its cells beside their text.
    if (data == nullptr || !data->hasImage() || (data->hasText() && !data->hasUrls()))
        return false;
    attempt([&] { openPicture(pixelsOf(qvariant_cast<QImage>(data->imageData())), {}); },
            reporter(m_window, qsay("The picture was not opened.")));
    return true;
}

void SceneFiles::import(const std::string& name, std::string bytes)
{
    previewImport(
        m_window, m_document, name, [kept = std::make_shared<std::string>(std::move(bytes))] { return *kept; }, {},
        [this](const Scene& scene) { open(scene); }, reporter(m_window, qsay("The scene was not opened.")));
}

void SceneFiles::paste()
{
    if (const QString path = fileIn(QGuiApplication::clipboard()->mimeData()); !path.isEmpty() && !inBrowser())
        return openPath(path);
    if (!inBrowser() && openImageIn(QGuiApplication::clipboard()->mimeData()))
        return;
    readClipboard(this, [this](const QString& text) { isLink(text) ? openLink(text) : pasteText(text.toStdString()); });
}

void SceneFiles::pasteText(const std::string& text)
{
    pasteNumbers(m_panes.player, m_window, text, [this, text] {
        const std::string name = say("the clipboard");
        if (!isAttnlabJson(text))
            import(name, text);
        else
            m_opening.start([=]() -> Work<Scene> { co_return within(name, [&] { return parseScene(text); }); },
                            [this](const Scene& scene) { open(scene); },
                            reporter(m_window, qsay("The scene was not opened.")));
    });
}

void SceneFiles::updateTitle()
{
    QString file = QFileInfo((m_lecture.page() != nullptr ? m_lecture.file() : m_document.file()).path).fileName();
    if (const std::optional<CoursePlace> place = placeOf(m_lecture))
        file = displayText(m_lecture.lesson().pageName(place->page) + " – " + m_lecture.lesson().title + " – " +
                           courseOf(place->lesson).title);
    m_window->setWindowTitle((file.isEmpty() ? "" : file + " – ") + "Attention Lab[*]");
    m_window->setWindowModified(m_lecture.isModified() || sceneHasChanges());
}

bool SceneFiles::eventFilter(QObject* /*watched*/, QEvent* event)
{
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop)
        return false;
    auto* drop = static_cast<QDropEvent*>(event);
    const QString path = fileIn(drop->mimeData());
    if (path.isEmpty() && !isLink(drop->mimeData()->text()) && !drop->mimeData()->hasImage())
        return true;
    drop->acceptProposedAction();
    if (event->type() == QEvent::Drop && (!path.isEmpty() || !openImageIn(drop->mimeData())))
        path.isEmpty() ? openLink(drop->mimeData()->text()) : openPath(path);
    return true;
}

} // namespace attnlab
