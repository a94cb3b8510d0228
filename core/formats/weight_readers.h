#pragma once

#include "core/formats/weight_file.h"

// The readers that parseWeightFile chooses among. That of a single array is in npy.h.

namespace attnlab {

/// Delimited text, with or without a title, a header and row labels. Refusals name the line.
WeightFile parseTable(std::string_view text, const ReadOptions& options);

/// One array of a NumPy archive: the one named, or else the likeliest. Arrays of words that fit become its labels.
WeightFile parseNpz(std::string_view bytes, const std::string& array);

/// Nested lists, an object with weights and tokens, BertViz's data, or what `attnlab run --json` prints.
WeightFile parseJsonWeights(std::string_view text);

/// Whether the first line is "id ||| target ||| score ||| source ||| sizes".
bool isAlignmentText(std::string_view text);
/// Nematus's and OpenNMT's text: for each sentence such a line, then a row of weights for each target word.
WeightFile parseAlignments(std::string_view text);

} // namespace attnlab
