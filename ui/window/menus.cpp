#include "ui/window/menus.h"

#include "core/models/trained_transformer.h"
#include "core/scene/choosing.h"
#include "core/scene/edits.h"
#include "core/scene/variants.h"
#include "ui/document/examples.h"
#include "ui/document/models.h"
#include "ui/editors/clipboard.h"
#include "ui/editors/setting_controls.h"
#include "ui/experiments/experiment_window.h"
#include "ui/platform/languages.h"
#include "ui/platform/places.h"
#include "ui/window/bars/look.h"
#include "ui/window/dialogs/window_dialogs.h"
#include "ui/window/home/home.h"

namespace attnlab {
namespace {

/// A submenu of choices that the next start remembers. `choose` is called at once for a remembered one.
QList<QAction*> addRememberedChoices(QMenu& menu, const Term& setting, const std::vector<Term>& choices,
                                     const std::function<void(int)>& choose)
{
    QMenu* submenu = menu.addMenu(displayText(setting.label()));
    auto* group = new QActionGroup(submenu);
    const QString key = displayText(setting.name);
    const int remembered = std::max(0, indexOf(choices, QSettings().value(key).toString().toStdString(), &Term::name));
    for (int i = 0; i < sizeOf(choices); ++i)
        group->addAction(addChecked(*submenu, displayText(choices[i].label()), i == remembered, [=] {
            QSettings().setValue(key, displayText(choices[i].name));
            choose(i);
        }));
    if (remembered > 0)
        choose(remembered);
    return group->actions();
}

class Menus : public QObject {
public:
    Menus(Panes& panes, SceneFiles& files, Presenter& presenter) : QObject(&panes), m_panes(panes), m_files(files)
    {
        QMenu* menu = m_bars.menu = new QMenu(&panes.window);
        m_panes.command(qsay("Menu"), {{"F10"}}, [this, menu] { m_panes.popUp(*menu); });
        QAction* make = m_panes.command(qsay("Make my example…"), {{"Alt+M"}}, [this] {
            askForExample(&m_panes.window, [this](const Scene& scene) { m_files.open(scene); });
        });
        QAction* weights = m_panes.command(qsay("Open my weights…"), {},
                                           [this] { m_files.askToOpen(filesOf(qsay("Weights"), weightFilePatterns)); });
        const auto homeAt = [=, this](const QString& tab) {
            return [=, this] { showHome(m_panes, m_files, *menu, {make, weights}, tab); };
        };
        QAction* home = m_panes.command(qsay("Home: lessons and search"), {{"Ctrl+K"}}, homeAt(qsay("Courses")));
        home->setIconText(qsay("Home"));
        menu->addActions({home, m_panes.command(qsay("Examples…"), {{"Ctrl+G"}}, homeAt(qsay("Examples"))), make});
        addExperiments(*menu);
        addVariants(*menu->addMenu(qsay("Long contexts")));
        menu->addSeparator();
        files.addCommands(*menu);
        QMenu* exports = menu->addMenu(qsay("Export and copy"));
        addExportCommands(panes, *exports);
        m_bars.exportLesson = exports->actions().at(1);
        m_bars.top = {panes.showInputs, exports->actions().front(), panes.present};
        menu->addSeparator();
        addEditCommands(*menu->addMenu(qsay("Edit")));
        addCompareCommands(*menu->addMenu(qsay("Compare")));
        m_bars.top.prepend(home);
        addLessonCommands(*menu->addMenu(qsay("Lesson")));
        addViewCommands(*menu->addMenu(qsay("View")));
        presenter.addCommands(*menu->addMenu(qsay("Present")));
        addLanguages(*menu->addMenu(qsay("Language")));
        menu->addSeparator();
        menu->addAction(m_panes.command(qsay("Keys"), {{"?"}, {"F1"}}, [this] { showKeys(&m_panes.window); }));
        if (!inBrowser())
            menu->addAction(m_panes.command(qsay("Quit"), {{"Ctrl+Q"}}, [this] { m_panes.window.close(); }));
        m_bars.saveLesson = [this] {
            m_files.saveLesson(false, [this] { m_panes.announceFile(qsay("The lesson is saved")); });
        };
        m_bars.makeExperiment = [this](Experiment kind, QWidget* parent) { return makeExperiment(kind, parent); };
    }

    const BarCommands& barCommands() const { return m_bars; }

private:
    /// Each goes into the scene at hand. One that this kind of scene cannot take opens its example.
    void addVariants(QMenu& menu)
    {
        menu.addAction(
            m_panes.command(qsay("What attention costs"), {}, [this] { m_files.open(exampleScene("cost")); }));
        for (const auto& [title, variant, example] :
             {std::tuple(qsay("Online softmax (FlashAttention)"), VariantKind::Tiles, "tiles"),
              std::tuple(qsay("Sliding window"), VariantKind::Window, "window"),
              std::tuple(qsay("Attention sinks"), VariantKind::Sinks, "sinks"),
              std::tuple(qsay("Latent attention (MLA)"), VariantKind::Latent, "latent"),
              std::tuple(qsay("Linear attention"), VariantKind::Linear, "linear"),
              std::tuple(qsay("Mixture of experts"), VariantKind::Experts, "experts")}) {
            Document& document = m_panes.document;
            QAction* action =
                m_panes.toggle(title, {}, [this, &document, name = title, own = variant, file = example](bool) {
                    if (document.hasScene() && takesVariant(document.scene(), own, document.environment()))
                        document.edit(name, [&](Scene& scene) { setVariant(scene, own, !usesVariant(scene, own)); });
                    else
                        m_files.open(exampleScene(file));
                });
            connect(&menu, &QMenu::aboutToShow, action,
                    [&document, action, own = variant] { action->setChecked(usesVariant(document.scene(), own)); });
            menu.addAction(action);
        }
    }

    void addExperiments(QMenu& menu)
    {
        const auto typeText = [this] {
            m_panes.showControls->setChecked(m_panes.present->isChecked());
            m_panes.arrange();
            if (auto* field = m_panes.window.findChild<QLineEdit*>(qsay("text"))) {
                field->setFocus();
                field->selectAll();
            }
        };
        menu.addAction(m_panes.command(qsay("Translate a sentence"), {{"Alt+T"}, {"Ctrl+T"}}, [this, typeText] {
            // On a page that has a text, it is that text which changes.
            if (m_panes.lecture.page() != nullptr && m_panes.document.scene().settings.contains("text") &&
                m_panes.slide().experiment() == nullptr)
                typeText();
            else
                m_files.open(trainedScene(defaultTranslator, firstSentence), {}, typeText);
        }));
        menu.addAction(m_panes.command(qsay("Continue a text"), {{"Alt+G"}}, [this, typeText] {
            m_files.open(exampleScene("language-model"), {}, typeText);
        }));
        menu.addAction(m_panes.command(qsay("Train live…"), {{"Ctrl+L"}}, [this] {
            if (m_training == nullptr)
                m_training = makeExperiment(Experiment::Train, &m_panes.window);
            m_training->setAttribute(Qt::WA_DeleteOnClose); // with its snapshots
            m_training->show();
            m_training->activateWindow();
        }));
        // It steps aside for a model that it made, and is let go once another scene follows that one.
        connect(&m_panes.document, &Document::replaced, this, [this] {
            if (m_training != nullptr && m_training->isHidden() &&
                m_panes.document.scene().setting<std::string>("weights") != m_kept)
                m_training->deleteLater();
        });
        menu.addAction(
            m_panes.command(qsay("Why √d…"), {{"Ctrl+D"}}, [this] { showDialog(scalingWindow(&m_panes.window)); }));
    }

    ExperimentWindow* makeExperiment(Experiment kind, QWidget* parent)
    {
        if (kind == Experiment::Scaling)
            return scalingWindow(parent);
        const auto keep = [this](const TrainedModel& model, const std::string& name, const std::string& text) {
            m_kept = keepModel(model, name);
            Scene scene = trainedScene(m_kept, text);
            if (const auto* own = std::get_if<std::shared_ptr<const TrainedTransformer>>(&model);
                own != nullptr && (*own)->parts().value().design.form == TextForm::Copies)
                scene.settings["prompt_only"] = true;
            m_files.open(scene);
        };
        return trainingWindow(keep, parent, kind);
    }

    void addEditCommands(QMenu& menu)
    {
        Lecture& lecture = m_panes.lecture;
        QAction* undo = m_bars.undo = m_panes.command(qsay("Undo"), {{"Ctrl+Z"}}, [&lecture] { lecture.undo(); });
        QAction* redo = m_bars.redo =
            m_panes.command(qsay("Redo"), {{"Ctrl+Shift+Z"}, {"Ctrl+Y"}}, [&lecture] { lecture.redo(); });
        const auto nameSteps = [&lecture, undo, redo] {
            for (const auto& [action, verb, name] : {std::tuple(undo, qsay("Undo"), lecture.undoName()),
                                                     std::tuple(redo, qsay("Redo"), lecture.redoName())}) {
                action->setEnabled(!name.isEmpty());
                action->setText(name.isEmpty() ? verb : verb + (": " + name));
                action->setIconText(verb);
                action->setToolTip(action->text());
            }
        };
        connect(&m_panes.document, &Document::stateChanged, this, nameSteps);
        connect(&lecture, &Lecture::changed, this, nameSteps);
        menu.addActions(
            {undo, redo,
             m_panes.command(qsay("Copy the selected block"), {{"Ctrl+C"}}, [this] { copyNumbers(m_panes.player); }),
             m_panes.command(qsay("Paste numbers"), {{"Ctrl+V"}}, [this] { m_files.paste(); })});
        menu.addAction(m_panes.command(qsay("Check my numbers…"), {{"Alt+C"}}, [this] {
            if (m_panes.player.moment()->hasSite())
                askForNumbersToCheck(&m_panes.window, m_panes.player);
            else
                m_panes.warn(qsay("There are no weights."));
        }));
        menu.addAction(m_panes.showInputs);
        QMenu* mask = menu.addMenu(qsay("Mask") + "\tM");
        setUpMaskMenu(*mask, m_panes.document);
        QAction* popUpMask = m_panes.command(qsay("Mask"), {{"M"}}, [this, mask] { m_panes.popUp(*mask); });
        connect(&m_panes.document, &Document::stateChanged, this, [this, mask, popUpMask] {
            for (QAction* action : {mask->menuAction(), popUpMask})
                action->setEnabled(!m_panes.document.trace() || m_panes.document.trace()->maskable);
        });
        setUpNormalizerMenu(*menu.addMenu(qsay("Normalizer")), m_panes.document);
        addGoalCommands(m_panes, *menu.addMenu(qsay("Target") + "\tShift+G"));
        menu.addActions(
            {m_panes.command(qsay("Lower the temperature"), {{"["}}, [this] { stepTemperature(m_panes.document, -1); }),
             m_panes.command(qsay("Raise the temperature"), {{"]"}}, [this] { stepTemperature(m_panes.document, 1); }),
             m_panes.command(qsay("Sample the token, or sample again"), {{"D"}}, [this] { drawWordAgain(); })});
    }

    void drawWordAgain()
    {
        const Moment& moment = *m_panes.player.moment();
        const int step = moment.hasSteps() ? wordsWritten(moment.trace->walks[moment.isOnMap() ? 0 : moment.view.walk],
                                                          {moment.view.playhead.step, -1})
                                           : 0;
        m_panes.document.edit(qsay("sample a token"), [&](Scene& scene) {
            requireSetting(scene, "sampling", m_panes.document.environment(),
                           say("this scene generates no tokens, so none can be sampled"));
            drawAgain(scene, step);
        });
    }

    void addCompareCommands(QMenu& menu)
    {
        QAction* pin = m_panes.toggle(qsay("Pin as A, to compare with what you change"), {{"P"}},
                                      [this](bool on) { m_panes.document.setPinned(on); });
        pin->setIconText(qsay("Pin"));
        m_bars.allScores =
            m_panes.toggle(qsay("All the scores"), {{"0"}}, [this](bool on) { m_panes.document.setAllScores(on); });
        m_bars.allScores->setIconText(qsay("all"));
        connect(&m_panes.document, &Document::stateChanged, this, [this, pin] {
            pin->setChecked(m_panes.document.compareWith().pinned != nullptr);
            m_bars.allScores->setChecked(m_panes.document.compareWith().allScores);
        });
        menu.addActions({pin, m_bars.allScores});
        m_bars.top.prepend(pin);
    }

    void addLessonCommands(QMenu& menu)
    {
        QAction* add = m_panes.command(qsay("Add this view as a page"), {{"Ctrl+M"}}, [this] {
            m_panes.focusLecture();
            m_panes.document.whenReady(this, [this] {
                m_panes.lecture.addPage();
                if (m_panes.present->isChecked())
                    m_panes.announce(qsay("The page is added"));
                else if (!m_panes.editLesson->isChecked())
                    m_panes.editLesson->trigger();
            });
        });
        QAction* reset =
            m_panes.command(qsay("Put the page back as it was"), {{"R"}}, [this] { m_panes.lecture.resetPage(); });
        QAction* saveScene =
            m_panes.command(qsay("Save this scene as…"), {}, [this] { m_files.saveScene(true, [] {}); });
        QAction* close = m_panes.command(qsay("Close the lesson"), {},
                                         [this] { m_files.leaveLesson([this] { m_panes.lecture.close(); }); });
        reset->setIconText(qsay("Reset page"));
        m_panes.showNotes->setIconText(qsay("Notes"));
        m_panes.editLesson->setIconText(qsay("Edit lesson"));
        close->setIconText(qsay("Close"));
        m_bars.lesson = {reset, m_panes.showNotes, m_panes.editLesson, close};
        const QList<QAction*> turns{
            m_panes.command(qsay("Next page"), {{"Alt+PgDown"}, {"Ctrl+PgDown"}}, [this] { m_panes.lecture.turn(1); }),
            m_panes.command(qsay("Previous page"), {{"Alt+PgUp"}, {"Ctrl+PgUp"}},
                            [this] { m_panes.lecture.turn(-1); })};
        QAction* words = m_panes.command(qsay("Add a page of text"), {}, [this] {
            m_panes.lecture.addPages({{.cover = false}});
            if (!m_panes.editLesson->isChecked() && !m_panes.present->isChecked())
                m_panes.editLesson->trigger();
        });
        menu.addActions(QList{add, words} + turns + QList{saveScene} + m_bars.lesson);
        connect(&m_panes.lecture, &Lecture::changed, this, [=, this] {
            for (QAction* action : turns + QList{m_panes.editLesson, close})
                action->setEnabled(m_panes.lecture.hasLesson());
            for (QAction* action : {reset, m_panes.showNotes})
                action->setEnabled(m_panes.lecture.page() != nullptr);
            saveScene->setEnabled(m_panes.lecture.page() != nullptr && m_panes.document.hasScene());
        });
    }

    void addLanguages(QMenu& menu)
    {
        for (const Language& language : languages())
            addChecked(menu, language.name, language.code == chosenLanguage(), [this, code = language.code] {
                m_files.leaveBoth([code] {
                    rememberLanguage(code);
                    startAgain();
                });
            });
        menu.addSeparator();
        menu.addAction(qsay("About the translations"), this,
                       [this] { ask(&m_panes.window, translationNotice(), {{QMessageBox::Ok}}); });
    }

    void addViewCommands(QMenu& menu)
    {
        const QList<QAction*> themes = addRememberedChoices(
            menu, term("menu", "Theme"), {themeTerms.begin(), themeTerms.begin() + static_cast<int>(Theme::Grey)},
            [this](int i) {
                applyTheme(static_cast<Theme>(i));
                m_panes.restyle();
                m_panes.player.adjust([](Viewpoint&) {}, false); // a new moment, so every figure is drawn again
            });
        m_panes.command(qsay("Next theme"), {{"T"}},
                        [themes] { themes[(static_cast<int>(windowStyle().theme) + 1) % themes.size()]->trigger(); });
        addRememberedChoices(menu, term("menu", "Colour map"), colourMapTerms, [this](int i) {
            m_panes.player.adjust([i](Viewpoint& view) { view.colours = static_cast<ColourMap>(i); }, false);
        });
        addRememberedChoices(menu, term("menu", "Decimals"), {{"2"}, {"3"}, {"4"}}, [this](int i) {
            m_panes.player.adjust([i](Viewpoint& view) { view.decimals = i + 2; }, false);
        });
        addRememberedChoices(menu, term("menu", "Motion"), {term("motion", "animated"), term("motion", "reduced")},
                             [this](int i) { m_panes.player.setReducedMotion(i == 1); });
    }

    Panes& m_panes;
    SceneFiles& m_files;
    BarCommands m_bars;
    QPointer<QWidget> m_training;
    std::string m_kept; ///< the name of the model that was last kept from a live training
};

} // namespace

BarCommands addMenus(Panes& panes, SceneFiles& files, Presenter& presenter)
{
    return (new Menus(panes, files, presenter))->barCommands();
}

} // namespace attnlab
