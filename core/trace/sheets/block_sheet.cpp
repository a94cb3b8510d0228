#include "core/trace/sheets/block_sheet.h"

#include "core/base/names.h"
#include "core/trace/explained/activation.h"
#include "core/trace/explained/linear.h"
#include "core/trace/explained/norm.h"
#include "core/trace/explained/positions.h"
#include "core/trace/sheets/router_sheet.h"

#include <numeric>

namespace attnlab {
namespace {

/// Of a long prompt, the boards show the last words.
constexpr int mostBoardRows = 12;
/// Past this, a board has no room for a vector's numbers.
constexpr int longestReadVector = 16;

/// For a block whose first row is the row `first` of a picture's class token and patches.
template <class T>
Derive patchDerivation(const Affine<T>& map, const BasicMatrix<T>& pixels, int first)
{
    return [shown = ShownMap<T>{&map, "p"}, &pixels, first](Working& working, int row, int col) {
        if (first + row == 0)
            return originDerivation(say("learned"))(working, row, col);
        const Matrix x(pixels.span().middleRows(first + row - 1, 1));
        return shown.element(working, textTex(say("pixels")), x.row(0), col);
    };
}

/// Works the rows through the layer again, from the streams that the run kept.
template <class T>
class BlockSheet {
public:
    BlockSheet(Sheet& sheet, const TracedNetwork<T>& traced, const Reading& reading, const SheetRequest& request)
        : m_sheet(sheet), m_traced(traced), m_request(request), m_shown(reading)
    {
        m_shown.count = std::min(reading.count, mostBoardRows);
        m_shown.first = reading.last() + 1 - m_shown.count;
        const std::vector<std::string>& words = reading.part == Part::Encoder ? traced.source : traced.decoded;
        m_words.assign(words.begin() + m_shown.first, words.begin() + reading.last() + 1);
        m_spine = {m_stack.normFirst, m_head.layer, sizeOf(m_stack.layers)};
    }

    std::vector<std::string> fill()
    {
        addGivenOperands();
        addInput();
        for (const Sublayer sublayer : m_stack.sublayers())
            addSublayer({m_shown.part, m_head.layer, sublayer});
        m_sheet.spine = m_spine;
        addLaterLayers();
        if (m_shown.part == Part::Encoder && m_sheet.stages.size() < m_sheet.plan.size())
            addFilled();
        std::vector<std::string> pieces =
            m_sheet.comesNext(StageKind::Logits) ? addOutput() : std::vector<std::string>();
        if (pieces.empty() && m_shown.part == Part::Decoder && !m_traced.output.empty())
            addWritten(std::max(m_traced.stepOf(m_shown.last()), 0), false);
        return pieces;
    }

private:
    Block rowsOf(const std::string& id, const std::string& caption, const std::string& symbol,
                 Variable<T> numbers) const
    {
        return {.id = id,
                .caption = caption,
                .symbol = symbol,
                .numbers = Matrix(numbers.value),
                .stage = sizeOf(m_sheet.stages),
                .rowLabels = m_words,
                .firstRow = m_shown.first};
    }
    /// In the last row, where `by` is largest, so that the arithmetic line has something to show.
    Cell lastRowOf(const std::string& id, const std::string& by = {}) const
    {
        const std::span<const double> row = m_sheet.block(by.empty() ? id : by).numbers.row(m_shown.count - 1);
        return {id, m_shown.count - 1, argMax(row)};
    }
    Variable<T> keptStream(int index) const
    {
        return {m_traced.run->state.streams.at(m_shown.part)[index].span().middleRows(m_shown.first, m_shown.count)};
    }

    void addGivenOperands()
    {
        if (!m_traced.handSized())
            return;
        const auto add = [&](const std::string& name, const std::string& letter, const std::string& caption) {
            if (const Matrix* numbers = m_traced.given.find(name + letter))
                m_sheet.addInput(name + letter, name.size() > 1 ? textTex(name) : name, subscriptTex(letter), *numbers)
                    .caption = caption;
        };
        for (const char* letter : {"q", "k", "v", "o", "1", "2"}) {
            add("W", letter, say("weights"));
            add("b", letter, say("bias"));
            add("gain", letter, say("gain"));
            add("shift", letter, say("shift"));
        }
        add("W", "latent", say("down-projection"));
        Block& table = m_sheet.addInput("embeddings", "E", "", m_traced.given["embeddings"]);
        table.caption = say("embedding matrix");
        table.rowLabels = m_traced.vocabulary;
    }

    void addInput()
    {
        const std::vector<int>& all = m_shown.part == Part::Encoder ? m_traced.run->input : m_traced.run->decoderInput;
        const std::vector<int> ids(all.begin() + m_shown.first, all.begin() + m_shown.last() + 1);
        std::vector<int> places(ids.size());
        std::iota(places.begin(), places.end(), m_shown.first);
        const Embedded<T> x = m_shown.part == Part::Encoder ? m_stack.embedPart(m_tape, all, m_traced.run->state.pixels,
                                                                                m_shown.first, m_shown.count)
                                                            : m_stack.embed(m_tape, ids, places);
        const bool last = !m_stack.addsPositions() && (m_stack.normFirst || !m_stack.norm.exists());
        m_stream = m_sheet.add(rowsOf("words", say("embedding"), last ? "x" : "e", x.words)).id;
        m_sheet.blocks.back().derive = [ids, &stack = m_stack, given = m_traced.handSized()](Working& working, int row,
                                                                                             int col) {
            if (given)
                return working.copyOf({"embeddings", ids[row], col});
            const std::string cell = fmt::format("{} = E_{{{},{}}}", working.ownTex(), ids[row] + 1, col + 1);
            if (stack.tokenScale == 1)
                return Derivation{cell};
            return Derivation{cell + "\\,\\sqrt{d}",
                              fmt::format("{} × \\sqrt{{{}}}", working.constant(stack.tokens.value(ids[row], col)),
                                          stack.tokens.cols())};
        };
        if (m_stack.patches)
            m_sheet.blocks.back().derive = patchDerivation(*m_stack.patches, m_traced.run->state.pixels, m_shown.first);
        m_sheet.addStage(
            {StageKind::Embed,
             m_stack.patches     ? (m_shown.last() == 0
                                        ? say("The class token is a learned vector, the same for every picture.")
                                        : say("One linear layer turns the pixels of a patch into a vector: its embedding."))
             : m_shown.count > 1 ? say("All the tokens are read at once. Each is looked up in the embedding matrix.")
                                 : say("Look {token} up in the embedding matrix.", inQuotes(m_words[0])),
             lastRowOf("words"), m_traced.handSized() ? Board{"embeddings", "→", "words"} : Board{"words"}});
        if (isUnreadable(x.words.cols()) && !m_stack.patches)
            showIdsAndNeighbours(ids);
        if (m_stack.addsPositions()) {
            Block positions = rowsOf("positions", say("position"), "P", x.positions);
            positions.derive =
                m_stack.sinusoidal
                    ? waveDerivation(m_shown.first, x.words.cols())
                    : originDerivation(m_stack.segments.rows > 1
                                           ? say("learned for this place, plus for this sentence of a pair")
                                           : say("learned for this place"));
            const int row = m_shown.count - 1;
            addPositionStage(m_sheet, "words", std::move(positions), rowsOf("placed", say("with position"), "x", x.sum),
                             {"placed", row, argMax(x.sum.value.row(row))});
            m_stream = "placed";
        }
        if (!m_stack.normFirst && m_stack.norm.exists())
            addNorm("", m_stack.norm, "", rowsOf("start", say("normalized"), "x", x.stream));
        if (m_head.layer > 0) {
            Block& stream = m_sheet.add(
                rowsOf("stream", say("residual stream"), "x", keptStream(m_head.layer * sizeOf(m_stack.sublayers()))));
            stream.stage = sizeOf(m_sheet.stages) - 1;
            stream.derive = originDerivation(say("as layer {layer} left it", m_head.layer));
            m_stream = stream.id;
        }
        m_spine.input = m_stream;
    }

    bool isUnreadable(int dimensions) const { return !m_traced.handSized() && dimensions > longestReadVector; }

    /// In place of the embeddings, on the latest stage's board.
    void showIdsAndNeighbours(const std::vector<int>& ids)
    {
        Block block{.id = "ids",
                    .caption = say("token’s id"),
                    .symbol = "\\op{id}",
                    .numbers = Matrix(sizeOf(ids), 1),
                    .stage = 0,
                    .derive = originDerivation(say("its place in the vocabulary, from 0")),
                    .rowLabels = m_words,
                    .firstRow = m_shown.first,
                    .decimals = Block::whole};
        std::ranges::copy(ids, block.numbers.values().begin());
        StageNote& note = m_sheet.stages.back();
        note.board = {m_sheet.add(std::move(block)).id};
        note.focus = {"ids", m_shown.count - 1};
        note.sentence = say("An id picks a row of the embedding matrix: {dimensions} numbers. These tokens’ rows are "
                            "the most like that of {token}.",
                            m_stack.tokens.cols(), inQuotes(m_words.back()));
        if constexpr (std::is_same_v<T, float>)
            if (m_request.wants(0)) {
                addNeighbours(m_sheet, m_traced, m_shown.part, ids.back());
                note.board.emplace_back("neighbours");
                note.focus = {"neighbours"};
            }
    }

    /// Norms the stream, which goes on as the result.
    void addNorm(const std::string& lead, const LayerNorm<T>& norm, const std::string& suffix, Block result,
                 double factor = 1)
    {
        const std::string id = result.id;
        addNormStage(m_sheet, lead, std::exchange(m_stream, id), norm, suffix, std::move(result), factor);
    }

    /// One sublayer, while its values are added in the order in which the pass computes them.
    struct Passing {
        SublayerId id;
        bool off = false;
        std::string read;   ///< the block that it works on
        std::string latest; ///< the block of the value before
        Board board;        ///< of the stage that is coming

        bool feeds() const { return id.sublayer == Sublayer::FeedForward; }
        std::string at(const std::string& name) const { return sublayerName(id.sublayer) + "/" + name; }
        const char* streamSymbol() const { return feeds() ? "y" : id.sublayer == Sublayer::SelfAttention ? "h" : "h′"; }
    };

    void addSublayer(SublayerId id)
    {
        Passing passing{id, m_traced.run->state.whatIfs.sublayersOff.contains(id), m_stream};
        if (id.sublayer == Sublayer::CrossAttention)
            m_sheet.panels.emplace_back(Panel{"cross/"});
        const BasicMatrix<T> contexts = passing.feeds() ? BasicMatrix<T>() : headOf(id).contexts();
        const int index = id.layer * sizeOf(m_stack.sublayers()) + indexOf(m_stack.sublayers(), id.sublayer);
        const int first = sizeOf(m_sheet.stages);
        m_stack.pass(
            m_tape, id.layer, id.sublayer, keptStream(index),
            [&](const AttentionLayer<T>&, Variable<T>) { return Variable<T>{contexts}; }, passing.off,
            [&](BlockValue what, Variable<T> value) { passing.latest = addValue(passing, what, value); });
        m_spine.branches.push_back({termOf(groupOf(id.sublayer)), first, sizeOf(m_sheet.stages) - 1,
                                    m_stack.layers[id.layer].norm(id.sublayer).exists(), passing.off, m_stream,
                                    !passing.feeds()});
    }

    HeadSheet<T> headOf(SublayerId id) const
    {
        return {m_sheet, m_traced, {id.headPart(), id.layer, m_head.head}, m_shown};
    }

    /// Returns the id of its block, as do the functions that it calls.
    std::string addValue(Passing& passing, BlockValue what, Variable<T> value)
    {
        const SublayerId id = passing.id;
        const TransformerBlock<T>& block = m_stack.layers[id.layer];
        const std::string normSuffix = passing.feeds() ? "2" : "1";
        switch (what) {
        case BlockValue::Normed:
            addNormStage(m_sheet,
                         id.layer > 0 && id.sublayer == Sublayer::SelfAttention
                             ? say("The residual stream comes from layer {layer}.", id.layer) + " "
                             : "",
                         m_stream, block.norm(id.sublayer), normSuffix,
                         rowsOf(passing.at("normed"), say("normalized"), "n", value));
            return passing.read = passing.at("normed");
        case BlockValue::Contexts:
            headOf(id).addBoards(passing.read);
            headOf(id).addLanes(m_row, m_request.key);
            headOf(id).addContexts(passing.at("contexts"), Matrix(value.value));
            return passing.at("contexts");
        case BlockValue::Projected:
            return m_sheet.comesNext(StageKind::Project) ? addProjected(passing, block.attention(id.sublayer), value)
                                                         : passing.latest;
        case BlockValue::Hidden:
            passing.board = addMapped(m_sheet, passing.read, ShownMap<T>{&block.feedForward.up, "1"},
                                      rowsOf("hidden", say("hidden"), "u", value));
            return "hidden";
        case BlockValue::Gate:
            addMapped(m_sheet, passing.read, ShownMap<T>{&*block.feedForward.gated, "g"},
                      rowsOf("gate", say("gate"), "g", value));
            passing.board.insert(passing.board.end(), {",", "gate"});
            return "gate";
        case BlockValue::Activated:
            return addActivated(passing.board, block.feedForward, value);
        case BlockValue::RouterScores:
        case BlockValue::ExpertHidden:
        case BlockValue::ExpertActivated:
        case BlockValue::ExpertOutput:
            return passing.latest;
        case BlockValue::Routed:
            if constexpr (std::is_same_v<T, double>)
                addRouting(m_sheet, m_traced, passing.read, m_row, m_request.key);
            return passing.latest;
        case BlockValue::Fed:
            if (m_traced.routes()) {
                m_sheet.add(rowsOf("fed", say("from the experts"), "f", value)).derive =
                    originDerivation(say("the weighted sum of its experts’ outputs"));
                return "fed";
            }
            passing.board = addMapped(m_sheet, "activated", ShownMap<T>{&block.feedForward.down, "2"},
                                      rowsOf("fed", say("from the MLP"), "f", value));
            m_sheet.addStage({StageKind::FeedForward,
                              say("The units that fired say what to add to the residual stream."), lastRowOf("fed"),
                              passing.board});
            return "fed";
        case BlockValue::Stream:
            return addSum(passing, rowsOf(passing.at("sum"), say("residual stream"), passing.streamSymbol(), value));
        case BlockValue::Sum:
            return addSum(passing, rowsOf(passing.at("sum"), say("sum"), "s", value));
        case BlockValue::NormedSum:
            addNorm("", block.norm(id.sublayer), normSuffix,
                    rowsOf(passing.at("normed"), say("residual stream"), passing.streamSymbol(), value));
        }
        return m_stream;
    }

    std::string addProjected(const Passing& passing, const AttentionLayer<T>& layer, Variable<T> value)
    {
        const Board board = addMapped(m_sheet, passing.latest, ShownMap<T>{&layer.output, "o"},
                                      rowsOf(passing.at("result"), say("from attention"), "a", value));
        m_sheet.addStage(
            {StageKind::Project,
             m_traced.network->heads > 1
                 ? say("The heads’ contexts stand side by side, and the output projection mixes them.")
                 : say("The output projection turns the context into something to add to the residual stream."),
             lastRowOf(board.back()), board});
        return board.back();
    }

    std::string addActivated(Board board, const FeedForward<T>& layer, Variable<T> value)
    {
        const std::string name = activationName(layer.activation);
        Block& inner = m_sheet.add(rowsOf(
            "activated", layer.gated ? say("after {activation} and gate", name) : say("after {activation}", name), "z",
            value));
        inner.from = "hidden";
        inner.formula = fmt::format("\\op{{{}}}(u){}", name, layer.gated ? " ⊙ g" : "");
        inner.derive = activationDerivation("", layer.activation, layer.gated.has_value());
        board.insert(board.end(), {"→", inner.id});
        if (!m_traced.handSized())
            addStrongestUnits(m_sheet);
        const bool few = isUnreadable(value.cols());
        m_sheet.addStage(
            {StageKind::Hidden,
             layer.gated ? say("Each token goes on alone. A hidden unit all but drops what is negative, and its gate "
                               "scales the rest.")
             : layer.activation == Activation::Relu
                 ? say("Each token goes on alone. A hidden unit passes on what is positive, and drops the rest.")
                 : say("Each token goes on alone. A hidden unit passes on what is positive, and all but drops the "
                       "rest."),
             few ? Cell{"units/input"} : lastRowOf("hidden"), few ? Board{"units/input", "→", "units"} : board});
        return inner.id;
    }

    std::string addSum(const Passing& passing, Block sum)
    {
        const std::string before = sum.from = std::exchange(m_stream, sum.id);
        sum.derive = passing.off ? copyDerivation({before}) : sumDerivation(before, passing.latest);
        m_sheet.add(std::move(sum));
        m_sheet.addStage(
            {StageKind::Add,
             passing.off ? say("This sublayer is ablated: it adds nothing, and the residual stream goes on as it was.")
                         : say("Add the sublayer’s output to the residual stream. Nothing is replaced."),
             lastRowOf(m_stream, passing.latest),
             passing.off ? Board{before, "=", m_stream} : Board{before, "+", passing.latest, "=", m_stream}});
        return m_stream;
    }

    void addLaterLayers()
    {
        const int layers = sizeOf(m_stack.layers);
        const int later = layers - 1 - m_head.layer;
        const Variable<T> top = keptStream(layers * sizeOf(m_stack.sublayers()));
        if (m_sheet.comesNext(StageKind::Onward)) {
            Board board{m_stream};
            if (later > 0) {
                m_stream = "top";
                m_sheet.add(rowsOf(m_stream, say("at the top"), fmt::format("y^{{({})}}", layers), top)).derive =
                    originDerivation(say("as layer {layer} left it", layers));
                board.insert(board.end(), {"→", m_stream});
            }
            m_sheet.addStage({StageKind::Onward,
                              later == 0 ? say("That was the last layer.")
                                         : say(plural("The same again in {count} more layer, with other weights.",
                                                      "The same again in {count} more layers, with other weights."),
                                               later),
                              lastRowOf(m_stream), board});
        }
        if (!m_sheet.comesNext(StageKind::Norm))
            return;
        const double factor = m_shown.part == Part::Encoder ? 1 : m_traced.network->outputScale;
        Block final =
            rowsOf("final", m_shown.part == Part::Encoder ? say("the encoder’s result") : say("final hidden state"),
                   "\\tilde{y}", m_stack.finish(m_tape, top));
        for (double& value : final.numbers.values())
            value *= factor;
        addNorm(say("Normalize once more.") + " ", m_stack.norm, "", std::move(final), factor);
    }

    /// What an encoder says of a mask or of its class token. It is the only row.
    void addFilled()
    {
        if constexpr (std::is_same_v<T, float>) {
            const Network<T>& network = *m_traced.network;
            if (const std::optional<OutputTransform<T>>& head = network.transform) {
                const Variable<T> hidden = mapped(m_tape, head->dense, keptStream(sizeOf(m_stack.layers) * 2));
                const Variable<T> inner = activated(m_tape, head->activation, hidden);
                Board board = addMapped(m_sheet, m_stream, ShownMap<T>{&head->dense, "m"},
                                        rowsOf("mask/hidden", say("hidden"), "u", hidden));
                m_stream = "mask/activated";
                m_sheet.add(rowsOf(m_stream, say("after {activation}", activationName(head->activation)), "z", inner))
                    .derive = activationDerivation("mask/", head->activation, false);
                board.insert(board.end(), {"→", m_stream});
                m_sheet.addStage({StageKind::Hidden, say("One more layer serves only to fill in masks."),
                                  lastRowOf("mask/hidden"), board});
                addNorm("", head->norm, "",
                        rowsOf("final", say("final hidden state"), "\\tilde{y}", normed(m_tape, head->norm, inner)));
            }
            const WordChoice& choice = *m_traced.choiceAfter(m_shown.part, m_shown.last());
            const PieceLabel label = m_traced.labelAfter(m_shown.part, m_shown.last());
            const std::string best = inQuotes(label(choice.chosen.piece));
            const int outputs = network.output.outputs();
            const int logits = sizeOf(m_sheet.stages);
            addNextPiece(m_sheet,
                         network.labels.empty() ? say("The likeliest token is {token}.", best)
                                                : say("The likeliest label is {label}.", best),
                         m_stream, network.output, choice, label);
            m_sheet.stages[logits].sentence =
                network.labels.empty()
                    ? say("This vector gives a logit to each of the {tokens} tokens. These are the best.", outputs)
                    : say("This vector gives a logit to each of the {labels} labels. These are the best.", outputs);
        }
    }

    std::vector<std::string> addOutput()
    {
        const NetworkRun<T>& run = *m_traced.run;
        const WordChoice& choice = *m_traced.choiceAfter(m_shown.part, m_shown.last());
        const int t = m_traced.stepOf(m_shown.last());
        const PieceLabel label = m_traced.labelAfter(m_shown.part, m_shown.last());
        Block last = m_sheet.block(m_stream);
        last.id = "last";
        last.numbers = last.numbers.middleRows(m_shown.count - 1, 1);
        last.rowLabels = {m_words.back()};
        last.derive = copyDerivation({m_stream, m_shown.count - 1});
        m_sheet.add(std::move(last));

        const std::string ending = run.written.empty() || t + 1 < sizeOf(run.written)
                                       ? ""
                                       : endingSentence(run.stopped, shortened(trimmed(run.text), 200));
        const std::string word = inQuotes(label(choice.chosen.piece));
        std::vector<std::string> pieces;
        if (m_traced.handSized()) {
            const std::string sentence = run.written.empty() ? say("The likeliest next token is {token}.", word)
                                                             : say("Generate the likeliest token, {token}.", word);
            const bool tied = !m_traced.given.has("Wout");
            Block& weights =
                tied ? m_sheet.addFixed("Wout", "E^{\\op{T}}", "", m_traced.given["embeddings"].transposed())
                     : m_sheet.addInput("Wout", "W", "\\op{out}", m_traced.given["Wout"]);
            weights.caption = tied ? say("the embeddings again") : say("output layer");
            weights.colLabels = m_traced.vocabulary;
            addPrediction(m_sheet, sentence, {{"last"}, weights.id}, choice, sizeOf(m_traced.vocabulary));
        } else if constexpr (std::is_same_v<T, float>) {
            const std::string sentence = run.written.empty()
                                             ? say("The likeliest next token is {token}. It is not generated.", word)
                                             : choiceSentence(choice, label, ending);
            pieces = addNextPiece(m_sheet, sentence, "last", m_traced.network->output, choice, label);
        }
        addDraw(m_sheet, choice, label, m_traced.handSized() ? "" : ending);
        if (run.written.empty())
            return {};
        addWritten(t, true);
        return pieces;
    }

    /// The words before step t and, if it `writes`, its own.
    void addWritten(int t, bool writes)
    {
        if (m_sheet.output)
            return;
        std::set<int> forced;
        for (int i = 0; i < sizeOf(m_traced.run->written); ++i)
            if (m_traced.run->written[i].forced)
                forced.insert(i);
        addWrittenWords(m_sheet, m_traced.output, t, forced, writes);
    }

    Sheet& m_sheet;
    const TracedNetwork<T>& m_traced;
    const SheetRequest& m_request;
    Reading m_shown;
    int m_row = m_request.row >= 0 ? m_request.row : m_shown.last(); ///< that attends
    HeadId m_head = m_traced.headAt(m_request.site);
    const Stack<T>& m_stack = m_traced.network->stack(m_shown.part);
    Tape<T> m_tape;
    std::vector<std::string> m_words;
    std::string m_stream; ///< the block that holds the residual stream by now
    Spine m_spine;
};

} // namespace

template <class T>
std::vector<std::string> fillBlockSheet(Sheet& sheet, const TracedNetwork<T>& traced, const Reading& reading,
                                        const SheetRequest& request, int stepNumber)
{
    const HeadId id = traced.headAt(request.site);
    std::vector<std::string> pieces;
    if (request.onlyAttention && request.site < sizeOf(traced.heads)) {
        while (!sheet.comesNext(StageKind::Score) || !sheet.plan[sheet.stages.size()].concerns(request.site))
            sheet.addStage({sheet.plan[sheet.stages.size()]});
        HeadSheet<T>{sheet, traced, id, reading}.addLanes(request.row >= 0 ? request.row : reading.last(), request.key);
    } else {
        pieces = BlockSheet<T>(sheet, traced, reading, request).fill();
        // An encoder is asked about its masks, wherever the playhead is.
        const std::map<int, WordChoice>& filled = traced.run->filled;
        const int row = filled.empty() || filled.contains(reading.last()) ? reading.last() : filled.begin()->first;
        if (!traced.handSized() && (reading.part == Part::Decoder || !filled.empty()))
            sheet.lens = {row, [&traced, part = reading.part, row] { return traced.lensAt(part, row); }};
    }
    std::vector<std::string> title{reading.count == 1              ? say("Step {step}", stepNumber)
                                   : reading.part == Part::Encoder ? say("Encoder")
                                                                   : say("Prompt")};
    if (!traced.handSized())
        title.push_back(traced.network->crosses() && reading.count == 1
                            ? say("{part} layer {layer}", partLabel(reading.part), id.layer + 1)
                            : say("layer {layer}", id.layer + 1));
    if (traced.network->heads > 1 && request.site < sizeOf(traced.heads))
        title.push_back(say("head {head}", id.head + 1));
    sheet.title = listed(title);
    sheet.opening = reading.count > 1 ? say("All these tokens go through the block together.")
                                      : say("Follow one token through the block.");
    return pieces;
}

template std::vector<std::string> fillBlockSheet(Sheet&, const TracedNetwork<float>&, const Reading&,
                                                 const SheetRequest&, int);
template std::vector<std::string> fillBlockSheet(Sheet&, const TracedNetwork<double>&, const Reading&,
                                                 const SheetRequest&, int);

} // namespace attnlab
