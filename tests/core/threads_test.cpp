#include "core/attention/batch.h"
#include "core/base/names.h"
#include "core/models/operations/affine.h"
#include "core/training/tasks.h"
#include "tests/support/checks.h"

#include <omp.h>

// Attention and the pretrained layers give the same bits on any number of threads. Training gives the same bits on
// the same number; trainer_test.cpp compares different numbers.

namespace attnlab::test {
namespace {

template <class Work>
void expectTheSameOnAnyThreads(const Work& work)
{
    const int usual = omp_get_max_threads();
    omp_set_num_threads(1);
    const auto alone = work();
    for (const int threads : {2, 3, 5}) {
        omp_set_num_threads(threads);
        EXPECT_TRUE(work() == alone) << threads << " threads";
    }
    omp_set_num_threads(usual);
}

TEST(Threads, DoNotChangeAttention)
{
    Random random(1);
    const auto tokens = randomMatrix<float>(300, 24, random);
    const Tensor<float> batch{{3, 100, 24}, {tokens.values().begin(), tokens.values().end()}};
    for (const ScoreFunction& function : scoreFunctions()) {
        SCOPED_TRACE(function.name);
        const AttentionOptions options{defaultScore(function.name, 24, 24), {}, {.causal = true}};
        expectTheSameOnAnyThreads([&] { return Attention<float>(options, 24, tokens, tokens).attend(tokens).context; });
        expectTheSameOnAnyThreads([&] { return attendBatch(batch, batch, options).contexts.values; });
    }
}

TEST(Threads, DoNotChangeAPretrainedLayer)
{
    Random random(2);
    const auto weights = randomMatrix<float>(403, 403, random);
    for (const int rows : {1, 9})
        for (const bool outByIn : {false, true}) {
            const auto x = randomMatrix<float>(rows, 403, random);
            expectTheSameOnAnyThreads([&] { return Affine<float>{weights, {}, outByIn, true}(x); });
        }
}

TEST(Threads, RepeatASeededTrainingRun)
{
    const auto trained = [] {
        TranslatorTrainer trainer({.design = {.embeddingWidth = 8, .stateWidth = 8},
                                   .schedule = {.epochs = 3, .batchSize = 24, .dropout = 0.1, .threads = 3}},
                                  itemNamed("task", "grammar", generatedTasks()).testPairs(72));
        while (!trainer.finished())
            trainer.step();
        return trainer.checkpointBytes();
    };
    const std::string first = trained();
    EXPECT_TRUE(trained() == first);
}

} // namespace
} // namespace attnlab::test
