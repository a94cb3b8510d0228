#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/scene/goal.h"
#include "core/scene/made_example.h"
#include "ui/editors/dialogs.h"
#include "ui/editors/setting_controls.h"
#include "ui/window/panes/panes.h"

namespace attnlab {
namespace {

/// All steps in a row are one gesture, and so one undo.
void takeDescentStep(Document& document)
{
    constexpr int descending = -1;
    document.edit(qsay("descend"), descend, descending);
}

/// The selected weight, or else that of the step's query and the key in focus.
std::optional<SiteCell> pointedCell(const Moment& moment)
{
    if (!moment.hasSite())
        return std::nullopt;
    if (const std::optional<SiteCell> cell = moment.selectedSiteCell())
        return cell;
    const int key = moment.sitePanel().key;
    return moment.step().row >= 0 && key >= 0 ? std::optional(SiteCell{moment.step().row, key}) : std::nullopt;
}

void showLoss(Player& player)
{
    player.document().whenReady(&player, [&player] {
        if (const Moment& moment = *player.moment(); moment.trace && moment.trace->gradients)
            player.goTo(positionOf(moment.walk(), {sizeOf(moment.walk().steps) - 1, 0}));
    });
}

void askForWords(Panes& panes)
{
    const Trace* trace = panes.document.trace().get();
    const std::vector<std::string>& wanted = panes.document.scene().goal.words;
    auto* dialog = new QInputDialog(&panes.window);
    dialog->setWindowTitle(qsay("Target"));
    dialog->setLabelText(qsay("It should generate these of its words:"));
    dialog->setTextValue(QString::fromStdString(
        listed(wanted.empty() && trace != nullptr ? trace->output.value_or(wanted) : wanted, " ")));
    showDialog(dialog, [&panes, dialog] {
        if (panes.document.edit(qsay("set a target"), [&](Scene& scene) {
                setGoal(scene, {.words = orderedWords(dialog->textValue().toStdString())});
            }))
            showLoss(panes.player);
    });
}

void fillGoalMenu(Panes& panes, QMenu& menu)
{
    Document& document = panes.document;
    const Moment& moment = *panes.player.moment();
    const std::vector<std::string> goals = layoutOf(document.scene()).goals;
    const auto aim = [&panes](const Document::Edit& edit) {
        if (panes.document.edit(qsay("set a target"), edit))
            showLoss(panes.player);
    };
    if (const std::optional<SiteCell> cell = isAmong("looks", goals) ? pointedCell(moment) : std::nullopt)
        addChecked(
            menu,
            literalLabel(say("{query} should look at {key}", inQuotes(moment.site().queries.shown()[cell->query]),
                             inQuotes(moment.site().keys.shown()[cell->key]))),
            isAmong(std::pair(cell->query, cell->key), document.scene().goal.looks),
            [aim, cell] { aim([&](Scene& scene) { toggleLook(scene, cell->query, cell->key); }); });
    else if (isAmong("looks", goals))
        menu.addAction(qsay("Click a weight to say who should look at whom"))->setEnabled(false);
    if (isAmong("result", goals) && moment.hasSite())
        menu.addAction(qsay("The result should be other numbers"), &panes, [aim, trace = moment.trace] {
            Matrix wanted = trace->result.value_or(trace->sites[0].numbers.derived()->contexts);
            for (double& value : wanted.values())
                value = std::round(value) + 0.0;
            aim([&](Scene& scene) { setGoal(scene, {.result = wanted}); });
        });
    if (isAmong("words", goals))
        menu.addAction(qsay("It should generate…"), &panes, [&panes] { askForWords(panes); });
    if (document.scene().goal.any())
        menu.addAction(qsay("Take a step of descent") + "\tG", &panes, [&document] { takeDescentStep(document); });
}

void fillFrozenMenu(Document& document, QMenu& menu)
{
    for (const InputSpec& spec : layoutOf(document.scene()).inputs)
        if (document.scene().find(spec.key) != nullptr && spec.kind != InputSpec::Kind::Words)
            addChecked(menu, displayText(spec.asTerm().label()), document.scene().descent.frozen.contains(spec.key),
                       editAction(document, qsay("freeze an input"), [key = spec.key](Scene& scene) {
                           if (scene.descent.frozen.erase(key) == 0)
                               scene.descent.frozen.insert(key);
                       }));
}

} // namespace

void addGoalCommands(Panes& panes, QMenu& menu)
{
    fillOnShow(menu, std::bind_front(fillGoalMenu, std::ref(panes)));
    QAction* choose =
        panes.command(qsay("Set a target for the backward pass"), {{"Shift+G"}}, [&] { panes.popUp(menu); });
    QAction* step = panes.command(qsay("Take a step of gradient descent"), {{"G"}}, [&] {
        panes.document.scene().goal.any() ? takeDescentStep(panes.document) : panes.popUp(menu);
    });
    QObject::connect(&panes.document, &Document::stateChanged, &panes, [=, &panes, &menu] {
        for (QAction* action : {menu.menuAction(), choose, step})
            action->setEnabled(panes.document.hasScene() && !layoutOf(panes.document.scene()).goals.empty());
    });
}

QWidget* goalBar(Document& document)
{
    QLabel* loss = spoken(plainLabel({}, "heading"), qsay("Loss"), "loss");
    const auto setRate = [&document](double value) {
        document.edit(qsay("change the rate"), [&](Scene& scene) { scene.descent.rate = value; });
    };
    QDoubleSpinBox* rate = spoken(fractionBox(0.1, 1e6, setRate), qsay("Rate"), "rate");
    QToolButton* step = toolButton(
        qsay("Descend"), [&document] { takeDescentStep(document); }, qsay("Key G; hold it to train"));
    step->setAutoRepeat(true);
    QToolButton* frozen = toolButton(qsay("Freeze ▾"));
    fillOnShow(buttonMenu(frozen), std::bind_front(fillFrozenMenu, std::ref(document)));
    QCheckBox* check = checkBox(qsay("check by nudging"), false, [&document](bool on) {
        document.edit(qsay("check by nudging"), [&](Scene& scene) { scene.descent.check = on; });
    });
    QToolButton* remove = toolButton(
        qsay("No target"), editAction(document, qsay("remove the target"), [](Scene& scene) { setGoal(scene, {}); }));
    QWidget* bar = holding(hbox({loss, 6, plainLabel(qsay("rate"), "muted"), rate, step, frozen, check, spring, remove},
                                7, {10, 0, 10, 7}),
                           "settings");
    bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    bar->hide();
    const auto refresh = [=, &document] {
        const Descent& descent = document.scene().descent;
        const Trace* trace = document.trace().get();
        bar->setVisible(document.scene().goal.any());
        loss->setText(trace != nullptr && trace->gradients
                          ? displayText(say("loss {loss}", numberText(trace->gradients->loss, 3)))
                          : qsay("no loss"));
        frozen->setText(descent.frozen.empty() ? qsay("Freeze ▾") : qsay("{number} frozen ▾", descent.frozen.size()));
        check->setChecked(descent.check);
        const QSignalBlocker quiet(rate);
        rate->setFixedWidth(5 * rate->fontMetrics().height());
        rate->setValue(descent.rate);
    };
    QObject::connect(&document, &Document::evaluated, bar, refresh);
    QObject::connect(&document, &Document::refused, bar, refresh);
    return bar;
}

} // namespace attnlab
