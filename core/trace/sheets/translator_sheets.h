#pragma once

#include "core/models/recurrent/translator.h"
#include "core/trace/sheets/prediction_sheet.h"
#include "core/trace/trace.h"

namespace attnlab {

/// A translation with what its sheets need.
struct TracedTranslation {
    std::shared_ptr<const Translator> model;
    Translation translation;
    AttentionOptions options;
    std::vector<std::string> source; ///< readable pieces
    std::vector<std::string> output;
    std::set<int> forcedPieces;
};

/// The encoder reading the sentence: one stage for each piece, then the backward pass and the keys.
StagePlan encoderStages(const std::vector<std::string>& pieces);
void fillEncoderSheet(Sheet& sheet, const TracedTranslation& traced, int key);

StagePlan translatorStages(const TracedTranslation& traced, int t, bool withGates);
/// Decoder step t. `site` is null without attention. Returns the raw pieces that it offers.
std::vector<std::string> fillTranslatorSheet(Sheet& sheet, const TracedTranslation& traced, const Site* site, int t,
                                             int key);

Diagram wiringDiagram(const TranslatorDesign& design);

} // namespace attnlab
