#include "ui/editors/inputs_panel.h"

#include "core/scene/edits.h"
#include "ui/editors/clipboard.h"
#include "ui/editors/controls.h"
#include "ui/editors/input_grid.h"

#include <QtWidgets>

#include <fmt/ranges.h>

namespace attnlab {
namespace {

/// The axes that the user can resize: those that the model's own inputs have, and the score's hidden width.
std::vector<std::string> resizableAxes(const Scene& scene, const SceneLayout& layout)
{
    std::vector<std::string> axes;
    for (const InputSpec& spec : layout.inputs) {
        if (scene.find(spec.key) == nullptr || spec.key == "bias")
            continue;
        const bool own = spec.key.find('.') == std::string::npos;
        for (const Extent* extent : {&spec.shape.rows, &spec.shape.cols})
            for (const std::string& name : *extent)
                if ((own || name == axis::hiddenWidth) && !(spec.derivedRows && extent == &spec.shape.rows) &&
                    std::find(axes.begin(), axes.end(), name) == axes.end())
                    axes.push_back(name);
    }
    return axes;
}

std::string structureOf(const Scene& scene, const SceneLayout& layout)
{
    std::string structure = scene.model + scene.attention.score.kind + (scene.attention.score.random ? "?" : "");
    for (const InputSpec& spec : layout.inputs)
        structure += (scene.find(spec.key) != nullptr ? "+" : "-") + spec.key;
    return structure;
}

} // namespace

InputsPanel::InputsPanel(Player& player) : m_player(player), m_document(player.document())
{
    setObjectName("inputs");
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* page = new QWidget;
    page->setObjectName("page");
    page->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_column = new QVBoxLayout(page);
    m_column->setSpacing(4);
    setWidget(page);
    connect(&m_document, &Document::evaluated, this, &InputsPanel::refresh);
    connect(&m_document, &Document::refused, this, &InputsPanel::refresh);
}

void InputsPanel::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

void InputsPanel::refresh()
{
    if (!isVisible())
        return;
    const Scene& scene = m_document.scene();
    const SceneLayout layout = layoutOf(scene);
    if (std::exchange(m_structure, structureOf(scene, layout)) != m_structure)
        rebuild(layout);
    for (const auto& update : m_updates)
        update(scene);
}

void InputsPanel::rebuild(const SceneLayout& layout)
{
    m_updates.clear();
    clearLayout(*m_column);
    auto* form = new QFormLayout;
    form->setVerticalSpacing(5);
    m_column->addLayout(form);
    addText(*form, "title", &Scene::title, [](Scene& scene, const std::string& text) { scene.title = text; });
    if (!layout.sentence.empty()) {
        addText(
            *form, "sentence",
            [key = layout.sentence](const Scene& scene) {
                return fmt::format("{}", fmt::join(scene.inputs.at(key).labels, " "));
            },
            [this](Scene& scene, const std::string& text) { setSentence(scene, text, m_seed); });
        addRandomize(*form);
    }
    addSizes(*form, layout);
    for (const SettingSpec& spec : layout.settings)
        addSetting(*form, spec);
    for (const InputSpec& spec : layout.inputs)
        addInput(spec);
    m_column->addStretch();
}

void InputsPanel::addText(QFormLayout& form, const QString& label, const std::function<std::string(const Scene&)>& get,
                          const std::function<void(Scene&, const std::string&)>& set)
{
    QLineEdit* field = lineEdit({}, [this, label, set](const QString& text) {
        m_document.edit("change the " + label, [&](Scene& scene) { set(scene, text.toStdString()); });
    });
    field->setObjectName(label);
    form.addRow(plainLabel(label, "muted"), field);
    m_updates.emplace_back([field, get](const Scene& scene) {
        if (const QString text = QString::fromStdString(get(scene)); !field->isModified() && text != field->text()) {
            field->setText(text);
            field->setCursorPosition(0);
        }
    });
}

void InputsPanel::addCount(QFormLayout& form, const QString& label, int least, int most,
                           const std::function<int(const Scene&)>& get, const std::function<void(Scene&, int)>& set)
{
    QSpinBox* box = spinBox(least, least, most, [this, label, set](int value) {
        m_document.edit("change the " + label, [&](Scene& scene) { set(scene, value); });
    });
    box->setObjectName(label);
    form.addRow(plainLabel(label, "muted"), box);
    m_updates.emplace_back([box, get](const Scene& scene) {
        const QSignalBlocker quiet(box);
        box->setValue(get(scene));
    });
}

void InputsPanel::addSizes(QFormLayout& form, const SceneLayout& layout)
{
    const std::vector<std::string> axes = resizableAxes(m_document.scene(), layout);
    const bool bothWidths = std::count(axes.begin(), axes.end(), axis::queryWidth) > 0;
    const auto isTied = [](const std::string& name) { return name == axis::queryWidth || name == axis::keyWidth; };
    std::vector<std::string> ordered = axes;
    std::stable_partition(ordered.begin(), ordered.end(), isTied);
    for (const std::string& name : ordered) {
        const auto resize = [this, name, tied = bothWidths && isTied(name)](Scene& scene, int size) {
            const Sizes sizes = modelSizes(scene);
            const bool together = tied && m_tiedWidths && sizes.of(axis::queryWidth) == sizes.of(axis::keyWidth);
            for (const std::string& changed : together ? Extent{axis::queryWidth, axis::keyWidth} : Extent{name})
                resizeAxis(scene, changed, size);
            markHandSet(scene);
        };
        addCount(
            form, displayText(name), isCountAxis(name) ? 0 : 1, axisLimit(name),
            [name](const Scene& scene) { return checkScene(scene).of(name); }, resize);
        if (bothWidths && name == ordered[1])
            form.addRow(QString(), checkBox("change both", m_tiedWidths, [this](bool on) { m_tiedWidths = on; }));
    }
}

void InputsPanel::addSetting(QFormLayout& form, const SettingSpec& spec)
{
    const QString label = displayText(spec.title);
    const auto set = [key = spec.key](Scene& scene, const auto& value) { setSetting(scene, key, value); };
    if (const int* fallback = std::get_if<int>(&spec.fallback)) {
        addCount(
            form, label, spec.least, spec.most,
            [key = spec.key, usual = *fallback](const Scene& scene) { return scene.setting(key, usual); }, set);
    } else if (std::holds_alternative<std::string>(spec.fallback)) {
        addText(
            form, label, [key = spec.key](const Scene& scene) { return scene.setting<std::string>(key); }, set);
    } else {
        QCheckBox* box = checkBox(label, false, [this, label, set](bool on) {
            m_document.edit("switch " + label, [&](Scene& scene) { set(scene, on); });
        });
        form.addRow(QString(), box);
        m_updates.emplace_back(
            [box, key = spec.key](const Scene& scene) { box->setChecked(scene.setting<bool>(key)); });
    }
}

void InputsPanel::addRandomize(QFormLayout& form)
{
    QSpinBox* seed = spinBox(m_seed, 0, 999999, [this](int value) { m_seed = value; });
    // Pressed again, it moves on to the next seed.
    QToolButton* button = toolButton("Randomize", [this, seed] {
        Scene same = m_document.scene();
        randomize(same, m_seed);
        if (same == m_document.scene())
            seed->stepUp();
        m_document.edit("randomize", [&](Scene& scene) { randomize(scene, m_seed); });
    });
    auto* line = new QHBoxLayout;
    line->addWidget(seed, 1);
    line->addWidget(button);
    form.addRow(plainLabel("seed", "muted"), line);
}

void InputsPanel::addInput(const InputSpec& spec)
{
    const Scene& scene = m_document.scene();
    const bool present = scene.find(spec.key) != nullptr;
    const QString name = displayText(spec.name());
    const bool random = present && spec.key.starts_with("score.") && scene.attention.score.random;
    auto* line = new QHBoxLayout;
    if (spec.initial) {
        QCheckBox* box = checkBox(name, present, [this, name, key = spec.key](bool on) {
            m_document.edit((on ? "add " : "remove ") + name, [&](Scene& edited) { setPresent(edited, key, on); });
        });
        box->setProperty("look", "heading");
        line->addWidget(box);
        m_updates.emplace_back([box, present](const Scene&) { box->setChecked(present); });
    } else {
        line->addWidget(plainLabel(name, "heading"));
    }
    QLabel* description = plainLabel(displayText((random ? "random; " : "") + spec.description), "muted");
    description->setWordWrap(true);
    line->addWidget(description, 1);
    if (present && spec.kind != InputSpec::Kind::Words && !spec.shape.isNumber()) {
        QToolButton* paste = toolButton("Paste", [this, key = spec.key] { pasteOver(m_document, key); });
        paste->setObjectName("paste " + name);
        paste->setToolTip("Replace it with a block copied from a spreadsheet or a NumPy print-out");
        line->addWidget(paste);
    }
    m_column->addSpacing(8);
    m_column->addLayout(line);
    if (present)
        m_column->addWidget(new InputGrid(m_player, spec));
}

} // namespace attnlab
