#include "ui/experiments/racer_view.h"

#include "core/models/translator.h"
#include "core/scene/kinds/trained_adapter.h"
#include "ui/figures/style.h"

#include <QtWidgets>

namespace attnlab {
namespace {

struct WiringChoice {
    std::string label;
    Wiring wiring;
    bool inputFeeding;
};

const std::array<WiringChoice, 4> wiringChoices{{{"Luong", Wiring::Luong, false},
                                                 {"Luong, input feeding", Wiring::Luong, true},
                                                 {"Bahdanau", Wiring::Bahdanau, false},
                                                 {"no attention", Wiring::None, false}}};

/// The finished heatmap, and a line about what the model writes.
using Probed = std::pair<MomentPtr, QString>;

Work<Probed> probing(std::shared_ptr<const Translator> model, SentencePair probe)
{
    const auto scene = std::make_shared<Scene>(trainedScene("", probe.source));
    scene->settings["target"] = probe.target;
    const auto trace = std::make_shared<Trace>(co_await translatorAdapter.trace(scene, model));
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
    : m_score(comboBox("Score", scoreLabels(), indexOf(scoreKinds(), "additive"), changed)),
      m_wiring(comboBox("Wiring", textList(collect(wiringChoices, &WiringChoice::label)),
                        indexOf(wiringChoices, wiring, &WiringChoice::wiring),
                        [this, changed] {
                            m_score->setVisible(wiringChoices.at(m_wiring->currentIndex()).wiring != Wiring::None);
                            changed();
                        })),
      m_keep(toolButton("Step through it", keep,
                        "Save the model as it is at this moment, and open it in the main window")),
      m_canvas(paragraph({}, "muted")), m_output(plainLabel({})), m_plot(new HeatmapPlot)
{
    m_canvas->setAlignment(Qt::AlignCenter);
    m_canvas->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    (new QStackedLayout(m_canvas))->addWidget(m_plot);
    m_output->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setLayout(vbox({hbox({m_wiring, m_score, spring, m_keep}), {m_canvas, 1}, m_output}, -1, {}));
    m_score->setVisible(wiring != Wiring::None);
}

void RacerView::configure(TranslatorDesign& design) const
{
    const WiringChoice& choice = wiringChoices.at(m_wiring->currentIndex());
    design.score = scoreKinds()[m_score->currentIndex()];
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
