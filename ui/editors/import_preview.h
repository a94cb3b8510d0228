#pragma once

#include "core/formats/import.h"
#include "core/trace/trace.h"

#include <QObject>
#include <QThreadPool>

#include <atomic>

namespace attnlab {

/// What some choices make of a file.
struct ImportPreview {
    std::shared_ptr<const WeightFile> file; ///< null if it cannot be read
    Import import;
    std::shared_ptr<const Trace> trace; ///< null if there is an error
    std::string error;
};

/// Reads a file on a worker thread, again only when the ReadOptions change. The latest request wins.
class ImportReader : public QObject {
public:
    ImportReader(std::string name, std::string bytes, std::function<void(ImportPreview)> deliver);
    ~ImportReader() override;

    /// A result that comes within `patience` is delivered before this returns.
    void request(const ReadOptions& read, const ImportOptions& options, std::chrono::milliseconds patience);

private:
    ImportPreview previewOf(const ReadOptions& read, const ImportOptions& options);

    const std::string m_name;
    const std::string m_bytes;
    const std::function<void(ImportPreview)> m_deliver;
    std::atomic<int> m_latest = 0;
    // Only the one worker uses these two.
    std::shared_ptr<const WeightFile> m_file;
    ReadOptions m_fileOptions;
    QThreadPool m_worker;
};

} // namespace attnlab
