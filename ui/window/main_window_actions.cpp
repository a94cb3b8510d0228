#include "ui/document/examples.h"
#include "ui/document/models.h"
#include "ui/editors/attention_menus.h"
#include "ui/editors/clipboard.h"
#include "ui/editors/controls.h"
#include "ui/editors/importing.h"
#include "ui/experiments/scaling_window.h"
#include "ui/experiments/training_window.h"
#include "ui/window/gallery.h"
#include "ui/window/keys_dialog.h"
#include "ui/window/main_window.h"
#include "ui/window/slide_view.h"

#include <QtWidgets>

namespace attnlab {

QAction* MainWindow::command(const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run)
{
    auto* action = new QAction(text, this);
    action->setShortcuts(keys);
    connect(action, &QAction::triggered, this, run);
    addAction(action);
    return action;
}

QAction* MainWindow::toggle(const QString& text, const QList<QKeySequence>& keys, const std::function<void(bool)>& run)
{
    QAction* action = command(text, keys, [] {});
    action->setCheckable(true);
    connect(action, &QAction::triggered, this, run);
    return action;
}

QMenu* MainWindow::buildSceneMenu()
{
    auto* menu = new QMenu(this);
    QMenu* lessons = menu->addMenu("Lessons\tCtrl+K");
    connect(lessons, &QMenu::aboutToShow, this, [this, lessons] {
        for (const std::string& name : lessons->isEmpty() ? lessonNames() : std::vector<std::string>())
            lessons->addAction(literalLabel(bundledLesson(name).title), this,
                               [this, name] { m_files.openLesson([&] { return bundledLesson(name); }); });
    });
    command("Choose a lesson", {{"Ctrl+K"}}, [this, lessons] { popUp(*lessons); });
    command("Menu", {{"F10"}}, [this, menu] { popUp(*menu); });
    menu->addAction(command("Examples…", {{"Ctrl+G"}}, [this] {
        if (const std::optional<Scene> scene = chooseExample(this, m_document.environment()))
            m_files.open([&] { return *scene; });
    }));
    addExperiments(*menu);
    menu->addSeparator();
    addFileCommands(*menu);
    addExportCommands(*menu->addMenu("Export and copy"));
    menu->addSeparator();
    addEditCommands(*menu->addMenu("Edit"));
    addCompareCommands(*menu->addMenu("Compare"));
    addLessonCommands(*menu->addMenu("Lesson"));
    addViewCommands(*menu->addMenu("View"));
    addPresentCommands(*menu->addMenu("Present"));
    menu->addSeparator();
    menu->addAction(command("Keys", {{"?"}, {"F1"}}, [this] { showKeys(this); }));
    menu->addAction(command("Quit", {{"Ctrl+Q"}}, [this] { close(); }));
    return menu;
}

void MainWindow::addExperiments(QMenu& menu)
{
    menu.addAction(command("Translate a sentence", {{"Ctrl+T"}}, [this] {
        // On a page that has a text, it is that text which changes.
        if (m_lecture.page() == nullptr || !m_document.scene().settings.contains("text") ||
            m_slide->experiment() != nullptr)
            m_files.open([] { return trainedScene(defaultTranslator, firstSentence); });
        m_showControls->setChecked(m_present->isChecked());
        arrange();
        if (auto* field = findChild<QLineEdit*>("text")) {
            field->setFocus();
            field->selectAll();
        }
    }));
    menu.addAction(command("Train live…", {{"Ctrl+L"}}, [this] {
        if (m_training == nullptr)
            m_training = makeExperiment(Experiment::Train, this);
        m_training->show();
        m_training->activateWindow();
    }));
    menu.addAction(command("Why √d…", {{"Ctrl+D"}}, [this] { ScalingWindow(this).exec(); }));
}

ExperimentWindow* MainWindow::makeExperiment(Experiment kind, QWidget* parent)
{
    if (kind == Experiment::Scaling)
        return new ScalingWindow(parent);
    const auto keep = [this](const Translator& model, const std::string& name, const std::string& text) {
        const std::string kept = keepModel(model, name);
        m_files.open([&] { return trainedScene(kept, text); });
    };
    return new TrainingWindow(keep, parent, kind == Experiment::Race);
}

void MainWindow::addFileCommands(QMenu& menu)
{
    menu.addAction(command("New", {{"Ctrl+N"}}, [this] { m_files.open(newScene); }));
    menu.addAction(command("Open…", {{"Ctrl+O"}}, [this] { m_files.askAndOpen(); }));
    menu.addAction(command("Open a model folder…", {}, [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, "A Hugging Face model’s folder");
            !folder.isEmpty())
            m_files.openPath(folder);
    }));
    QMenu* recent = menu.addMenu("Open recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { m_files.fillRecentMenu(*recent); });
    const auto save = [this](bool askForPath) {
        focusLecture();
        if (m_files.save(askForPath))
            announce("Saved", false);
    };
    menu.addAction(command("Save", {{"Ctrl+S"}}, [save] { save(false); }));
    menu.addAction(command("Save as…", {{"Ctrl+Shift+S"}}, [save] { save(true); }));
}

void MainWindow::addEditCommands(QMenu& menu)
{
    QAction* undo = command("Undo", {{"Ctrl+Z"}}, [this] { m_document.undo(); });
    QAction* redo = command("Redo", {{"Ctrl+Shift+Z"}, {"Ctrl+Y"}}, [this] { m_document.redo(); });
    connect(&m_document, &Document::stateChanged, this, [this, undo, redo] {
        for (const auto& [action, verb, name] :
             {std::tuple(undo, "Undo", m_document.undoName()), std::tuple(redo, "Redo", m_document.redoName())}) {
            action->setEnabled(!name.isEmpty());
            action->setText(name.isEmpty() ? verb : verb + (": " + name));
        }
    });
    menu.addActions({undo, redo, command("Copy the selected block", {{"Ctrl+C"}}, [this] { copyNumbers(m_player); }),
                     command("Paste numbers", {{"Ctrl+V"}}, [this] { paste(); })});
    m_showInputs = toggle("Inputs", {{"Ctrl+I"}}, [this](bool on) {
        m_editLesson->setChecked(m_editLesson->isChecked() && !on);
        focusLecture();
        arrange();
    });
    m_topActions.prepend(m_showInputs);
    menu.addAction(m_showInputs);
    QMenu* mask = menu.addMenu("Mask\tM");
    setUpMaskMenu(*mask, m_document);
    QAction* popUpMask = command("Mask", {{"M"}}, [this, mask] { popUp(*mask); });
    connect(&m_document, &Document::stateChanged, this, [this, mask, popUpMask] {
        for (QAction* action : {mask->menuAction(), popUpMask})
            action->setEnabled(!m_document.trace() || m_document.trace()->maskable);
    });
    setUpNormalizerMenu(*menu.addMenu("Normalizer"), m_document);
    menu.addActions({command("Lower the temperature", {{"["}}, [this] { stepTemperature(m_document, -1); }),
                     command("Raise the temperature", {{"]"}}, [this] { stepTemperature(m_document, 1); })});
}

void MainWindow::addCompareCommands(QMenu& menu)
{
    QAction* pin =
        toggle("Pin as A, to compare with what you change", {{"P"}}, [this](bool on) { m_document.setPinned(on); });
    pin->setIconText("Pin");
    m_allScores = toggle("All the scores", {{"0"}}, [this](bool on) { m_document.setAllScores(on); });
    m_allScores->setIconText("all");
    connect(&m_document, &Document::stateChanged, this, [this, pin] {
        pin->setChecked(m_document.compareWith().pinned != nullptr);
        m_allScores->setChecked(m_document.compareWith().allScores);
    });
    menu.addActions({pin, m_allScores});
    m_topActions.prepend(pin);
}

void MainWindow::addLessonCommands(QMenu& menu)
{
    m_editLesson = toggle("Edit the lesson", {}, [this](bool on) {
        m_showInputs->setChecked(m_showInputs->isChecked() && !on);
        focusLecture();
        arrange();
    });
    m_showNotes = toggle("Speaker’s notes", {}, [this](bool) { arrange(); });
    QAction* add = command("Add this view as a page", {{"Ctrl+M"}}, [this] {
        focusLecture();
        m_lecture.addPage();
        if (m_present->isChecked())
            announce("The page is added", false);
        else if (!m_editLesson->isChecked())
            m_editLesson->trigger();
    });
    QAction* reset = command("Put the page back as it was", {{"R"}}, [this] { m_lecture.resetPage(); });
    QAction* saveScene = command("Save this scene as…", {}, [this] { m_files.saveScene(true); });
    QAction* close = command("Close the lesson", {}, [this] {
        if (m_files.mayDiscardLesson())
            m_lecture.close();
    });
    reset->setIconText("Reset page");
    m_showNotes->setIconText("Notes");
    m_editLesson->setIconText("Edit lesson");
    close->setIconText("Close");
    m_lessonActions = {reset, m_showNotes, m_editLesson, close};
    const QList<QAction*> turns{command("Next page", {{"Ctrl+PgDown"}}, [this] { m_lecture.turn(1); }),
                                command("Previous page", {{"Ctrl+PgUp"}}, [this] { m_lecture.turn(-1); })};
    menu.addActions(QList{add} + turns + QList{saveScene} + m_lessonActions);
    connect(&m_lecture, &Lecture::changed, this, [=, this] {
        for (QAction* action : turns + QList{m_editLesson, close})
            action->setEnabled(m_lecture.hasLesson());
        for (QAction* action : {reset, m_showNotes, saveScene})
            action->setEnabled(m_lecture.page() != nullptr);
    });
}

void MainWindow::paste()
{
    const QMimeData* copied = QGuiApplication::clipboard()->mimeData();
    if (const QList<QUrl> files = copied != nullptr ? copied->urls() : QList<QUrl>();
        files.size() == 1 && files[0].isLocalFile())
        m_files.openPath(files[0].toLocalFile());
    else
        pasteNumbers(m_player, this, [this] { m_files.open([this] { return importClipboard(this, m_document); }); });
}

} // namespace attnlab
