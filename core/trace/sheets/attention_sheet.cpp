#include "core/trace/sheets/attention_sheet.h"

#include "core/kernels/algebra.h"
#include "core/trace/score_text.h"
#include "core/trace/sheets/attention_variants.h"
#include "core/trace/weight_working.h"

namespace attnlab {
namespace {

void addScores(Sheet& sheet, const AttentionOptions& options, int row, const Matrix& scores, const FlagMatrix& blocked)
{
    const Panel& panel = sheet.panel();
    const ScoreText& text = scoreText(options.score.kind);
    const int stage = sheet.addStage({StageKind::Score, say(text.sentence), {panel.scores, panel.key}});
    const std::size_t firstOpened = sheet.blocks.size();
    const ScoreWorking written = text.open(options.score, sheet);
    for (std::size_t i = firstOpened; i < sheet.blocks.size(); ++i)
        sheet.blocks[i].stage = stage;

    const bool biased = row < options.bias.rows();
    if (biased)
        sheet.addInput("biasRow", "B", "", options.bias.middleRows(row, 1)).input = Cell{"bias", row, 0};
    const auto formula = [written, biased](const Sheet& s, const Panel& own, const std::string& j) {
        return fmt::format("e_{{{}}} = {}{}", j, written.formula(s, own, j), biased ? " + B_{" + j + "}" : "");
    };
    const auto derive = [written, biased, formula](Working& working, int key, int /*col*/) {
        std::string terms = written.substitute(working, key);
        if (biased && !terms.empty())
            terms += " + " + working.factor({working.panel().id("biasRow"), 0, key});
        return Derivation{formula(working.sheet(), working.panel(), std::to_string(key + 1)), terms};
    };
    sheet.add({.id = panel.scores,
               .symbol = "e",
               .role = Role::Score,
               .lane = Lane::Column,
               .style = Style::Number,
               .numbers = scores.transposed(),
               .stage = stage,
               .formula = formula(sheet, panel, "j"),
               .from = panel.keys,
               .derive = derive,
               .maskStage = stage + 1,
               .masked = blocked});
}

void addWindowCentre(Sheet& sheet, const Window& window, double centre, int step, int stage)
{
    Panel& panel = sheet.panel();
    const int keyCount = sizeOf(panel.keyLabels);
    const bool predicted = window.kind == Window::Kind::Predicted;
    panel.window = WindowNote{centre, window.radius, predicted, stage};
    Block& block = sheet.add({.id = panel.id("centre"),
                              .caption = say("0-based centre"),
                              .symbol = "p",
                              .lane = Lane::Head,
                              .numbers = {{centre}},
                              .stage = stage,
                              .from = panel.query});
    if (!predicted) {
        block.decimals = 1;
        block.derive = [step, keyCount](Working&, int, int) {
            return Derivation{"p = \\op{min}(t, S − 1)", fmt::format("\\op{{min}}({}, {} − 1)", step, keyCount)};
        };
        return;
    }
    const std::string vp = sheet.addInput("window.vp", "v", "p", window.centreVector).id;
    const Matrix inner = product(sheet.block(panel.query).numbers, window.centreMap);
    block.derive = [inner, keyCount, vp, query = panel.query](Working& working, int, int) {
        working.uses({query, 0, Cell::all});
        const auto size = [&](int i) { return std::tanh(inner(0, i)) * working.sheet().value({vp, 0, i}); };
        const std::string terms = working.sum(inner.cols(), size, [&](int i) {
            return "\\op{tanh}(" + working.constant(inner(0, i), false) + ") × " + working.factor({vp, 0, i});
        });
        return Derivation{"p = S\\,\\op{sigmoid}(\\op{tanh}(" + working.sheet().block(query).tex() + "\\,W_p) · v_p)",
                          fmt::format("{}\\,\\op{{sigmoid}}({})", keyCount, terms)};
    };
}

void addMask(Sheet& sheet, const AttentionOptions& options, const SiteNumbers& numbers, int row,
             const FlagMatrix& blocked)
{
    const Panel& panel = sheet.panel();
    const int visible = numbers.visibleKeys(row);
    const bool windowed = options.window.kind != Window::Kind::None && !blocked.empty();
    const std::string sentence =
        visible == 0                ? say("Every key is blocked: there is no visible key.")
        : windowed                  ? say("Keep only the keys inside the window.")
        : visible == numbers.cols() ? say("The mask blocks no key for this query.")
        : options.mask.slidesPast(row, std::min(options.mask.keepFirst, numbers.cols() - 1))
            ? (options.mask.keepFirst > 0 ? say("Keep only the keys in the sliding window, and the first ones.")
                                          : say("Keep only the keys in the sliding window."))
            : say("Block the keys that this query may not see.");
    const Cell focus = windowed ? Cell{panel.id("centre")} : Cell{panel.id("mask"), argMax(blocked.values())};
    const int stage = sheet.addStage({StageKind::Mask, sentence, focus});
    if (windowed)
        addWindowCentre(sheet, options.window, numbers.centres[row], row, stage);
    const auto derive = [mask = options.mask, row, blocked](Working& working, int key, int /*col*/) {
        working.uses({working.panel().scores, key});
        if (blocked(key, 0) == 0)
            return inWords(isAmong(1, blocked.values()) ? say("This key is visible.") : say("Every key is visible."));
        return Derivation{fmt::format("e_{{{}}} → −∞{}", key + 1, blockedBecause(mask, row, key)), {}, true};
    };
    sheet.add({.id = panel.id("mask"),
               .caption = say("mask"),
               .symbol = "m",
               .numbers = Matrix(blocked.span()),
               .stage = stage,
               .derive = derive,
               .rowLabels = panel.keyLabels});
}

void addWeights(Sheet& sheet, const AttentionOptions& options, const SiteNumbers& numbers, int row,
                const FlagMatrix& blocked)
{
    const Panel& panel = sheet.panel();
    const bool anyVisible = numbers.visibleKeys(row) > 0;
    const WeightWorking written(options, numbers, row);
    addSink(sheet, numbers);
    const int stage = sheet.addStage({StageKind::Normalize,
                                      anyVisible ? written.sentence() : say("With no visible key, every weight is 0."),
                                      {panel.weights, panel.key}});
    if (options.normalizer.kind == Normalizer::Kind::Monotonic)
        sheet.add({.id = panel.id("previous"),
                   .caption = say("previous step"),
                   .symbol = "α",
                   .index = "\\op{prev}",
                   .role = Role::Weight,
                   .lane = Lane::Column,
                   .style = Style::Number,
                   .numbers = written.previousWeights().transposed()});
    const auto derive = [written](Working& working, int key, int /*col*/) {
        return written.derive(working, {working.panel().scores, Cell::all, 0}, key);
    };
    addWeightTotal(sheet, sheet.add({.id = panel.weights,
                                     .symbol = "α",
                                     .role = Role::Weight,
                                     .lane = Lane::Column,
                                     .style = Style::Bars,
                                     .numbers = numbers.weights(row, 1).transposed(),
                                     .stage = stage,
                                     .formula = written.heading(),
                                     .from = panel.scores,
                                     .derive = derive,
                                     .note = anyVisible ? "" : say("no visible key"),
                                     .maskStage = stage,
                                     .masked = blocked,
                                     .sparse = numbers.sparse}));
}

void addWeightedSum(Sheet& sheet, Matrix context, Summed summed)
{
    const Panel& panel = sheet.panel();
    const Block& values = sheet.valuesOf(panel);
    const Block& weights = sheet.block(panel.weights);
    Matrix weighted = values.numbers;
    for (int key = 0; key < weighted.rows(); ++key)
        for (double& value : weighted.row(key))
            value *= weights.numbers(key, 0);

    const std::string weigh = summed == Summed::Keys     ? say("Multiply the keys by their weights.")
                              : summed == Summed::States ? say("Multiply the states by their weights.")
                                                         : say("Multiply the values by their weights.");
    sheet.add({.id = panel.weighted,
               .caption = say("weighted"),
               .role = Role::Context,
               .lane = Lane::Column,
               .numbers = std::move(weighted),
               .stage = sheet.addStage({StageKind::Weigh, weigh, {panel.weighted, panel.key}}),
               .formula = weights.tex("j") + "\\," + values.tex("j"),
               .from = values.id,
               .derive = [alpha = weights.id, v = values.id](Working& working, int key, int col) {
                   return Derivation{working.cellTex({alpha, key}) + "\\," + working.cellTex({v, key, col}),
                                     working.products({{alpha, key}}, {{v, key, col}})};
               }});
    const std::string add = summed == Summed::Keys     ? say("Add the weighted keys. The sum is the context.")
                            : summed == Summed::States ? say("Add the weighted states. The sum is the context.")
                                                       : say("Add the weighted values. The sum is the context.");
    sheet.add(
        {.id = panel.context,
         .symbol = "c",
         .index = panel.contextIndex,
         .role = Role::Context,
         .lane = Lane::Total,
         .numbers = std::move(context),
         .stage = sheet.addStage({StageKind::Sum, add, {panel.context}}),
         .from = panel.weighted,
         .derive = [alpha = weights.id, v = values.id](Working& working, int, int col) {
             const Sheet& s = working.sheet();
             const std::string element = s.block(v).numbers.cols() > 1 ? fmt::format("j,{}", col + 1) : "j";
             working.uses({working.panel().weighted, Cell::all, col});
             return Derivation{
                 fmt::format("{} = Σ_j\\,{}\\,{}", working.ownTex(), s.block(alpha).tex("j"), s.block(v).tex(element)),
                 working.products(working.cells({alpha, Cell::all, 0}), working.cells({v, Cell::all, col}))};
         }});
}

/// Values that follow the keys move beside the weights that multiply them.
void moveValuesAfterWeights(Sheet& sheet)
{
    const Panel& panel = sheet.panel();
    const auto values = std::ranges::find(sheet.blocks, panel.values, &Block::id);
    if (values != sheet.blocks.end() && values != sheet.blocks.begin() && std::prev(values)->id == panel.keys)
        std::rotate(values, values + 1, sheet.blocks.end());
}

Block& addVectors(Sheet& sheet, const std::string& id, Role role, const std::string& symbol, Matrix numbers,
                  std::optional<Cell> input)
{
    return sheet.add({.id = id,
                      .symbol = symbol,
                      .role = role,
                      .lane = role == Role::Query ? Lane::Head : Lane::Column,
                      .numbers = std::move(numbers),
                      .input = std::move(input)});
}

} // namespace

StagePlan attentionStages(const AttentionOptions& options)
{
    StagePlan plan{StageKind::Score, StageKind::Normalize, StageKind::Weigh, StageKind::Sum};
    if (options.mask.any() || options.window.kind != Window::Kind::None)
        plan.insert(plan.begin() + 1, StageKind::Mask);
    return plan;
}

StagePlan queryStages(const AttentionOptions& options, const SiteNumbers& numbers, int row)
{
    return options.linear     ? linearStages(*options.linear)
           : options.tile > 0 ? tileStages(options, numbers, row)
                              : attentionStages(options);
}

void startAttention(Sheet& sheet, const Site& site, int row, int key)
{
    const int keyCount = site.numbers.cols();
    sheet.title = say("Step {step}", row + 1);
    sheet.opening = keyCount > 0 ? say("Which key fits the query best?")
                                 : say("The sentence is empty: there is no key to look at.");
    Panel& panel = sheet.panel();
    panel.keyLabels = site.keys.shown();
    panel.rareKeys = site.keys.rare;
    panel.key = keyCount == 0 ? -1 : key >= 0 && key < keyCount ? key : argMax(site.numbers.weightsOf(row));
    panel.contextIndex = std::to_string(row + 1);
}

Block& addQuery(Sheet& sheet, const std::string& symbol, const std::string& number, Matrix numbers,
                std::optional<Cell> input)
{
    Block& query = addVectors(sheet, sheet.panel().query, Role::Query, symbol, std::move(numbers), std::move(input));
    query.index = number;
    return query;
}

Block& addKeys(Sheet& sheet, const std::string& symbol, Matrix numbers, std::optional<Cell> input)
{
    return addVectors(sheet, sheet.panel().keys, Role::Key, symbol, std::move(numbers), std::move(input));
}

Block& addValues(Sheet& sheet, const std::string& symbol, Matrix numbers, std::optional<Cell> input)
{
    return addVectors(sheet, sheet.panel().values, Role::Value, symbol, std::move(numbers), std::move(input));
}

void addAttention(Sheet& sheet, const AttentionOptions& options, const SiteNumbers& numbers, int row, Summed summed)
{
    if (options.linear)
        return addLinearAttention(sheet, *options.linear, numbers, row);
    if (const int done = sizeOf(sheet.stages);
        sheet.plan[done].tile >= 0) { // the plain blocks first, without their stages
        const StagePlan tiled = std::exchange(
            sheet.plan, joined({sheet.plan.begin(), sheet.plan.begin() + done}, attentionStages(options)));
        addAttention(sheet, options, numbers, row, summed);
        sheet.plan = tiled;
        sheet.stages.erase(sheet.stages.begin() + done, sheet.stages.end());
        return addTiles(sheet, options, numbers, row);
    }
    DerivedRows derived = numbers.derived(row, 1);
    const FlagMatrix blocked = numbers.blockedRows(row, 1).transposed();
    addScores(sheet, options, row, derived.scores, blocked);
    if (sheet.comesNext(StageKind::Mask))
        addMask(sheet, options, numbers, row, blocked);
    addWeights(sheet, options, numbers, row, blocked);
    moveValuesAfterWeights(sheet);
    addWeightedSum(sheet, std::move(derived.contexts), summed);
}

void markWeightsForced(Sheet& sheet)
{
    Block& weights = sheet.block(sheet.panel().weights);
    weights.note = say("forced by hand");
    weights.formula = "\\weight{α}";
    weights.masked = {};
    weights.derive = originDerivation(say("forced"));
    sheet.stages[weights.stage].sentence = say("These weights were set by hand, not computed from the scores.");
}

void addWeightTotal(Sheet& sheet, const Block& weights)
{
    const std::span<const double> alpha = weights.numbers.values();
    sheet.add({.id = sheet.panel().id("total"),
               .caption = say("sum of the weights"),
               .symbol = "Σ",
               .lane = Lane::Total,
               .style = Style::Number,
               .numbers = {{std::accumulate(alpha.begin(), alpha.end(), 0.0)}},
               .stage = weights.stage,
               .from = weights.id,
               .derive = [id = weights.id](Working& working, int, int) {
                   return Derivation{"Σ_j\\," + working.sheet().block(id).tex("j"), working.total({id, Cell::all, 0})};
               }});
}

} // namespace attnlab
