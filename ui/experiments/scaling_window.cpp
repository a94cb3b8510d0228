#include "ui/editors/controls.h"
#include "ui/editors/picture_view.h"
#include "ui/experiments/experiment_window.h"
#include "ui/figures/diagrams/curve_plot.h"

namespace attnlab {
namespace {

class ScalingWindow : public ExperimentWindow {
public:
    explicit ScalingWindow(QWidget* parent) : ExperimentWindow(parent)
    {
        setWindowTitle(qsay("Why √d"));
        setObjectName("scaling");
        resize(parent->size() * 0.92);
        m_slider->setRange(0, 0);
        m_slider->setPageStep(1);
        m_slider->setInvertedControls(true); // a clicker's PageDown goes on to a larger d

        connect(m_slider, &QSlider::valueChanged, this, &ScalingWindow::showPoint);
        QSpinBox* seed = spoken(spinBox(1, 0, 999999, [this](int value) { sample(value); }), qsay("Seed"));
        sample(1);

        QLabel* method = plainLabel(qsay("A random query and {keys} random keys, each element standard normal. Bars: "
                                         "one trial. Curves: the mean of {trials}.",
                                         scalingKeys, scalingTrials),
                                    "muted");
        m_notOnSlides = {method};
        setLayout(vbox({hbox({m_dimension, {m_slider, 1}, plainLabel(qsay("seed"), "muted"), seed}, 12),
                        method,
                        {m_trial, 4},
                        {hbox({m_largest, m_entropy}), 5}}));
        m_slider->setFocus();
        setFocusProxy(m_slider);
    }

    bool advance(int direction) override
    {
        // Four places of the slider multiply d by 4.
        const int before = m_slider->value();
        m_slider->setValue(before + 4 * direction);
        return m_slider->value() != before || m_job.isBusy();
    }

private:
    void sample(int seed)
    {
        const auto take = [this](std::vector<ScalingPoint> points) {
            m_points = std::move(points);
            m_slider->setMaximum(sizeOf(m_points) - 1);
            showPoint();
        };
        m_job.start([seed]() -> Work<std::vector<ScalingPoint>> { co_return scalingExperiment(seed); }, take,
                    [this](const QString& cause) { m_dimension->setText(cause); }, Job::forABlink);
    }

    void showPoint()
    {
        const int width = m_points[m_slider->value()].width;
        m_dimension->setText(QStringLiteral("d = %1").arg(width).leftJustified(7, QChar(0x2007)));
        m_trial->update();
        m_largest->setChart(scalingChart(m_points, true), width);
        m_entropy->setChart(scalingChart(m_points, false), width);
    }

    std::vector<ScalingPoint> m_points;
    /// One query's weights, unscaled beside scaled.
    QWidget* m_trial = new DrawnView([this](const QWidget& view) {
        return m_points.empty() ? Picture{styleOf(view)}
                                : scalingFigure(styleOf(view), m_points[m_slider->value()], view.rect());
    });
    CurvePlot* m_largest = new CurvePlot(scalingChart({}, true));
    CurvePlot* m_entropy = new CurvePlot(scalingChart({}, false));
    QLabel* m_dimension = spoken(plainLabel({}, "title"), {}, "dimension");
    QSlider* m_slider = spoken(new QSlider(Qt::Horizontal), qsay("Dimension"));
    Job m_job;
};

} // namespace

ExperimentWindow* scalingWindow(QWidget* parent)
{
    return new ScalingWindow(parent);
}

} // namespace attnlab
