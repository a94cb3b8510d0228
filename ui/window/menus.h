#pragma once

#include "ui/window/exporting.h"
#include "ui/window/presenter.h"
#include "ui/window/scene_files.h"

namespace attnlab {

/// The main menu, with the commands that have no other owner: editing, comparing, lessons, looks and experiments.
class Menus : public QObject {
public:
    Menus(Panes& panes, SceneFiles& files, Exporting& exporting, Presenter& presenter);

    const BarCommands& barCommands() const { return m_bars; }

private:
    void addExperiments(QMenu& menu);
    ExperimentWindow* makeExperiment(Experiment kind, QWidget* parent);
    void addEditCommands(QMenu& menu);
    void addCompareCommands(QMenu& menu);
    void addLessonCommands(QMenu& menu);
    void addViewCommands(QMenu& menu);

    Panes& m_panes;
    SceneFiles& m_files;
    BarCommands m_bars;
    QPointer<QWidget> m_training;
    std::string m_kept; ///< the name of the model that was last kept from a live training
};

} // namespace attnlab
