#include "core/kernels/algebra.h"
#include "core/scene/models/self_attention_sheets.h"
#include "core/trace/attention_sheet.h"
#include "core/trace/weight_working.h"

// The matrix view: every query of a head at once.

namespace attnlab {
namespace {

constexpr const char* rawProducts = "products";

/// One head of a layer, and the sheet that is being filled for it.
struct HeadMatrices {
    const SelfAttention& layer;
    const Trace& trace;
    const SheetRequest& request;
    Sheet& sheet;

    const Site& site() const { return trace.sites[request.site]; }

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

    void addProjection(const char* id, const char* caption, char letter, Role role, const Matrix& all) const
    {
        const bool transposed = letter == 'k';
        const Matrix numbers = layer.ofHead(all, request.site);
        Block& block = sheet.add({.id = id,
                                  .caption = caption,
                                  .symbol = transposed ? "K^{\\op{T}}" : id,
                                  .role = role,
                                  .numbers = transposed ? numbers.transposed() : numbers});
        (transposed ? block.colLabels : block.rowLabels) = letter == 'q' ? site().queries.labels : site().keys.labels;
        block.derive = [id, letter, transposed, firstCol = request.site * numbers.cols()](Working& working, int row,
                                                                                          int col) {
            return Derivation{
                working.sheet().block(id).cellTex(row, col),
                projectionTerms(working, letter, transposed ? col : row, firstCol + (transposed ? row : col))};
        };
    }

    /// Q·Kᵀ, and then the factor and the bias if there are any.
    void addProductScores() const
    {
        const Scene& scene = *layer.scene;
        const bool adjusted = layer.isScaled() || scene.find("bias") != nullptr;
        const std::string id = adjusted ? rawProducts : slot::scores;
        Block& products = sheet.add(square(id, adjusted ? "dot product" : "score", adjusted ? "S" : "E", Role::Score,
                                           product(sheet.block("Q").numbers, sheet.block("K").numbers)));
        products.from = "Q";
        products.derive = [id](Working& working, int row, int col) {
            return Derivation{working.sheet().block(id).cellTex(row, col),
                              working.affine({{"Q", row, Cell::all}}, "K", "", col)};
        };
        sheet.addStage({"score",
                        "One product scores every query against every key.",
                        {id, 0, products.numbers.cols() - 1},
                        {"Q", "·", "K", "=", id}});
        if (!adjusted)
            return;

        const int width = sheet.block("Q").numbers.cols();
        const Matrix* scale = scene.find("score.scale");
        std::vector<std::string> line{rawProducts};
        if (scale != nullptr) {
            sheet.addInput("score.scale", "\\op{scale}", "", *scale);
            line.insert(line.end(), {"×", "score.scale"});
        } else if (layer.isScaled()) {
            line.push_back(fmt::format("÷\\,\\sqrt{{{}}}", width));
        }
        if (const Matrix* bias = scene.find("bias")) {
            sheet.addInput("bias", "B", "", *bias);
            line.insert(line.end(), {"+", "bias"});
        }
        line.insert(line.end(), {"=", slot::scores});
        Block& scores = sheet.add(square(slot::scores, "score", "E", Role::Score, site().numbers.scores));
        scores.from = rawProducts;
        scores.derive = [width, scaled = layer.isScaled()](Working& working, int row, int col) {
            const Sheet& s = working.sheet();
            std::string terms = working.number({rawProducts, row, col});
            if (s.find("score.scale") != nullptr)
                terms += " × " + working.factor({"score.scale"});
            else if (scaled)
                terms = fmt::format("\\frac{{{}}}{{\\sqrt{{{}}}}}", terms, width);
            if (s.find("bias") != nullptr)
                terms += " + " + working.factor({"bias", row, col});
            return Derivation{s.block(slot::scores).cellTex(row, col), terms};
        };
        sheet.addStage(
            {"scale",
             layer.isScaled() ? "Scale the products, so that they do not grow with the width." : "Add the bias.",
             {slot::scores, 0, scores.numbers.cols() - 1},
             line});
    }

    /// Any other score is explained as it is for a single query.
    void addOtherScores() const
    {
        Block& scores = sheet.add(square(slot::scores, "score", "E", Role::Score, site().numbers.scores));
        scores.derive = [&whole = layer, &all = trace, asked = request](Working& working, int row, int col) {
            SheetRequest single = asked;
            single.key = col;
            const Explanation explanation =
                querySheet(whole, all, single, row).explain({slot::scores, col}, working.maxTerms());
            working.uses({"Q", row, Cell::all});
            working.uses({"K", Cell::all, col});
            return Derivation{explanation.formula + " " + explanation.worked, {}, true};
        };
        sheet.addStage(
            {"score", "Score every query against every key.", {slot::scores}, {"Q", ",", "K", "→", slot::scores}});
    }

    void addMask() const
    {
        const std::span<const std::uint8_t> flags = site().numbers.blocked.values();
        const int first = argMax(flags);
        const int keyCount = std::max(site().numbers.blocked.cols(), 1);
        Block& masked = sheet.add(square("masked", "masked score", "E", Role::Score, site().numbers.scores));
        masked.from = slot::scores;
        masked.masked = site().numbers.blocked;
        masked.derive = [mask = layer.scene->attention.mask](Working& working, int row, int col) {
            const Block& block = working.sheet().block("masked");
            working.uses({slot::scores, row, col});
            if (block.masked(row, col) == 0)
                return Derivation{block.cellTex(row, col)};
            return Derivation{block.cellTex(row, col) + " → −∞" + blockedBecause(mask, row, col), {}, true};
        };
        sheet.addStage({"mask",
                        "Block the keys that each query may not see.",
                        {"masked", first / keyCount, first % keyCount},
                        {slot::scores, "→", "masked"}});
    }

    void addWeights() const
    {
        const AttentionOptions& options = layer.scene->attention;
        const std::string scores = sheet.find("masked") != nullptr ? "masked" : slot::scores;
        Block& weights = sheet.add(square(slot::weights, "weight", "A", Role::Weight, site().numbers.weights));
        weights.from = scores;
        weights.sparse = site().numbers.sparse;
        weights.masked = site().numbers.blocked;
        weights.derive = [&options, &numbers = site().numbers, scores](Working& working, int row, int col) {
            return WeightWorking(options, numbers, row).derive(working, {scores, row, Cell::all}, col);
        };
        sheet.add({.id = "total",
                   .caption = "row sum",
                   .symbol = "Σ",
                   .style = Style::Number,
                   .numbers = product(weights.numbers, Matrix(weights.numbers.cols(), 1, 1)),
                   .stage = weights.stage,
                   .derive = [](Working& working, int row, int) {
                       const Matrix& alpha = working.sheet().block(slot::weights).numbers;
                       return Derivation{"Σ_j\\," +
                                             working.sheet().block(slot::weights).tex(fmt::format("{},j", row + 1)),
                                         working.sum(
                                             alpha.cols(), [&](int j) { return alpha(row, j); },
                                             [&](int j) {
                                                 return working.number({slot::weights, row, j});
                                             })};
                   }});
        sheet.addStage({"normalize",
                        fmt::format("Turn each row of scores into weights, by {}.", options.normalizer.name()),
                        {slot::weights, weights.numbers.rows() - 1},
                        {scores, "→", slot::weights, "total"}});
    }

    void addContexts() const
    {
        sheet.add({.id = "C",
                   .caption = "context",
                   .symbol = "C",
                   .role = Role::Context,
                   .numbers = site().numbers.context,
                   .stage = sheet.addStage({"sum",
                                            "One more product weighs the values and adds them up.",
                                            {"C", site().numbers.context.rows() - 1},
                                            {slot::weights, "·", "V", "=", "C"}}),
                   .from = "V",
                   .derive =
                       [](Working& working, int row, int col) {
                           return Derivation{working.sheet().block("C").cellTex(row, col),
                                             working.affine({{slot::weights, row, Cell::all}}, "V", "", col)};
                       },
                   .rowLabels = site().queries.labels});
    }
};

} // namespace

std::vector<std::string> matrixStages(const SelfAttention& layer)
{
    std::vector<std::string> stages = attentionStages(layer.scene->attention);
    std::erase(stages, "weigh");
    if (layer.isScaled() || (layer.isProduct() && layer.scene->find("bias") != nullptr))
        stages.insert(stages.begin() + 1, "scale");
    return stages;
}

Sheet matrixSheet(const SelfAttention& layer, const Trace& trace, const SheetRequest& request)
{
    Sheet sheet{.title = "Attend" + headSuffix(layer, request.site), .key = -1, .decimals = request.decimals};
    const HeadMatrices head{layer, trace, request, sheet};
    addLayerOperands(sheet, layer, trace);
    head.addProjection("Q", "query", 'q', Role::Query, layer.q);
    head.addProjection("K", "key", 'k', Role::Key, layer.k);
    head.addProjection("V", "value", 'v', Role::Value, layer.v);
    if (layer.isProduct())
        head.addProductScores();
    else
        head.addOtherScores();
    if (const auto stages = matrixStages(layer); stages[sheet.stages.size()] == "mask")
        head.addMask();
    head.addWeights();
    head.addContexts();
    return sheet;
}

} // namespace attnlab
