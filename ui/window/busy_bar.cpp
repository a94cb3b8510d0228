#include "ui/window/busy_bar.h"

#include "ui/editors/controls.h"

#include <QtWidgets>

namespace attnlab {

BusyBar::BusyBar(Document& document)
{
    setObjectName("settings");
    QLabel* elapsed = plainLabel({});
    auto* progress = new QProgressBar;
    progress->setRange(0, 0);
    progress->setFixedHeight(8);
    auto* line = new QHBoxLayout(this);
    line->addWidget(elapsed);
    line->addWidget(progress, 1);
    line->addWidget(toolButton("Cancel", [&document] { document.cancel(); }));
    hide();

    constexpr int tickMilliseconds = 400;
    auto* tick = new QTimer(this);
    const auto clock = std::make_shared<QElapsedTimer>();
    connect(tick, &QTimer::timeout, this, [this, elapsed, clock] {
        elapsed->setText(QStringLiteral("Computing, %1 s").arg(clock->elapsed() / 1000));
        show();
    });
    connect(&document, &Document::stateChanged, this, [this, &document, tick, clock] {
        if (!document.isBusy()) {
            tick->stop();
            hide();
        } else if (!tick->isActive()) {
            clock->start();
            tick->start(tickMilliseconds);
        }
    });
}

} // namespace attnlab
