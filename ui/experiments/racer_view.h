#pragma once

#include "core/models/model_library.h"
#include "core/training/translator_trainer.h"
#include "ui/document/job.h"
#include "ui/editors/controls.h"
#include "ui/figures/heatmap/heatmap_plot.h"

namespace attnlab {

/// One model in live training: its score and wiring, and how it attends to the probe sentence.
class RacerView : public QWidget {
public:
    RacerView(Wiring wiring, const std::function<void()>& changed, const std::function<void()>& keep);

    /// Puts the chosen score and wiring into a design.
    void configure(TranslatorDesign& design) const;
    QString name() const;
    /// The rows are the probe's target, or what the model writes if the probe has none. A null model clears the view.
    void showModel(const std::optional<TrainedModel>& model, const SentencePair& probe);
    /// From now on it shows this layer of a transformer, which has no score to choose; with −1, a translator again.
    void setLayer(int layer);

private:
    QComboBox* m_score;
    QComboBox* m_wiring;
    QToolButton* m_keep;
    QLabel* m_canvas;
    QLabel* m_output;
    HeatmapPlot* m_plot;
    Job m_prober;
    int m_layer = -1;
};

} // namespace attnlab
