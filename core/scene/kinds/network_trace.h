#pragma once

#include "core/trace/sheets/block_sheet.h"

// From a transformer's run to its sites and walks, for a hand-sized one and a trained one alike.

namespace attnlab {

/// The tokens that label a part's rows, and its columns.
template <class T>
std::vector<int> queryTokens(const TracedNetwork<T>& traced, Part part)
{
    const NetworkRun<T>& run = *traced.run;
    return part == Part::Encoder ? run.input : traced.network->crosses() ? run.output() : run.decoderInput;
}

template <class T>
const std::vector<int>& keyTokens(const TracedNetwork<T>& traced, Part part)
{
    return part == Part::Decoder ? traced.run->decoderInput : traced.run->input;
}

/// Labels the rows or the columns of a part with these tokens.
using TokenAxis = std::function<SiteAxis(Part part, const std::vector<int>& tokens)>;

/// The site of the next of `traced.heads`. It is named as in a trained model.
template <class T>
Site nextHeadSite(const TracedNetwork<T>& traced, const TokenAxis& axisOf);

/// What a scene adds to a sheet: its edits. It gets the raw pieces on offer, and the step that writes one, or −1.
using SheetEdits = std::function<void(Sheet& sheet, SublayerId layer, int step, std::vector<std::string> pieces)>;

/// Two walks through the trace's sites, which may merge pieces into words: word by word, and with the input at once.
template <class T>
void addNetworkWalks(Trace& trace, const std::shared_ptr<const TracedNetwork<T>>& traced, const SheetEdits& edits);

} // namespace attnlab
