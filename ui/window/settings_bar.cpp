#include "ui/window/settings_bar.h"

#include "ui/editors/controls.h"
#include "ui/editors/setting_controls.h"
#include "ui/figures/style.h"

#include <QtWidgets>

namespace attnlab {

SettingsBar::SettingsBar(Document& document) : m_document(document)
{
    setObjectName("settings");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins(10, 0, 10, 7);
    line->setSpacing(7);
    hide();
    connect(&document, &Document::evaluated, this, &SettingsBar::refresh);
}

void SettingsBar::refresh()
{
    const Scene& scene = m_document.scene();
    const SceneKind model = scene.model;
    std::vector<SettingSpec> settings = model->activeSettings(scene, m_document.environment());
    std::erase_if(settings, [](const SettingSpec& spec) { return !spec.prominent; });
    const std::vector<SceneAction> actions = model->actions(scene);
    std::string structure;
    for (const SettingSpec& spec : settings)
        structure += spec.key;
    for (const SceneAction& action : actions)
        structure += action.name;
    if (std::exchange(m_structure, structure) == structure)
        return;

    auto& line = *static_cast<QHBoxLayout*>(layout());
    clearLayout(line);
    bool stretches = false;
    for (const SettingSpec& spec : settings) {
        QWidget* control = settingControl(m_document, spec);
        control->setAccessibleName(displayText(spec.title));
        const bool field = qobject_cast<QLineEdit*>(control) != nullptr;
        if (qobject_cast<QCheckBox*>(control) == nullptr)
            line.addWidget(plainLabel(displayText(spec.title), "muted"));
        line.addWidget(control, !field ? 0 : stretches ? 1 : 2);
        line.addSpacing(5);
        stretches = stretches || field;
    }
    for (const SceneAction& action : actions)
        line.addWidget(toolButton(displayText(action.name), [this, action] {
            m_document.edit(displayText(action.name).toLower(), action.edit);
        }));
    if (!stretches)
        line.addStretch();
    setVisible(!structure.empty());
}

} // namespace attnlab
