#pragma once

#include "core/base/random.h"
#include "core/training/translator_trainer.h"

namespace attnlab {

/// A made-up translation problem, small enough to be learned while a class watches.
struct GeneratedTask {
    std::string name; ///< "reverse"
    std::string title;
    std::string description;
    std::string probe; ///< a source sentence whose alignment is worth watching
    TranslatorRecipe recipe;
    SentencePair (*generate)(Random&) = nullptr;

    std::vector<SentencePair> trainingPairs() const;
    /// Drawn afresh, leaving out every source that is among the training pairs.
    std::vector<SentencePair> testPairs(int count = 300) const;
};

const std::vector<GeneratedTask>& generatedTasks();

/// A small model and a short schedule for a user's file of this many pairs.
TranslatorRecipe quickRecipe(int pairCount);

} // namespace attnlab
