#include "tests/core/replace_file_fixture.h"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

namespace attnlab::test {
namespace {

using std::filesystem::perms;

/// Root may write anywhere, so it becomes another user. Empty if it cannot.
std::string refusalToAUser(const std::filesystem::path& path)
{
    const uid_t user = geteuid();
    const uid_t nobody = 65534;
    if (user == 0 && seteuid(nobody) != 0)
        return {};
    std::string message = refusal([&] { replaceFile(path, "new"); });
    EXPECT_EQ(seteuid(user), 0);
    return message;
}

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

TEST_F(ReplaceFile, RefusesAReadOnlyFolderOrFile)
{
    std::filesystem::permissions(path, perms(0666));
    std::filesystem::permissions(folder.path, perms(0555));
    const std::string ofFolder = refusalToAUser(path);
    std::filesystem::permissions(path, perms(0444));
    std::filesystem::permissions(folder.path, perms::all);
    if (ofFolder.empty())
        GTEST_SKIP() << "root cannot become another user here";
    expectNothingLost(ofFolder, "Permission denied");
    expectNothingLost(refusalToAUser(path), "it is read-only");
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

} // namespace
} // namespace attnlab::test
