#include "core/kernels/algebra.h"
#include "core/models/recurrent/classifier.h"
#include "core/training/classifier_trainer.h"
#include "core/training/translator_trainer.h"
#include "tests/support/model_checks.h"

namespace attnlab::test {

class AgainstPyTorch : public testing::TestWithParam<std::string> {
protected:
    const FloatMatrix& expected(const std::string& name) const { return file.matrices.at("expected." + name); }

    const TensorFile file = recordedModel(GetParam());
    const Translator model{TranslatorParts::from(file)};
    const std::string source = file.metadata.at("source");
    const std::string target = file.metadata.at("target");
    const Translation traced = model.translate(source, {.forcedTarget = target}).finish();
};

TEST_P(AgainstPyTorch, TheTracedStepsAgree)
{
    EXPECT_TRUE(near(traced.source.keys, expected("keys"), 1e-5));
    EXPECT_TRUE(near(rowsOfSteps(traced, &DecoderStep::state), expected("states"), 1e-5));
    EXPECT_TRUE(near(softmaxOf(rowsOfSteps(traced, &DecoderStep::logits)), expected("probabilities"), 1e-5));
    EXPECT_TRUE(near(attentionWeights(traced), model.attends() ? expected("weights") : FloatMatrix(), 1e-5));
    EXPECT_EQ(traced.text, target);
}

TEST_P(AgainstPyTorch, TheBatchedLossAgreesWithItAndWithTheTracedSteps)
{
    auto weights = inDouble(model.parts().weights);
    Tape<double> tape(weights);
    const EncodedPair pair{idsOfPieces(sourcePieces(model.parts().source, source)),
                           idsOfPieces(targetPieces(model.parts().target, target))};
    const Loss loss = translatorLoss(tape, model.design(), {&pair}, {.labelSmoothing = 0.1});
    EXPECT_TRUE(near(Matrix{{loss.crossEntropy, loss.objective}}, expected("losses"), 1e-4));

    double tracedLoss = 0;
    int tracedCorrect = 0;
    for (const DecoderStep& step : traced.steps) {
        tracedLoss -= std::log(static_cast<double>(step.choice.chosen.probability));
        tracedCorrect += step.choice.chosen.piece.id == step.choice.likeliest.front().piece.id ? 1 : 0;
    }
    EXPECT_NEAR(loss.crossEntropy, tracedLoss, 1e-4);
    EXPECT_EQ(loss.correct, tracedCorrect);
    EXPECT_EQ(loss.predictions, sizeOf(traced.steps));
}

INSTANTIATE_TEST_SUITE_P(Translators, AgainstPyTorch,
                         testing::Values("dot-luong", "scaled-dot-luong", "cosine-luong", "general-luong",
                                         "concat-luong", "additive-luong", "general-luong-feeding", "additive-bahdanau",
                                         "dot-none"));

TEST(Classifier, AgreesWithPyTorchBothTracedAndBatched)
{
    const TensorFile file = recordedModel("classifier");
    const Classifier model(ClassifierParts::from(file));
    const Classification result = model.classify(file.metadata.at("text")).finish();
    const FloatMatrix& probabilities = file.matrices.at("expected.probabilities");

    FloatMatrix wordWeights(1, 0);
    for (const ClassifiedSentence& sentence : result.sentences)
        wordWeights = sideBySide(wordWeights, sentence.pooled.attended.weights);
    EXPECT_TRUE(near(wordWeights, file.matrices.at("expected.words.weights"), 1e-5));
    EXPECT_TRUE(near(result.document.attended.weights, file.matrices.at("expected.sentences.weights"), 1e-5));
    EXPECT_TRUE(near(result.probabilities, probabilities, 1e-5));
    EXPECT_EQ(result.label, argMax(probabilities.row(0)));

    auto weights = inDouble(model.parts().weights);
    Tape<double> tape(weights);
    const EncodedDocument document{{{1, 3, 5}, {2, 0, 6, 1, 4}, {1}}, 2};
    EXPECT_NEAR(std::exp(-classifierLoss(tape, {&document}, {}).crossEntropy), probabilities(0, 2), 1e-5);
}

} // namespace attnlab::test
