#include "tests/core/replace_file_fixture.h"

namespace attnlab::test {
namespace {

TEST_F(ReplaceFile, RefusesAMissingFolder)
{
    expectNothingLost(refusalOf(folder.path / "missing/kept"), "No such file");
}

TEST_F(ReplaceFile, KeepsANameInAnyScript)
{
    const std::string name = "注意 Внимание ध्यान 🙂.json";
    replaceFile(folder.path / name, "new");
    EXPECT_EQ(readBytes(folder.path / u"注意 Внимание ध्यान 🙂.json"), "new");
    EXPECT_THAT(refusal([&] { readBytes(folder.path / ("no " + name)); }), testing::HasSubstr("no " + name));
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
