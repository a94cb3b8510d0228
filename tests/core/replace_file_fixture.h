#pragma once

#include "core/files/replace_file.h"
#include "tests/support/model_checks.h"

namespace attnlab::test {

class ReplaceFile : public testing::Test {
protected:
    ReplaceFile() { replaceFile(path, "old"); }

    static std::string refusalOf(const std::filesystem::path& target, int size = 10)
    {
        return refusal([&] { replaceFile(target, std::string(size, 'x')); });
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

} // namespace attnlab::test
