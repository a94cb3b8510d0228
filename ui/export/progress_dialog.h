#pragma once

#include "ui/export/build.h"

class QWidget;

namespace attnlab {

/// Runs an export. If it is slow, a dialog shows how far it is. False if the user cancels it there.
bool withProgress(QWidget* parent, Work<> work);

} // namespace attnlab
