#include "ui/window/busy_bar.h"

#include "ui/editors/controls.h"

#include <QtWidgets>

namespace attnlab {

BusyBar::BusyBar(const Job& job, const QString& doing, const std::function<void()>& cancel)
{
    setObjectName("settings");
    setAccessibleName(doing);
    QLabel* elapsed = plainLabel({});
    auto* progress = new QProgressBar;
    progress->setTextVisible(false);
    progress->setFixedHeight(8);
    auto* line = new QHBoxLayout(this);
    line->addWidget(elapsed);
    line->addWidget(progress, 1);
    line->addWidget(toolButton("Cancel", cancel));
    hide();

    auto* tick = new QTimer(this);
    const auto clock = std::make_shared<QElapsedTimer>();
    connect(tick, &QTimer::timeout, this, [=, this, &job] {
        const Progress reached = job.progress();
        elapsed->setText(QStringLiteral("%1, %2 s").arg(doing).arg(clock->elapsed() / 1000));
        progress->setRange(0, reached.total);
        progress->setValue(reached.done);
        setVisible(clock->elapsed() > 300);
    });
    connect(&job, &Job::busyChanged, this, [this, &job, tick, clock] {
        if (!job.isBusy()) {
            tick->stop();
            hide();
        } else if (!tick->isActive()) {
            clock->start();
            tick->start(100);
        }
    });
}

} // namespace attnlab
