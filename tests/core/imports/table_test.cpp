#include "core/formats/import/matrix_text.h"
#include "core/formats/trace_output.h"
#include "tests/support/imports.h"

#include <numeric>

namespace attnlab::test {
namespace {

using testing::HasSubstr;

TEST(Tables, ThoseOfPandasKeepLabelsThatLookLikeSomethingElse)
{
    for (const char* name : {"table-pandas.csv", "table-tabs.tsv", "table-german.csv", "table-no-corner.txt"}) {
        const WeightStack stack = firstStack(readBytes(importFixture(name)));
        EXPECT_EQ(stack.matrices.at(0), recorded::weights) << name;
        EXPECT_EQ(stack.queries, recorded::queries) << name;
        EXPECT_EQ(stack.keys, recorded::keys) << name;
    }
    const WeightStack numbered = firstStack(readBytes(importFixture("table-numbered.csv")));
    EXPECT_EQ(numbered.matrices.at(0), recorded::weights);
    EXPECT_EQ(numbered.keys, (Labels{"0", "1", "2", "3"}));
}

TEST(Tables, ThoseOfNumPyHaveNoLabels)
{
    for (const char* name : {"table-savetxt.txt", "table-printed.txt"}) {
        const WeightStack stack = firstStack(readBytes(importFixture(name)));
        EXPECT_EQ(stack.matrices.at(0), recorded::weights) << name;
        EXPECT_TRUE(stack.queries.empty() && stack.keys.empty()) << name;
    }
}

TEST(Tables, OneTableAsPeopleSaveIt)
{
    for (const char* text :
         {"\"\",\"the\",\"cat\"\n\"le\",0.75,0.25\n\"chat\",-0.1,1\n", // R's write.csv
          "\"the\" \"cat\"\n\"le\" 0.75 0.25\n\"chat\" -0.1 1\n",      // and write.table
          "\xEF\xBB\xBF;the;cat\r\nle;0,75;0,25\r\nchat;-0,1;1\r\n",
          "|      |   the |   cat |\n|:-----|------:|------:|\n| le   |  0.75 |  0.25 |\n| chat | -0.1  |  1    |\n",
          "sep=;\n;the;cat\nle;0,75;0,25\nchat;-0,1;1\n",
          "Head 3,,\n,,\n,the,cat\nle,75%,25%\n,,\nchat,−10%,100%\n,,\n",
          "word\tthe\tcat\rle\t75,0 %\t25,0 %\rchat\t-10,0 %\t100,0 %\r",
          ",the,cat\nle,\"0,75\",\"0,25\"\nchat,\"-0,1\",1", ",,,\n,,the,cat\n,le,.75,.25\n,chat,-.1,1\n",
          "       the   cat\nle    0.75  0.25\nchat -0.10  1.00\n",
          ", the, cat,\nle, 7.5E-01, +0.25,\nchat, -1e-1, 1,\n"}) {
        SCOPED_TRACE(text);
        const WeightStack stack = firstStack(text);
        EXPECT_EQ(stack.matrices.at(0), (Matrix{{0.75, 0.25}, {-0.1, 1}}));
        EXPECT_EQ(stack.queries, (Labels{"le", "chat"}));
        EXPECT_EQ(stack.keys, (Labels{"the", "cat"}));
    }
    EXPECT_EQ(importedScene("Head 3,,\n,the,cat\nle,1,0\n").title, "Head 3");
}

TEST(Tables, ALabelMayBeEmpty)
{
    EXPECT_EQ(firstStack(",cat,\nle,0.5,0.5\n").keys, (Labels{"cat", ""}));
    EXPECT_EQ(firstStack(",a,b\n,0.5,0.5\nx,0.25,0.75\n").queries, (Labels{"", "x"}));
    EXPECT_EQ(firstStack(",,b\nx,0.5,0.5\n,0.25,0.75\n").keys, (Labels{"", "b"}));
}

TEST(Tables, TheUserOverrulesWhatWasJudged)
{
    const char* text = "1,2,3\n4,5,6\n7,8,9\n";
    EXPECT_EQ(firstStack(text).matrices.at(0), (Matrix{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}));
    const WeightStack stack = firstStack(text, {.header = true, .rowLabels = true});
    EXPECT_EQ(stack.matrices.at(0), (Matrix{{5, 6}, {8, 9}}));
    EXPECT_EQ(stack.queries, (Labels{"4", "7"}));
    EXPECT_EQ(stack.keys, (Labels{"2", "3"}));
}

TEST(Tables, MissingAndInfiniteCellsStayWhatTheyAre)
{
    const Matrix numbers = firstStack(",a,b,c\nx,NA,0.5,\ny,-inf,Inf,nan\n").matrices.at(0);
    EXPECT_TRUE(std::isnan(numbers(0, 0)) && std::isnan(numbers(0, 2)) && std::isnan(numbers(1, 2)));
    EXPECT_EQ(numbers(1, 0), -HUGE_VAL);
    EXPECT_EQ(numbers(1, 1), HUGE_VAL);
}

TEST(Tables, ARefusalNamesThePlaceAndTheCause)
{
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {" \n", "is empty"},
             {"Dear colleague,\nhere they are.\n", "no table of numbers"},
             {"0.1,0.2,0.7\n\n0.5,0.5\n0.3,0.3,0.4\n", "line 3 has 2 numbers, but the other rows have 3"},
             {"a,b,c\n.2,.2,.2,.2,.2\n.2,.2,.2,.2,.2\n", "line 1: 5 columns, 3 labels"},
             {",a,b\nx,0.5,0.5\ny,0.5,oops\n", "line 3, column 3: “oops” is not a number"},
             {",a,b\n,%,%\nx,0.5,0.5\n", "lines 1 and 2 both look like the header"},
             {"0,5;1.234\n0,5;2\n", "thousands separator"},
             {",caf\xE9,b\nx,0.5,0.5\n", "save it as UTF-8"},
             {std::string{'\xFF', '\xFE', '1', '\0', '2'}, "damaged UTF-16"},
             {std::string{'\xFF', '\xFE', '1', '\xD8'}, "damaged UTF-16"},
             {repeatedText("0.5,", 4096) + "0.5\n", "4097 columns, past the limit of 4096"},
             {repeatedText("0.5,0.5\n", 4097), "line 4097 is past the limit of 4096"}})
        EXPECT_THAT(importRefusal(text), HasSubstr(cause));
}

TEST(Tables, AnExportReadsBackUnchangedWhateverItsLabels)
{
    const Labels awkward{"=1+1", "+",   "-1",  "@a",   "'=",  "'",    "NA",  "1", "0.5", ",", "\"",
                         ";",    "a b", " a ", "a\nb", "\tx", "<b>&", "قطة", "🐈", "#",   "[", "|||"};
    Random random(1);
    for (int round = 0; round < 400; ++round) {
        const auto draw = [&] {
            Labels labels(1 + random.below(4));
            std::generate(labels.begin(), labels.end(), [&] { return awkward[random.below(sizeOf(awkward))]; });
            return labels;
        };
        Site site{.queries = {.labels = draw()}, .keys = {.labels = draw()}};
        Matrix weights = randomMatrix(sizeOf(site.queries.labels), sizeOf(site.keys.labels), random);
        for (int r = 0; r < weights.rows(); ++r) { // to sum to 1
            const std::span<double> row = weights.row(r);
            row[0] = 1 - std::accumulate(row.begin() + 1, row.end(), 0.0);
        }
        const std::string csv = matrixCsv({weights, site.queries.labels, site.keys.labels}, false);
        SCOPED_TRACE(csv);
        for (const char* before : {",", ",\"", "\n", "\n\""})
            for (const std::string formula : {"=1", "@a"})
                EXPECT_THAT(csv, testing::Not(testing::HasSubstr(before + formula)));
        WeightStack stack;
        ASSERT_EQ(refusal([&] { stack = firstStack(csv); }), "(not refused)");
        ASSERT_EQ(stack.queries, site.queries.labels);
        ASSERT_EQ(stack.keys, site.keys.labels);
        ASSERT_EQ(stack.matrices.at(0), weights);
    }
}

} // namespace
} // namespace attnlab::test
