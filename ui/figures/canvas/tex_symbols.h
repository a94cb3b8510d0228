#pragma once

#include <QString>

namespace attnlab {

/// The character that a TeX command such as "alpha" or "cdot" stands for; null if it is no symbol.
QChar texSymbol(const QString& command);
/// Whether it is the name of a function, such as "exp".
bool isTexFunction(const QString& command);

} // namespace attnlab
