#include "core/kernels/algebra.h"
#include "tests/support/scenes.h"

#include <rapidcheck.h>

namespace attnlab::test {
namespace {

/// A seeded `vectors` scene with a random size, score and normalizer.
Scene arbitraryScene(Random& random)
{
    const int width = 1 + random.below(6);
    const int keys = 1 + random.below(8);
    Scene scene{.inputs = {{"queries", {{}, randomMatrix(1 + random.below(4), width, random)}},
                           {"keys", {{}, randomMatrix(keys, width, random)}},
                           {"values", {{}, randomMatrix(keys, 3, random)}}}};
    chooseScore(scene, scoreFunctions()[random.below(sizeOf(scoreFunctions()))].name);
    for (auto& parameter : scene.attention.score.parameters)
        parameter.second = randomMatrix(parameter.second.rows(), parameter.second.cols(), random);
    scene.attention.normalizer = {static_cast<Normalizer::Kind>(random.below(2)), random.uniform(0.1, 5)};
    return scene;
}

bool holdsForAnyScene(const std::function<bool(Scene, Random&)>& property)
{
    return rc::check([&](std::uint32_t seed) {
        Random random(seed);
        return property(arbitraryScene(random), random);
    });
}

TEST(Properties, RowsSumToOneAndNoWeightIsNegative)
{
    EXPECT_TRUE(holdsForAnyScene([](const Scene& scene, Random&) {
        const Matrix weights = weightsOf(scene);
        return near(product(weights, Matrix(weights.cols(), 1, 1)), Matrix(weights.rows(), 1, 1), 1e-12) &&
               *std::min_element(weights.values().begin(), weights.values().end()) >= 0;
    }));
}

TEST(Properties, AddingAConstantToTheScoresChangesNoWeight)
{
    EXPECT_TRUE(holdsForAnyScene([](Scene scene, Random& random) {
        const Matrix before = weightsOf(scene);
        scene.attention.bias = Matrix(before.rows(), before.cols(), random.uniform(-3000, 3000));
        return static_cast<bool>(near(weightsOf(scene), before, 1e-9));
    }));
}

TEST(Properties, PermutingTheKeysLeavesTheContext)
{
    EXPECT_TRUE(holdsForAnyScene([](Scene scene, Random& random) {
        togglePadding(scene, 0);
        const Matrix before = evaluate(scene).sites[0].numbers.derived()->contexts;
        shuffleAxis(scene, axis::keys, random.below(1000));
        return static_cast<bool>(near(evaluate(scene).sites[0].numbers.derived()->contexts, before, 1e-10));
    }));
}

TEST(Properties, ConcatIsAdditiveWithItsMatricesStacked)
{
    EXPECT_TRUE(holdsForAnyScene([](Scene scene, Random& random) {
        const int width = scene.numbers("keys").cols();
        const Matrix both = randomMatrix(2 * width, 3, random);
        const Matrix v = randomMatrix(1, 3, random);
        const Matrix b = randomMatrix(1, 3, random);
        scene.attention.score = {"concat", {{"W", both}, {"v", v}, {"b", b}}};
        const Matrix concat = weightsOf(scene);
        scene.attention.score = {
            "additive", {{"Wq", both.middleRows(0, width)}, {"Wk", both.middleRows(width, width)}, {"v", v}, {"b", b}}};
        return static_cast<bool>(near(weightsOf(scene), concat, 1e-12));
    }));
}

TEST(Properties, GeneralWithTheIdentityIsDot)
{
    EXPECT_TRUE(holdsForAnyScene([](Scene scene, Random&) {
        scene.attention.score = {"dot"};
        const Matrix dotWeights = weightsOf(scene);
        scene.attention.score = {"general", {{"W", identity(scene.numbers("keys").cols())}}};
        return static_cast<bool>(near(weightsOf(scene), dotWeights, 1e-12));
    }));
}

TEST(Properties, SaveThenOpenGivesTheSameScene)
{
    EXPECT_TRUE(holdsForAnyScene([](Scene scene, Random& random) {
        const Matrix weights = weightsOf(scene);
        scene.title = "\"quoted\" \\ <b>é\n";
        chooseScore(scene, scoreFunctions()[random.below(sizeOf(scoreFunctions()))].name);
        setWindow(scene, static_cast<Window::Kind>(random.below(3)));
        setPresent(scene, "bias", random.below(2) == 0);
        toggleBlocked(scene, 0, random.below(weights.cols()), weights.rows(), weights.cols());
        togglePadding(scene, random.below(weights.cols()));
        resizeAxis(scene, axis::keys, random.below(4));
        return parseScene(sceneText(scene)) == scene;
    }));
}

} // namespace
} // namespace attnlab::test
