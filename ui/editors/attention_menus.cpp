#include "core/base/limits.h"
#include "core/base/number_text.h"
#include "core/scene/edits.h"
#include "core/trace/score_text.h"
#include "ui/editors/controls.h"
#include "ui/editors/heatmap_view.h"
#include "ui/editors/picture_view.h"
#include "ui/editors/setting_controls.h"

namespace attnlab {
namespace {

/// The slider covers 0.01 to 100 in equal ratios.
constexpr int ticksPerDecade = 20;

void addControls(QMenu& menu, QLayout* layout)
{
    auto* action = new QWidgetAction(&menu);
    action->setDefaultWidget(holding(layout));
    menu.addAction(action);
}

QLayout* temperatureControls(Document& document)
{
    auto* slider = spoken(new QSlider(Qt::Horizontal), qsay("Temperature"), "temperature");
    slider->setRange(-2 * ticksPerDecade, 2 * ticksPerDecade);
    const auto set = [&document](const std::function<double()>& value, int gesture = 0) {
        document.edit(
            qsay("change the temperature"),
            [&](Scene& scene) {
                scene.attention.normalizer.temperature = value();
                if (scene.attention.normalizer.temperature <= 0)
                    refuse("the temperature must be above 0");
            },
            gesture);
    };
    QLineEdit* field =
        lineEdit({}, [set](const QString& text) { set([&] { return parseNumber(text.toStdString()); }); });
    QObject::connect(slider, &QSlider::valueChanged, slider, [set, gesture = document.newGesture()](int tick) {
        set([&] { return QString::number(std::pow(10, 1.0 * tick / ticksPerDecade), 'g', 2).toDouble(); }, gesture);
    });
    const auto follow = [&document, slider, field] {
        const double temperature = document.scene().attention.normalizer.temperature;
        const QSignalBlocker quiet(slider);
        slider->setValue(qRound(std::log10(temperature) * ticksPerDecade));
        field->setText(QString::number(temperature));
    };
    QObject::connect(&document, &Document::evaluated, slider, follow);
    QObject::connect(&document, &Document::refused, slider, follow);
    follow();

    auto* grid = new QGridLayout;
    grid->addWidget(plainLabel(qsay("temperature T")), 0, 0);
    grid->addWidget(field, 0, 1);
    grid->addWidget(slider, 1, 0, 1, 2);
    grid->addWidget(plainLabel(qsay("a dictionary"), "muted"), 2, 0);
    grid->addWidget(plainLabel(qsay("an average"), "muted"), 2, 1, Qt::AlignRight);
    return grid;
}

void addWindowOptions(QMenu& menu, Document& document)
{
    const Window& window = document.scene().attention.window;
    const QStringList names{qsay("No window"), qsay("local-m: the window slides"),
                            qsay("local-p: its centre is predicted")};
    const bool ownParameters = document.scene().model->scoreIsInScene();
    for (int i = 0; i < (ownParameters ? 3 : 2); ++i) {
        const auto kind = static_cast<Window::Kind>(i);
        addChecked(menu, names[i], window.kind == kind,
                   editAction(document, qsay("change the window"), [kind](Scene& scene) { setWindow(scene, kind); }));
    }
    if (window.kind == Window::Kind::None)
        return;
    auto* form = new QFormLayout;
    form->addRow(
        qsay("half-width D"),
        spinBox(window.radius, window.kind == Window::Kind::Predicted ? 1 : 0, limits::words, [&document](int radius) {
            document.edit(qsay("change the window"), [&](Scene& scene) { scene.attention.window.radius = radius; });
        }));
    addControls(menu, form);
}

} // namespace

QString normalizerSummary(const Normalizer& normalizer)
{
    return displayText(normalizerLabel(normalizer)) +
           (normalizer.usesTemperature()
                ? ", T = " + displayText(withDecimalMark(fmt::format("{:.3g}", normalizer.temperature)))
                : "");
}

void stepTemperature(Document& document, int direction)
{
    constexpr std::array stops{0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0};
    document.edit(qsay("change the temperature"), [&](Scene& scene) {
        Normalizer& normalizer = scene.attention.normalizer;
        if (!normalizer.usesTemperature() || (document.trace() && !document.trace()->normalizable))
            refuse("there is no temperature to change here");
        const auto* next = direction > 0 ? std::upper_bound(stops.begin(), stops.end() - 1, normalizer.temperature)
                                         : std::lower_bound(stops.begin() + 1, stops.end(), normalizer.temperature) - 1;
        normalizer.temperature = *next;
    });
}

void setUpNormalizerMenu(QMenu& menu, Document& document)
{
    fillOnShow(menu, [&document](QMenu& menu) {
        const Normalizer& normalizer = document.scene().attention.normalizer;
        const QStringList names{qsay("softmax"), qsay("sparsemax: exact zeros"), qsay("hard: only the best key"),
                                qsay("monotonic: never looks back")};
        for (int i = 0; i < names.size(); ++i) {
            const auto kind = static_cast<Normalizer::Kind>(i);
            const auto choose = [kind](Scene& scene) { scene.attention.normalizer.kind = kind; };
            addChecked(menu, names[i], normalizer.kind == kind,
                       editAction(document, qsay("choose a normalizer"), choose));
        }
        if (normalizer.usesTemperature()) {
            menu.addSeparator();
            addControls(menu, temperatureControls(document));
        }
    });
}

void setUpHeadMenu(QMenu& menu, Player& player)
{
    fillOnShow(menu, [&player](QMenu& menu) {
        const Moment& moment = *player.moment();
        addChecked(menu, qsay("Show all heads") + "\tH", moment.view.overview,
                   [&player] { player.adjust([](Viewpoint& view) { view.overview = !view.overview; }, false); });
        if (!moment.isLayered())
            return;
        for (const SceneAction& action : moment.trace->siteActions(moment.view.site))
            menu.addAction(displayText(action.name), &player,
                           [&player, action] { perform(player.document(), action); });
    });
}

void setUpMaskMenu(QMenu& menu, Document& document, HeatmapView* heatmap)
{
    fillOnShow(menu, [&document, heatmap](QMenu& menu) {
        const Mask& mask = document.scene().attention.mask;
        const auto flip = [](Scene& scene) { scene.attention.mask.causal = !scene.attention.mask.causal; };
        addChecked(menu, qsay("Causal mask"), mask.causal, editAction(document, qsay("switch the causal mask"), flip));
        QMenu* words = menu.addMenu(qsay("Block a word (padding)"));
        if (const auto& trace = document.trace(); trace && !trace->sites.empty()) {
            const SiteAxis& keys = trace->sites[0].keys;
            for (int key = 0, known = keys.knownAfter(0); key < known; ++key)
                addChecked(
                    *words, literalLabel(keys.shown()[key]), mask.padding.contains(key),
                    editAction(document, qsay("block a word"), [key](Scene& scene) { togglePadding(scene, key); }));
        }
        if (heatmap != nullptr)
            addChecked(menu, qsay("Block cells by clicking the heatmap"), heatmap->clicksBlock(),
                       [heatmap] { heatmap->setClicksBlock(!heatmap->clicksBlock()); });
        const auto unblock =
            editAction(document, qsay("unblock everything"), [](Scene& scene) { scene.attention.mask = {}; });
        menu.addAction(qsay("Unblock everything"), &document, unblock)->setEnabled(mask.any());
        if (document.trace() && !document.trace()->hasWindows)
            return;
        menu.addSeparator();
        addWindowOptions(menu, document);
    });
}

} // namespace attnlab
