#include "core/base/names.h"
#include "core/trace/sheets/attention_sheet.h"
#include "core/trace/sheets/block_sheet.h"

namespace attnlab {
namespace {

template <class T>
StagePlan headStages(const TracedNetwork<T>& traced, const Reading& reading, Part part)
{
    const Network<T>& network = *traced.network;
    StagePlan plan{StageKind::Qkv};
    if (network.stack(part).layers[0].self.latent)
        plan.insert(plan.begin(), StageKind::Latent);
    if (network.stack(part).layers[0].self.queryNorm.exists())
        plan.insert(plan.end(), {StageKind::Norm, StageKind::Norm});
    if (network.rotary)
        plan.emplace_back(StageKind::Rotate);
    if (part == Part::Decoder && !traced.run->written.empty() && !(network.options && network.options->linear))
        plan.emplace_back(StageKind::Cache);
    AttentionOptions options = network.headOptions({part}, 0, 1, sizeOf(traced.run->input), traced.run->state.whatIfs);
    if (reading.skipsIdleMask && part == Part::Decoder) {
        options.mask.causal = false;
        options.mask.blocked = {};
        for (const TransformerBlock<T>& block : network.decoder.layers)
            options.mask.sliding = std::max(options.mask.sliding, block.self.window);
    }
    const HeadId first{part};
    const SiteNumbers& numbers = traced.sites[indexOf(traced.heads, first)].numbers;
    const int row = reading.last();
    return joined(std::move(plan), queryStages(options, numbers.firstKeys(traced.keysAt(first, row)), row));
}

/// The pass itself gives the order: it is run on no tokens at all.
template <class T>
StagePlan sublayerStages(const TracedNetwork<T>& traced, const Reading& reading, SublayerId id)
{
    static const std::map<BlockValue, StageKind> kinds{
        {BlockValue::Normed, StageKind::Norm},      {BlockValue::Projected, StageKind::Project},
        {BlockValue::Activated, StageKind::Hidden}, {BlockValue::Fed, StageKind::FeedForward},
        {BlockValue::Stream, StageKind::Add},       {BlockValue::Sum, StageKind::Add},
        {BlockValue::NormedSum, StageKind::Norm}};
    const bool projects = !traced.handSized() || traced.given.has("Wo") || traced.given.has("bo");
    StagePlan plan;
    Tape<T> tape;
    traced.network->stack(id.part).pass(
        tape, 0, id.sublayer, {}, [](const AttentionLayer<T>&, Variable<T> none) { return none; }, false,
        [&](BlockValue what, Variable<T>) {
            if (what == BlockValue::Contexts)
                plan = joined(std::move(plan), headStages(traced, reading, id.headPart()));
            else if (what == BlockValue::Routed)
                plan = joined(std::move(plan), attentionStages({.mask = {.causal = true}}));
            else if (kinds.contains(what) && (what != BlockValue::Fed || !traced.routes()) &&
                     (what != BlockValue::Projected || projects))
                plan.emplace_back(kinds.at(what));
        });
    return plan;
}

} // namespace

template <class T>
const WordChoice* TracedNetwork<T>::choiceAfter(Part part, int row) const
{
    if (part == Part::Encoder)
        return run->filled.contains(row) ? &run->filled.at(row) : nullptr;
    const int step = stepOf(row);
    return step == 0 && run->foreseen                 ? &*run->foreseen
           : step >= 0 && step < sizeOf(run->written) ? &run->written[step]
                                                      : nullptr;
}

template <class T>
PieceLabel TracedNetwork<T>::labelAfter(Part part, int row) const
{
    const int previous = part == Part::Encoder ? run->input[std::max(row - 1, 0)] : run->decoderInput[row];
    return [this, previous](const Piece& piece) { return label(previous, piece); };
}

template <class T>
Guesses TracedNetwork<T>::guessesAt(Part part, int row, const WordChoice& choice) const
{
    const bool encodes = part == Part::Encoder;
    Guesses guesses{!network->labels.empty() ? say("for the picture")
                    : encodes                ? say("in place of {token}", source[row])
                                             : say("after {token}", inQuotes(trimmed(decoded[row])))};
    if (encodes && run->filled.size() > 1)
        guesses.place = say("{place} (token {number})", guesses.place, row + 1);
    for (const Prediction& word : choice.likeliest)
        guesses.best.emplace_back(labelAfter(part, row)(word.piece), word.probability);
    return guesses;
}

template <class T>
Lens TracedNetwork<T>::lensAt(Part part, int row) const
{
    const std::vector<BasicMatrix<T>>& streams = run->state.streams.at(part);
    BasicMatrix<T> depths;
    for (std::size_t i = 0; i < streams.size(); i += network->stack(part).sublayers().size())
        depths.appendRows(streams[i].span().middleRows(row, 1));
    const BasicMatrix<T> logits = network->logitsOfStream(part, depths);
    const int answer = argMax(logits.row(logits.rows() - 1));
    Lens lens;
    for (int depth = 0; depth < logits.rows(); ++depth) {
        const WordChoice choice = chooseWord(logits.middleRows(depth, 1), 3, answer, {}, 0, outputName);
        lens.layers.push_back(guessesAt(part, row, choice));
        lens.answer.push_back(choice.chosen.probability);
    }
    return lens;
}

template <class T>
int TracedNetwork<T>::keysAt(HeadId id, int row) const
{
    return id.part != Part::Decoder ? sizeOf(run->input)
                                    : std::max(row + 1, network->crosses() ? 0 : sizeOf(run->input));
}

template <class T>
StagePlan blockStages(const TracedNetwork<T>& traced, const Reading& reading)
{
    const Network<T>& network = *traced.network;
    const Stack<T>& stack = network.stack(reading.part);
    StagePlan plan;
    const auto add = [&](StageGroup group, const StagePlan& stages) {
        for (const Stage& stage : stages)
            plan.emplace_back(stage).group = group;
    };
    const auto onlyIf = [](bool present, StageKind kind) { return StagePlan(present ? 1 : 0, kind); };
    add(StageGroup::Input, {StageKind::Embed});
    add(StageGroup::Input, onlyIf(stack.addsPositions(), StageKind::Position));
    add(StageGroup::Input, onlyIf(!stack.normFirst && stack.norm.exists(), StageKind::Norm));
    for (const Sublayer sublayer : stack.sublayers()) {
        const SublayerId id{reading.part, 0, sublayer};
        const Part part = id.headPart();
        StagePlan stages = sublayerStages(traced, reading, id);
        const bool feeds = sublayer == Sublayer::FeedForward;
        for (Stage& stage : stages)
            if (!feeds && reading.part == Part::Decoder && network.crosses()) {
                stage.firstSite = indexOf(traced.heads, part, &HeadId::part);
                stage.siteCount = network.layerCount(part) * network.heads;
            } else if (traced.routes()) {
                stage.firstSite = feeds ? network.heads : 0;
                stage.siteCount = feeds ? 1 : network.heads;
            }
        add(groupOf(sublayer), stages);
    }
    const WordChoice* choice = traced.choiceAfter(reading.part, reading.last());
    if (choice != nullptr || reading.part == Part::Encoder) {
        add(StageGroup::Output, onlyIf(stack.layers.size() > 1, StageKind::Onward));
        add(StageGroup::Output, onlyIf(stack.normFirst && stack.norm.exists(), StageKind::Norm));
    }
    if (choice != nullptr && network.transform)
        add(StageGroup::Output, {StageKind::Hidden, StageKind::Norm});
    if (choice != nullptr)
        add(StageGroup::Output, joined({StageKind::Logits}, choiceStages(*choice)));
    return plan;
}

template struct TracedNetwork<float>;
template struct TracedNetwork<double>;
template StagePlan blockStages(const TracedNetwork<float>&, const Reading&);
template StagePlan blockStages(const TracedNetwork<double>&, const Reading&);

} // namespace attnlab
