#pragma once

#include "core/trace/attended_site.h"
#include "core/trace/trace.h"

// One query of a scene's own numbers: given, the state of the toy decoder, or a row of imported weights.

namespace attnlab {

/// `labelled` says that the queries have words of their own.
void fillVectorsSheet(Sheet& sheet, const GivenInputs& given, const Site& site, const SheetRequest& request,
                      bool labelled);

struct ToyStep {
    int state = 0; ///< the row of `states`
    Matrix combined;
    WordChoice choice;
};

struct ToyDecoding {
    GivenInputs given;
    std::vector<std::string> words;
    std::vector<ToyStep> steps;
    bool stopped = false; ///< the last word is the stop word
};

void fillToyDecoderSheet(Sheet& sheet, const ToyDecoding& decoding, const Site& site, const SheetRequest& request);

/// One row of weights that another tool computed.
void fillImportedSheet(Sheet& sheet, const Trace& trace, const SheetRequest& request);

} // namespace attnlab
