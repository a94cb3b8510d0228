#include "ui/editors/setting_controls.h"
#include "ui/figures/style.h"
#include "ui/window/bars.h"

namespace attnlab {

namespace {

/// `shown` names the controls that the bar has. They are made anew only if there are others.
void refreshSettings(QWidget& bar, Document& document, std::string& shown)
{
    const Scene& scene = document.scene();
    std::vector<SettingSpec> settings = scene.model->activeSettings(scene, document.environment());
    std::erase_if(settings, [](const SettingSpec& spec) { return !spec.prominent; });
    const std::vector<SceneAction> actions = scene.model->actions(scene);
    std::string structure;
    for (const SettingSpec& spec : settings)
        structure += spec.key;
    for (const SceneAction& action : actions)
        structure += action.name;
    if (std::exchange(shown, structure) == structure)
        return;

    auto& line = *static_cast<QHBoxLayout*>(bar.layout());
    clearLayout(line);
    bool stretches = false;
    for (const SettingSpec& spec : settings) {
        QWidget* control = settingControl(document, spec);
        const bool field = qobject_cast<QLineEdit*>(control) != nullptr;
        if (qobject_cast<QCheckBox*>(control) == nullptr)
            line.addWidget(plainLabel(displayText(spec.title), "muted"));
        line.addWidget(control, !field ? 0 : stretches ? 1 : 2);
        line.addSpacing(5);
        stretches = stretches || field;
    }
    for (const SceneAction& action : actions)
        line.addWidget(toolButton(displayText(action.name), [&document, action] {
            document.edit(displayText(action.name).toLower(), action.edit);
        }));
    if (!stretches)
        line.addStretch();
    bar.setVisible(!structure.empty());
}

} // namespace

QWidget* settingsBar(Document& document)
{
    QWidget* bar = holding(hbox({}, 7, {10, 0, 10, 7}), "settings");
    bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    bar->hide();
    QObject::connect(&document, &Document::evaluated, bar,
                     [bar, &document, shown = std::string()]() mutable { refreshSettings(*bar, document, shown); });
    return bar;
}

} // namespace attnlab
