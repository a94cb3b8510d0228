#include "ui/export/write_file.h"

#include "core/base/error.h"

#include <QSaveFile>

namespace attnlab {

void writeFile(const QString& path, const QByteArray& bytes)
{
    QSaveFile file(path);
    // Without the flush, commit() can miss a failure in the last buffered block. Qt gives no cause for a short write.
    const bool opened = file.open(QIODevice::WriteOnly);
    if (opened && (file.write(bytes) != bytes.size() || !file.flush())) {
        const std::string cause = std::generic_category().message(errno);
        refuse("{}: cannot be written: {}", path.toStdString(), cause);
    }
    if (!opened || !file.commit())
        refuse("{}: cannot be written: {}", path.toStdString(), file.errorString().toStdString());
}

} // namespace attnlab
