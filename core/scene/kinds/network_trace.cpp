#include "core/scene/kinds/network_trace.h"

#include "core/kernels/algebra.h"
#include "core/scene/choosing.h"

namespace attnlab {
namespace {

/// The weights are the model's own. Scores and contexts are derived in double from its q, k and v.
template <class T>
SiteNumbers headNumbers(const TracedNetwork<T>& traced, HeadId id)
{
    const std::shared_ptr<const BasicMatrix<T>> weights(traced.run, &traced.run->weights.at(id));
    SiteNumbers numbers(weights, [network = traced.network, run = traced.run, weights, id](int first, int count) {
        const Projections<T> head = network->projections(run->state, id);
        const Matrix queries(head.queries.value.middleRows(first, count));
        const Matrix keys(head.keys.value);
        const Matrix values(head.values.value);
        DerivedRows rows{Matrix(count, keys.rows()), product(Matrix(weights->span().middleRows(first, count)), values)};
        Attention<double>(network->headOptions(id, 0, first + count, keys.rows(), {}), keys.cols(), keys, values)
            .score(queries, first, rows.scores.span());
        return rows;
    });
    numbers.sparse = traced.network->options && traced.network->options->normalizer.sparse();
    return numbers;
}

/// What all the heads of a part share: their words.
template <class T>
Site partSite(const TracedNetwork<T>& traced, Part part, const TokenAxis& axisOf)
{
    const NetworkRun<T>& run = *traced.run;
    const bool writes = traced.network->crosses() && part != Part::Encoder;
    Site site{.queries = axisOf(part == Part::Encoder ? part : Part::Decoder, queryTokens(traced, part)),
              .keys = axisOf(part == Part::Decoder ? part : Part::Encoder, keyTokens(traced, part)),
              .part = partLabel(part),
              .maskable = traced.handSized() || part == Part::Cross};
    site.queries.meaning = writes ? say("token generated") : say("token that looks");
    site.keys.meaning = part == Part::Cross ? say("source token looked at") : say("token looked at");
    if (traced.network->encoder.patches)
        std::tie(site.queries.meaning, site.keys.meaning) = std::pair(say("patch that looks"), say("patch looked at"));
    if (part == Part::Decoder)
        site.keys.given = writes ? 1 : sizeOf(run.input);
    for (int t = 0; t < sizeOf(run.written) && part != Part::Encoder; ++t)
        if (run.written[t].forced || (part == Part::Cross && run.state.whatIfs.sourceWeights.contains(t)))
            site.forcedRows.insert(writes ? t : sizeOf(run.input) + t);
    return site;
}

/// The layers of a part share them, unless their windows differ.
template <class T>
std::shared_ptr<const FlagMatrix> layerFlags(const TracedNetwork<T>& traced, HeadId id, const Site& site)
{
    const WhatIfs& whatIfs = traced.run->state.whatIfs;
    FlagMatrix blocked(sizeOf(site.queries.labels), sizeOf(site.keys.labels));
    const Mask mask = traced.network->headOptions(id, 0, 1, blocked.cols(), whatIfs).mask;
    if (id.layer > 0 &&
        mask == traced.network->headOptions({id.part, id.layer - 1}, 0, 1, blocked.cols(), whatIfs).mask)
        return site.numbers.flags;
    for (int row = 0; row < blocked.rows(); ++row)
        if (id.part != Part::Cross || !whatIfs.sourceWeights.contains(row))
            mask.mark(row, blocked.row(row));
    return sharedFlags(blocked);
}

/// The encoder's rows, then the decoder's. Cross-attention happens within the decoder's steps.
template <class T>
std::vector<Reading> readingsOf(const TracedNetwork<T>& traced, bool atOnce)
{
    std::vector<Reading> readings;
    for (const Part part : {Part::Encoder, Part::Decoder}) {
        const int rows =
            traced.network->layerCount(part) == 0 ? 0 : sizeOf(part == Part::Encoder ? traced.source : traced.decoded);
        const bool readsInput = part == Part::Encoder || !traced.network->crosses();
        for (int row = 0; row < rows; row += readings.back().count) {
            const bool given = readsInput && row < sizeOf(traced.run->input);
            readings.push_back(
                {part, row, atOnce && given ? sizeOf(traced.run->input) : 1, !given && (atOnce || traced.handSized())});
        }
    }
    return readings;
}

template <class T>
Step stepOf(const TracedNetwork<T>& traced, const std::vector<Site>& sites, const Reading& reading)
{
    const Network<T>& network = *traced.network;
    const int encoderSites = network.layerCount(Part::Encoder) * network.heads;
    const bool encodes = reading.part == Part::Encoder;
    const int first = encodes ? 0 : encoderSites;
    const std::vector<int>& words = sites[first].queries.wordOfPiece;
    Step step{reading.count == 1 ? traced.sites[first].queries.shown()[reading.first]
              : encodes          ? say("read")
                                 : say("prompt"),
              blockStages(traced, reading), words.empty() ? reading.last() : words[reading.last()], first,
              encodes ? encoderSites : sizeOf(sites) - encoderSites};
    step.earlierRows = reading.count > 1 ? step.row : 0;
    if (!encodes && network.crosses())
        step.labelStage = sizeOf(step.stages) - 1;
    else if (!encodes && reading.first >= sizeOf(traced.run->input))
        step.labelStage = 0;
    return step;
}

} // namespace

template <class T>
Site nextHeadSite(const TracedNetwork<T>& traced, const TokenAxis& axisOf)
{
    const HeadId id = traced.heads[traced.sites.size()];
    Site site = id.layer == 0 && id.head == 0 ? partSite(traced, id.part, axisOf) : traced.sites.back();
    site.name = id.name();
    site.title = say("{part}, layer {layer}, head {head}", site.part, id.layer + 1, id.head + 1);
    const auto flags = id.head == 0 ? layerFlags(traced, id, site) : site.numbers.flags;
    site.numbers = headNumbers(traced, id);
    site.numbers.flags = flags;
    if (traced.network->options)
        noteVariants(site.numbers, traced.network->options->ofHead(id.head),
                     [network = traced.network, run = traced.run, id] {
                         const Projections<T> head = network->projections(run->state, id);
                         return std::pair(Matrix(head.keys.value), Matrix(head.values.value));
                     });
    site.layer = id.layer;
    site.head = id.head;
    site.switchedOff = traced.run->state.whatIfs.headsOff.contains(id);
    return site;
}

template <class T>
void addNetworkWalks(Trace& trace, const std::shared_ptr<const TracedNetwork<T>>& traced, const SheetEdits& edits)
{
    for (const bool atOnce : {false, true}) {
        const std::vector<Reading> readings = readingsOf(*traced, atOnce);
        Walk& walk = trace.walks.emplace_back(Walk{atOnce ? say("All at once") : say("Token by token")});
        // At once, a translator's steps are numbered as the recurrent ones' are: its encoder only prepares.
        for (int number = atOnce && traced->network->crosses() ? 0 : 1; const Reading& reading : readings)
            walk.steps.emplace_back(stepOf(*traced, trace.sites, reading)).number = number++;
        walk.fillSheet = [traced, readings, edits](Sheet& sheet, const Trace& whole, SheetRequest request) {
            const Reading& reading = readings[request.step];
            if (const std::vector<int>& words = whole.sites[request.site].queries.wordOfPiece;
                !words.empty() && request.row >= 0)
                request.row = std::max(indexOf(words, request.row), reading.first);
            const int number = whole.walks[request.walk].steps[request.step].number;
            std::vector<std::string> pieces = fillBlockSheet(sheet, *traced, reading, request, number);
            if (request.onlyAttention)
                return;
            const int step = reading.part == Part::Decoder ? traced->stepOf(reading.last()) : -1;
            offerDraw(sheet, step);
            edits(sheet, {reading.part, traced->headAt(request.site).layer}, step, std::move(pieces));
        };
    }
    trace.openingWalk = traced->network->decoder.layers.empty() ? 0 : 1;
    trace.hasWindows = false;
}

template Site nextHeadSite(const TracedNetwork<float>&, const TokenAxis&);
template Site nextHeadSite(const TracedNetwork<double>&, const TokenAxis&);
template void addNetworkWalks(Trace&, const std::shared_ptr<const TracedNetwork<float>>&, const SheetEdits&);
template void addNetworkWalks(Trace&, const std::shared_ptr<const TracedNetwork<double>>&, const SheetEdits&);

} // namespace attnlab
