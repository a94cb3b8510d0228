#include "core/attention/score.h"
#include "core/models/operations/operations.h"
#include "core/models/recurrent/classifier_design.h"
#include "core/models/trained_transformer.h"
#include "core/training/classifier_trainer.h"
#include "core/training/translator_trainer.h"
#include "tests/support/checks.h"

namespace attnlab::test {
namespace {

using TapeLoss = std::function<Loss(Tape<double>&)>;

constexpr LossOptions everyLossOption{.labelSmoothing = 0.1, .dropout = 0.2, .seed = 5};

/// Far from the small first weights, so that no term of the gradient is negligible.
BasicWeights<double> livelyWeights(WeightShapes shapes)
{
    for (WeightShape& shape : shapes)
        shape.spread = 0.6;
    return initialWeights<double>(shapes, 3);
}

BasicWeights<double> backpropagated(const BasicWeights<double>& weights, const TapeLoss& loss)
{
    Tape<double> tape(weights);
    loss(tape);
    tape.backward();
    return tape.gradients();
}

/// Compares every number of the gradient with a central difference.
testing::AssertionResult matchesDifferences(BasicWeights<double> weights, const BasicWeights<double>& gradients,
                                            const TapeLoss& loss)
{
    constexpr double h = 1e-5;
    Tape<double> tape(weights);
    for (const auto& [name, gradient] : gradients) {
        Matrix& matrix = weights.at(name);
        Matrix differences(matrix.rows(), matrix.cols());
        for (std::size_t i = 0; i < matrix.values().size(); ++i) {
            const double original = matrix.values()[i];
            for (const double sign : {1.0, -1.0}) {
                matrix.values()[i] = original + sign * h;
                tape.clear();
                differences.values()[i] += sign * loss(tape).objective / (2 * h);
            }
            matrix.values()[i] = original;
        }
        if (auto result = near(gradient, differences, 1e-6); !result)
            return result << " in " << name;
        // A softmax does not notice what is added to every key.
        if (!name.ends_with(".bk") && near(differences, Matrix(matrix.rows(), matrix.cols()), 1e-4))
            return testing::AssertionFailure() << name << " has no effect on the loss";
    }
    return testing::AssertionSuccess();
}

// Neither side is in order of length, and the longest source is not with the longest target.
const std::vector<EncodedPair> unevenPairs{
    {{3, 4, 2}, {5, 3, 4, 4, 2}, 0}, {{4, 5, 3, 3, 2}, {2}, 1}, {{2}, {4, 3, 2}, 2}, {{5, 5, 2}, {3, 5, 2}, 3}};

template <class Design>
TapeLoss lossOnPairs(const Design& design, const std::vector<int>& indices)
{
    return [=](Tape<double>& tape) {
        std::vector<const EncodedPair*> batch(indices.size());
        std::transform(indices.begin(), indices.end(), batch.begin(), [](int i) { return &unevenPairs[i]; });
        return translatorLoss(tape, design, batch, everyLossOption);
    };
}

std::vector<TranslatorDesign> everyTinyDesign()
{
    std::vector<TranslatorDesign> designs{{"dot", Wiring::None, false, 3, 4, 2}, {"dot", Wiring::None, true, 3, 4, 2}};
    for (const std::string& score : scoreKinds()) {
        designs.push_back({score, Wiring::Luong, false, 3, 4, 2});
        designs.push_back({score, Wiring::Luong, true, 3, 4, 2});
        designs.push_back({score, Wiring::Bahdanau, false, 3, 4, 2});
    }
    return designs;
}

} // namespace

TEST(Gradients, MatchFiniteDifferencesForEveryScoreAndWiring)
{
    for (const TranslatorDesign& design : everyTinyDesign()) {
        const auto weights = livelyWeights(design.shapes(6, 6));
        const TapeLoss loss = lossOnPairs(design, {0, 1, 2, 3});
        EXPECT_TRUE(matchesDifferences(weights, backpropagated(weights, loss), loss))
            << design.score << ' ' << wiringNames[static_cast<int>(design.wiring)] << ' ' << design.inputFeeding;
    }
}

TEST(Gradients, MatchFiniteDifferencesInTheTransformer)
{
    const TransformerDesign design{.width = 4, .heads = 2, .layers = 2, .hiddenWidth = 5};
    const auto weights = livelyWeights(design.shapes(6, 6));
    const TapeLoss loss = lossOnPairs(design, {0, 1, 2, 3});
    EXPECT_TRUE(matchesDifferences(weights, backpropagated(weights, loss), loss));
}

TEST(Gradients, MatchFiniteDifferencesInTheOtherLayersOfABlock)
{
    const auto weights = livelyWeights({{"x", 3, 4}, {"gain", 1, 4}, {"W", 4, 3}, {"b", 1, 3}});
    for (const Activation activation : {Activation::Gelu, Activation::GeluByTanh}) {
        const TapeLoss loss = [&](Tape<double>& tape) {
            const Parameters<double> p = tape.parameters();
            const std::span<const double> gain = p.at("gain").value.row(0);
            const auto& rms = tape.keep(LayerNorm<double>{{gain.begin(), gain.end()}, {}, 1e-5, p.at("gain").gradient});
            const Variable<double> n = rotated(tape, {.base = 3}, normed(tape, rms, p.at("x")), 4, 1);
            return crossEntropy(tape, tape.keep(affineLayer(p.at("W"), p.at("b"))),
                                multiplied(tape, activated(tape, activation, n), p.at("x")), {0, 2, 1}, {});
        };
        EXPECT_TRUE(matchesDifferences(weights, backpropagated(weights, loss), loss));
    }
}

TEST(Gradients, TheTransformerTrainsOnWhatItComputesWhenItTranslates)
{
    const std::vector<SentencePair> pairs{{"a b c", "c b a"}, {"b a", "a b"}};
    const TransformerTrainer trainer({.design = {8, 2, 2, 12}}, pairs);
    const auto model = trainer.snapshot();
    const Subwords& source = model->parts()->source;
    const EncodedPair pair{collect(sourcePieces(source, "a b c"), &Piece::id),
                           collect(targetPieces(model->parts()->target, "c b a"), &Piece::id)};
    double cached = 0;
    const TransformerRun run = model->run("a b c", {.forcedTarget = "c b a"}).finish();
    for (const WordChoice& choice : run.written)
        cached -= std::log(choice.chosen.probability);
    Tape<float> tape(model->parts()->weights);
    EXPECT_NEAR(translatorLoss(tape, model->parts()->design, {&pair}, {}).crossEntropy, cached,
                0.01 * cached); // training may round
}

TEST(Gradients, AWrongOneIsRejected)
{
    const TranslatorDesign design{"general", Wiring::Luong, false, 3, 4, 2};
    const auto weights = livelyWeights(design.shapes(6, 6));
    const TapeLoss loss = lossOnPairs(design, {0, 1, 2, 3});
    auto gradients = backpropagated(weights, loss);
    gradients["score.W"] = gradients["score.W"].transposed();
    const auto result = matchesDifferences(weights, gradients, loss);
    EXPECT_FALSE(result);
    EXPECT_THAT(result.message(), testing::HasSubstr("score.W"));
}

TEST(Gradients, ABatchOfUnevenPairsGivesTheSumOfEachAlone)
{
    for (const TranslatorDesign& design : everyTinyDesign()) {
        auto weights = livelyWeights(design.shapes(6, 6));
        Tape<double> alone(weights);
        for (const int i : {0, 1, 2, 3}) {
            lossOnPairs(design, {i})(alone);
            alone.backward();
        }
        for (const auto& [name, gradient] : backpropagated(weights, lossOnPairs(design, {0, 1, 2, 3})))
            EXPECT_TRUE(near(gradient, alone.gradients().at(name), 1e-12)) << design.score << ' ' << name;
    }
}

TEST(Gradients, MatchFiniteDifferencesInTheHierarchicalNetwork)
{
    const std::vector<EncodedDocument> documents{
        {{{1, 2}, {3, 0, 4, 1}}, 2, 0}, {{{4}}, 0, 1}, {{{2, 2, 3}, {1}, {0, 3}}, 1, 2}};
    const TapeLoss loss = [&](Tape<double>& tape) {
        return classifierLoss(tape, {&documents[0], &documents[1], &documents[2]}, everyLossOption);
    };
    const auto weights = livelyWeights(ClassifierDesign{3, 4}.shapes(5, 3));
    EXPECT_TRUE(matchesDifferences(weights, backpropagated(weights, loss), loss));
}

} // namespace attnlab::test
