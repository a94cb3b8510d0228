#include "core/files/text_file.h"
#include "core/formats/trace_output.h"
#include "tests/support/scenes.h"

#include <nlohmann/json.hpp>

// Each fixture holds the numbers that an example's source printed, and their tolerance.

namespace attnlab::test {
namespace {

class Published : public testing::TestWithParam<std::string> {};

TEST_P(Published, GivesTheNumbersThatItsSourcePrinted)
{
    const auto expected =
        nlohmann::json::parse(readText(sourcePath("tests/fixtures/published/" + GetParam() + ".expect.json")));
    const Trace trace = evaluate(example(GetParam()));
    const SiteNumbers& numbers = trace.sites.at(0).numbers;
    int compared = 0;
    for (const auto& [name, actual] : std::map<std::string, Matrix>{{"scores", numbers.derived()->scores},
                                                                    {"weights", numbers.weights()},
                                                                    {"context", numbers.derived()->contexts},
                                                                    {"output", trace.result.value_or(Matrix())}}) {
        const auto rows = expected.value(name, std::vector<std::vector<double>>());
        for (int r = 0; r < sizeOf(rows); ++r, ++compared) {
            const int row = expected.contains("rows") ? expected["rows"][r].get<int>() : r;
            ASSERT_LT(row, actual.rows()) << name;
            const Matrix printed(MatrixSpan<const double>{rows[r].data(), 1, sizeOf(rows[r]), 0});
            EXPECT_TRUE(near(actual.middleRows(row, 1), printed, expected["tolerance"])) << name << " row " << row;
        }
    }
    EXPECT_GT(compared, 0);
}

INSTANTIATE_TEST_SUITE_P(Examples, Published, testing::ValuesIn(namesIn("tests/fixtures/published")));

} // namespace
} // namespace attnlab::test
