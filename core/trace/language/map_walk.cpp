#include "core/trace/language/map_walk.h"

#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/trace/working.h"

namespace attnlab {
namespace {

constexpr int logitRowsAtOnce = 64;

/// It has the blocks of the same token's sheet in the first walk, so every number on the map has its arithmetic.
class MapSheet {
public:
    MapSheet(Sheet& sheet, const Trace& trace, const TracedNetwork<float>& traced, const Reading& reading,
             const SheetRequest& request)
        : m_sheet(sheet), m_trace(trace), m_traced(traced), m_reading(reading), m_request(request)
    {
    }

    void fill()
    {
        borrowBlocks();
        describeTokens();
        describeLayers();
        if (m_request.wants(indexOf(m_sheet.plan, StageKind::TextLoss, &Stage::kind)))
            addLoss();
        for (const Stage& stage : m_sheet.plan) {
            m_sheet.addStage(noteOf(stage));
            m_sheet.stages.back().panel = m_panel;
        }
        m_sheet.opening = m_sheet.stages[0].sentence;
        m_sheet.title = m_network.encoder.patches          ? say("What is in the picture?")
                        : m_network.crosses() && m_encodes ? say("The encoder reads")
                        : !m_encodes                       ? say("What comes next?")
                        : m_map.outputs > 0                ? say("What fills the mask?")
                                                           : say("Each token in its context");
        m_sheet.map = std::move(m_map);
    }

private:
    const Step& detailedStep() const { return m_trace.walks[0].steps[m_request.step]; }
    const std::string& word() const { return m_map.own()[m_row].text; }
    int positionAt(int stage) const { return stage < 0 ? -1 : positionOf(m_trace.walks[0], {m_request.step, stage}); }

    void borrowBlocks()
    {
        SheetRequest request = m_request;
        request.walk = 0;
        request.stage = detailedStep().stageIndex(
            m_request.wants(indexOf(m_sheet.plan, StageKind::Embedding, &Stage::kind)) ? StageKind::Embed
                                                                                       : StageKind::Score);
        Sheet detail = m_trace.sheet(request);
        m_panel = detail.stages[detailedStep().weightStage(m_request.site)].panel;
        if (!m_encodes && !detail.has("logits"))
            addExpectation(detail);
        m_sheet.panels = std::move(detail.panels);
        m_sheet.blocks = std::move(detail.blocks);
        m_sheet.lens = std::move(detail.lens);
        m_sheet.actions = std::move(detail.actions);
        for (Block& block : m_sheet.blocks)
            block.stage = block.maskStage = -1;
    }

    /// A token inside the prompt predicts too, although nothing is generated from it.
    void addExpectation(Sheet& detail) const
    {
        Tape<float> tape;
        const MatrixSpan<const float> top =
            m_traced.run->state.streams.at(Part::Decoder).back().span().middleRows(m_row, 1);
        Matrix state(m_stack.finish(tape, {top}).value);
        for (double& value : state.values())
            value *= m_network.outputScale;
        detail.add({.id = "last", .caption = say("final hidden state"), .symbol = "\\tilde{y}", .numbers = state});
        detail.plan.insert(detail.plan.end(), {StageKind::Logits, StageKind::Predict});
        addNextPiece(detail, "", "last", m_network.output,
                     chooseWord(m_network.logitsOfStream(Part::Decoder, top), 5, {}, {}, 0, m_traced.outputName),
                     m_traced.labelAfter(Part::Decoder, m_row));
    }

    void describeTokens()
    {
        const NetworkRun<float>& run = *m_traced.run;
        const bool crosses = m_network.crosses();
        const int sourceRows = m_network.encoder.layers.empty() ? 0 : sizeOf(run.input);
        for (int i = 0; i < sourceRows; ++i)
            m_map.source.push_back(
                {m_traced.source[i], run.input[i], m_traced.sites[0].keys.marks.contains(i), false, i});
        const int given = crosses ? 1 : sizeOf(run.input);
        for (int i = 0; i < sizeOf(run.decoderInput); ++i) {
            const Site& site = m_traced.sites[indexOf(m_traced.heads, Part::Decoder, &HeadId::part)];
            m_map.decoded.push_back(
                {m_traced.decoded[i], run.decoderInput[i], site.keys.marks.contains(i) || m_traced.isOfTemplate(i),
                 i >= given, !crosses && run.stopped && i + 1 == sizeOf(run.decoderInput) ? -1 : sourceRows + i});
        }
        if (crosses && !run.written.empty()) // the last token is not read again
            m_map.decoded.push_back({m_traced.output.back(), run.written.back().chosen.piece.id, run.stopped, true});
        m_map.encodes = m_encodes;
        m_map.looksAtSource = m_head.part != Part::Decoder;
        m_map.row = m_row;
        if (!m_encodes && m_row + 1 < sizeOf(m_map.decoded))
            m_map.taken = m_map.decoded[m_row + 1].text;
        m_map.answerTitle = m_network.encoder.patches ? say("label")
                            : m_encodes               ? say("in place of the mask")
                                                      : say("next token");

        const SiteNumbers& numbers = m_traced.sites[m_request.site].numbers;
        const int strongest = argMax(numbers.weightsOf(m_row));
        const bool first = strongest == 0 && m_head.part == Part::Decoder && m_row >= 3;
        const bool special =
            m_map.looksAtSource && m_map.source[strongest].recedes && !(m_encodes && strongest == m_row);
        m_map.sink = (first || special) && numbers.excess(m_row, strongest) >= sinkExcess ? strongest : -1;
    }

    void describeLayers()
    {
        const TransformerBlock<float>& block = m_stack.layers[m_head.layer];
        m_map.width = m_stack.tokens.cols();
        m_map.hiddenWidth = block.feedForward.up.outputs();
        m_map.outputs = m_sheet.has("logits") ? m_network.output.outputs() : 0;
        m_map.norm = block.self.norm.centres() ? "LayerNorm" : "RMSNorm";
        m_map.normFirst = m_stack.normFirst;
        for (int layer = 0; layer < sizeOf(m_stack.layers); ++layer)
            m_map.layerSites.push_back(indexOf(m_traced.heads, HeadId{m_head.part, layer, m_head.head}));
        m_map.embeddingPosition = positionAt(0);
        m_map.logitsPosition = positionAt(detailedStep().stageIndex(StageKind::Logits));
        for (const Sublayer sublayer : m_stack.sublayers()) {
            const SublayerId id{m_reading.part, m_head.layer, sublayer};
            const bool feeds = sublayer == Sublayer::FeedForward;
            ModelMap::Branch& branch = m_map.branches.emplace_back(
                ModelMap::Branch{.title = termOf(groupOf(sublayer)).label(),
                                 .ablated = m_traced.run->state.whatIfs.sublayersOff.contains(id)});
            branch.position = positionAt(indexOf(detailedStep().stages, true, [&](const Stage& stage) {
                return stage.group == groupOf(sublayer) && stage.kind == (feeds ? StageKind::Hidden : StageKind::Score);
            }));
            const int first = feeds ? 0 : indexOf(m_traced.heads, HeadId{id.headPart(), id.layer, 0});
            for (int site = first; !feeds && site < first + m_network.heads; ++site) {
                std::vector<double> weights = m_traced.sites[site].numbers.weightsOf(m_row);
                weights.resize(id.headPart() == Part::Decoder ? m_row + 1 : weights.size());
                branch.heads.push_back({site, m_traced.sites[site].switchedOff, std::move(weights)});
            }
        }
    }

    /// The blocks "given", with a row for each token that was predicted, and "loss".
    void addLoss()
    {
        const std::vector<NextToken>& next = m_trace.nextTokens();
        const int count = sizeOf(next);
        Block given{.id = "given",
                    .caption = say("probability that it was given"),
                    .symbol = "p",
                    .role = Role::Value,
                    .numbers = Matrix(count, 1),
                    .firstRow = 1,
                    .decimals = std::max(m_sheet.decimals, 3)};
        if (sizeOf(m_map.decoded) == count)
            m_map.decoded.push_back({next.back().piece, m_network.stopToken, true});
        double sum = 0;
        for (int i = 0; i < count; ++i) {
            given.numbers(i, 0) = std::max(next[i].probability, std::numeric_limits<double>::min());
            given.rowLabels.push_back(m_map.decoded[i + 1].text);
            sum -= std::log(given.numbers(i, 0));
        }
        given.derive = [labels = given.rowLabels](Working& working, int row, int) {
            const double p = working.sheet().value({"given", row});
            return Derivation{fmt::format("−\\op{{ln}}\\,p({}) = −\\op{{ln}}\\,{} ≈ {}", textTex(labels[row]),
                                          numberTex(withDecimalMark(fmt::format("{:.3g}", p))),
                                          numberText(-std::log(p), 2)),
                              {},
                              true};
        };
        m_sheet.add(std::move(given));
        const auto derive = [count](Working& working, int, int) {
            const auto surprise = [&](int i) { return -std::log(working.sheet().value({"given", i})); };
            const std::string terms =
                working.sum(count, surprise, [&](int i) { return working.constant(surprise(i)); });
            return Derivation{"L = \\frac{1}{n}\\,Σ_t\\,−\\op{ln}\\,p_t", fmt::format("({}) / {}", terms, count)};
        };
        m_sheet.add(
            {.id = "loss", .caption = say("loss"), .symbol = "L", .numbers = {{sum / count}}, .derive = derive});
    }

    Cell strongestWeight() const
    {
        const Panel& panel = m_sheet.panels[m_panel];
        return {panel.weights, panel.key};
    }

    std::string lookingSentence() const
    {
        const int layer = m_head.layer + 1;
        const int head = m_head.head + 1;
        std::string looks =
            m_network.encoder.patches
                ? say("Layer {layer}, head {head}. Each patch is a token, and sees all the others.", layer, head)
                : say("Where {token} looks in layer {layer}, head {head}.", inQuotes(word()), layer, head);
        if (m_map.sink >= 0)
            looks += " " + say("{token} is an attention sink: a head rests there when it has nothing to fetch.",
                               inQuotes(m_map.keys()[m_map.sink].text));
        return looks;
    }

    std::string nextSentence() const
    {
        const std::string best = inQuotes(m_sheet.block("probabilities").colLabels[0]);
        const std::string taken = inQuotes(m_map.taken);
        const WordChoice* choice = m_traced.choiceAfter(Part::Decoder, m_row);
        if (m_map.taken.empty() || m_row + 1 >= sizeOf(m_traced.decoded) + (m_network.crosses() ? 1 : 0))
            return say("Softmax turns the logits into probabilities. The likeliest next token is {token}.", best);
        if (choice == nullptr)
            return say("Every token predicts the one after it. The model expects {expected}; the text has {token}.",
                       best, taken);
        return choice->draw
                   ? say("Softmax turns the logits into probabilities. {token} is sampled, and fed back in.", taken)
                   : say("Softmax turns the logits into probabilities. {token} is generated, and fed back in.", taken);
    }

    StageNote noteOf(const Stage& stage) const
    {
        const int tokens = m_encodes || m_network.crosses() ? sizeOf(m_traced.source) : sizeOf(m_traced.run->input);
        const Block* probabilities = m_sheet.find("probabilities");
        const int chosen = probabilities != nullptr ? std::max(probabilities->chosen, 0) : 0;
        switch (stage.kind) {
        case StageKind::Tokens:
            if (m_network.encoder.patches)
                return {stage,
                        say("The picture is cut into {patches} patches. With the class token, they are its tokens.",
                            tokens - 1)};
            return {stage,
                    say(plural("The text is {count} token. A token is its id in a vocabulary of {vocabulary}.",
                               "The text is cut into {count} tokens. Each is an id in a vocabulary of {vocabulary}."),
                        tokens, groupedDigits((m_network.crosses() ? m_network.encoder : m_stack).tokens.rows()))};
        case StageKind::Embedding:
            if (m_network.encoder.patches)
                return {stage, say("One linear layer turns each patch into {dimensions} numbers: its embedding.",
                                   m_map.width)};
            return {stage,
                    say("Each id picks {dimensions} learned numbers: its embedding. Tokens that are used alike get "
                        "similar ones.",
                        m_map.width),
                    {"neighbours"}};
        case StageKind::Logits:
            return {stage,
                    say("After the last layer, the vector of {token} gives a logit, or score, to each of the {outputs} "
                        "choices.",
                        inQuotes(word()), groupedDigits(m_map.outputs)),
                    {"logits", 0, chosen}};
        case StageKind::Next:
            return {stage, nextSentence(), {"probabilities", 0, chosen}};
        case StageKind::Answer:
            return {stage,
                    say("Softmax turns the logits into probabilities. The likeliest is {token}.",
                        inQuotes(m_sheet.block("probabilities").colLabels[0])),
                    {"probabilities", 0, chosen}};
        case StageKind::TextLoss:
            return {stage,
                    say("Under each token is the probability that it got from those before it. Training lowers the "
                        "mean of −ln p: the loss."),
                    {"loss"}};
        default:
            return {stage, lookingSentence(), strongestWeight()};
        }
    }

    Sheet& m_sheet;
    const Trace& m_trace;
    const TracedNetwork<float>& m_traced;
    Reading m_reading;
    const SheetRequest& m_request;
    const Network<float>& m_network = *m_traced.network;
    const Stack<float>& m_stack = m_network.stack(m_reading.part);
    HeadId m_head = m_traced.heads[m_request.site];
    bool m_encodes = m_reading.part == Part::Encoder;
    int m_row = m_reading.first;
    int m_panel = 0; ///< of the head that is shown
    ModelMap m_map;
};

StagePlan mapStages(const TracedNetwork<float>& traced, Part part, int row)
{
    const Network<float>& network = *traced.network;
    StagePlan plan{StageKind::Whole, StageKind::Tokens, StageKind::Embedding};
    for (int layer = 0; layer < network.layerCount(part); ++layer)
        plan.emplace_back(StageKind::Layer).layer = layer;
    if (part == Part::Decoder || traced.run->filled.contains(row))
        plan.insert(plan.end(), {StageKind::Logits, part == Part::Decoder ? StageKind::Next : StageKind::Answer});
    if (network.encoder.layers.empty() && row + 1 == sizeOf(traced.run->input) && (row > 0 || traced.isWholeText))
        plan.emplace_back(StageKind::TextLoss);
    return plan;
}

/// The head that gives most weight to an ordinary token other than this one and the one before it.
int tellingSite(const TracedNetwork<float>& traced, const Step& step, int row)
{
    std::pair<double, int> best(-1, step.firstSite);
    for (int site = step.firstSite; site < step.firstSite + step.siteCount; ++site) {
        const Site& head = traced.sites[site];
        const int layers = traced.network->layerCount(traced.heads[site].part);
        // The first layers mostly find the same token again.
        for (int key = 1; key < head.numbers.cols() && 2 * head.layer + 1 >= layers; ++key)
            if (std::abs(key - row) > 1 && !head.keys.marks.contains(key) && !traced.isOfTemplate(key))
                best = std::max(best, {head.numbers.weight(row, key), site});
    }
    return best.second;
}

} // namespace

void addMapWalk(Trace& trace, const std::shared_ptr<const TracedNetwork<float>>& traced)
{
    const int sourceRows = traced->network->encoder.layers.empty() ? 0 : sizeOf(traced->source);
    const auto readingAt = [sourceRows](int step) {
        return step < sourceRows ? Reading{Part::Encoder, step} : Reading{Part::Decoder, step - sourceRows};
    };
    Walk walk{say("Whole model"), trace.walks[0].steps};
    for (int i = 0; Step & step : walk.steps) {
        const Reading reading = readingAt(i++);
        step.stages = mapStages(*traced, reading.part, reading.first);
        step.labelStage = -1;
    }
    walk.fillSheet = [traced, readingAt](Sheet& sheet, const Trace& whole, const SheetRequest& request) {
        MapSheet(sheet, whole, *traced, readingAt(request.step), request).fill();
    };

    const NetworkRun<float>& run = *traced->run;
    if (sourceRows == 0 && run.stopped) // nothing follows the end-of-sequence token
        walk.steps.pop_back();
    const int step = traced->network->crosses() ? sourceRows
                     : sourceRows == 0          ? sizeOf(run.input) - 1
                     : run.filled.empty()       ? sourceRows / 2
                                                : run.filled.begin()->first;
    trace.map = {sizeOf(trace.walks), step,
                 trace.mainSite > 0 ? trace.mainSite
                                    : tellingSite(*traced, walk.steps[step], traced->network->crosses() ? 0 : step)};
    trace.walks.push_back(std::move(walk));
}

std::vector<NextToken> nextTokens(const TracedNetwork<float>& traced, bool whole)
{
    std::vector<int> ids(traced.run->input.begin() + 1, traced.run->input.end());
    if (whole)
        ids.push_back(traced.network->stopToken);
    const FloatMatrix& stream = traced.run->state.streams.at(Part::Decoder).back();
    std::vector<NextToken> tokens;
    for (int first = 0; first < sizeOf(ids); first += logitRowsAtOnce) {
        const FloatMatrix logits = traced.network->logitsOfStream(
            Part::Decoder, stream.span().middleRows(first, std::min(logitRowsAtOnce, sizeOf(ids) - first)));
        for (int r = 0; r < logits.rows(); ++r) {
            const WordChoice choice = chooseWord(logits.middleRows(r, 1), 1, ids[first + r], {}, 0, traced.outputName);
            tokens.push_back({choice.chosen.piece.text, choice.chosen.probability});
        }
    }
    return tokens;
}

} // namespace attnlab
