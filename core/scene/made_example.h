#pragma once

#include "core/base/work.h"
#include "core/scene/scene.h"

// Small numbers, fitted so that a lecturer's own sentence comes out as they want it.
namespace attnlab {

struct ExampleOrder {
    static constexpr int mostWords = 16;
    static constexpr int mostDimensions = 8;

    std::vector<std::string> source;
    std::vector<std::string> target; ///< empty for self-attention within the source
    std::vector<std::pair<int, int>>
        looks;          ///< a word of the target, or else of the source, and a source word that it looks at
    int dimensions = 0; ///< 0 for as few as will do
    int seed = 1;
    std::optional<ScoreKind> score; ///< to open with; by default that of the kind of scene

    ScoreKind chosenScore() const { return score.value_or(target.empty() ? "scaled-dot" : "dot"); }
};

/// What stands between spaces.
std::vector<std::string> orderedWords(std::string_view sentence);
/// Pairs such as "0-0 1-2", counted from 0. Refuses any other text.
std::vector<std::pair<int, int>> parseLinks(std::string_view text);

/// A decoder or self-attention scene in multiples of 0.1, checked as it is returned, with every score: a word's links
/// get at least 0.7 of its weight, each more than any other key. A decoder writes the target and an end token, and
/// another word wherever a word's links are blocked. Refuses an order that no fit meets, naming the link or the word.
Work<Scene> makeExample(ExampleOrder order);

} // namespace attnlab
