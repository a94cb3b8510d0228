#include "core/trace/language/merge_walk.h"

#include "core/base/names.h"
#include "core/trace/working.h"

namespace attnlab {
namespace {

constexpr int listedPairs = 6;
constexpr int shownWords = 24;

struct Merging {
    std::vector<CountedWord> words;
    std::vector<CountedWord> encoded;
    std::vector<std::vector<CountedPair>> rounds;
    std::vector<TokenPair> merges;
    std::set<std::string> characters;
    std::vector<int> applied; ///< the merges that change the second text

    /// The first words, after this many merges.
    Tokenizing after(int count, bool encodes) const
    {
        const std::vector<CountedWord>& all = encodes ? encoded : words;
        const int shown = std::min(sizeOf(all), shownWords);
        Tokenizing state{.words = {all.begin(), all.begin() + shown},
                         .otherWords = sizeOf(all) - shown,
                         .encodes = encodes,
                         .merges = {merges.begin(), encodes ? merges.end() : merges.begin() + count},
                         .characters = sizeOf(characters)};
        for (CountedWord& word : state.words) {
            for (const std::string& character : word.tokens)
                if (!characters.contains(character))
                    state.unknown.insert(character);
            for (int i = 0; i < count; ++i)
                joinPair(word.tokens, merges[i]);
        }
        return state;
    }
};

std::string pairLabel(const TokenPair& pair)
{
    return pair.first + " " + pair.second;
}

void addPairCounts(Sheet& sheet, const std::vector<CountedPair>& round, const Tokenizing& before)
{
    Matrix counts(1, sizeOf(round));
    std::ranges::copy(collect(round, &CountedPair::count), counts.values().begin());
    const auto derive = [round, words = before.words](Working&, int, int col) {
        std::vector<std::string> terms;
        int rest = round[col].count;
        for (const CountedWord& word : words)
            if (const int times = timesIn(word.tokens, round[col].pair); times > 0 && terms.size() < 5) {
                terms.push_back(std::to_string(times * word.count) + textTex(" (" + listed(word.tokens, "") + ")"));
                rest -= times * word.count;
            }
        if (rest > 0)
            terms.push_back(std::to_string(rest) + textTex(" (" + say("other words") + ")"));
        return Derivation{textTex(say("count")) + "(" + textTex(pairLabel(round[col].pair)) + ")",
                          listed(terms, " + ")};
    };
    sheet.add({.id = "counts",
               .caption = say("how often the pair stands in the text"),
               .symbol = "n",
               .role = Role::Score,
               .numbers = counts,
               .derive = derive,
               .colLabels = collect(round, [](const CountedPair& each) { return pairLabel(each.pair); }),
               .decimals = Block::whole,
               .chosen = 0});
}

void fillMerge(Sheet& sheet, const Merging& merging, int index)
{
    const std::vector<CountedPair>& round = merging.rounds[index];
    const auto& [left, right] = round[0].pair;
    Tokenizing before = merging.after(index, false);
    Tokenizing after = merging.after(index + 1, false);
    before.pair = round[0].pair;
    after.joined = left + right;
    after.merge = index;
    addPairCounts(sheet, round, before);
    sheet.title = say("Merge {number}", index + 1);
    const bool tied = round.size() > 1 && round[1].count == round[0].count;
    sheet.addStage(
        {sheet.plan[0],
         tied ? say("Count the pairs of neighbours. Of those that tie at {times}, take the last in the alphabet: "
                    "{left} {right}.",
                    round[0].count, inQuotes(left), inQuotes(right))
              : say("Count the pairs of neighbours. The commonest is {left} {right}.", inQuotes(left), inQuotes(right)),
         {"counts"}});
    sheet.addStage({sheet.plan[1],
                    say("Join that pair everywhere. {token} is a new token of the vocabulary.", inQuotes(after.joined)),
                    {"counts"}});
    sheet.tokenizing = {std::move(before), std::move(after)};
}

void fillEncoding(Sheet& sheet, const Merging& merging, int wanted)
{
    sheet.title = say("Encode");
    const Tokenizing& start = sheet.tokenizing.emplace_back(merging.after(0, true));
    sheet.addStage(
        {sheet.plan[0],
         !start.unknown.empty() ? say("A new text starts as characters too. A character that was never seen stays a "
                                      "token of its own, and is marked.")
         : merging.applied.empty()
             ? say("A new text starts as characters too. No merge fits it, so these are its tokens.")
             : say("A new text starts as characters too. Nothing is counted: the merges are applied in their order.")});
    for (const int index : merging.applied) {
        const int stage = sizeOf(sheet.stages);
        const auto& [left, right] = merging.merges[index];
        Tokenizing& state = sheet.tokenizing.emplace_back(
            wanted == SheetRequest::anyStage || wanted == stage ? merging.after(index + 1, true) : Tokenizing());
        state.joined = left + right;
        state.merge = index;
        sheet.addStage(
            {sheet.plan[stage],
             index == merging.applied.back()
                 ? say("Merge {number} joins {left} and {right}. No later merge fits, so these are the tokens.",
                       index + 1, inQuotes(left), inQuotes(right))
                 : say("Merge {number} joins {left} and {right}.", index + 1, inQuotes(left), inQuotes(right))});
    }
}

} // namespace

Work<Trace> bytePairTrace(std::string text, int merges, std::string encoded)
{
    const auto merging = std::make_shared<Merging>();
    merging->words = countedWords(text);
    merging->encoded = spelledWords(encoded);
    for (const CountedWord& word : merging->words)
        merging->characters.insert(word.tokens.begin(), word.tokens.end());
    Work<std::vector<std::vector<CountedPair>>> learning = learnMerges(merging->words, merges, listedPairs);
    merging->rounds = co_await learning;

    const Stage split(StageKind::Other, term("stage", "characters"));
    const Stage merge(StageKind::Other, term("stage", "merge"));
    Walk walk;
    const auto addStep = [&walk](const std::string& label, const StagePlan& stages) -> Step& {
        const int number = sizeOf(walk.steps);
        return walk.steps.emplace_back(
            Step{.label = label, .stages = stages, .row = Step::noRow, .siteCount = 0, .number = number});
    };
    addStep(say("split"), {split});
    std::vector<CountedWord> tokenized = merging->encoded;
    for (const std::vector<CountedPair>& round : merging->rounds) {
        const TokenPair& pair = merging->merges.emplace_back(round[0].pair);
        addStep(pair.first + pair.second, {Stage(StageKind::Other, term("stage", "count")), merge}).labelStage = 1;
        if (std::ranges::any_of(tokenized, [&](const CountedWord& word) { return timesIn(word.tokens, pair) > 0; }))
            merging->applied.push_back(sizeOf(merging->merges) - 1);
        for (CountedWord& word : tokenized)
            joinPair(word.tokens, pair);
    }
    if (!tokenized.empty())
        addStep(say("encode"), joined({split}, StagePlan(merging->applied.size(), merge)));
    walk.fillSheet = [merging](Sheet& sheet, const Trace&, const SheetRequest& request) {
        if (request.step > sizeOf(merging->merges))
            return fillEncoding(sheet, *merging, request.stage);
        if (request.step > 0)
            return fillMerge(sheet, *merging, request.step - 1);
        sheet.title = say("Start");
        sheet.opening = say("A model reads tokens, not words. Byte-pair encoding (BPE) learns its tokens from a text.");
        sheet.addStage(
            {sheet.plan[0], say("Count each word, and split it into characters. They are the first vocabulary.")});
        sheet.tokenizing = {merging->after(0, false)};
    };

    Trace trace{.walks = {std::move(walk)}, .normalizable = false, .maskable = false, .hasWindows = false};
    BytePairs& result = trace.bytePairs.emplace(BytePairs{merging->merges});
    for (const CountedWord& word : tokenized)
        result.tokens.insert(result.tokens.end(), word.tokens.begin(), word.tokens.end());
    if (!tokenized.empty())
        trace.output = result.tokens;
    if (sizeOf(merging->merges) < merges)
        trace.notice = say(plural("After {count} merge, no pair is left.", "After {count} merges, no pair is left."),
                           sizeOf(merging->merges));
    co_return trace;
}

} // namespace attnlab
