#include "ui/export/write_file.h"

#include "core/base/error.h"

#include <QDir>
#include <QSaveFile>
#include <QTemporaryDir>

#include <filesystem>

namespace attnlab {
namespace {

/// Returns why it failed, or nothing.
QString saveBytes(const QString& path, const QByteArray& bytes)
{
    QSaveFile file(path);
    // Without the flush, commit() can miss a failure in the last buffered block. Qt gives no cause for a short write.
    const bool opened = file.open(QIODevice::WriteOnly);
    if (opened && (file.write(bytes) != bytes.size() || !file.flush()))
        return QString::fromStdString(std::generic_category().message(errno));
    return opened && file.commit() ? QString() : file.errorString();
}

} // namespace

void writeFile(const QString& path, const QByteArray& bytes)
{
    if (const QString cause = saveBytes(path, bytes); !cause.isEmpty())
        refuse("{}: cannot be written: {}", path.toStdString(), cause.toStdString());
}

void writeFiles(const std::vector<NamedBytes>& files)
{
    if (files.size() == 1) {
        writeFile(files[0].path, files[0].bytes);
        return;
    }
    const auto fail = [](const NamedBytes& file, const std::string& cause) {
        refuse("{}: cannot be written: {}", file.path.toStdString(), cause);
    };
    const QTemporaryDir waiting(QFileInfo(files.front().path).dir().filePath(".attnlab-XXXXXX"));
    if (!waiting.isValid())
        fail(files.front(), waiting.errorString().toStdString());
    const auto waitingPath = [&](const NamedBytes& file) { return waiting.filePath(QFileInfo(file.path).fileName()); };
    for (const NamedBytes& file : files) {
        if (const QFileInfo old(file.path); old.exists() && (old.isDir() || !old.isWritable()))
            fail(file, old.isDir() ? "it is a folder" : "it is read-only");
        if (const QString cause = saveBytes(waitingPath(file), file.bytes); !cause.isEmpty())
            fail(file, cause.toStdString());
    }
    for (const NamedBytes& file : files) {
        std::error_code error;
        std::filesystem::rename(waitingPath(file).toStdU16String(), file.path.toStdU16String(), error);
        if (error)
            fail(file, error.message());
    }
}

} // namespace attnlab
