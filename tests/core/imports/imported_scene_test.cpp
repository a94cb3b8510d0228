#include "core/formats/trace_output.h"
#include "tests/support/imports.h"

#include <nlohmann/json.hpp>

#include <sstream>

namespace attnlab::test {
namespace {

using testing::HasSubstr;

TEST(ImportedScene, LeadingAxesBecomeSites)
{
    // arange(48) in the shape 2 × 3 × 2 × 2 × 2
    const std::string bytes = readBytes(importFixture("array-five-axes.npy"));
    const auto weightsAt = [&](const std::string& axes, const std::string& site) {
        const Trace trace = evaluate(importedScene(bytes, {.axes = axes}));
        EXPECT_EQ(trace.sites.size(), 12U);
        return trace.sites[trace.siteIndex(site)].numbers.weights();
    };
    EXPECT_EQ(weightsAt("sentence,layer,head", "sentence-2/layer-1/head-2"), (Matrix{{28, 29}, {30, 31}}));
    EXPECT_EQ(weightsAt("layer,sentence,head", "sentence-2/layer-1/head-2"), (Matrix{{12, 13}, {14, 15}}));
    EXPECT_THAT(importRefusal(bytes, {.axes = "head"}), HasSubstr("sentence,layer,head"));
}

TEST(ImportedScene, AlignmentTextHasASiteForEachSentence)
{
    const Trace trace = evaluate(importedScene(readBytes(importFixture("alignments.txt"))));
    ASSERT_EQ(trace.sites.size(), 2U);
    EXPECT_EQ(trace.sites[0].queries.labels, (Labels{"le", "chat", "</s>"}));
    EXPECT_EQ(trace.sites[0].numbers.weight(2, 1), 0.25);
    EXPECT_EQ(trace.sites[1].keys.labels, Labels{"yes"});
}

TEST(ImportedScene, NothingIsTransposedOrNormalizedInSilence)
{
    const char* byColumn = "0.2,0.5\n0.8,0.5\n";
    EXPECT_EQ(weightsOf(importedScene(byColumn)), (Matrix{{0.2, 0.5}, {0.8, 0.5}}));
    EXPECT_THAT(evaluate(importedScene(byColumn)).notice, HasSubstr("The columns sum to 1"));
    const Trace turned = evaluate(importedScene(byColumn, {.transpose = true}));
    EXPECT_EQ(turned.sites[0].numbers.weights(), (Matrix{{0.2, 0.8}, {0.5, 0.5}}));
    EXPECT_EQ(turned.notice, "");
    const Trace neither = evaluate(importedScene("0.5,3.5\n-2.0,0.1\n"));
    EXPECT_THAT(neither.notice, HasSubstr("Neither"));
    EXPECT_EQ(neither.weightScale, (WeightScale{-2, 3.5}));
    EXPECT_EQ(evaluate(importedScene("0.01,0.03\n")).notice,
              "Neither the rows nor the columns sum to 1. The scale is 0.00 to 0.04.");
    EXPECT_THAT(evaluate(importedScene("0.2,0.8\n0.5,0.5\n0.7,1.3\n")).notice, HasSubstr("last row is the sum"));
}

TEST(ImportedScene, LabelsAreTypedOrListedAndMustFit)
{
    const char* padded = "0.5,0.25,0.25,0,0\n0.1,0.9,0,0,0\n0,0,0,0,0\n";
    const Site site =
        evaluate(importedScene(padded, {.trimPadding = true, .queries = "le\r\nchat\r\n", .keys = "the cat ."}))
            .sites.at(0);
    EXPECT_EQ(site.numbers.weights(), (Matrix{{0.5, 0.25, 0.25}, {0.1, 0.9, 0}}));
    EXPECT_EQ(site.queries.labels, (Labels{"le", "chat"}));
    EXPECT_EQ(site.keys.labels, (Labels{"the", "cat", "."}));
    EXPECT_EQ(weightsOf(importedScene(padded, {.trimPadding = true})), site.numbers.weights());
    EXPECT_EQ(importRefusal(padded, {.keys = "the black cat"}),
              "5 columns, 3 labels: --trim-padding drops the empty ones");
}

TEST(ImportedScene, StepsRowByRowAndPrintsOnlyWeights)
{
    const Trace trace = evaluate(importedScene(readBytes(importFixture("table-pandas.csv"))));
    ASSERT_EQ(trace.walks.at(0).steps.size(), 3U);
    EXPECT_EQ(trace.sheet({.step = 1}).block("weights").numbers, (Matrix{{0.125}, {0.75}, {0}, {0.125}}));
    EXPECT_EQ(trace.sheet({.step = 2}).stages.at(0).sentence, "“=” looks most at “고양이”.");

    const Trace odd = evaluate(importedScene(readBytes(importFixture("json-not-finite.json"))));
    const auto site = nlohmann::json::parse(traceJson(odd, {0}))["sites"][0];
    EXPECT_EQ(site["weights"].dump(), "[[null,0.5],[null,null]]");
    EXPECT_FALSE(site.contains("scores"));
    EXPECT_THAT(odd.notice, HasSubstr("3 cells are NaN or infinite"));
}

TEST(ImportedScene, IsSavedWithItsNumbers)
{
    for (const auto& [name, axes] : {std::pair("json-not-finite.json", ""),
                                     {"array-five-axes.npy", "sentence,layer,head"},
                                     {"alignments.txt", ""},
                                     {"table-german.csv", ""}}) {
        const Scene scene = importedScene(readBytes(importFixture(name)), {.axes = axes});
        EXPECT_TRUE(parseScene(sceneText(scene)) == scene) << name;
    }
}

TEST(ImportedScene, LabelsCannotCommandATerminal)
{
    const Trace trace = evaluate(importedScene(",\x1B[2Ja,\xC2\x9Bz\n\aq,0.5,0.5\n"));
    std::ostringstream out;
    writeTraceTables(out, trace, {0});
    EXPECT_THAT(out.str(), HasSubstr("[2Ja"));
    EXPECT_EQ(out.str().find_first_of("\x1B\a\x9B"), std::string::npos);
}

TEST(ImportedScene, ATableLoadsIntoAMatrixOfAScene)
{
    Scene scene = example("black-cat");
    loadInput(scene, "keys", importedScene(",x,y\nun,1.5,2\ndeux,3,4.5\n").imported);
    EXPECT_EQ(scene.inputs.at("keys"), (Table{{"un", "deux"}, {{1.5, 2}, {3, 4.5}}}));
    const auto loading = [&](const char* key, const char* text) {
        return refusal([&] { loadInput(scene, key, importedScene(text).imported); });
    };
    EXPECT_THAT(loading("keys", "[[1, NaN]]"), HasSubstr("row 1, column 2 is NaN"));
    EXPECT_THAT(loading("Wc", "[[1, 2]]"), HasSubstr("Wc has 4 rows, but the new block has 1"));
    EXPECT_THAT(loading("Wz", "[[1]]"), HasSubstr("unknown matrix “Wz”"));
}

/// The expected values were read from the files with NumPy, pandas and Python's json.
class OtherToolsWeights : public testing::Test {
protected:
    void SetUp() override
    {
        if (!outsideData("data"))
            GTEST_SKIP() << "ATTNLAB_TEST_DATA is not set";
    }

    static std::string bytesOf(const std::string& name)
    {
        return readBytes(outsideData("data/weights/" + name).value_or(""));
    }
    static Trace traceOf(const std::string& name, const ImportOptions& options = {})
    {
        return evaluate(importedScene(bytesOf(name), options));
    }
};

TEST_F(OtherToolsWeights, NematusAndOpenNmt)
{
    const Trace nematus = traceOf("nematus.txt");
    EXPECT_EQ(nematus.sites.size(), 3U);
    EXPECT_EQ(nematus.sites[0].queries.labels, (Labels{"Obama", "welcomes", "Netanyahu", "</s>"}));
    EXPECT_EQ(nematus.sites[0].numbers.weight(3, 6), 0.752634);
    const Trace openNmt = traceOf("opennmt.txt");
    EXPECT_EQ(openNmt.sites.size(), 10U);
    EXPECT_EQ(openNmt.sites[0].keys.labels.back(), "other");
    EXPECT_EQ(openNmt.sites[0].numbers.weight(1, 1), 0.58082288503647);
}

TEST_F(OtherToolsWeights, NeuralMonkeyNeedsTransposingAndTrimming)
{
    EXPECT_THAT(traceOf("neuralmonkey.npy").notice, HasSubstr("The columns sum to 1"));
    const Trace trace = traceOf("neuralmonkey.npy", {.transpose = true,
                                                     .trimPadding = true,
                                                     .queries = bytesOf("neuralmonkey.out.lv"),
                                                     .keys = bytesOf("neuralmonkey.src.en")});
    ASSERT_EQ(trace.sites.size(), 5U);
    EXPECT_EQ(trace.sites[4].name, "sentence-5");
    EXPECT_EQ(trace.sites[4].keys.labels.at(1), "contact");
    EXPECT_EQ(trace.notice, "");
}

TEST_F(OtherToolsWeights, BertViz)
{
    const Trace single = traceOf("bertviz-distilbert.json");
    EXPECT_EQ(single.sites.size(), 72U);
    EXPECT_EQ(single.sites[single.siteIndex("layer-1/head-1")].numbers.weight(0, 7), 0.2824660837650299);
    const Trace parts = traceOf("bertviz-encoder-decoder.json");
    EXPECT_EQ(parts.sites[parts.siteIndex("encoder/layer-1/head-1")].numbers.weight(0, 2), 0.3402520716190338);
    EXPECT_EQ(parts.sites.back().part, "cross");
}

TEST_F(OtherToolsWeights, PandasAnArchiveAndAMask)
{
    const Trace smiles = traceOf("pandas-smiles.csv");
    EXPECT_EQ(smiles.sites.at(0).keys.labels.at(3), "2");
    EXPECT_THAT(smiles.notice, HasSubstr("Neither"));
    EXPECT_EQ(parseWeightFile(bytesOf("checkpoints.npz")).choices.array, "attention");
    EXPECT_EQ(traceOf("causal-mask-neginf-f16.npy").sites.at(0).numbers.weight(0, 1), -HUGE_VAL);
}

} // namespace
} // namespace attnlab::test
