#pragma once

#include "core/attention/normalizer.h"
#include "core/attention/score.h"
#include "core/trace/working.h"

namespace attnlab {

/// How a score is written down: the right side for key j, and the same with numbers (or "" if not at hand).
struct ScoreWorking {
    std::function<std::string(const Sheet&, const Panel&, const std::string& j)> formula;
    std::function<std::string(Working&, int key)> substitute;
};

/// How one kind of score is shown and explained.
struct ScoreText {
    Phrase label;
    Phrase sentence;
    /// Adds the lines of the opened score to a sheet that has the query and the keys.
    ScoreWorking (*open)(const Score&, Sheet&) = nullptr;
    std::map<std::string, Phrase> parameters; ///< what each is for
};

const ScoreText& scoreText(ScoreKind kind);
std::string scoreLabel(ScoreKind kind);
std::string normalizerLabel(const Normalizer& normalizer);

} // namespace attnlab
