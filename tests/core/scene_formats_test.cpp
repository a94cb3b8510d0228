#include "core/base/number_text.h"
#include "core/formats/import/matrix_text.h"
#include "core/formats/trace_output.h"
#include "tests/support/scenes.h"

#include <nlohmann/json.hpp>

namespace attnlab::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string vectorsFile(const std::string& keys, const std::string& more = "")
{
    return fmt::format(R"({{"attnlab": 1, "model": "vectors", "queries": {{"rows": [[1, 0]]}}, "keys": {}{}}})", keys,
                       more);
}

TEST(SceneFile, ABrokenOneNamesThePlaceAndTheCause)
{
    const std::string keys = R"({"rows": [[1, 2], [3, 4]]})";
    std::string many = "[0, 0]";
    for (int i = 0; i < 2048; ++i)
        many += ", [0, 0]";
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {"", "empty"},
             {"{\n\"attnlab\": 1,,", "line 2, column"},
             {"[]", "expected an object"},
             {R"({"attnlab": 2})", "newer Attention Lab: its format version is 2"},
             {R"({"attnlab": 1, "model": "vectors"})", "needs “queries”"},
             {vectorsFile(R"({"rows": [[1, 2], [3]]})"), "keys.rows[1] has the length 1, but the first row has 2"},
             {vectorsFile(R"({"rows": [[1, "x"]]})"), "keys.rows[0][1]: expected a number, found \"x\""},
             {vectorsFile(R"({"rows": [[1, 1e999]]})"), "overflow"},
             {vectorsFile(R"({"labels": ["a"], "rows": [[1, 2], [3, 4]]})"), "1 labels for 2 rows"},
             {vectorsFile(keys, R"(, "values": {"rows": [[1]]})"), "values has 1 row, but needs 2"},
             {vectorsFile(keys, R"(, "score": {"kind": "luong"})"), "score.kind: unknown score “luong”"},
             {vectorsFile(keys, R"(, "score": {"kind": "general"})"), "needs the parameter W"},
             {R"({"attnlab": 1, "model": "vectors", "querys": [[1]]})", "did you mean “queries”?"},
             {vectorsFile(keys, R"(, "normalizer": {"temperature": 0})"), "above 0"},
             {vectorsFile(keys, R"(, "mask": {"padding": [2]})"), "mask.padding names key 2"},
             {vectorsFile(keys, R"(, "mask": {"blocked": [[0, 1, 0]]})"), "mask.blocked has 3 columns, but needs 2"},
             {vectorsFile(keys, R"(, "mask": {"blocked": [[0, 2]]})"), "mask.blocked[0][1]"},
             {vectorsFile(keys, R"(, "keys": 1)"), "“keys” appears twice"},
             {vectorsFile("{\"rows\": [" + many + "]}"), "limit of 2048"},
             {std::string(65, '[') + std::string(65, ']'), "limit of 64"}})
        EXPECT_THAT(refusal([&text = text] { parseScene(text); }), HasSubstr(cause));
    EXPECT_THAT(refusal([] { readScene(sourcePath("LICENSE")); }), HasSubstr("LICENSE: not valid JSON"));
}

TEST(SceneFile, TheLargestSizesAreAcceptedAndLargerOnesRefusedUncomputed)
{
    Scene scene{.model = "self-attention", .inputs = {{"inputs", {{}, Matrix(2048, 1)}}}, .settings = {{"heads", 64}}};
    for (const char* key : {"Wq", "Wk", "Wv"})
        scene.put(key, Matrix(1, 64));
    EXPECT_EQ(parseScene(sceneText(scene)), scene);
    scene = example("black-cat");
    scene.settings["max_steps"] = 2049;
    EXPECT_THAT(refusal([&] { parseScene(sceneText(scene)); }), HasSubstr("limit of 2048"));
}

TEST(SceneFile, ScoresThatOverflowAreRefused)
{
    for (const char* inputs : {R"("vectors", "queries": [1e308], "keys": [1e308])",
                               R"("pooling", "inputs": [9], "W": [9, 9], "b": [0, 0], "u": [1e308, 1e308])"})
        EXPECT_THAT(refusal([&] { evaluate(parseScene(fmt::format(R"({{"attnlab": 1, "model": {}}})", inputs))); }),
                    HasSubstr("overflows"));
}

TEST(SceneFile, TypedShorthandsGiveTheSameScene)
{
    EXPECT_EQ(
        parseScene(R"({"AttnLab": 1, "Model": "Vectors", "Queries": [1, 0], "KEYS": [[1, 2]], "score": "Scaled Dot"})"),
        parseScene(vectorsFile(R"({"rows": [[1, 2]]})", R"(, "score": {"kind": "scaled-dot"})")));
}

TEST(SceneFile, AnEmptyTableTakesTheWidthOfTheOthers)
{
    const Trace trace = evaluate(parseScene(vectorsFile(R"({"rows": []})")));
    EXPECT_EQ(trace.sites[0].numbers.derived()->contexts, Matrix(1, 2));
}

TEST(NumberBlock, ReadsWhatPeopleCopy)
{
    const Matrix expected{{1.5, -2}, {0.25, 40}};
    for (const char* text : {"1.5\t-2\n0.25\t40\n", "1.5,-2\r\n0.25,40\r\n", "1,5;-2\n0,25;40",
                             "1,5\t−2\n\n0,25\t40\t\n\t\n", "1.5  -2\n0.25 4e1", "1.5, -2\n0.25, 40",
                             "[[ 1.5  -2.  ]\n [ 0.25 40.  ]]", "array([[1.5, -2.],\n [0.25,\n 40.]], dtype=float32)",
                             "tensor([[1.5, -2], [.25, 40]], grad_fn=<MmBackward0>)", "[1.5 -2; 0.25 40]",
                             "Table 2: my keys\nx\ty\n1.5\t-2\n0.25\t40"})
        EXPECT_EQ(parseNumberBlock(text).numbers, expected) << text;
    EXPECT_EQ(parseNumberBlock("0,5\n2\n").numbers, (Matrix{{0.5}, {2}}));
    EXPECT_EQ(parseNumberBlock("1\t1\n50%\t50%").numbers, (Matrix{{1, 1}, {0.5, 0.5}}));
    EXPECT_EQ(parseNumber("50%"), 0.5);
    for (const char* text :
         {"[CLS]\t1.5\t-2\ncat\t0.25\t40", "Keys\n\t0\t1\n[CLS]\t1.5\t-2\ncat\t0.25\t40",
          "word,x,y\n[CLS],1.5,-2\n\"cat\",0.25,40", "       0     1\n[CLS]  1.5  -2\ncat   0.25  40"}) {
        EXPECT_EQ(parseNumberBlock(text).numbers, expected) << text;
        EXPECT_THAT(parseNumberBlock(text).labels, ElementsAre("[CLS]", "cat")) << text;
    }
}

TEST(NumberBlock, RefusesWithThePlaceAndTheCause)
{
    for (const auto& [text, cause] :
         std::vector<std::pair<std::string, std::string>>{{" \n", "no numbers"},
                                                          {"1\t2\n3\tnan", "row 2, column 2 is NaN"},
                                                          {"1\t2\n3", "line 2 has 1 number"},
                                                          {"1\tx\n3\t4", "both words and numbers"},
                                                          {"1,000\t2", "thousands separator"},
                                                          {"[[1, 2, ..., 9]]", "leaves numbers out"},
                                                          {"[[1, 2], [3,", "brackets"},
                                                          {"[[[1], [2]], [[3], [4]]]", "2 matrices"}})
        EXPECT_THAT(refusal([&text = text] { parseNumberBlock(text); }), HasSubstr(cause));
}

TEST(NumberText, ShowsARealMinusAndNoNegativeZero)
{
    EXPECT_EQ(numberText(-1.456, 2), "−1.46");
    EXPECT_EQ(numberText(-0.001, 2), "0.00");
    EXPECT_EQ(numberText(4321.4, 2), "4321");
    EXPECT_EQ(numberText(-2.5e120, 2), "−2.5e120");
}

TEST(TraceOutput, JsonHasNullForBlockedScoresAndFullPrecision)
{
    const Trace trace = evaluate(example("keras-causal"));
    const auto site = nlohmann::json::parse(traceJson(trace, matchingSites(trace, "att*")))["sites"].at(0);
    EXPECT_TRUE(site["scores"][0][1].is_null());
    EXPECT_EQ(site["weights"][1][0].get<double>(), trace.sites[0].numbers.weight(1, 0));
    EXPECT_THAT(refusal([&] { matchingSites(trace, "head-*"); }), HasSubstr("attention"));
}

} // namespace
} // namespace attnlab::test
