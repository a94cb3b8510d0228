#include "core/base/error.h"
#include "core/base/matrix.h"
#include "core/files/replace_file.h"
#include "ui/platform/model_download.h"
#include "ui/platform/phrases.h"

#include <QCryptographicHash>
#include <QDir>
#include <QLockFile>
#include <QNetworkAccessManager>
#include <QNetworkProxyFactory>
#include <QNetworkReply>
#include <QRegularExpression>
#include <QTimer>

// The hub's protocol. HEAD gives a file's commit, size and hash, perhaps on a redirect; GET gives its bytes.

namespace attnlab {
namespace {

constexpr int mostRedirects = 8;
constexpr int mostIdleTries = 3;
constexpr int silenceMilliseconds = 120'000;
constexpr qint64 hashedAtOnce = 4 << 20;

/// Empty unless the header holds a SHA-1 or a SHA-256, so that it is safe in a path.
QString hashIn(const QNetworkReply& reply, const char* header)
{
    static const QRegularExpression hash(R"re(^(?:W/)?"?([0-9a-f]{40}|[0-9a-f]{64})"?$)re");
    return hash.match(QString::fromLatin1(reply.rawHeader(header))).captured(1);
}

int statusOf(const QNetworkReply& reply)
{
    return reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
}

class HubDownload : public ModelDownload {
public:
    HubDownload(const SuggestedModel& model, const std::filesystem::path& cache)
        : m_model(model), m_root(QString::fromStdString(cachedModelRoot(cache, model.name).string()))
    {
        QNetworkProxyFactory::setUseSystemConfiguration(true);
        m_endpoint = qEnvironmentVariable("HF_ENDPOINT").remove(QRegularExpression("/+$"));
        if (m_endpoint.isEmpty())
            m_endpoint = "https://huggingface.co";
        m_state.host = QUrl(m_endpoint).host();
    }

    void start() override
    {
        m_state.phase = State::Phase::Running;
        m_state.cause.clear();
        m_commit.clear();
        m_earlierBytes = 0;
        m_lock.setStaleLockTime(0);
        if (!m_root.mkpath("blobs"))
            return fail(qsay("the folder {folder} cannot be made", QDir::toNativeSeparators(m_root.path())));
        if (!m_lock.isLocked() && !m_lock.tryLock())
            return fail(qsay("another window or command is fetching it"));
        begin(0);
    }

    State state() const override { return m_state; }

private:
    QString fileName() const { return QString::fromStdString(m_model.files()[m_index]); }
    QString finalPath() const { return m_root.filePath("snapshots/" + m_commit + "/" + fileName()); }
    QUrl address() const
    {
        return m_endpoint + QStringLiteral("/%1/resolve/main/%2").arg(QString::fromStdString(m_model.name), fileName());
    }

    static QNetworkRequest requestFor(const QUrl& url)
    {
        QNetworkRequest request(url);
        request.setRawHeader("Accept-Encoding", "identity");
        request.setTransferTimeout(silenceMilliseconds);
        request.setMaximumRedirectsAllowed(mostRedirects);
        return request;
    }

    void fail(const QString& cause)
    {
        m_part.close();
        m_state.phase = State::Phase::Failed;
        m_state.cause = cause;
    }

    void failOn(const QNetworkReply& reply)
    {
        fail(statusOf(reply) >= 400
                 ? qsay("{host} answered {status} for {file}", reply.url().host(), statusOf(reply), fileName())
             : reply.error() == QNetworkReply::OperationCanceledError
                 ? qsay("{host} stopped answering", reply.url().host())
                 : qsay("{file} did not arrive from {host}: {cause}", fileName(), reply.url().host(),
                        reply.errorString()));
    }

    void begin(int index)
    {
        if (index == sizeOf(m_model.files())) {
            m_root.mkpath("refs");
            const std::string cause =
                refusalOf([&] { replaceFile(m_root.filePath("refs/main").toStdU16String(), m_commit.toStdString()); });
            m_state.phase = State::Phase::Done;
            return cause.empty() ? m_lock.unlock() : fail(QString::fromStdString(cause));
        }
        m_index = index;
        m_hash.clear();
        m_size = -1;
        m_idleTries = 0;
        describe(address(), 0);
    }

    /// A large file's own hash and size stand on the redirect to its store.
    void describe(const QUrl& url, int redirects)
    {
        QNetworkRequest request = requestFor(url);
        request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
        QNetworkReply* reply = m_network.head(request);
        QObject::connect(reply, &QNetworkReply::finished, &m_context, [=, this] {
            reply->deleteLater();
            const QUrl next = url.resolved(QUrl::fromEncoded(reply->rawHeader("Location")));
            const bool redirected = statusOf(*reply) / 100 == 3;
            if (reply->error() != QNetworkReply::NoError)
                return failOn(*reply);
            const QString commit = hashIn(*reply, "X-Repo-Commit");
            if (!commit.isEmpty() && !m_commit.isEmpty() && commit != m_commit)
                return fail(qsay("the model changed while it was being fetched"));
            m_commit = commit.isEmpty() ? m_commit : commit;
            if (m_hash.isEmpty())
                m_hash = hashIn(*reply, reply->hasRawHeader("X-Linked-ETag") || redirected ? "X-Linked-ETag" : "ETag");
            if (const QByteArray size = reply->rawHeader(
                    reply->hasRawHeader("X-Linked-Size") || redirected ? "X-Linked-Size" : "Content-Length");
                m_size < 0 && !size.isEmpty())
                m_size = size.toLongLong();
            if (!m_hash.isEmpty() && m_size >= 0)
                return prepare();
            if (redirected && redirects < mostRedirects && (next.scheme() == "https" || next.scheme() == url.scheme()))
                return describe(next, redirects + 1);
            fail(qsay("{host} gives no size and hash for {file}, so it cannot be checked", url.host(), fileName()));
        });
    }

    void prepare()
    {
        m_commit = m_commit.isEmpty() ? "main" : m_commit;
        if (const QFileInfo whole(finalPath()); whole.exists() && whole.size() == m_size) {
            m_earlierBytes += m_size;
            return begin(m_index + 1);
        }
        m_part.setFileName(m_root.filePath("blobs/" + m_hash + ".part"));
        if (!m_part.open(QIODevice::ReadWrite | QIODevice::Unbuffered))
            return fail(qsay("{file} cannot be written: {cause}", m_part.fileName(), m_part.errorString()));
        std::error_code unknown; // the room then counts as unlimited
        if (std::cmp_greater(m_size - m_part.size(),
                             std::filesystem::space(m_root.path().toStdU16String(), unknown).available))
            return fail(qsay("the disk has no room for {megabytes} MB", m_size / 1'000'000));
        m_part.size() >= m_size ? check() : transfer();
    }

    void transfer()
    {
        const qint64 before = m_part.size();
        m_part.seek(before);
        QNetworkRequest request = requestFor(address());
        if (before > 0)
            request.setRawHeader("Range", "bytes=" + QByteArray::number(before) + "-");
        QNetworkReply* reply = m_network.get(request);
        QObject::connect(reply, &QNetworkReply::readyRead, &m_context, [=, this, fresh = true]() mutable {
            const QByteArray bytes = reply->readAll();
            if (statusOf(*reply) / 100 != 2 || !m_part.isOpen())
                return;
            if (std::exchange(fresh, false) && statusOf(*reply) != 206) // it sends the whole file after all
                m_part.resize(0);
            if (m_part.write(bytes) != bytes.size())
                fail(qsay("{file} cannot be written: {cause}", m_part.fileName(), m_part.errorString()));
            if (!m_part.isOpen() || m_part.size() > m_size)
                return reply->abort();
            m_state.bytes = m_earlierBytes + m_part.size();
        });
        QObject::connect(reply, &QNetworkReply::finished, &m_context, [=, this] {
            reply->deleteLater();
            if (!m_part.isOpen())
                return;
            m_idleTries = m_part.size() > before ? 0 : m_idleTries + 1;
            if (m_part.size() >= m_size)
                check();
            else if (m_idleTries < mostIdleTries && statusOf(*reply) < 400)
                transfer();
            else if (reply->error() == QNetworkReply::NoError)
                fail(qsay("{file} is shorter than {host} said", fileName(), m_state.host));
            else
                failOn(*reply);
        });
    }

    /// A large file has its SHA-256, and a small one the SHA-1 that Git gives it.
    void check()
    {
        const bool ofGit = m_hash.size() == 40;
        const auto hash =
            std::make_shared<QCryptographicHash>(ofGit ? QCryptographicHash::Sha1 : QCryptographicHash::Sha256);
        if (ofGit)
            hash->addData("blob " + QByteArray::number(m_size) + '\0');
        m_part.seek(0);
        checkOn(hash);
    }

    void checkOn(const std::shared_ptr<QCryptographicHash>& hash)
    {
        if (const QByteArray bytes = m_part.read(hashedAtOnce); !bytes.isEmpty()) {
            hash->addData(bytes);
            return QTimer::singleShot(0, &m_context, [=, this] { checkOn(hash); });
        }
        if (m_part.size() != m_size || hash->result().toHex() != m_hash.toLatin1()) {
            m_part.remove();
            return fail(qsay("{file} arrived damaged: it does not match its hash, and was discarded", fileName()));
        }
        m_root.mkpath("snapshots/" + m_commit);
        QFile::remove(finalPath());
        if (!m_part.rename(finalPath()))
            return fail(qsay("{file} cannot be written: {cause}", finalPath(), m_part.errorString()));
        m_earlierBytes += m_size;
        begin(m_index + 1);
    }

    const SuggestedModel& m_model;
    QDir m_root;
    QLockFile m_lock{m_root.filePath("attnlab.lock")};
    QString m_endpoint;
    State m_state;
    QString m_commit;
    qint64 m_earlierBytes = 0;
    // Of the file at hand:
    int m_index = 0;
    QString m_hash;
    qint64 m_size = -1;
    int m_idleTries = 0;
    QFile m_part;

    QNetworkAccessManager m_network;
    QObject m_context; ///< it goes first, so that no reply calls back afterwards
};

} // namespace

std::unique_ptr<ModelDownload> ModelDownload::of(const SuggestedModel& model, const std::filesystem::path& cache)
{
    return std::make_unique<HubDownload>(model, cache);
}

} // namespace attnlab
