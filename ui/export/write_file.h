#pragma once

#include <QByteArray>
#include <QString>

namespace attnlab {

/// Replaces the file only once all of it is written. Throws an Error that names the file.
void writeFile(const QString& path, const QByteArray& bytes);

} // namespace attnlab
