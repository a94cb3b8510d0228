#pragma once

#include "core/models/pretrained/transformer.h"
#include "core/trace/prediction_sheet.h"
#include "core/trace/trace.h"

namespace attnlab {

/// A transformer's run with what its sites and sheets need.
struct TracedTransformer {
    std::shared_ptr<const Transformer> model;
    std::shared_ptr<const TransformerRun> run;
    std::vector<HeadId> heads;       ///< by site
    std::vector<Site> pieceSites;    ///< the same with a row and a column for each piece, even if words are merged
    std::vector<std::string> output; ///< readable pieces
};

/// The index of the token that a row writes; −1 if it writes none.
int writtenBy(const Transformer& model, const TransformerRun& run, Part part, int row);

/// One head's columns of a layer's queries, keys or values.
Matrix headColumns(const Network& network, const TransformerRun& run, HeadId id, FloatMatrix LayerMemory::*vectors);

/// `row` counts pieces. Returns the raw pieces that it offers, if the row writes a token.
std::vector<std::string> fillPretrainedSheet(Sheet& sheet, const TracedTransformer& traced, const SheetRequest& request,
                                             int row);

} // namespace attnlab
