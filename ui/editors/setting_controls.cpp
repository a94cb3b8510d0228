#include "ui/editors/setting_controls.h"

#include "core/scene/edits.h"
#include "ui/editors/controls.h"

namespace attnlab {
namespace {

/// A control that was taken out of its layout has lost its name, and its value may be gone from the scene.
QWidget* following(Document& document, QWidget* control, const QString& name,
                   const std::function<void(const Scene&)>& show)
{
    spoken(control, name, name);
    const auto refresh = [&document, control, show] {
        if (!control->objectName().isEmpty())
            show(document.scene());
    };
    QObject::connect(&document, &Document::evaluated, control, refresh);
    QObject::connect(&document, &Document::refused, control, refresh);
    refresh();
    return control;
}

std::vector<SettingChoice> choicesOf(const Document& document, const SettingSpec& spec)
{
    return spec.choices.empty()
               ? document.scene().model->settingChoices(document.scene(), spec.key, document.environment())
               : collect(spec.choices, [](const Term& value) { return SettingChoice{value}; });
}

template <class T>
T valueOf(const Scene& scene, const SettingSpec& spec)
{
    return scene.setting(spec.key, std::get<T>(spec.fallback));
}

QWidget* choiceControl(Document& document, const SettingSpec& spec)
{
    QToolButton* button = toolButton({});
    fillOnShow(buttonMenu(button), [&document, spec](QMenu& menu) {
        for (const SettingChoice& choice : choicesOf(document, spec)) {
            const auto choose = [&document, key = spec.key, value = choice.value.name](Scene& scene) {
                setSetting(scene, key, value);
                scene.model->settingChosen(scene, key, document.environment());
            };
            addChecked(menu, literalLabel(choice.value.label()) + '\t' + literalLabel(choice.description),
                       choice.value.name == valueOf<std::string>(document.scene(), spec),
                       editAction(document, displayText(say("change “{setting}”", spec.title)), choose));
        }
    });
    return following(document, button, displayText(spec.title), [button, spec](const Scene& scene) {
        const auto value = valueOf<std::string>(scene, spec);
        const int choice = indexOf(spec.choices, value, &Term::name);
        const std::string name =
            choice >= 0 ? spec.choices[choice].label() : std::filesystem::path(value).filename().string();
        button->setText(literalLabel(name.size() > 28 ? name.substr(0, name.rfind('.')) : name) + " ▾");
    });
}

/// A slider over the powers of two, beside a field for any count.
QWidget* doublingControl(Document& document, SettingSpec spec)
{
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setRange(6, 20);
    slider->setPageStep(1);
    const QString name = displayText(spec.title);
    QObject::connect(slider, &QSlider::valueChanged, slider,
                     [&document, name, key = spec.key, gesture = document.newGesture()](int power) {
                         document.edit(
                             qsay("change “{setting}”", name),
                             [&](Scene& scene) { setSetting(scene, key, 1 << power); }, gesture);
                     });
    following(document, slider, qsay("{setting}, doubling", name), [slider, spec](const Scene& scene) {
        const QSignalBlocker quiet(slider);
        slider->setValue(qRound(std::log2(valueOf<int>(scene, spec))));
    });
    spec.slides = false;
    return holding(hbox({settingControl(document, spec), {slider, 1}}, 12, {}));
}

} // namespace

QWidget* textControl(Document& document, const QString& name, const std::function<std::string(const Scene&)>& get,
                     const std::function<void(Scene&, const std::string&)>& set)
{
    QLineEdit* field = lineEdit({}, [&document, name, get, set](const QString& text) {
        if (text.toStdString() != get(document.scene()))
            document.edit(qsay("change “{setting}”", name), [&](Scene& scene) { set(scene, text.toStdString()); });
    });
    field->setMaxLength(1 << 20);
    return following(document, field, name, [field, get](const Scene& scene) {
        if (!field->isModified())
            showText(*field, QString::fromStdString(get(scene)));
    });
}

QWidget* sentenceControl(Document& document, const QString& name, const std::function<int()>& seed)
{
    const auto words = [key = layoutOf(document.scene()).sentence](const Scene& scene) {
        return scene.inputs.contains(key) ? listed(scene.inputs.at(key).labels, " ") : "";
    };
    return textControl(document, name, words,
                       [seed](Scene& scene, const std::string& text) { setSentence(scene, text, seed()); });
}

QWidget* countControl(Document& document, const QString& name, int least, int most,
                      const std::function<int(const Scene&)>& get, const std::function<void(Scene&, int)>& set)
{
    QSpinBox* box = spinBox(least, least, most, [&document, name, set](int value) {
        document.edit(qsay("change “{setting}”", name), [&](Scene& scene) { set(scene, value); });
    });
    return following(document, box, name, [box, get](const Scene& scene) {
        const QSignalBlocker quiet(box);
        box->setValue(get(scene));
    });
}

QWidget* settingControl(Document& document, const SettingSpec& spec)
{
    const QString name = displayText(spec.title);
    const auto set = [key = spec.key](Scene& scene, const auto& value) { setSetting(scene, key, value); };
    if (spec.slides)
        return doublingControl(document, spec);
    if (std::holds_alternative<int>(spec.fallback))
        return countControl(
            document, name, spec.least, spec.most, [spec](const Scene& scene) { return valueOf<int>(scene, spec); },
            set);
    if (std::holds_alternative<double>(spec.fallback)) {
        QDoubleSpinBox* box =
            fractionBox(spec.step, spec.most > 0 ? spec.most : 1e12, [&document, name, set](double value) {
                document.edit(qsay("change “{setting}”", name), [&](Scene& scene) { set(scene, value); });
            });
        return following(document, box, name, [box, spec](const Scene& scene) {
            const QSignalBlocker quiet(box);
            box->setValue(valueOf<double>(scene, spec));
        });
    }
    if (std::holds_alternative<bool>(spec.fallback)) {
        QCheckBox* box = checkBox(name, false, [&document, name, set](bool on) {
            document.edit(name, [&](Scene& scene) { set(scene, on); });
        });
        return following(document, box, name,
                         [box, spec](const Scene& scene) { box->setChecked(valueOf<bool>(scene, spec)); });
    }
    if (!choicesOf(document, spec).empty())
        return choiceControl(document, spec);
    return textControl(
        document, name, [key = spec.key](const Scene& scene) { return scene.setting<std::string>(key); }, set);
}

} // namespace attnlab
