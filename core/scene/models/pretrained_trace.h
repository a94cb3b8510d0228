#pragma once

#include "core/models/pretrained/transformer.h"
#include "core/scene/scene_model.h"

namespace attnlab {

/// One head's queries, keys and values, with the score, mask and bias that turn them into its site.
struct HeadVectors {
    Matrix queries;
    Matrix keys;
    Matrix values;
    AttentionOptions options;
};

/// A transformer's run with what its sites and sheets need.
struct TracedTransformer {
    std::shared_ptr<const Transformer> model;
    TransformerRun run;
    std::vector<HeadId> heads;       ///< by site
    std::vector<std::string> output; ///< readable pieces
    bool mergesWords = false;

    /// The tokens that label a part's rows, and its columns.
    std::vector<int> queryTokens(Part part) const;
    const std::vector<int>& keyTokens(Part part) const { return part == Part::Decoder ? run.decoderInput : run.input; }
    /// The index of the token that a row writes; −1 if it writes none.
    int writtenBy(Part part, int row) const;

    HeadVectors vectors(HeadId id) const;
    /// With a row and a column for each piece. It is worked out in double from the model's q, k and v.
    Site pieceSite(HeadId id, const std::stop_token& stop = {}) const;
};

/// `row` counts pieces.
Sheet pretrainedSheet(const TracedTransformer& traced, const Trace& trace, const SheetRequest& request, int row);

} // namespace attnlab
