#include "ui/export/write_file.h"

#include "core/base/error.h"

#include <QSaveFile>

namespace attnlab {

void writeFile(const QString& path, const QByteArray& bytes)
{
    QSaveFile file(path);
    // Without the flush, commit() can miss a failure in the last buffered block.
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size() || !file.flush() || !file.commit())
        refuse("{}: cannot be written: {}", path.toStdString(), file.errorString().toStdString());
}

} // namespace attnlab
