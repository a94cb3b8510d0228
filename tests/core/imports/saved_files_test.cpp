#include "core/models/model_library.h"
#include "tests/support/imports.h"

// tests/fixtures/saved holds files as format version 1 saved them. They must always open: never write them again.

namespace attnlab::test {
namespace {

Trace savedTrace(const std::string& name)
{
    ModelLibrary models;
    const Scene scene = readScene(sourcePath("tests/fixtures/saved/scene-" + name + ".json"));
    EXPECT_THAT(scene.ownKeys, testing::IsEmpty());
    return evaluate(scene, {&models});
}

TEST(SavedFiles, ScenesOfVersionOne)
{
    // Masks and the window leave the keys 1 and 4, whose scores over T are 2·1/0.5 and (2·4 − 5)/0.5.
    const double first = 1 / (1 + std::exp(6.0 - 4.0));
    EXPECT_TRUE(near(savedTrace("vectors").sites.at(0).numbers.derived()->contexts,
                     Matrix{{10 * first + 40 * (1 - first)}}, 1e-12));
    EXPECT_EQ(savedTrace("decoder").output, (Labels{"le", "chat", "noir", "."}));
    // As Raschka printed it.
    EXPECT_TRUE(near(savedTrace("self-attention").result.value_or(Matrix(6, 0)).middleRows(5, 1),
                     Matrix{{0.2575, 0.4028}}, 1e-4));
    EXPECT_EQ(savedTrace("imported").sites.at(1).numbers.weights(), recorded::weights);
}

/// They learned tests/fixtures/imports/pairs.tsv and documents.csv by heart.
TEST(SavedFiles, ModelsOfVersionOne)
{
    EXPECT_EQ(savedTrace("trained").text, "Un chien noir");
    ModelLibrary models({sourcePath("tests/fixtures/saved")});
    EXPECT_EQ(evaluate(trainedScene("model-classifier", "Awful. Sad."), {&models}).text, "not liked");
    EXPECT_EQ(evaluate(trainedScene("model-classifier", "Fits well"), {&models}).text, "liked");
}

} // namespace
} // namespace attnlab::test
