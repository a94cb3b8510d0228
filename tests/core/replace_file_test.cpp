#include "core/files/replace_file.h"
#include "core/files/text_file.h"
#include "tests/support/model_checks.h"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

// These tests need POSIX.

namespace attnlab::test {
namespace {

using std::filesystem::perms;

class ReplaceFile : public testing::Test {
protected:
    ReplaceFile() { replaceFile(path, "old"); }

    static std::string refusalOf(const std::filesystem::path& target, int size = 10)
    {
        return refusal([&] { replaceFile(target, std::string(size, 'x')); });
    }

    /// Root may write anywhere, so it becomes another user. Empty if it cannot.
    std::string refusalToAUser() const
    {
        const uid_t user = geteuid();
        const uid_t nobody = 65534;
        if (user == 0 && seteuid(nobody) != 0)
            return {};
        std::string message = refusalOf(path);
        EXPECT_EQ(seteuid(user), 0);
        return message;
    }

    void expectNothingLost(const std::string& message, const std::string& cause) const
    {
        EXPECT_THAT(message, testing::HasSubstr("kept: cannot be written: " + cause));
        EXPECT_EQ(readBytes(path), "old");
        EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path), {}), 1);
    }

    const ModelFolder folder;
    const std::filesystem::path path = folder.path / "kept";
};

TEST_F(ReplaceFile, LosesNothingWhenRoomRunsOutPartWay)
{
    for (const int size : {200, 1 << 20}) { // within the last buffered block, and long before it
        rlimit before{};
        getrlimit(RLIMIT_FSIZE, &before);
        const rlimit little{100, before.rlim_max};
        const auto handler = std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &little);
        const std::string message = refusalOf(path, size);
        setrlimit(RLIMIT_FSIZE, &before);
        std::signal(SIGXFSZ, handler);
        expectNothingLost(message, "File too large");
    }
}

TEST_F(ReplaceFile, RefusesAMissingFolder)
{
    expectNothingLost(refusalOf(folder.path / "missing/kept"), "No such file");
}

TEST_F(ReplaceFile, RefusesAReadOnlyFolderOrFile)
{
    std::filesystem::permissions(path, perms(0666));
    std::filesystem::permissions(folder.path, perms(0555));
    const std::string ofFolder = refusalToAUser();
    std::filesystem::permissions(path, perms(0444));
    std::filesystem::permissions(folder.path, perms::all);
    if (ofFolder.empty())
        GTEST_SKIP() << "root cannot become another user here";
    expectNothingLost(ofFolder, "Permission denied");
    expectNothingLost(refusalToAUser(), "it is read-only");
}

TEST_F(ReplaceFile, KeepsLinksAndPermissions)
{
    std::filesystem::permissions(path, perms(0640));
    std::filesystem::create_directory(folder.path / "links");
    std::filesystem::create_symlink("../kept", folder.path / "links/first");
    std::filesystem::create_symlink("links/first", folder.path / "second");
    replaceFile(folder.path / "second", "new");
    EXPECT_EQ(std::filesystem::read_symlink(folder.path / "second"), "links/first");
    EXPECT_EQ(readBytes(path), "new");
    EXPECT_EQ(std::filesystem::status(path).permissions(), perms(0640));

    std::filesystem::create_symlink("absent", folder.path / "dangling");
    replaceFile(folder.path / "dangling", "made");
    EXPECT_TRUE(std::filesystem::is_symlink(folder.path / "dangling"));
    EXPECT_EQ(readBytes(folder.path / "absent"), "made");

    std::filesystem::create_symlink("loop", folder.path / "loop");
    EXPECT_THAT(refusalOf(folder.path / "loop"), testing::HasSubstr("loop: cannot be written: Too many levels"));
}

TEST_F(ReplaceFile, WritesAllOfSeveralOrNone)
{
    const std::vector<NamedBytes> files{{path, "new"}, {folder.path / "more/kept", "second"}};
    expectNothingLost(refusal([&] { replaceFiles(files); }), "No such file");
    std::filesystem::create_directory(folder.path / "more");
    replaceFiles(files);
    EXPECT_EQ(readBytes(path), "new");
    EXPECT_EQ(readBytes(folder.path / "more/kept"), "second");
}

TEST_F(ReplaceFile, AStampTellsWhetherTheFileChanged)
{
    const FileStamp stamp(path);
    EXPECT_FALSE(stamp.changedOnDisk());
    const auto time = std::filesystem::last_write_time(path);
    replaceFile(path, "new");
    std::filesystem::last_write_time(path, time + std::chrono::seconds(2));
    EXPECT_TRUE(stamp.changedOnDisk());
    replaceFile(path, "longer");
    std::filesystem::last_write_time(path, time);
    EXPECT_TRUE(stamp.changedOnDisk());
    std::filesystem::remove(path);
    EXPECT_FALSE(stamp.changedOnDisk());
    EXPECT_FALSE(FileStamp().changedOnDisk());
}

} // namespace
} // namespace attnlab::test
