#pragma once

#include <QByteArray>
#include <QString>

#include <vector>

namespace attnlab {

/// Replaces the file only once all of it is written. Throws an Error that names the file.
void writeFile(const QString& path, const QByteArray& bytes);

struct NamedBytes {
    QString path;
    QByteArray bytes;
};
/// The same for files in one folder: none is replaced until all are written.
void writeFiles(const std::vector<NamedBytes>& files);

} // namespace attnlab
