#include "core/scene/edits.h"
#include "ui/editors/clipboard.h"
#include "ui/editors/controls.h"
#include "ui/editors/dialogs.h"
#include "ui/editors/setting_controls.h"
#include "ui/editors/views.h"

namespace attnlab {
namespace {

/// The axes that the user can resize: those that the model's own inputs have, and the score's hidden width.
std::vector<Axis> resizableAxes(const Scene& scene, const SceneLayout& layout)
{
    std::vector<Axis> axes;
    for (const InputSpec& spec : layout.inputs) {
        if (scene.find(spec.key) == nullptr || spec.key == "bias")
            continue;
        const bool own = spec.key.find('.') == std::string::npos;
        for (const Extent* extent : {&spec.shape.rows, &spec.shape.cols})
            for (const Axis& name : *extent)
                if ((own || name == axis::hiddenWidth) && !(spec.derivedRows && extent == &spec.shape.rows) &&
                    !isAmong(name, axes))
                    axes.push_back(name);
    }
    return axes;
}

void addField(QFormLayout& form, QWidget* control)
{
    form.addRow(plainLabel(control->accessibleName(), "muted"), control);
}

std::string structureOf(const Scene& scene, const SceneLayout& layout)
{
    std::string structure = scene.model->name() + scene.attention.score.kind->name +
                            (scene.attention.score.random ? "?" : "") + (scene.origin == Origin::Random ? "!" : "");
    for (const InputSpec& spec : layout.inputs)
        structure += (scene.find(spec.key) != nullptr ? "+" : "-") + spec.key +
                     listed(collect(spec.shape.cols, [](const Axis& axis) { return axis.name.english; }));
    for (const SettingSpec& spec : layout.settings)
        structure += spec.prominent ? "" : spec.key;
    return structure + scene.setting<std::string>("weights");
}

class InputsPanel : public QScrollArea {
public:
    explicit InputsPanel(Player& player) : m_player(player), m_document(player.document())
    {
        spoken(this, qsay("Inputs"), "inputs");
        setFrameShape(QFrame::NoFrame);
        setFocusPolicy(Qt::NoFocus);
        setWidgetResizable(true);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setWidget(holding(m_column, "page"));
        widget()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        connect(&m_document, &Document::evaluated, this, &InputsPanel::refresh);
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

private:
    /// Builds the controls anew only when there are others, so that one in use is not pulled away.
    void refresh()
    {
        if (!isVisible())
            return;
        const Scene& scene = m_document.scene();
        const SceneLayout layout = layoutOf(scene);
        if (std::exchange(m_structure, structureOf(scene, layout)) != m_structure)
            rebuild(layout);
    }

    void rebuild(const SceneLayout& layout)
    {
        clearLayout(*m_column);
        const Scene& scene = m_document.scene();
        const auto addForm = [this] {
            auto* form = new QFormLayout;
            form->setVerticalSpacing(5);
            m_column->addLayout(form);
            return form;
        };
        // What a lecture changes most comes first: the words, the widths, and the parameters of the score.
        QFormLayout* top = addForm();
        if (!layout.sentence.empty()) {
            addField(*top, sentenceControl(m_document, qsay("sentence"), [this] { return m_seed; }));
            addRandomize(*top);
        }
        addSizes(*top, layout, true);
        for (const bool ofScore : {true, false})
            for (const InputSpec& spec : layout.inputs)
                if (ofScore == (spec.name() != spec.key))
                    addInput(spec);
        m_column->addSpacing(12);
        QFormLayout* rest = addForm();
        addSizes(*rest, layout, false);
        for (const SettingSpec& spec : scene.model->activeSettings(scene, m_document.environment()))
            if (!spec.prominent)
                addField(*rest, settingControl(m_document, spec));
        addField(*rest, textControl(m_document, qsay("title"), &Scene::title,
                                    [](Scene& edited, const std::string& text) { edited.title = text; }));
        const auto callHandSet = editAction(m_document, qsay("call the numbers hand-set"), [](Scene& edited) {
            edited.origin = Origin::HandSet;
            edited.attention.score.random = false;
        });
        if (scene.origin == Origin::Random || scene.attention.score.random)
            rest->addRow(toolButton(qsay("I have set these numbers by hand"), callHandSet));
        m_column->addStretch();
    }

    /// The leading sizes are the widths of the queries and keys, or of the inputs; the others stand at the end.
    void addSizes(QFormLayout& form, const SceneLayout& layout, bool leading)
    {
        std::vector<Axis> axes = resizableAxes(m_document.scene(), layout);
        const bool bothWidths = isAmong(axis::queryWidth, axes);
        const auto isTied = [](const Axis& name) { return name == axis::queryWidth || name == axis::keyWidth; };
        std::erase_if(axes, [&](const Axis& name) {
            return leading != (isTied(name) || Extent{name} == layout.inputs[0].shape.cols);
        });
        for (const Axis& name : axes) {
            const auto resize = [this, name, tied = bothWidths && isTied(name)](Scene& scene, int size) {
                const Sizes sizes = modelSizes(scene);
                const bool together = tied && m_tiedWidths && sizes.of(axis::queryWidth) == sizes.of(axis::keyWidth);
                for (const Axis& changed : together ? Extent{axis::queryWidth, axis::keyWidth} : Extent{name})
                    resizeAxis(scene, changed, size);
                markHandSet(scene);
            };
            const auto size = [name](const Scene& scene) {
                const Sizes sizes = checkScene(scene);
                return sizes.has(name) ? sizes.of(name) : 0;
            };
            addField(form,
                     countControl(m_document, qsay(name.name), name.countsWords ? 0 : 1, name.limit(), size, resize));
        }
        if (bothWidths && leading)
            form.addRow(QString(), checkBox(qsay("change both"), m_tiedWidths, [this](bool on) { m_tiedWidths = on; }));
    }

    void addRandomize(QFormLayout& form)
    {
        QSpinBox* seed = spinBox(m_seed, 0, 999999, [this](int value) { m_seed = value; });
        // Pressed again, it moves on to the next seed.
        QToolButton* button = toolButton(qsay("Randomize"), [this, seed] {
            Scene same = m_document.scene();
            randomize(same, m_seed);
            if (same == m_document.scene())
                seed->stepUp();
            m_document.edit(qsay("randomize"), [&](Scene& scene) { randomize(scene, m_seed); });
        });
        form.addRow(plainLabel(qsay("seed"), "muted"), hbox({{spoken(seed, qsay("seed")), 1}, button}));
    }

    void addInput(const InputSpec& spec)
    {
        const Scene& scene = m_document.scene();
        const bool present = scene.find(spec.key) != nullptr;
        const QString name = displayText(spec.asTerm().label());
        const bool random = present && spec.key.starts_with(scorePrefix) && scene.attention.score.random;
        auto* line = new QHBoxLayout;
        if (spec.initial) {
            QCheckBox* box = checkBox(name, present, [this, name, key = spec.key](bool on) {
                m_document.edit(on ? qsay("add {input}", name) : qsay("remove {input}", name),
                                [&](Scene& edited) { setPresent(edited, key, on); });
            });
            box->setProperty("look", "heading");
            line->addWidget(box);
            connect(&m_document, &Document::refused, box, [box, present] { box->setChecked(present); });
        } else {
            line->addWidget(plainLabel(name, "heading"));
        }
        line->addWidget(
            paragraph(displayText(random ? say("random; {description}", spec.description) : spec.description), "muted"),
            1);
        if (present && spec.kind != InputSpec::Kind::Words && !spec.shape.isNumber()) {
            QToolButton* paste = toolButton(
                qsay("Paste"), [this, key = spec.key] { pasteOver(m_document, key); },
                qsay("Replace it with a block copied from a spreadsheet or a NumPy print-out"));
            QToolButton* load = toolButton(
                qsay("Load…"), [this, key = spec.key] { loadMatrixFromFile(this, m_document, key); },
                qsay("Replace it with a table or an array from a file"));
            line->addWidget(spoken(paste, qsay("Paste {name}", name), "paste " + displayText(spec.name())));
            line->addWidget(spoken(load, qsay("Load {name}", name), "load " + displayText(spec.name())));
        }
        m_column->addSpacing(8);
        m_column->addLayout(line);
        if (present)
            m_column->addWidget(inputGrid(m_player, spec));
    }

    Player& m_player;
    Document& m_document;
    QBoxLayout* m_column = vbox({}, 4);
    std::string m_structure;

    int m_seed = 1;
    bool m_tiedWidths = true;
};

} // namespace

QWidget* inputsPanel(Player& player)
{
    return new InputsPanel(player);
}

} // namespace attnlab
