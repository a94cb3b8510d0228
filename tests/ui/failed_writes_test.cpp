#include "core/files/replace_file.h"
#include "core/files/text_file.h"
#include "tests/support/checks.h"
#include "ui/export/write_file.h"

#include <QDir>
#include <QTemporaryDir>

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

// Every file goes through writeFile or replaceFile. These tests need POSIX.

namespace attnlab::test {
namespace {

class FailedWrite : public testing::Test {
protected:
    FailedWrite() { replaceFile(path, "old"); }

    /// What each of the two writers says.
    static std::vector<std::string> refusalsOf(const std::string& target, int size)
    {
        const QByteArray bytes(size, 'x');
        return {refusal([&] { replaceFile(target, bytes.toStdString()); }),
                refusal([&] { writeFile(QString::fromStdString(target), bytes); })};
    }

    void expectNothingLost(const std::vector<std::string>& refusals, const std::string& cause) const
    {
        EXPECT_THAT(refusals, testing::Each(testing::HasSubstr("kept: cannot be written: " + cause)));
        EXPECT_EQ(readBytes(path), "old");
        EXPECT_EQ(QDir(folder.path()).entryList(QDir::Files | QDir::Hidden), QStringList{"kept"});
    }

    const QTemporaryDir folder;
    const std::string path = folder.filePath("kept").toStdString();
};

TEST_F(FailedWrite, WhenRoomRunsOutPartWay)
{
    for (const int size : {200, 1 << 20}) { // within the last buffered block, and long before it
        rlimit before{};
        getrlimit(RLIMIT_FSIZE, &before);
        const rlimit little{100, before.rlim_max};
        const auto handler = std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &little);
        const std::vector<std::string> refusals = refusalsOf(path, size);
        setrlimit(RLIMIT_FSIZE, &before);
        std::signal(SIGXFSZ, handler);
        expectNothingLost(refusals, "File too large");
    }
}

TEST_F(FailedWrite, InAMissingFolder)
{
    expectNothingLost(refusalsOf(folder.filePath("missing/kept").toStdString(), 10), "No such file");
}

TEST_F(FailedWrite, InAReadOnlyFolder)
{
    using std::filesystem::perms;
    const uid_t user = geteuid();
    const uid_t nobody = 65534; // root may write anywhere
    if (user == 0 && seteuid(nobody) != 0)
        GTEST_SKIP() << "root cannot become another user here";
    std::error_code ignored;
    std::filesystem::permissions(folder.path().toStdString(), perms::owner_read | perms::owner_exec, ignored);
    const std::vector<std::string> refusals = refusalsOf(path, 10);
    ASSERT_EQ(seteuid(user), 0);
    std::filesystem::permissions(folder.path().toStdString(), perms::owner_all);
    expectNothingLost(refusals, "Permission denied");
}

} // namespace
} // namespace attnlab::test
