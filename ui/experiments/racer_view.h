#pragma once

#include "core/attention/score.h"
#include "core/models/model_library.h"
#include "core/training/translator_trainer.h"
#include "ui/document/job.h"
#include "ui/document/probe.h"
#include "ui/editors/controls.h"
#include "ui/figures/heatmap/heatmap_plot.h"

namespace attnlab {

/// One model in live training: its score and wiring, and how it attends to the probe sentence.
class RacerView : public QWidget {
public:
    RacerView(Wiring wiring, const std::function<void()>& changed, const std::function<void()>& keep)
        : m_score(comboBox(qsay("Score"), scoreLabels(), indexOf(scoreKinds(), "additive"), changed)),
          m_wiring(
              comboBox(qsay("Wiring"),
                       textList(collect(wiringChoices, [](const WiringChoice& choice) { return say(choice.label); })),
                       indexOf(wiringChoices, wiring, &WiringChoice::wiring), changed)),
          m_keep(toolButton(qsay("Step through it"), keep,
                            qsay("Save the model as it is at this moment, and open it in the main window")))
    {
        m_canvas->setAlignment(Qt::AlignCenter);
        m_canvas->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        (new QStackedLayout(m_canvas))->addWidget(m_plot);
        m_output->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        setLayout(vbox({hbox({m_wiring, m_score, spring, m_keep}), {m_canvas, 1}, m_output}, -1, {}));
    }

    /// Puts the chosen score and wiring into a design.
    void configure(TranslatorDesign& design) const
    {
        const WiringChoice& choice = wiringChoices.at(m_wiring->currentIndex());
        design.score = scoreKinds()[m_score->currentIndex()];
        design.wiring = choice.wiring;
        design.inputFeeding = choice.inputFeeding;
    }

    QString name() const
    {
        return m_score->isHidden() ? m_wiring->currentText() : m_score->currentText() + ", " + m_wiring->currentText();
    }

    /// The rows are the probe's target, or what the model writes if the probe has none. A null model clears the view.
    void showModel(const std::optional<TrainedModel>& model, const SentencePair& probe)
    {
        m_keep->setEnabled(model.has_value());
        const auto show = [this](const Probed& probed, const QString& withoutHeatmap) {
            m_output->setText(m_output->fontMetrics().elidedText(probed.written, Qt::ElideRight, m_output->width()));
            m_canvas->setText(withoutHeatmap);
            m_plot->setMoment(probed.moment);
            m_plot->setVisible(probed.moment && probed.moment->hasSite());
        };
        if (!model) {
            m_prober.cancel();
            show({}, {});
            return;
        }
        m_prober.start(
            [model = *model, probe, layer = m_layer] {
                return layer < 0 ? probing(std::get<0>(model), probe) : probingLayer(model, probe.source, layer);
            },
            [show](const Probed& probed) {
                show(probed, qsay("No attention, so no heatmap: the whole sentence must fit into one vector."));
            },
            [show](const QString& cause) { show({}, cause); }, {});
    }

    /// From now on it shows this layer of a transformer, which has no score to choose; with −1, a translator again.
    /// Call it after each change too: it hides the choices that do not apply.
    void setLayer(int layer)
    {
        m_layer = layer;
        m_wiring->setVisible(layer < 0);
        m_score->setVisible(layer < 0 && wiringChoices.at(m_wiring->currentIndex()).wiring != Wiring::None);
    }

private:
    struct WiringChoice {
        Phrase label;
        Wiring wiring;
        bool inputFeeding;
    };

    static constexpr std::array<WiringChoice, 4> wiringChoices{{{phrase("Luong"), Wiring::Luong, false},
                                                                {phrase("Luong, input feeding"), Wiring::Luong, true},
                                                                {phrase("Bahdanau"), Wiring::Bahdanau, false},
                                                                {phrase("no attention"), Wiring::None, false}}};

    QComboBox* m_score;
    QComboBox* m_wiring;
    QToolButton* m_keep;
    QLabel* m_canvas = paragraph({}, "muted");
    QLabel* m_output = plainLabel({});
    HeatmapPlot* m_plot = new HeatmapPlot;
    Job m_prober;
    int m_layer = -1;
};

} // namespace attnlab
