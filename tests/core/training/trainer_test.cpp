#include "core/base/names.h"
#include "core/kernels/tasks.h"
#include "core/models/model_library.h"
#include "core/models/recurrent/classifier.h"
#include "core/training/classifier_trainer.h"
#include "core/training/live_training.h"
#include "core/training/tasks.h"
#include "core/training/trainer.h"
#include "tests/support/model_checks.h"

namespace attnlab::test {

using testing::HasSubstr;

namespace {

TranslatorRecipe tinyRecipe()
{
    return {.design = {.embeddingWidth = 8, .stateWidth = 8},
            .schedule = {.epochs = 3, .batchSize = 16, .dropout = 0.1, .validationShare = 0.2, .threads = 1}};
}

const std::vector<SentencePair>& fewPairs()
{
    static const std::vector<SentencePair> pairs = itemNamed("task", "grammar", generatedTasks()).testPairs(60);
    return pairs;
}

void trainToTheEnd(Trainer& trainer)
{
    while (!trainer.finished())
        trainer.step();
}

} // namespace

TEST(Trainer, LearnsTheSmallGrammarAndItsCrossedAlignment)
{
    const GeneratedTask& task = itemNamed("task", "grammar", generatedTasks());
    TranslatorRecipe recipe = task.recipe;
    recipe.schedule.epochs = 2;
    TranslatorTrainer trainer(recipe, task.trainingPairs());
    const auto untrained = trainer.snapshot();
    trainToTheEnd(trainer);
    EXPECT_GT(trainer.validationLoss().value_or(Loss{}).accuracy(), 0.98);

    const Translation result = trainer.snapshot()->translate("the black cat sees a white mouse").finish();
    ASSERT_EQ(result.text, "le chat noir voit une souris blanche");
    const FloatMatrix weights = attentionWeights(result);
    for (const auto& [french, english] : {std::pair{1, 2}, {2, 1}, {5, 6}, {6, 5}})
        EXPECT_EQ(argMax(weights.row(french)), english);
    EXPECT_GT(qualityByLength(*trainer.snapshot(), fewPairs()).finish().back().quality, 0.9);
    EXPECT_LT(qualityByLength(*untrained, fewPairs()).finish().back().quality, 0.3);
}

// With the window's first choice of score and its whole schedule, but stopping once the lesson has been learned.
TEST(Trainer, LearnsTheCrossedAlignmentEarlyWithTenSeedsOfTen)
{
    const GeneratedTask& task = itemNamed("task", "grammar", generatedTasks());
    const ParallelCorpus corpus = prepareCorpus(task.trainingPairs(), task.recipe.corpus).finish();
    const auto hasLearned = [&](TranslatorTrainer& trainer) {
        const Translation result = trainer.snapshot()->translate(task.probe).finish();
        const FloatMatrix weights = attentionWeights(result);
        return result.text == "le chat noir voit une souris blanche" && argMax(weights.row(1)) == 2 &&
               argMax(weights.row(2)) == 1 && argMax(weights.row(5)) == 6 && argMax(weights.row(6)) == 5 &&
               trainer.validationLoss().value_or(Loss{}).accuracy() > 0.98;
    };
    std::array<bool, 10> learned{};
    forEachTask(sizeOf(learned), true, [&](int run) {
        TranslatorRecipe recipe = task.recipe;
        recipe.design.score = "additive";
        recipe.schedule.seed = run + 1;
        TranslatorTrainer trainer(recipe, corpus);
        while (!learned.at(run) && trainer.stepsDone() < 2 * trainer.stepsPerEpoch())
            learned.at(run) = trainer.step().step % 20 == 0 && hasLearned(trainer);
    });
    EXPECT_THAT(learned, testing::Each(true));
}

TEST(Trainer, AnInterruptedRunLeavesAModelAndResumesToTheSameEnd)
{
    TranslatorTrainer unbroken(tinyRecipe(), fewPairs());
    trainToTheEnd(unbroken);

    const ModelFolder folder;
    const auto model = folder.path / "m.safetensors";
    TranslatorTrainer first(tinyRecipe(), fewPairs());
    EXPECT_FALSE(trainToFile(first, model, [](const TrainingProgress& progress) { return progress.step < 4; }));
    EXPECT_FALSE(ModelLibrary().translator(model.string())->translate("a cat").finish().steps.empty());
    EXPECT_EQ(ModelLibrary().translator(checkpointPath(model).string())->parts().weights,
              first.snapshot()->parts().weights);

    TranslatorTrainer second(tinyRecipe(), fewPairs());
    second.resume(readBytes(checkpointPath(model)));
    EXPECT_EQ(second.stepsDone(), 4);
    EXPECT_TRUE(trainToFile(second, model, [](const TrainingProgress&) { return true; }));
    EXPECT_TRUE(readBytes(model) == unbroken.modelBytes());
    EXPECT_FALSE(std::filesystem::exists(checkpointPath(model)));
}

TEST(Trainer, RefusesACheckpointFromAnotherRun)
{
    const TranslatorTrainer original(tinyRecipe(), fewPairs());
    const auto resumed = [&](const TranslatorRecipe& recipe, int pairs, const std::string& bytes) {
        return refusal([&] {
            TranslatorTrainer(recipe, {fewPairs().begin(), fewPairs().begin() + pairs}).resume(bytes);
        });
    };
    TranslatorRecipe dot = tinyRecipe();
    dot.design.score = "dot";
    EXPECT_THAT(resumed(dot, 60, original.checkpointBytes()), HasSubstr("score 'general', not 'dot'"));
    EXPECT_THAT(resumed(tinyRecipe(), 50, original.checkpointBytes()), HasSubstr("other data"));
    EXPECT_THAT(resumed(tinyRecipe(), 60, original.modelBytes()), HasSubstr("not a checkpoint"));
}

TEST(Trainer, TheNumberOfThreadsChangesOnlyTheRounding)
{
    TranslatorRecipe recipe = tinyRecipe();
    TranslatorTrainer one(recipe, fewPairs());
    recipe.schedule.threads = 2;
    TranslatorTrainer two(recipe, fewPairs());
    while (!one.finished()) {
        const StepReport expected = one.step();
        const StepReport actual = two.step();
        EXPECT_NEAR(actual.loss, expected.loss, 1e-3);
        EXPECT_NEAR(actual.gradientNorm, expected.gradientNorm, 1e-3);
    }
}

TEST(Trainer, DivergenceStopsItAndKeepsTheLastGoodWeights)
{
    TranslatorRecipe recipe = tinyRecipe();
    recipe.schedule.learningRate = 1e30;
    TranslatorTrainer trainer(recipe, fewPairs());
    const std::string good = trainer.modelBytes();
    const ModelFolder folder;
    EXPECT_THAT(refusal([&] { trainToFile(trainer, folder.path / "m", [](const TrainingProgress&) { return true; }); }),
                HasSubstr("no longer finite"));
    EXPECT_TRUE(trainer.finished());
    EXPECT_TRUE(readBytes(folder.path / "m") == good);
}

TEST(Trainer, ALossThatIsNotFiniteUndoesTheUpdateBeforeIt)
{
    /// Its loss turns to NaN once its one weight has moved twice.
    struct Fragile : Trainer {
        Fragile() : Trainer({.epochs = 10, .learningRate = 1, .warmUp = 0, .weightDecay = 0})
        {
            begin({{"x", 1, 1}}, {7});
        }
        Loss loss(Tape<float>& tape, std::span<const int>, const LossOptions&) const override
        {
            const Variable<float> x = tape.parameters().at("x");
            x.gradient(0, 0) = -1;
            return {.objective = x.value(0, 0) > 1.5F ? NAN : 1, .predictions = 1};
        }
        TensorFile modelFile() const override { return {.matrices = weights()}; }
    } trainer;
    EXPECT_THAT(refusal([&] { trainToTheEnd(trainer); }), HasSubstr("step 3 because the loss"));
    // Adam's first step has the length of the learning rate, which by then has fallen by half a step in ten.
    EXPECT_NEAR(trainer.modelFile().matrices.at("x")(0, 0), 0.95, 1e-5);
}

TEST(Trainer, CopesWithOnePairAndLeavesOutOverlongOnes)
{
    TranslatorTrainer trainer(quickRecipe(2), {{"Hello.", "Bonjour."}, {std::string(5000, 'a'), "b"}});
    EXPECT_EQ(trainer.corpus().overlongPairs, 1);
    EXPECT_FALSE(trainer.validationLoss());
    trainToTheEnd(trainer);
    EXPECT_EQ(trainer.snapshot()->translate("Hello.").finish().text, "Bonjour.");
}

TEST(Trainer, RefusesBadOptionsByName)
{
    const auto refused = [](const TranslatorRecipe& recipe) {
        return refusal([&] { TranslatorTrainer(recipe, fewPairs()); });
    };
    EXPECT_THAT(refused({.design = {.score = "sum"}}), HasSubstr("no score 'sum'"));
    EXPECT_THAT(refused({.design = {.wiring = Wiring::Bahdanau, .inputFeeding = true}}), HasSubstr("input feeding"));
    EXPECT_THAT(refused({.design = {.stateWidth = 7}}), HasSubstr("must be even"));
    EXPECT_THAT(refused({.schedule = {.epochs = 0}}), HasSubstr("epochs"));
    EXPECT_THAT(refused({.schedule = {.learningRate = NAN}}), HasSubstr("learning rate"));
    EXPECT_THAT(refusal([] { TranslatorTrainer({}, {}); }), HasSubstr("no pairs"));
}

TEST(Trainer, OnlyNamesKeepACapitalAtTheStart)
{
    const ParallelCorpus corpus =
        prepareCorpus({{"A", "Tom voit le chat"}, {"B", "Le chat voit Tom"}}, CorpusOptions{}).finish();
    EXPECT_EQ(corpus.target.join(corpus.pairs[0].target), "Tom voit le chat");
    EXPECT_EQ(corpus.target.join(corpus.pairs[1].target), "le chat voit Tom");
    EXPECT_EQ(corpus.source.join(corpus.pairs[1].source), "b");
}

TEST(Trainer, TheHierarchicalNetworkFindsTheWordThatDecides)
{
    Random random(1);
    DocumentsFile data{.labels = {"bad", "good"}};
    const std::array fillers{"It came today. ", "The box is blue. ", "I wore it. ", ""};
    for (int i = 0; i < 200; ++i)
        data.documents.push_back({fmt::format("{}It is {} now. {}", fillers[random.below(4)],
                                              i % 2 == 0 ? "awful" : "lovely", fillers[random.below(4)]),
                                  i % 2});
    ClassifierRecipe recipe{.design = {8, 8}};
    recipe.schedule = {.epochs = 10, .batchSize = 8, .learningRate = 0.02, .threads = 1};
    ClassifierTrainer trainer(recipe, data);
    trainToTheEnd(trainer);

    const auto model = std::get<std::shared_ptr<const Classifier>>(decodeModel(trainer.modelBytes()));
    EXPECT_EQ(model->labels().at(model->classify("I wore it. The box is lovely").finish().label), "good");
    EXPECT_EQ(model->labels().at(model->classify("I wore it. The box is awful").finish().label), "bad");
    EXPECT_THAT(refusal([&] { model->classify(" \n ").finish(); }), HasSubstr("empty"));
    EXPECT_THAT(refusal([&] { model->classify(std::string(3000, ',')).finish(); }), HasSubstr("limit of 2048"));
}

TEST(LiveTraining, TakesExactlyTheStepsAskedForAndKeepsEarlierModels)
{
    const GeneratedTask& task = itemNamed("task", "reverse", generatedTasks());
    const std::vector<SentencePair> pairs = task.testPairs(200);
    LiveTraining training({{task.recipe, task.recipe}, pairs, {pairs.front()}});
    for (int i = 0; i < 3; ++i)
        training.run(1).finish();
    const LiveTraining::History history = training.run(0).finish();
    EXPECT_EQ(history.failure, "");
    ASSERT_EQ(history.losses.size(), 2U);
    EXPECT_EQ(history.losses[0].size(), 3U);
    EXPECT_EQ(history.losses[0], history.losses[1]);
    EXPECT_EQ(history.snapshots.front().step, 0);
    EXPECT_EQ(history.snapshots.back().step, 3);
}

TEST(LiveTraining, RunsThatAreDroppedHalfWayChangeNothing)
{
    const auto lossesWith = [](bool interruptions) {
        LiveTraining training({{tinyRecipe()}, fewPairs(), {fewPairs().front()}});
        LiveTraining::History history;
        for (int slices = 1; !history.finished; ++slices) {
            Work<LiveTraining::History> run = training.run(LiveTraining::onwards);
            bool more = interruptions;
            for (int i = 0; i < slices && more; ++i)
                more = run.advance();
            if (!more)
                history = run.finish();
        }
        EXPECT_EQ(history.snapshots.back().step, history.totalSteps);
        EXPECT_EQ(sizeOf(history.losses.at(0)), history.totalSteps);
        return history.losses;
    };
    EXPECT_EQ(lossesWith(true), lossesWith(false));
}

TEST(LiveTraining, ReportsAFailureAndEnds)
{
    const LiveTraining::History history = LiveTraining({{tinyRecipe()}}).run(1).finish();
    EXPECT_THAT(history.failure, HasSubstr("no pairs"));
    EXPECT_TRUE(history.finished);
}

TEST(Quality, EditDistanceCountsInsertionsDeletionsAndReplacements)
{
    const auto letters = [](std::string_view word) { return std::vector<int>(word.begin(), word.end()); };
    EXPECT_EQ(editDistance(letters("kitten"), letters("sitting")), 3);
    EXPECT_EQ(editDistance(letters("sunday"), letters("sun")), 3);
    EXPECT_EQ(editDistance({}, letters("ab")), 2);
}

} // namespace attnlab::test
