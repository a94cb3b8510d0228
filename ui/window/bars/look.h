#pragma once

#include "ui/figures/canvas/widget_style.h"

#include <QSize>
#include <QString>

namespace attnlab {

/// The type size of the window's bars, which grows with the window as its figures do.
int windowEm(const QSize& windowSize);
QString windowStyleSheet(int em);

/// For the figures and the palette. A style sheet must be set again.
void applyTheme(Theme theme);

/// The style, palette, font and icon, the same on every desktop.
void applyApplicationLook();

} // namespace attnlab
