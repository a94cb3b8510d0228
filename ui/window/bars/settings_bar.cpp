#include "core/base/limits.h"
#include "ui/editors/picture_view.h"
#include "ui/editors/setting_controls.h"
#include "ui/window/bars/bars.h"

namespace attnlab {

namespace {

void addLabelled(QBoxLayout& line, const std::string& title, QWidget* control, int stretch)
{
    if (qobject_cast<QCheckBox*>(control) == nullptr)
        line.addWidget(plainLabel(displayText(title), "muted"));
    if (qobject_cast<QAbstractSpinBox*>(control) != nullptr)
        control->setFixedWidth(control->fontMetrics().horizontalAdvance(
                                   qobject_cast<QDoubleSpinBox*>(control) != nullptr ? "10000" : "0000") +
                               2 * control->fontMetrics().height());
    line.addWidget(control, stretch);
    line.addSpacing(5);
}

/// `shown` names the controls that the bar has. They are made anew only if there are others.
void refreshSettings(QWidget& bar, Document& document, std::string& shown)
{
    const Scene& scene = document.scene();
    std::vector<SettingSpec> settings = scene.model->activeSettings(scene, document.environment());
    std::erase_if(settings, [](const SettingSpec& spec) { return !spec.prominent; });
    const std::vector<SceneAction> actions = scene.model->actions(scene);
    const SceneLayout layout = layoutOf(scene);
    const bool hasPrompt = !layout.sentence.empty() && layout.input(layout.sentence).kind == InputSpec::Kind::Words;
    std::string structure = hasPrompt ? layout.sentence : "";
    for (const SettingSpec& spec : settings)
        structure +=
            spec.key + (std::holds_alternative<int>(spec.fallback) ? std::to_string(std::get<int>(spec.fallback)) : "");
    const bool slides = scene.attention.mask.sliding > 0;
    structure += slides ? "sliding" : "";
    for (const SceneAction& action : actions)
        structure += action.name;
    if (std::exchange(shown, structure) == structure)
        return;

    // The members of the groups that are on have a line of their own.
    clearLayout(*bar.layout());
    QBoxLayout* line = hbox({}, 7);
    QBoxLayout* members = hbox({}, 7);
    bool stretches = hasPrompt;
    if (hasPrompt) {
        const std::string title = layout.input(layout.sentence).asTerm().label();
        addLabelled(*line, title, sentenceControl(document, displayText(title), [] { return 1; }), 2);
    }
    for (const SettingSpec& spec : settings) {
        QWidget* control = settingControl(document, spec);
        const bool field = qobject_cast<QLineEdit*>(control) != nullptr || spec.slides;
        const int share = stretches ? 1 : 2;
        addLabelled(groupOf(spec.key) == spec.key ? *line : *members, spec.title, control, field ? share : 0);
        stretches = stretches || field;
    }
    const auto addMaskCount = [&](const std::string& title, int Mask::*count, int least) {
        const auto get = [count](const Scene& now) { return now.attention.mask.*count; };
        const auto set = [count](Scene& edited, int value) {
            edited.attention.mask.*count = value;
            edited.imported = {};
        };
        addLabelled(*members, title, countControl(document, displayText(title), least, limits::words, get, set), 0);
    };
    if (slides) {
        addMaskCount(say("sliding window"), &Mask::sliding, 1);
        addMaskCount(say("keep the first"), &Mask::keepFirst, 0);
    }
    for (const SceneAction& action : actions)
        (members->count() > 0 ? members : line)->addWidget(toolButton(displayText(action.name), [&document, action] {
            perform(document, action);
        }));
    if (!stretches)
        line->addStretch();
    members->addStretch();
    static_cast<QBoxLayout*>(bar.layout())->addLayout(line);
    static_cast<QBoxLayout*>(bar.layout())->addLayout(members);
    bar.setVisible(!structure.empty());
}

} // namespace

QWidget* settingsBar(Document& document)
{
    QWidget* bar = holding(vbox({}, 5, {10, 0, 10, 7}), "settings");
    bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    bar->hide();
    QObject::connect(&document, &Document::evaluated, bar,
                     [bar, &document, shown = std::string()]() mutable { refreshSettings(*bar, document, shown); });
    return bar;
}

} // namespace attnlab
