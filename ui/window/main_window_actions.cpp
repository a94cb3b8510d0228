#include "ui/document/examples.h"
#include "ui/document/models.h"
#include "ui/editors/clipboard.h"
#include "ui/editors/controls.h"
#include "ui/editors/importing.h"
#include "ui/experiments/scaling_window.h"
#include "ui/experiments/training_window.h"
#include "ui/export/export_dialog.h"
#include "ui/window/gallery.h"
#include "ui/window/main_window.h"
#include "ui/window/side_column.h"
#include "ui/window/top_bar.h"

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

QMenu* MainWindow::buildSceneMenu()
{
    auto* menu = new QMenu(this);
    menu->addAction(command("Examples…", {{"Ctrl+G"}}, [this] {
        if (const std::optional<Scene> scene = chooseExample(this, m_document.environment()))
            m_files.open([&] { return *scene; });
    }));
    addExperiments(*menu);
    menu->addSeparator();
    menu->addAction(command("New", {{"Ctrl+N"}}, [this] { m_files.open(newScene); }));
    menu->addAction(command("Open…", {{"Ctrl+O"}}, [this] { m_files.askAndOpen(); }));
    menu->addAction(command("Open a model folder…", {}, [this] {
        if (const QString folder = QFileDialog::getExistingDirectory(this, "A Hugging Face model’s folder");
            !folder.isEmpty())
            m_files.openPath(folder);
    }));
    QMenu* recent = menu->addMenu("Open recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { m_files.fillRecentMenu(*recent); });
    menu->addAction(command("Save", {{"Ctrl+S"}}, [this] {
        m_stage->setFocus();
        if (m_files.save())
            announce("Saved", false);
    }));
    menu->addAction(command("Save as…", {{"Ctrl+Shift+S"}}, [this] { m_files.saveAs(); }));
    menu->addSeparator();
    addEditCommands(*menu);
    menu->addSeparator();
    addViewCommands(*menu);
    menu->addAction(command("Keys", {{"F1"}}, [this] { showKeys(); }));
    menu->addAction(command("Quit", {{"Ctrl+Q"}}, [this] { close(); }));
    return menu;
}

void MainWindow::addExperiments(QMenu& menu)
{
    menu.addAction(command("Translate a sentence", {{"Ctrl+T"}}, [this] {
        m_files.open([] { return trainedScene(defaultTranslator, firstSentence); });
        if (auto* field = findChild<QLineEdit*>("text")) {
            field->setFocus();
            field->selectAll();
        }
    }));
    menu.addAction(command("Train live…", {{"Ctrl+L"}}, [this] {
        if (m_training == nullptr)
            m_training = new TrainingWindow(
                [this](const Translator& model, const std::string& name, const std::string& text) {
                    const std::string kept = keepModel(model, name);
                    m_files.open([&] { return trainedScene(kept, text); });
                },
                this);
        m_training->show();
        m_training->activateWindow();
    }));
    menu.addAction(command("Why √d…", {{"Ctrl+D"}}, [this] { ScalingWindow(this).exec(); }));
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
                     command("Paste numbers", {{"Ctrl+V"}}, [this] { paste(); }),
                     command("Copy the figure", {{"Ctrl+Shift+C"}}, [this] { copyCurrentFigure(); })});
}

void MainWindow::addViewCommands(QMenu& menu)
{
    const auto addChoices = [&](const QString& title, const QStringList& names,
                                const std::function<void(Viewpoint&, int)>& choose) {
        QMenu* submenu = menu.addMenu(title);
        auto* group = new QActionGroup(submenu);
        for (int i = 0; i < names.size(); ++i) {
            QAction* action = submenu->addAction(names[i], this, [this, choose, i] {
                m_player.adjust([&](Viewpoint& view) { choose(view, i); }, false);
            });
            action->setCheckable(true);
            action->setChecked(i == 0);
            group->addAction(action);
        }
    };
    addChoices("Colour map", textList(colourMapNames()),
               [](Viewpoint& view, int i) { view.colours = static_cast<ColourMap>(i); });
    addChoices("Decimals", {"2", "3", "4"}, [](Viewpoint& view, int i) { view.decimals = i + 2; });
}

QList<QAction*> MainWindow::buildBarActions()
{
    m_showInputs = command("Inputs", {{"Ctrl+I"}}, [this] {
        m_stage->setFocus();
        arrange();
    });
    m_present = command("Present", {{"F5"}}, [this] { setPresenting(m_present->isChecked()); });
    m_showInputs->setCheckable(true);
    m_present->setCheckable(true);
    return {m_showInputs, command("Export", {{"Ctrl+E"}}, [this] { showExportDialog(); }), m_present};
}

void MainWindow::addLectureKeys()
{
    command("Next stage", {{"Right"}}, [this] { m_player.stepStage(1); });
    command("Previous stage", {{"Left"}}, [this] { m_player.stepStage(-1); });
    command("Next step", {{"Shift+Right"}}, [this] { m_player.stepWhole(1); });
    command("Previous step", {{"Shift+Left"}}, [this] { m_player.stepWhole(-1); });
    command("Play", {{"Space"}}, [this] { m_player.setPlaying(!m_player.isPlaying()); });
    command("Start", {{"Home"}}, [this] { m_player.goTo(0); });
    command("Finish", {{"End"}}, [this] { m_player.goToEnd(); });
    for (int i = 0; i < std::min(sizeOf(scoreFunctions()), 9); ++i)
        command("Score", {{QString::number(i + 1)}}, [this, i] { chooseScoreAt(m_document, i); });
    command("All heads", {{"H"}}, [this] {
        if (m_player.moment()->isLayered())
            m_player.adjust([](Viewpoint& view) { view.overview = !view.overview; }, false);
    });
    command("Blank", {{"B"}, {"."}}, [this] {
        m_blank->setVisible(!m_blank->isVisible());
        m_blank->raise();
    });
    command("Leave", {{"Esc"}}, [this] {
        if (m_blank->isVisible())
            m_blank->hide();
        else if (m_document.isBusy())
            m_document.cancel();
        else if (m_present->isChecked())
            m_present->trigger();
        else
            m_player.select(std::nullopt);
        m_stage->setFocus();
    });
}

void MainWindow::paste()
{
    const QMimeData* copied = QGuiApplication::clipboard()->mimeData();
    if (const QList<QUrl> files = copied != nullptr ? copied->urls() : QList<QUrl>();
        files.size() == 1 && files[0].isLocalFile())
        m_files.openPath(files[0].toLocalFile());
    else
        pasteNumbers(m_player, m_stage, [this] { m_files.open([this] { return importClipboard(this, m_document); }); });
}

ExportOptions MainWindow::exportOptions() const
{
    const QString title = displayText(m_document.trace()->title);
    return m_export.value_or(ExportOptions{.view = m_side->upperFigure(), .heatmap = {.title = title}});
}

void MainWindow::showExportDialog()
{
    m_stage->setFocus();
    m_document.settle();
    m_player.setPlaying(false);
    if (!m_player.moment()->hasSteps()) {
        announce("There is nothing to export yet.", true);
        return;
    }
    ExportDialog dialog(withFinished(m_player.moment(), true), exportOptions(), this);
    if (dialog.exec() == QDialog::Accepted) {
        m_export = dialog.options();
        announce("Exported", false);
    }
}

void MainWindow::copyCurrentFigure()
{
    m_document.settle();
    try {
        // The figure as it is on screen; before the first stage that would be blank, so it is the finished one.
        copyFigure(withFinished(m_player.moment(), m_player.position() == 0),
                   m_export.value_or(ExportOptions{.view = m_side->upperFigure()}));
        announce("The figure is on the clipboard", false);
    } catch (const Error& error) {
        announce(error.what(), true);
    }
}

void MainWindow::setPresenting(bool presenting)
{
    if (presenting && m_showInputs->isChecked())
        m_showInputs->trigger();
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, presenting));
}

void MainWindow::showKeys()
{
    QDialog dialog(this);
    dialog.setWindowTitle("Keys");
    auto* form = new QFormLayout(&dialog);
    form->setHorizontalSpacing(24);
    form->setContentsMargins(24, 20, 24, 20);
    for (const auto& [keys, meaning] : std::initializer_list<std::pair<const char*, const char*>>{
             {"→ or PageDown, ← or PageUp", "next stage, previous stage"},
             {"Shift+→, Shift+←", "next step, previous step"},
             {"Space, Home, End", "play or pause, start, finish"},
             {"1 to 6", "choose the score"},
             {"Tab, Ctrl+arrows", "select a number"},
             {"Enter, double-click", "type over it; or drag it, or turn the wheel on it"},
             {"Click a word", "block, rename, move or remove it"},
             {"Right-click the heatmap", "block that cell"},
             {"H", "all the heads of a pretrained model"},
             {"Ctrl+V", "paste a block of numbers"},
             {"Ctrl+Z, Ctrl+Shift+Z", "undo, redo"},
             {"Ctrl+I, Ctrl+G", "the inputs, the examples"},
             {"Ctrl+T, Ctrl+L, Ctrl+D", "translate a sentence, train live, why √d"},
             {"Ctrl+S, Ctrl+E, Ctrl+Shift+C", "save, export, copy the figure"},
             {"F5, Esc, B", "present, leave, blank the screen"}})
        form->addRow(plainLabel(keys, "heading"), plainLabel(meaning));
    dialog.exec();
}

} // namespace attnlab
