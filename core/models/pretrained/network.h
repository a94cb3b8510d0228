#pragma once

#include "core/attention/attention.h"
#include "core/base/work.h"
#include "core/models/pretrained/layers.h"

#include <array>
#include <functional>
#include <map>
#include <set>

// One forward pass for every family. A family's file only says which tensor is which part.

namespace attnlab {

enum class Part { Encoder, Decoder, Cross };
constexpr std::array<Part, 3> allParts{Part::Encoder, Part::Decoder, Part::Cross};
/// "encoder", "decoder" or "cross"
std::string partName(Part part);

/// Layers and heads count from 0.
struct HeadId {
    Part part = Part::Encoder;
    int layer = 0;
    int head = 0;

    /// "encoder/layer-1/head-1"
    std::string name() const;
    auto operator<=>(const HeadId&) const = default; // NOLINT(modernize-use-nullptr): it misreads the implied 0
};

struct TransformerLayer {
    AttentionLayer self;
    FeedForward feedForward;
    std::optional<AttentionLayer> cross;
};

/// An encoder or a decoder.
struct Stack {
    MatrixSpan<const float> tokens;    ///< vocabulary × width
    MatrixSpan<const float> positions; ///< added to the tokens, if there are any
    MatrixSpan<const float> segments;  ///< likewise, the first row to every token
    std::optional<PositionBias> positionBias;
    /// True: x + f(norm(x)) in each layer, and `norm` at the end. False: `norm` at the start, then norm(x + f(x)).
    bool normFirst = true;
    LayerNorm norm;
    std::vector<TransformerLayer> layers;
};

/// What one attention layer has seen, one row per token, heads side by side. It is also the key-value cache.
struct LayerMemory {
    FloatMatrix inputs; ///< what the queries were projected from
    FloatMatrix queries;
    FloatMatrix keys;
    FloatMatrix values;
};

enum class Sublayer { Embedding, SelfAttention, CrossAttention, FeedForward };

/// The residual stream just after something was added to it. The numbers last only as long as the recorder's call.
struct ResidualSum {
    Part part = Part::Encoder; ///< the encoder or the decoder
    int layer = 0;             ///< 0 for the embedding too
    Sublayer sublayer = Sublayer::Embedding;
    int firstPosition = 0; ///< of the token in the first row
    MatrixSpan<const float> added;
    MatrixSpan<const float> stream; ///< as the next sublayer finds it
};
using ResidualRecorder = std::function<void(const ResidualSum&)>;

/// All that a network keeps while it reads and writes.
struct NetworkState {
    std::set<HeadId> headsOff; ///< their contexts are replaced by zeros
    ResidualRecorder recorder; ///< optional
    Progress progress;         ///< in passes through a layer
    FloatMatrix encoded;
    std::map<Part, std::vector<LayerMemory>> layers;
    /// One block for each pass: its new queries × the keys that there were by then.
    std::map<HeadId, std::vector<FloatMatrix>> weightBlocks;
};

struct Network {
    Stack encoder; ///< no layers if there is none
    Stack decoder; ///< likewise
    int heads = 0;
    int headWidth = 0;
    bool scalesScores = true;
    int maxTokens = 0;
    Affine<float> output;  ///< a decoder's final state to one score per token
    float outputScale = 1; ///< on that state
    int startToken = -1;   ///< the first input of a decoder that follows an encoder
    int stopToken = -1;

    const Stack& stack(Part part) const { return part == Part::Encoder ? encoder : decoder; }
    int layerCount(Part part) const;
    const AttentionLayer& attentionLayer(Part part, int layer) const;
    /// Part by part, layer by layer, head by head.
    std::vector<HeadId> allHeads() const;
    /// The score, mask and bias of one head, for `queries` rows from `firstQuery` on. Only a single row may follow
    /// earlier ones: it sees every key in the cache, so it needs no mask.
    AttentionOptions headOptions(HeadId id, int firstQuery, int queries, int keys) const;

    /// Both pause after each sublayer.
    Work<> encode(std::vector<int> tokens, NetworkState& state) const;
    /// Takes a whole prompt first, then one token at a time. Returns the last token's final state, scaled for `output`.
    Work<FloatMatrix> decode(std::vector<int> tokens, NetworkState& state) const;
};

} // namespace attnlab
