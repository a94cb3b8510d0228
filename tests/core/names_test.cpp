#include "core/base/names.h"

#include <gtest/gtest.h>

namespace attnlab::test {
namespace {

TEST(Names, AGlobMatchesAWholeNameInAnyCase)
{
    for (const char* glob : {"*", "**", "*/HEAD-?", "encoder*2", "encoder/layer-1/head-[1-3]", "*/*/*", "e**2"})
        EXPECT_TRUE(matchesGlob("encoder/layer-1/head-2", glob)) << glob;
    for (const char* glob : {"", "head-*", "*head-", "*head.2", "*head-[", "(.*)"})
        EXPECT_FALSE(matchesGlob("encoder/layer-1/head-2", glob)) << glob;
    EXPECT_TRUE(matchesGlob("문장 (1)+", "문* (?)+"));
}

} // namespace
} // namespace attnlab::test
