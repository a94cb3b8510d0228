#pragma once

#include "core/models/operations/positions.h"
#include "core/models/transformer/multi_head_attention.h"
#include "core/scene/scene_model.h"
#include "core/trace/graph.h"

// What the self-attention scene and the transformer scene share: the heads, their layers and their positions.

namespace attnlab {

int keyHeadsOf(const Scene& scene);
std::optional<Rotary> rotaryOf(const Scene& scene);

/// The axis of the heads' contexts side by side.
Axis contextAxis(const Scene& scene);
/// Wq, Wk, Wv, Wo and their biases. Queries come from rows of the width `input`, and the rest from `source`.
std::vector<InputSpec> multiHeadInputs(const Scene& scene, const Extent& input, const Extent& source,
                                       const Extent& output);
std::vector<SettingSpec> multiHeadSettings(const Scene& scene);

/// Refuses heads that do not fit the widths, and sets the widths of a head.
void finishHeadSizes(const Scene& scene, Sizes& sizes);
struct HeadsPass {
    Shown queries; ///< after any rotation, all heads side by side
    Shown keys;
    Shown values;
    Shown contexts;
};
/// From the rows that ask and the rows that answer.
Work<HeadsPass> attendWithHeads(const Scene& scene, Graph& graph, const AttentionOptions& options, Shown asking,
                                Shown answering);

/// After a change of `heads` or `kv_heads`. Heads that come to share a key and a value get the mean of theirs, as in
/// Ainslie et al. (2023), and heads that stop sharing get copies.
void regroupHeads(Scene& scene, const std::string& key, const Scene& before);

} // namespace attnlab
