#include "ui/editors/import_preview.h"

#include "core/scene/scene_model.h"

#include <QCoreApplication>

namespace attnlab {

ImportReader::ImportReader(std::string name, std::string bytes, std::function<void(ImportPreview)> deliver)
    : m_name(std::move(name)), m_bytes(std::move(bytes)), m_deliver(std::move(deliver))
{
    m_worker.setMaxThreadCount(1);
}

ImportReader::~ImportReader()
{
    ++m_latest;
    m_worker.waitForDone();
}

void ImportReader::request(const ReadOptions& read, const ImportOptions& options, std::chrono::milliseconds patience)
{
    m_worker.start([this, read, options, number = ++m_latest] {
        if (number != m_latest)
            return;
        QMetaObject::invokeMethod(this, [this, number, preview = previewOf(read, options)] {
            if (number == m_latest)
                m_deliver(preview);
        });
    });
    if (m_worker.waitForDone(static_cast<int>(patience.count())))
        QCoreApplication::sendPostedEvents(this);
}

ImportPreview ImportReader::previewOf(const ReadOptions& read, const ImportOptions& options)
{
    ImportPreview preview;
    try {
        if (!m_file || read != m_fileOptions) {
            m_file = std::make_shared<const WeightFile>(parseWeightFile(m_bytes, read));
            m_fileOptions = read;
        }
        preview.file = m_file;
        preview.import = importWeights(*m_file, options, m_name);
        preview.trace = std::make_shared<const Trace>(evaluate(preview.import.scene));
    } catch (const std::bad_alloc&) {
        preview.error = "there is not enough memory for it";
    } catch (const std::exception& error) {
        preview.error = error.what();
    }
    return preview;
}

} // namespace attnlab
