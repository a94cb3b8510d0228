#include "core/formats/import/matrix_text.h"
#include "core/formats/json_node.h"
#include "core/text/documents.h"
#include "core/text/pairs.h"
#include "core/text/piece_spelling.h"
#include "tests/support/imports.h"

#include <nlohmann/json.hpp>

// No number stands under the wrong name. The files in "reported" restate faults that other tools' users reported.

namespace attnlab::test {
namespace {

using testing::HasSubstr;

TEST(ImportNames, TheManualsRecipesGiveWhatPyTorchComputed)
{
    const auto expected = nlohmann::json::parse(readText(importFixture("recipes-expected.json")));
    ASSERT_EQ(expected.size(), 5U);
    for (const auto& item : expected.items()) {
        const Site site = siteOf(readBytes(importFixture(item.key())), item.value()[0], {.trimPadding = true});
        const Matrix weights = JsonNode(Json(item.value()[1]), "").matrix();
        EXPECT_TRUE(near(site.numbers.weights(), weights, 1e-5)) << item.key();
    }
    for (const char* name : {"recipe-left.npz", "recipe-right.npz"})
        EXPECT_EQ(
            siteOf(readBytes(importFixture(name)), "sentence-2/layer-1/head-1", {.trimPadding = true}).queries.shown(),
            (Labels{"The", "cat", "sleeps"}));
    EXPECT_EQ(siteOf(readBytes(importFixture("tensors.safetensors"))).keys.shown(),
              (Labels{"O", "‑w", "‑ls", "hunt", "mice"}));
}

TEST(ImportNames, TheListsOfWordsSayWhichAxisCountsSentences)
{
    EXPECT_THAT(summaryOf(reported("batch-stack.npz")), HasSubstr("2 sentences × 6 layers × 12 heads"));
    const Site site = siteOf(reported("batch-stack.npz"), "sentence-2/layer-1/head-1");
    EXPECT_TRUE(near(Matrix(site.numbers.weights(0, 1).span().middleCols(0, 3)), Matrix{{0.353, 0.018, 0.039}}, 1e-3));
    EXPECT_NE(site.keys.labels, siteOf(reported("batch-stack.npz")).keys.labels);
    for (const char* name : {"array-per-layer.npz", "attention.safetensors"})
        EXPECT_THAT(summaryOf(reported(name)), HasSubstr("6 layers × 12 heads of 7 rows × 7 columns"));
}

TEST(ImportNames, WhatTheFileLeavesOpenIsAsked)
{
    EXPECT_THAT(importRefusal(readBytes(importFixture("array-five-axes.npy"))),
                HasSubstr("--axes layer,sentence,head or --axes sentence,layer,head"));
    EXPECT_THAT(importRefusal(reported("batch-recipe.npz")), HasSubstr("torch.stack"));
    EXPECT_EQ(importRefusal(reported("two-sentences.npy"), {.axes = "sentence", .keys = "a b c"}),
              "2 sentences, but 1 list of words");
    EXPECT_THAT(importRefusal(R"({"attention_a": [[1]], "attention_b": [[0]]})"), HasSubstr("--array attention_b"));
    EXPECT_THAT(importRefusal(R"({"weights": [[1, 0], [0, 1]], "a": ["x", "y"], "b": ["u", "v"]})"),
                HasSubstr("could both label"));
    EXPECT_THAT(importRefusal(R"({"weights": [[1, 0]], "tokens": ["x", "y", "z"]})"),
                HasSubstr("“tokens” has 3 words"));
    EXPECT_THAT(importRefusal(reported("empty-row.csv")),
                testing::AllOf(HasSubstr("line 3"), HasSubstr("--empty-rows")));
    EXPECT_EQ(firstStack(reported("empty-row.csv"), {.emptyRows = "gap"}).rows(), 3);
    EXPECT_TRUE(std::isnan(firstStack(reported("empty-row.csv"), {.emptyRows = "nan"}).matrices.at(0)(1, 3)));
    EXPECT_EQ(firstStack(",,\n1,0\n\n0,1\n,,\n").rows(), 2);
}

TEST(ImportNames, TheFilesNamesComeFirst)
{
    const Site site = siteOf(reported("encoder-decoder.npz"), "", {.keys = "a b c"});
    EXPECT_EQ(site.queries.labels, (Labels{"le", "chat", "noir"}));
    EXPECT_EQ(site.keys.labels, (Labels{"the", "black", "cat"}));
    EXPECT_EQ(siteOf(reported("encoder-decoder.npz"), "", {.keys = "a b c", .relabel = true}).keys.labels,
              (Labels{"a", "b", "c"}));
    EXPECT_EQ(siteOf(readBytes(importFixture("table-numbered.csv")), "", {.keys = "a b c d"}).keys.labels.at(3), "d");

    const Scene some = importedScene(reported("bertviz-some-heads.json"));
    EXPECT_THAT(collect(evaluate(parseScene(sceneText(some))).sites, &Site::name),
                testing::ElementsAre("layer-4/head-8", "layer-4/head-10", "layer-6/head-8", "layer-6/head-10"));
    EXPECT_EQ(siteOf(reported("array-per-layer.npz"), "", {}, {.array = "arr_3"}).name, "layer-4/head-1");
}

TEST(ImportNames, AFilesOwnLayersAndHeadsKeepTheirNumbers)
{
    const auto names = [](std::string_view json) { return collect(evaluate(importedScene(json)).sites, &Site::name); };
    EXPECT_EQ(names(R"({"layers": [4, 8], "attention": [[[[1]]], [[[1]]]]})"),
              (Labels{"layer-5/head-1", "layer-9/head-1"}));
    EXPECT_EQ(names(R"({"layer_4": [[[1]]], "layer_8": [[[1]]]})"), (Labels{"layer-5/head-1", "layer-9/head-1"}));
    EXPECT_EQ(names(R"({"layer_1": [[[1]]], "layer_2": [[[1]]]})"), (Labels{"layer-1/head-1", "layer-2/head-1"}));
    const Labels pair{"layer-1/head-4", "layer-3/head-1"};
    EXPECT_EQ(names(R"({"layer0_head3": [[1]], "layer2_head0": [[1]]})"), pair);
    EXPECT_EQ(names(R"([{"layer": 0, "head": 3, "attention": [[1]]}, {"layer": 2, "head": 0, "attention": [[1]]}])"),
              pair);
    EXPECT_EQ(names(R"({"input_ids": [[7], [9]], "attention": [[[[1]]], [[[1]]]]})"),
              (Labels{"sentence-1/head-1", "sentence-2/head-1"}));
}

TEST(ImportNames, AListLabelsOnlyTheSideThatItsNameOrLengthProves)
{
    EXPECT_EQ(siteOf(R"({"attention": [[1, 0]], "english": ["a", "b"], "french": ["c"]})").queries.labels, Labels{"c"});
    EXPECT_THAT(importRefusal(R"({"attention": [[1]], "english": ["a"], "french": ["c"]})"),
                HasSubstr("could both label"));
    EXPECT_THAT(importRefusal(R"({"cross_attention": [[1]], "tokens": ["a"]})"),
                HasSubstr("source’s words or the target’s"));
    const char* three =
        R"({"encoder_attention": [[1]], "decoder_attention": [[1]], "cross_attention": [[1]], "tokens": ["a"], "decoder_tokens": ["b"]})";
    EXPECT_EQ(siteOf(three, "decoder").keys.labels, Labels{"b"});
    EXPECT_EQ(siteOf(three, "cross").keys.labels, Labels{"a"});
}

TEST(ImportNames, PickledWordsAreRefusedUnlessLabelsAreGiven)
{
    EXPECT_THAT(importRefusal(reported("object-tokens.npz")),
                testing::AllOf(HasSubstr("“tokens” is pickled"), HasSubstr("dtype=str"), HasSubstr("--keys")));
    EXPECT_EQ(siteOf(reported("object-tokens.npz"), "", {.keys = "a b c d e f g"}).keys.labels.at(6), "g");
}

TEST(ImportNames, PaddingGoesOnEitherSide)
{
    const Matrix expected{{1, 0, 0}, {0.6148, 0.3852, 0}, {0.2993, 0.2488, 0.4519}};
    EXPECT_TRUE(near(siteOf(reported("left-pad.npz"), "", {.trimPadding = true}).numbers.weights(), expected, 1e-4));
    for (const char* queries : {"", "a b c"})
        EXPECT_TRUE(
            near(siteOf(reported("left-pad.npy"), "", {.trimPadding = true, .queries = queries, .keys = "a b c"})
                     .numbers.weights(),
                 expected, 1e-4));
    EXPECT_THAT(importRefusal(reported("left-pad.npy"), {.trimPadding = true, .keys = "a b"}),
                HasSubstr("3 columns lie between the padding"));
    EXPECT_EQ(siteOf("[[0.5, 0.5], [0.5, 0.5]]", "", {.trimPadding = true}).numbers.rows(), 2);

    const ImportOptions cut{.trimPadding = true, .keys = reported("cut-sentence.keys.txt")};
    EXPECT_EQ(siteOf(reported("cut-sentence.npy"), "sentence-2", cut).keys.labels, (Labels{"old", "owls", "hunt"}));
    EXPECT_THAT(summaryOf(reported("cut-sentence.npy"), cut), HasSubstr("sentence-2 is longer than the array"));
}

TEST(ImportNames, GrowingRowsEndWhereTheirStepDid)
{
    const Site rows = siteOf(reported("generate-rows.json"));
    EXPECT_EQ(rows.numbers.weight(5, 6), 0);
    EXPECT_GT(rows.numbers.weight(6, 6), 0);
    EXPECT_THAT(summaryOf(reported("generate-steps.json")), HasSubstr("2 layers × 2 heads of 7 rows × 7 columns"));
    EXPECT_EQ(siteOf(reported("generate-steps.json")).numbers.weights(), rows.numbers.weights());
}

TEST(ImportNames, ATableKeepsEveryLabel)
{
    EXPECT_EQ(firstStack(reported("hash-header.csv")).keys, (Labels{"#", "##ing", "a", "#", "b"}));
    const Site site = siteOf(reported("spaced-labels.csv"));
    EXPECT_EQ(site.keys.labels, (Labels{" the", " cat", "\n", " ", "x"}));
    EXPECT_EQ(site.queries.labels, site.keys.labels);
    EXPECT_EQ(firstStack(reported("fenced.csv")).queries, (Labels{"le", "chat", "noir", "dort"}));
}

TEST(ImportNames, PiecesAreShownAsOursAre)
{
    EXPECT_THAT(siteOf(reported("gpt2-byte-tokens.npz")).keys.shown(), testing::IsSupersetOf({"café", "‑è"}));
    EXPECT_THAT(siteOf(reported("gpt2-byte-tokens.npz")).keys.labels, testing::Contains("ĠcafÃ©"));
    EXPECT_EQ(siteOf(reported("newline-token.json")).keys.shown().at(5), "↵");
    EXPECT_EQ(readablePieces({"▁noi", "re", "▁."}), (Labels{"noi", "‑re", "."}));
    for (const Labels& words : {Labels{"café", "noir"}, Labels{"māja", "ir"}, Labels{"le chat", "##"}})
        EXPECT_EQ(readablePieces(words), words);
}

TEST(ImportNames, TranslationToolsAndPrintOuts)
{
    const auto bytes = [](const char* name) { return readBytes(importFixture(name)); };
    const Matrix second{{0.6, 0.3, 0.1}, {0.2, 0.7, 0.1}, {0.1, 0.1, 0.8}};
    const Site marian = siteOf(bytes("alignments-marian.txt"), "sentence-2", {.keys = "the owl\nthe dog"});
    const Site fairseq = siteOf(bytes("alignments-fairseq.txt"));
    for (const Site& site : {marian, fairseq}) {
        EXPECT_EQ(site.numbers.weights(), second);
        EXPECT_EQ(site.queries.labels, (Labels{"ein", "Hund", "</s>"}));
        EXPECT_EQ(site.keys.labels, (Labels{"the", "dog", "</s>"}));
    }
    EXPECT_THAT(importRefusal("die Eule ||| 0-0 1-1\n"), HasSubstr("soft alignment"));
    const Site debug = siteOf(bytes("alignments-opennmt-py.txt"));
    EXPECT_EQ(debug.numbers.weights(3, 1), (Matrix{{0.2, 0.3, 0.5}}));
    EXPECT_EQ(debug.keys.labels, (Labels{"the", "owl", "hunts"}));

    EXPECT_EQ(siteOf(bytes("printed-tensorflow.txt")).numbers.weights(), (Matrix{{0.7, 0.2, 0.1}, {0.1, 0.8, 0.1}}));
    EXPECT_EQ(siteOf(bytes("printed-masked.txt")).numbers.weight(0, 1), -HUGE_VAL);
    for (const char* text :
         {"<tf.Tensor: shape=(1, 1, 2), dtype=float32, numpy=\narray([[[0.25, 0.75]]], dtype=float32)>",
          "Out[3]:\ntensor([[[0.25, 0.75]]], device='cuda:0')", "Here:\n```\n[[25% 75%]]\n```\n"})
        EXPECT_EQ(parseNumberBlock(text).numbers, (Matrix{{0.25, 0.75}})) << text;
}

TEST(ImportNames, TrainingDataHasNoMissingClassAndNoIdForASentence)
{
    const DocumentsFile documents = parseDocuments(reported("docs-NA.csv"), "text", "recommended");
    EXPECT_EQ(documents.labels, (Labels{"not recommended", "recommended"}));
    EXPECT_GT(documents.incompleteRows, 0);
    EXPECT_EQ(parseDocuments("text,y\na,1.0\nb,1\nc,0.0\nd,nan\n", "text", "y").summary(),
              "3 documents in 2 classes (not y, y); skipped 1 row with no text or no label");
    const PairsFile pairs = parsePairs("id\ttext\tid\ttext\n" + reported("pairs-with-ids.tsv"));
    EXPECT_EQ(pairs.pairs.at(0), (SentencePair{"The black cat sleeps.", "Le chat noir dort."}));
    EXPECT_THAT(pairs.summary(), HasSubstr("columns 2 and 4"));
}

} // namespace
} // namespace attnlab::test
