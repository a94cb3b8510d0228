#include "ui/experiments/scaling_window.h"

#include "core/attention/scaling_experiment.h"
#include "core/base/number_text.h"
#include "ui/editors/controls.h"
#include "ui/figures/curve_plot.h"
#include "ui/figures/paint.h"

#include <QtWidgets>

namespace attnlab {
namespace {

void addWeightBars(Picture& picture, const QRectF& area, const Saturation& result, const std::string& formula,
                   const QColor& tone)
{
    const double em = std::min(area.width() / 27, area.height() / 11);
    picture.math({}, {area.topLeft(), QSizeF(area.width(), 2 * em)}, formula, 1.2 * em, tone);
    const QString summary = displayText(
        fmt::format("on average: scores ± {}, largest weight {}, entropy {} bits", numberText(result.scoreDeviation, 1),
                    numberText(result.largestWeight, 2), numberText(result.entropy, 2)));
    picture.text({}, {area.left(), area.bottom() - 1.5 * em, area.width(), 1.5 * em}, summary, 0.9 * em, colour::muted);
    const QRectF bars = area.adjusted(em, 2.2 * em, -em, -3.1 * em);
    const double pitch = bars.width() / scalingKeys;
    for (int key = 0; key < scalingKeys; ++key) {
        const double weight = result.firstWeights(0, key);
        const QRectF track(bars.left() + (key + 0.12) * pitch, bars.top(), 0.76 * pitch, bars.height());
        picture.box({}, track, colour::panel);
        picture.box({}, track.adjusted(0, (1 - weight) * track.height(), 0, 0), tone);
        picture.text({}, {track.left() - em, track.bottom(), track.width() + 2 * em, 1.5 * em},
                     displayText(numberText(weight, 2)), em, colour::ink);
    }
}

/// One query's weights, unscaled beside scaled.
class TrialView : public QWidget {
public:
    void setPoint(const ScalingPoint& point)
    {
        m_point = point;
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        Picture picture;
        const QRectF half(0, 0, width() / 2.0, height());
        addWeightBars(picture, half, m_point.unscaled, "\\op{softmax}(q · k)", colourOf(Role::Key));
        addWeightBars(picture, half.translated(half.width(), 0), m_point.scaled,
                      fmt::format("\\op{{softmax}}(q · k\\,/\\sqrt{{{}}})", m_point.width), colourOf(Role::Weight));
        QPainter painter(this);
        paintPicture(painter, picture);
    }

private:
    ScalingPoint m_point;
};

std::vector<Curve> scalingCurves(const std::vector<ScalingPoint>& points, double Saturation::*measure)
{
    std::vector<Curve> curves{{"unscaled", colourOf(Role::Key), true}, {"divided by √d", colourOf(Role::Weight)}};
    for (const ScalingPoint& point : points)
        for (int i = 0; i < 2; ++i) {
            curves[i].x << point.width;
            curves[i].y << (i == 0 ? point.unscaled : point.scaled).*measure;
        }
    return curves;
}

} // namespace

ScalingWindow::ScalingWindow(QWidget* parent) : QDialog(parent)
{
    setWindowTitle("Why √d");
    setObjectName("scaling");
    resize(parent->size() * 0.92);
    const auto points = std::make_shared<std::vector<ScalingPoint>>(scalingExperiment(1));
    auto* trial = new TrialView;
    auto* largest = new CurvePlot({"dimension d", "largest weight", true, Qt::AlignBottom | Qt::AlignRight});
    auto* entropy = new CurvePlot({"dimension d", "entropy in bits", true, Qt::AlignVCenter | Qt::AlignRight});
    QLabel* dimension = plainLabel({}, "title");
    dimension->setObjectName("dimension");
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setRange(0, sizeOf(*points) - 1);
    slider->setPageStep(1);
    slider->setInvertedControls(true); // a clicker's PageDown goes on to a larger d

    const auto show = [=] {
        const ScalingPoint& point = (*points)[slider->value()];
        dimension->setText(QStringLiteral("d = %1").arg(point.width).leftJustified(7, QChar(0x2007)));
        trial->setPoint(point);
        largest->setCurves(scalingCurves(*points, &Saturation::largestWeight), 1.8, 570, 1, point.width);
        entropy->setCurves(scalingCurves(*points, &Saturation::entropy), 1.8, 570, std::log2(scalingKeys), point.width);
    };
    connect(slider, &QSlider::valueChanged, this, show);
    QSpinBox* seed = spinBox(1, 0, 999999, [points, show](int value) {
        *points = scalingExperiment(value);
        show();
    });
    show();

    auto* controls = new QHBoxLayout;
    controls->setSpacing(12);
    controls->addWidget(dimension);
    controls->addWidget(slider, 1);
    controls->addWidget(plainLabel("seed", "muted"));
    controls->addWidget(seed);
    auto* plots = new QHBoxLayout;
    plots->addWidget(largest);
    plots->addWidget(entropy);
    auto* column = new QVBoxLayout(this);
    column->addLayout(controls);
    column->addWidget(plainLabel(
        QStringLiteral(
            "A random query and %1 random keys, each element standard normal. Bars: one trial. Curves: the mean of %2.")
            .arg(scalingKeys)
            .arg(scalingTrials),
        "muted"));
    column->addWidget(trial, 4);
    column->addLayout(plots, 5);
    slider->setFocus();
    setFocusProxy(slider);
}

} // namespace attnlab
