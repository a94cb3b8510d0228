#include "ui/experiments/racer_view.h"

#include "core/models/translator.h"
#include "core/scene/kinds/trained_adapter.h"
#include "core/trace/score_text.h"
#include "ui/editors/controls.h"
#include "ui/figures/style.h"

#include <QtWidgets>

namespace attnlab {
namespace {

struct WiringChoice {
    const char* label;
    Wiring wiring;
    bool inputFeeding;
};

constexpr std::array<WiringChoice, 4> wiringChoices{{{"Luong", Wiring::Luong, false},
                                                     {"Luong, input feeding", Wiring::Luong, true},
                                                     {"Bahdanau", Wiring::Bahdanau, false},
                                                     {"no attention", Wiring::None, false}}};

/// The finished heatmap, and a line about what the model writes.
using Probed = std::pair<MomentPtr, QString>;

Work<Probed> probing(std::shared_ptr<const Translator> model, SentencePair probe)
{
    const auto scene = std::make_shared<Scene>(trainedScene("", probe.source));
    scene->settings["target"] = probe.target;
    const auto trace = std::make_shared<Trace>(co_await translatorAdapter().trace(scene, model));
    for (Site& site : trace->sites) {
        site.forcedRows.clear();
        site.queries.meaning = probe.target.empty() ? site.queries.meaning : "right answer";
    }
    Work<Translation> writing = model->translate(probe.source);
    const Translation written = co_await writing;
    co_return Probed(std::make_shared<const Moment>(trace, Viewpoint{.finished = true}),
                     displayText("It writes: " + written.text));
}

} // namespace

RacerView::RacerView(Wiring wiring, const std::function<void()>& changed, const std::function<void()>& keep)
    : m_score(new QComboBox), m_wiring(new QComboBox), m_keep(toolButton("Step through it", keep)),
      m_canvas(plainLabel({}, "muted")), m_output(plainLabel({})), m_plot(new HeatmapPlot)
{
    for (const ScoreFunction& function : scoreFunctions())
        m_score->addItem(displayText(scoreText(function.kind).label));
    m_score->setCurrentText("additive");
    for (const WiringChoice& choice : wiringChoices)
        m_wiring->addItem(choice.label);
    m_wiring->setCurrentIndex(wiring == Wiring::None ? sizeOf(wiringChoices) - 1 : 0);
    m_score->setVisible(wiring != Wiring::None);
    for (QComboBox* box : {m_score, m_wiring}) {
        box->setFocusPolicy(Qt::TabFocus);
        connect(box, &QComboBox::activated, this, [this, changed] {
            m_score->setVisible(wiringChoices.at(m_wiring->currentIndex()).wiring != Wiring::None);
            changed();
        });
    }
    m_score->setAccessibleName("Score");
    m_wiring->setAccessibleName("Wiring");
    m_keep->setToolTip("Save the model as it is at this moment, and open it in the main window");
    m_canvas->setAlignment(Qt::AlignCenter);
    m_canvas->setWordWrap(true);
    m_canvas->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    (new QStackedLayout(m_canvas))->addWidget(m_plot);
    m_output->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    auto* choices = new QHBoxLayout;
    choices->addWidget(m_wiring);
    choices->addWidget(m_score);
    choices->addStretch();
    choices->addWidget(m_keep);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(choices);
    column->addWidget(m_canvas, 1);
    column->addWidget(m_output);
}

void RacerView::configure(TranslatorDesign& design) const
{
    const WiringChoice& choice = wiringChoices.at(m_wiring->currentIndex());
    design.score = scoreFunctions()[m_score->currentIndex()].kind;
    design.wiring = choice.wiring;
    design.inputFeeding = choice.inputFeeding;
}

QString RacerView::name() const
{
    return m_score->isHidden() ? m_wiring->currentText() : m_score->currentText() + ", " + m_wiring->currentText();
}

void RacerView::showModel(const std::shared_ptr<const Translator>& model, const SentencePair& probe)
{
    m_keep->setEnabled(model != nullptr);
    const auto show = [this](const Probed& probed, const QString& withoutHeatmap) {
        m_output->setText(m_output->fontMetrics().elidedText(probed.second, Qt::ElideRight, m_output->width()));
        m_canvas->setText(withoutHeatmap);
        m_plot->setMoment(probed.first);
        m_plot->setVisible(probed.first && probed.first->hasSite());
    };
    if (!model) {
        m_prober.cancel();
        show({}, {});
        return;
    }
    m_prober.start([=] { return probing(model, probe); },
                   [show](const Probed& probed) {
                       show(probed, "No attention, so no heatmap: the whole sentence must fit into one vector.");
                   },
                   [show](const QString& cause) { show({}, cause); }, {});
}

} // namespace attnlab
