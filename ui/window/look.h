#pragma once

#include <QSize>
#include <QString>

namespace attnlab {

/// The type size of the window's bars, which grows with the window as its figures do.
int windowEm(const QSize& windowSize);
QString windowStyleSheet(int em);

/// The style, palette, font and icon, the same on every desktop.
void applyApplicationLook();

} // namespace attnlab
