#pragma once

#include "core/trace/sheets/given_inputs.h"
#include "core/trace/trace.h"

// One query against a scene's own keys: given, or the state of the toy decoder.

namespace attnlab {

/// `labelled` says that the queries have words of their own.
void fillVectorsSheet(Sheet& sheet, const GivenInputs& given, const Site& site, const SheetRequest& request,
                      bool labelled);

struct ToyStep {
    int state = 0; ///< the row of `states`
    Matrix combined;
    Matrix logits;
    int word = 0;
};

struct ToyDecoding {
    GivenInputs given;
    std::vector<std::string> words;
    std::vector<ToyStep> steps;
    bool stopped = false; ///< the last word is the stop word
};

void fillToyDecoderSheet(Sheet& sheet, const ToyDecoding& decoding, const Site& site, const SheetRequest& request);

} // namespace attnlab
