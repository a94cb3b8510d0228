#include "ui/export/progress_dialog.h"

#include <QtWidgets>

namespace attnlab {

bool withProgress(QWidget* parent, Work<> work)
{
    QProgressDialog dialog("Exporting…", "Cancel", 0, 0, parent);
    dialog.setObjectName("exporting");
    dialog.setWindowModality(Qt::WindowModal);
    dialog.setMinimumWidth(parent->width() / 3);
    dialog.reset(); // or it would show itself on a timer
    QElapsedTimer clock;
    clock.start();
    while (work.advance()) {
        if (clock.elapsed() > 300) {
            dialog.show();
            dialog.setMaximum(work.progress().total);
            dialog.setValue(work.progress().done);
            QCoreApplication::processEvents();
        }
        if (dialog.wasCanceled())
            return false;
    }
    work.finish();
    return true;
}

} // namespace attnlab
