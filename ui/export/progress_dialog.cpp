#include "ui/export/progress_dialog.h"

#include <QtWidgets>

namespace attnlab {

bool withProgress(QWidget* parent, const std::function<void(const Progress&)>& work)
{
    QProgressDialog dialog("Exporting…", "Cancel", 0, 0, parent);
    dialog.setObjectName("exporting");
    dialog.setWindowModality(Qt::WindowModal);
    dialog.setMinimumWidth(parent->width() / 3);
    dialog.reset(); // or it would show itself on a timer
    QElapsedTimer clock;
    clock.start();
    try {
        work([&](int done, int total) {
            if (clock.elapsed() > 300 && !dialog.wasCanceled()) {
                dialog.show();
                dialog.setMaximum(total);
                dialog.setValue(done);
                QCoreApplication::processEvents();
            }
            if (dialog.wasCanceled())
                throw Cancelled();
        });
    } catch (const Cancelled&) {
        return false;
    }
    return true;
}

} // namespace attnlab
