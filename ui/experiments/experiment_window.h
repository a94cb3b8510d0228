#pragma once

#include "core/lesson/lesson.h"
#include "core/models/model_library.h"

#include <QDialog>
#include <QShortcut>

namespace attnlab {

/// A live experiment. It is a window of its own, or it fills a slide.
class ExperimentWindow : public QDialog {
public:
    using QDialog::QDialog;

    /// A clicker's press. False if there is nothing more to do that way, so that the lesson goes on.
    virtual bool advance(int direction) = 0;
    virtual void togglePlaying() {}

    /// Makes it a part of its parent, whose keys then apply.
    void embed()
    {
        setWindowFlags(Qt::Widget);
        qDeleteAll(findChildren<QShortcut*>());
        for (QWidget* widget : m_notOnSlides)
            widget->hide();
    }

protected:
    std::vector<QWidget*> m_notOnSlides;
};

/// Why √d: a slider for the dimension, and what softmax makes of random vectors with and without the scaling.
ExperimentWindow* scalingWindow(QWidget* parent);

/// Gets a model to keep, a name for it, and the probe sentence.
using KeepModel = std::function<void(const TrainedModel&, const std::string& name, const std::string& text)>;
/// Trains one translator, races two, or teaches a transformer to copy, while the loss and a probe sentence's heatmap
/// follow.
ExperimentWindow* trainingWindow(const KeepModel& keep, QWidget* parent, Experiment kind);

} // namespace attnlab
