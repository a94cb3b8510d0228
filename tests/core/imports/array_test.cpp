#include "core/files/csv.h"
#include "core/formats/import/weight_readers.h"
#include "tests/support/imports.h"

#include <numeric>

namespace attnlab::test {
namespace {

using testing::HasSubstr;

TEST(Arrays, EveryTypeOrderAndContainerHoldsTheSameWeights)
{
    for (const char* name : {"array-half.npy", "array-big-fortran.npy", "array-double.npy", "archive.npz",
                             "archive-compressed.npz", "json-nested.json", "json-bertviz.json"})
        EXPECT_EQ(firstStack(readBytes(importFixture(name))).matrices.at(0), recorded::weights) << name;
}

TEST(Arrays, WordsBesideTheNumbersAreTheirLabels)
{
    for (const char* name : {"archive.npz", "json-bertviz.json"}) {
        const WeightStack stack = firstStack(readBytes(importFixture(name)));
        EXPECT_EQ(stack.queries, recorded::queries) << name;
        EXPECT_EQ(stack.keys, recorded::keys) << name;
    }
}

TEST(Arrays, AnotherOfAnArchiveCanBeChosen)
{
    const std::string bytes = readBytes(importFixture("archive.npz"));
    EXPECT_EQ(firstStack(bytes, {.array = "loss"}).matrices.at(0), (Matrix{{1, 1, 1}}));
    EXPECT_THAT(refusal([&] { firstStack(bytes, {.array = "gain"}); }), HasSubstr("loss, attention"));
}

TEST(Arrays, AnExportHasTheBytesThatNumPyWrites)
{
    EXPECT_EQ(npyBytes(recorded::weights), readBytes(importFixture("array-double.npy")));
}

TEST(Arrays, ARefusalNamesThePlaceAndTheCause)
{
    const std::string archive = readBytes(importFixture("archive.npz"));
    for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
             {npyStart("<f8", "(2, 2)") + "short", "is cut short"},
             {npyStart("<c16", "(1,)"), "complex numbers"},
             {npyStart("|O", "(1,)"), "Python objects"},
             {npyStart("<f8", "(0, 3)"), "is empty"},
             {archive.substr(0, archive.size() / 2), "damaged or incomplete"},
             {"[[1, 0], [1]]", "[1]: the length is 1, but the row above has 2"},
             {R"({"weights": [[1, "x"]]})", "weights[0][1]: expected a number"},
             {R"({"weights": [[1, 0, 0]], "keys": ["a", "b"]})", "3 columns, 2 labels"},
             {"0 ||| a ||| 0 ||| b c ||| 0 0\n0.5 0.5\n1\n", "line 3: 1 number, but the rows above have 2"}})
        EXPECT_THAT(importRefusal(bytes), HasSubstr(cause));
}

TEST(Arrays, ABrokenSceneIsNotTakenForWeights)
{
    EXPECT_TRUE(isAttnlabJson("// my scene\n{\"attnlab\": 1}"));
    EXPECT_FALSE(isAttnlabJson(R"({"weights": [[1]], "keys": ["attnlab"]})"));
}

TEST(Arrays, ALimitIsNamedBeforeTheNumbersAreLookedFor)
{
    for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
             {npyStart("<f8", "(100000, 100000)"), "limit of 4096 × 4096"},
             {npyStart("<f8", "(4294967296, 4294967296, 1, 1)"), "limit of 10000"},
             {npyStart("|u1", "(9, 4096, 4096)"), "limit of 134217728"},
             {npyStart("<f8", "(1, 1, 1, 1, 1, 1)"), "6 dimensions, past the limit of 5"},
             {readBytes(importFixture("archive-overlong.npz")), "unpacks to more than the limit"},
             {"[" + repeatedText("[0],", 4097) + "not yet read", "more than 4096 rows"},
             {"[" + repeatedText("[0 1]\n", 5000) + "]", "limit of 4096"},
             {repeatedText("[", 100000), "limit of 64"},
             {"[[" + repeatedText("0,", 4096) + "0]]", "limit of 4096"}})
        EXPECT_THAT(importRefusal(bytes), HasSubstr(cause));
}

TEST(Arrays, OtherProjectsFilesHoldWhatNumPyReadsFromThem)
{
    const auto folder = outsideData("data");
    if (!folder)
        GTEST_SKIP() << "ATTNLAB_TEST_DATA is not set";
    const std::vector<CsvRow> rows = parseCsv(readText(*folder / "npy/EXPECTED.tsv"), {'\t'});
    ASSERT_GT(rows.size(), 50U);
    for (const CsvRow& row : std::span(rows).subspan(1)) {
        const Labels& field = row.fields; // file, member, dtype, order, shape, first, last, sum
        SCOPED_TRACE(field[0] + " " + field[1]);
        const auto read = [&] {
            return firstStack(readBytes(*folder / field[0]), {.array = field[1].substr(0, field[1].find('.'))});
        };
        if (field.at(5).empty()) {
            EXPECT_THAT(refusal(read), HasSubstr("the array holds"));
            continue;
        }
        const WeightStack stack = read();
        double sum = 0;
        for (const Matrix& matrix : stack.matrices)
            sum = std::accumulate(matrix.values().begin(), matrix.values().end(), sum);
        EXPECT_THAT(stack.matrices.front().values().front(), testing::NanSensitiveDoubleEq(std::stod(field[5])));
        EXPECT_THAT(stack.matrices.back().values().back(), testing::NanSensitiveDoubleEq(std::stod(field[6])));
        EXPECT_THAT(sum, testing::NanSensitiveDoubleEq(std::stod(field[7])));
    }
}

} // namespace
} // namespace attnlab::test
