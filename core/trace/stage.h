#pragma once

#include <string>
#include <vector>

namespace attnlab {

/// What one key press does.
enum class StageKind {
    Read, ///< a recurrent encoder takes in one word
    Backward,
    Keys,
    Position,
    Query,
    Key,
    Value,
    Split,
    Project,
    Score,
    Scale,
    Mask,
    Normalize,
    GivenWeights, ///< weights that were not computed here
    Weigh,
    Sum,
    Context, ///< a context that no attention made
    Combine,
    Predict,
    Concatenate,
    Collect,
    // The transformer's block
    Embed,
    Norm,
    Qkv,
    Rotate,
    Cache,
    Add,
    Hidden,
    FeedForward,
    Onward, ///< the layers after the one that is shown
    Logits,
    // Sampling
    Temperature,
    TopK,
    TopP,
    Draw,
    // The backward pass
    Loss,
    Gradient, ///< of what its word names
              // The GRU
    Reset,
    Update,
    Candidate,
    State
};

struct Stage {
    Stage(StageKind kind, std::string word = {}) : kind(kind), word(std::move(word)) {}

    StageKind kind;
    std::string word;  ///< that it reads, or whose gradient it gives
    std::string group; ///< in a long plan, such as "feed-forward"
    /// Where a step has several attentions in turn: the sites of this one. With none, it concerns the whole step.
    int firstSite = 0;
    int siteCount = 0;

    /// As the timeline, files and flags call it.
    std::string name() const;
    /// With its group, as in "feed-forward/add".
    std::string fullName() const { return group.empty() ? name() : group + "/" + name(); }
    bool concerns(int site) const { return siteCount == 0 || (site >= firstSite && site < firstSite + siteCount); }
    bool operator==(const Stage&) const = default;
};

/// A step's stages in order. The timeline, the heatmap and the step's sheet all follow it.
using StagePlan = std::vector<Stage>;

StagePlan joined(StagePlan first, const StagePlan& second);

} // namespace attnlab
