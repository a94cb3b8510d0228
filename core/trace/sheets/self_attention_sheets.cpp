#include "core/trace/sheets/self_attention_sheets.h"

#include "core/kernels/algebra.h"
#include "core/models/transformer/multi_head_attention.h"
#include "core/trace/explained/positions.h"
#include "core/trace/score_text.h"
#include "core/trace/sheets/attention_sheet.h"
#include "core/trace/sheets/prediction_sheet.h"
#include "core/trace/weight_working.h"

namespace attnlab {
namespace {

Columns columnsOf(const SelfAttention& layer, Role role, int head)
{
    return headColumns(layer.vectors.at(role).value.cols(), head, layer.heads,
                       role == Role::Query ? layer.heads : layer.keyHeads);
}

/// One head's share of the queries, keys or values.
Matrix vectorsOf(const SelfAttention& layer, Role role, int head)
{
    const auto [first, count] = columnsOf(layer, role, head);
    return Matrix(layer.vectors.at(role).value.value.middleCols(first, count));
}

/// Explains that share from `firstRow` on, on a sheet that has the graph's operands.
Derive shareDerivation(const SelfAttention& layer, Role role, int head, int firstRow = 0)
{
    return [=, &layer](Working& working, int row, int col) {
        const Block& whole = working.sheet().block(layer.vectors.at(role).block);
        return whole.derive(working, firstRow + row, columnsOf(layer, role, head).first + col);
    };
}

/// With ", head 2" after it, if there are several.
std::string withHead(const SelfAttention& layer, const std::string& title, int head)
{
    return layer.heads > 1 ? title + ", " + say("head {head}", head + 1) : title;
}

bool isScaled(const SelfAttention& layer)
{
    return layer.given.options->score.kind == "scaled-dot";
}

/// Whether the scores are Q·Kᵀ, perhaps scaled.
bool isProduct(const SelfAttention& layer)
{
    return layer.given.options->score.kind == "dot" || isScaled(layer);
}

// The matrix view: every query of a head at once.

constexpr const char* rawProducts = "products";
constexpr const char* headQ = "head/Q";
constexpr const char* headK = "head/K";
constexpr const char* headV = "head/V";

/// One head of a layer, and the sheet that is being filled for it.
struct HeadMatrices {
    const SelfAttention& layer;
    const Trace& trace;
    int head;
    Sheet& sheet;
    Panel& panel = sheet.panel();
    std::shared_ptr<const DerivedRows> derived = site().numbers.derived();
    FlagMatrix blocked = site().numbers.blockedRows(0, site().numbers.rows());

    const Site& site() const { return trace.sites[head]; }

    Block square(const std::string& id, const std::string& caption, const std::string& symbol, Role role,
                 Matrix numbers) const
    {
        return {.id = id,
                .caption = caption,
                .symbol = symbol,
                .role = role,
                .numbers = std::move(numbers),
                .stage = sizeOf(sheet.stages),
                .rowLabels = site().queries.labels,
                .colLabels = site().keys.labels};
    }

    void addVectors(const char* id, const char* symbol, Role role) const
    {
        const bool transposed = role == Role::Key;
        const Matrix numbers = vectorsOf(layer, role, head);
        Block& block = sheet.add(
            {.id = id, .symbol = symbol, .role = role, .numbers = transposed ? numbers.transposed() : numbers});
        (transposed ? block.colLabels : block.rowLabels) =
            role == Role::Query ? site().queries.labels : site().keys.labels;
        block.derive = [transposed, plain = shareDerivation(layer, role, head)](Working& working, int row, int col) {
            return transposed ? plain(working, col, row) : plain(working, row, col);
        };
    }

    /// Adds a stage whose board reads left · right = result.
    Block& addProduct(StageNote note, const std::string& left, const std::string& right, Block result) const
    {
        note.board = {left, "·", right, "=", result.id};
        result.derive = layerDerivation({{left}, right});
        Block& added = sheet.addFrom(left, std::move(result));
        sheet.addStage(std::move(note));
        return added;
    }

    /// Q·Kᵀ, and then the factor and the bias if there are any.
    void addProductScores() const
    {
        const GivenInputs& given = layer.given;
        const bool adjusted = isScaled(layer) || given.has("bias");
        const std::string id = adjusted ? rawProducts : panel.scores;
        addProduct(
            {StageKind::Score, say("One product scores every query against every key."), {id, 0, blocked.cols() - 1}},
            headQ, headK,
            square(id, adjusted ? say("dot product") : say("score"), adjusted ? "S" : "E", Role::Score,
                   product(sheet.block(headQ).numbers, sheet.block(headK).numbers)));
        if (!adjusted)
            return;

        const int width = sheet.block(headQ).numbers.cols();
        const Matrix* scale = given.find("score.scale");
        std::vector<std::string> line{rawProducts};
        if (scale != nullptr) {
            sheet.addInput("score.scale", "\\op{scale}", "", *scale);
            line.insert(line.end(), {"×", "score.scale"});
        } else if (isScaled(layer)) {
            line.push_back(fmt::format("÷\\,\\sqrt{{{}}}", width));
        }
        if (const Matrix* bias = given.find("bias")) {
            sheet.addInput("bias", "B", "", *bias);
            line.insert(line.end(), {"+", "bias"});
        }
        line.insert(line.end(), {"=", panel.scores});
        Block& scores = sheet.add(square(panel.scores, say("score"), "E", Role::Score, derived->scores));
        scores.from = rawProducts;
        scores.derive = [width, scaled = isScaled(layer)](Working& working, int row, int col) {
            const Sheet& s = working.sheet();
            std::string terms = working.number({rawProducts, row, col});
            if (s.has("score.scale"))
                terms += " × " + working.factor({"score.scale"});
            else if (scaled)
                terms = fractionTex(terms, fmt::format("\\sqrt{{{}}}", width));
            if (s.has("bias"))
                terms += " + " + working.factor({"bias", row, col});
            return working.ownCell(terms);
        };
        sheet.addStage({StageKind::Scale,
                        isScaled(layer) ? say("Scale the products, so that they do not grow with the dimension.")
                                        : say("Add the bias."),
                        {panel.scores, 0, scores.numbers.cols() - 1},
                        line});
    }

    /// Any other score is explained as it is for a single query.
    void addOtherScores() const
    {
        Block& scores = sheet.add(square(panel.scores, say("score"), "E", Role::Score, derived->scores));
        scores.derive = [&whole = layer, &all = trace, site = head](Working& working, int row, int col) {
            Sheet single{attentionStages(*whole.given.options), working.sheet().decimals};
            fillQuerySheet(single, whole, all, {.site = site, .key = col}, row);
            const Explanation explanation = single.explain({single.panel().scores, col}, working.maxTerms());
            working.uses({headQ, row, Cell::all});
            working.uses({headK, Cell::all, col});
            return Derivation{explanation.formula + " " + explanation.worked, {}, true};
        };
        sheet.addStage({StageKind::Score,
                        say("Score every query against every key."),
                        {panel.scores},
                        {headQ, ",", headK, "→", panel.scores}});
    }

    void addMask() const
    {
        const int first = argMax(blocked.values());
        const int keyCount = std::max(blocked.cols(), 1);
        Block& masked = sheet.add(square("masked", say("masked score"), "E", Role::Score, derived->scores));
        masked.from = panel.scores;
        masked.masked = blocked;
        masked.derive = [mask = layer.given.options->mask](Working& working, int row, int col) {
            const Block& block = working.sheet().block("masked");
            working.uses({working.panel().scores, row, col});
            if (block.masked(row, col) == 0)
                return Derivation{block.cellTex(row, col)};
            return Derivation{block.cellTex(row, col) + " → −∞" + blockedBecause(mask, row, col), {}, true};
        };
        sheet.addStage({StageKind::Mask,
                        say("Block the keys that each query may not see."),
                        {"masked", first / keyCount, first % keyCount},
                        {panel.scores, "→", "masked"}});
    }

    void addWeights() const
    {
        const AttentionOptions& options = *layer.given.options;
        const std::string scores = sheet.has("masked") ? "masked" : panel.scores;
        addSink(sheet, site().numbers);
        Block& weights = sheet.add(square(panel.weights, say("weight"), "A", Role::Weight, site().numbers.weights()));
        weights.from = scores;
        weights.sparse = site().numbers.sparse;
        weights.masked = blocked;
        weights.derive = [&options, &numbers = site().numbers, scores](Working& working, int row, int col) {
            return WeightWorking(options, numbers, row).derive(working, {scores, row, Cell::all}, col);
        };
        sheet.add({.id = "total",
                   .caption = say("row sum"),
                   .symbol = "Σ",
                   .style = Style::Number,
                   .numbers = product(weights.numbers, Matrix(weights.numbers.cols(), 1, 1)),
                   .stage = weights.stage,
                   .derive = [id = weights.id](Working& working, int row, int) {
                       return Derivation{"Σ_j\\," + working.sheet().block(id).tex(fmt::format("{},j", row + 1)),
                                         working.total({id, row, Cell::all})};
                   }});
        sheet.addStage(
            {StageKind::Normalize,
             say("Turn each row of scores into weights, by {normalizer}.", normalizerLabel(options.normalizer)),
             {panel.weights, weights.numbers.rows() - 1},
             {scores, "→", panel.weights, "total"}});
    }

    void addContexts() const
    {
        const StageNote note{
            StageKind::Sum, say("One more product weighs the values and adds them up."), {"C", blocked.rows() - 1}};
        const Block contexts{.id = "C", .symbol = "C", .role = Role::Context, .numbers = derived->contexts};
        addProduct(note, panel.weights, headV, contexts).from = "V";
    }
};

} // namespace

void fillQuerySheet(Sheet& sheet, const SelfAttention& layer, const Trace& trace, const SheetRequest& request, int row)
{
    const int head = request.site;
    const Site& site = trace.sites[head];
    startAttention(sheet, site, row, request.key);
    sheet.title = withHead(layer, sheet.title, head);
    layer.graph->addOperands(sheet);
    Block& query = addQuery(sheet, layer.rotary ? "\\tilde{q}" : "q", std::to_string(row + 1),
                            vectorsOf(layer, Role::Query, head).middleRows(row, 1));
    query.note = site.queries.labels[row];
    query.derive = shareDerivation(layer, Role::Query, head, row);
    if (layer.rotary)
        sheet.panel().turn = turnOf(*layer.rotary, row, query.numbers.cols());
    Block& keys = addKeys(sheet, layer.rotary ? "\\tilde{k}" : "k", vectorsOf(layer, Role::Key, head));
    keys.derive = shareDerivation(layer, Role::Key, head);
    addValues(sheet, "v", vectorsOf(layer, Role::Value, head)).derive = shareDerivation(layer, Role::Value, head);
    addAttention(sheet, *layer.given.options, site.numbers, row);
}

StagePlan matrixStages(const SelfAttention& layer)
{
    StagePlan stages = attentionStages(*layer.given.options);
    std::erase(stages, Stage(StageKind::Weigh));
    if (isScaled(layer) || (isProduct(layer) && layer.given.has("bias")))
        stages.insert(stages.begin() + 1, StageKind::Scale);
    return stages;
}

void fillMatrixSheet(Sheet& sheet, const SelfAttention& layer, const Trace& trace, int site)
{
    sheet.title = withHead(layer, say("Attend"), site);
    const HeadMatrices head{layer, trace, site, sheet};
    layer.graph->addOperands(sheet);
    head.addVectors(headQ, "Q", Role::Query);
    head.addVectors(headK, "K^{\\op{T}}", Role::Key);
    head.addVectors(headV, "V", Role::Value);
    if (isProduct(layer))
        head.addProductScores();
    else
        head.addOtherScores();
    if (sheet.comesNext(StageKind::Mask))
        head.addMask();
    head.addWeights();
    head.addContexts();
}

} // namespace attnlab
