#include "core/trace/attention_sheet.h"

#include "core/kernels/algebra.h"
#include "core/trace/weight_working.h"

namespace attnlab {
namespace {

bool hasMaskStage(const AttentionOptions& options)
{
    return options.mask.any() || options.window.kind != Window::Kind::None;
}

template <class T>
BasicMatrix<T> rowAsColumn(const BasicMatrix<T>& matrix, int row)
{
    return matrix.middleRows(row, 1).transposed();
}

void addScores(Sheet& sheet, const AttentionOptions& options, const Site& site, int row)
{
    const ScoreFunction& function = scoreFunction(options.score.kind);
    const int stage = sheet.addStage({"score", function.sentence, {slot::scores, sheet.key}});
    const std::size_t firstOpened = sheet.blocks.size();
    sheet.scoresAreAngles = function.comparesDirectly; // unless `open` says otherwise
    const ScoreWorking written = function.open(options.score, sheet);
    for (std::size_t i = firstOpened; i < sheet.blocks.size(); ++i)
        sheet.blocks[i].stage = stage;

    const bool biased = row < options.bias.rows();
    if (biased)
        sheet.addInput("biasRow", "B", "", options.bias.middleRows(row, 1)).input = Cell{"bias", row, 0};
    const auto formula = [written, biased](const Sheet& s, const std::string& j) {
        return fmt::format("e_{{{}}} = {}{}", j, written.formula(s, j), biased ? " + B_{" + j + "}" : "");
    };

    sheet.add({.id = slot::scores,
               .caption = "score",
               .symbol = "e",
               .role = Role::Score,
               .lane = Lane::Column,
               .style = Style::Number,
               .numbers = rowAsColumn(site.numbers.scores, row),
               .stage = stage,
               .formula = formula(sheet, "j"),
               .from = slot::keys,
               .derive =
                   [written, biased, formula](Working& working, int key, int /*col*/) {
                       std::string terms = written.substitute(working, key);
                       if (biased && !terms.empty())
                           terms += " + " + working.factor({"biasRow", 0, key});
                       return Derivation{formula(working.sheet(), std::to_string(key + 1)), terms};
                   },
               .maskStage = stage + 1,
               .masked = rowAsColumn(site.numbers.blocked, row)});
}

void addWindowCentre(Sheet& sheet, const Window& window, double centre, int step, int stage)
{
    const int keyCount = sizeOf(sheet.keyLabels);
    const bool predicted = window.kind == Window::Kind::Predicted;
    sheet.window = WindowNote{centre, window.radius, predicted};
    Block& block = sheet.add({.id = "centre",
                              .caption = "0-based centre",
                              .symbol = "p",
                              .lane = Lane::Head,
                              .numbers = {{centre}},
                              .stage = stage,
                              .from = slot::query});
    if (!predicted) {
        block.decimals = 1;
        block.derive = [step, keyCount](Working&, int, int) {
            return Derivation{"p = \\op{min}(t, S − 1)", fmt::format("\\op{{min}}({}, {} − 1)", step, keyCount)};
        };
        return;
    }
    sheet.addInput("window.vp", "v", "p", window.centreVector);
    const Matrix inner = product(sheet.block(slot::query).numbers, window.centreMap);
    block.derive = [inner, keyCount](Working& working, int, int) {
        working.uses({slot::query, 0, Cell::all});
        const Sheet& s = working.sheet();
        const std::string terms = working.sum(
            inner.cols(),
            [&](int i) {
                return std::tanh(inner(0, i)) * s.value({"window.vp", 0, i});
            },
            [&](int i) {
                return "\\op{tanh}(" + working.constant(inner(0, i), false) + ") × " +
                       working.factor({"window.vp", 0, i});
            });
        return Derivation{"p = S\\,\\op{sigmoid}(\\op{tanh}(" + s.block(slot::query).tex() + "\\,W_p) · v_p)",
                          fmt::format("{}\\,\\op{{sigmoid}}({})", keyCount, terms)};
    };
}

void addMask(Sheet& sheet, const AttentionOptions& options, const Site& site, int row)
{
    const std::span<const std::uint8_t> blocked = site.numbers.blocked.row(row);
    const int count = static_cast<int>(std::count(blocked.begin(), blocked.end(), 1));
    const bool windowed = options.window.kind != Window::Kind::None && !blocked.empty();
    const char* sentence = count == sizeOf(blocked) ? "Every key is blocked: there is no visible key."
                           : windowed               ? "Keep only the keys inside the window."
                           : count == 0             ? "The mask blocks no key for this query."
                                                    : "Block the keys that this query may not see.";
    const int stage = sheet.addStage({"mask", sentence, windowed ? Cell{"centre"} : Cell{"mask", argMax(blocked)}});
    if (windowed)
        addWindowCentre(sheet, options.window, site.numbers.centres[row], row, stage);
    sheet.add(
        {.id = "mask",
         .caption = "mask",
         .symbol = "m",
         .numbers = Matrix(rowAsColumn(site.numbers.blocked, row).span()),
         .stage = stage,
         .derive =
             [mask = options.mask, row](Working& working, int key, int /*col*/) {
                 working.uses({slot::scores, key});
                 if (working.sheet().value({"mask", key}) == 0)
                     return Derivation{textTex("Every key is visible."), {}, true};
                 return Derivation{fmt::format("e_{{{}}} → −∞{}", key + 1, blockedBecause(mask, row, key)), {}, true};
             },
         .rowLabels = sheet.keyLabels});
}

void addWeights(Sheet& sheet, const AttentionOptions& options, const Site& site, int row)
{
    const FlagMatrix blocked = rowAsColumn(site.numbers.blocked, row);
    const bool anyVisible = std::count(blocked.values().begin(), blocked.values().end(), 0) > 0;
    const WeightWorking written(options, site.numbers, row);
    const int stage = sheet.addStage({"normalize",
                                      anyVisible ? written.sentence() : "With no visible key, every weight is 0.",
                                      {slot::weights, sheet.key}});
    if (options.normalizer.kind == Normalizer::Kind::Monotonic)
        sheet.add({.id = "previous",
                   .caption = "previous step",
                   .symbol = "α",
                   .index = "\\op{prev}",
                   .role = Role::Weight,
                   .lane = Lane::Column,
                   .style = Style::Number,
                   .numbers = written.previousWeights().transposed()});
    const Block& weights = sheet.add({.id = slot::weights,
                                      .caption = "weight",
                                      .symbol = "α",
                                      .role = Role::Weight,
                                      .lane = Lane::Column,
                                      .style = Style::Bars,
                                      .numbers = rowAsColumn(site.numbers.weights, row),
                                      .stage = stage,
                                      .formula = written.heading(),
                                      .from = slot::scores,
                                      .derive =
                                          [written](Working& working, int key, int) {
                                              return written.derive(working, {slot::scores, Cell::all, 0}, key);
                                          },
                                      .note = anyVisible ? "" : "no visible key",
                                      .maskStage = stage,
                                      .masked = blocked,
                                      .sparse = site.numbers.sparse});
    const std::span<const double> alpha = weights.numbers.values();
    sheet.add({.id = "total",
               .caption = "sum of the weights",
               .symbol = "Σ",
               .lane = Lane::Total,
               .style = Style::Number,
               .numbers = {{std::accumulate(alpha.begin(), alpha.end(), 0.0)}},
               .stage = stage,
               .from = slot::weights,
               .derive = [](Working& working, int, int) {
                   const Block& block = working.sheet().block(slot::weights);
                   return Derivation{"Σ_j\\," + block.tex("j"),
                                     working.sum(
                                         block.numbers.rows(), [&](int j) { return block.numbers(j, 0); },
                                         [&](int j) {
                                             return working.number({slot::weights, j});
                                         })};
               }});
}

void addWeightedSum(Sheet& sheet, const Site& site, int row, const std::string& noun)
{
    const Block& values = sheet.block(sheet.find(slot::values) != nullptr ? slot::values : slot::keys);
    const Block& weights = sheet.block(slot::weights);
    Matrix weighted = values.numbers;
    for (int key = 0; key < weighted.rows(); ++key)
        for (double& value : weighted.row(key))
            value *= weights.numbers(key, 0);

    const std::string id = values.id;
    sheet.add({.id = slot::weighted,
               .caption = "weighted",
               .role = Role::Context,
               .lane = Lane::Column,
               .numbers = std::move(weighted),
               .stage = sheet.addStage(
                   {"weigh", fmt::format("Multiply the {} by their weights.", noun), {slot::weighted, sheet.key}}),
               .formula = weights.tex("j") + "\\," + values.tex("j"),
               .from = id,
               .derive = [id](Working& working, int key, int col) {
                   const Sheet& s = working.sheet();
                   return Derivation{s.block(slot::weights).cellTex(key, 0) + "\\," + s.block(id).cellTex(key, col),
                                     working.products({{slot::weights, key}}, {{id, key, col}})};
               }});
    sheet.add({.id = slot::context,
               .caption = "context",
               .symbol = "c",
               .index = sheet.contextIndex,
               .role = Role::Context,
               .lane = Lane::Total,
               .numbers = site.numbers.context.middleRows(row, 1),
               .stage = sheet.addStage(
                   {"sum", fmt::format("Add the weighted {}. The sum is the context.", noun), {slot::context}}),
               .from = slot::weighted,
               .derive = [id](Working& working, int, int col) {
                   const Sheet& s = working.sheet();
                   const std::string element = s.block(id).numbers.cols() > 1 ? fmt::format("j,{}", col + 1) : "j";
                   working.uses({slot::weighted, Cell::all, col});
                   return Derivation{fmt::format("{} = Σ_j\\,{}\\,{}", s.block(slot::context).cellTex(0, col),
                                                 s.block(slot::weights).tex("j"), s.block(id).tex(element)),
                                     working.products(working.cells({slot::weights, Cell::all, 0}),
                                                      working.cells({id, Cell::all, col}))};
               }});
}

/// Values that follow the keys move beside the weights that multiply them.
void moveValuesAfterWeights(Sheet& sheet)
{
    const auto values =
        std::find_if(sheet.blocks.begin(), sheet.blocks.end(), [](const Block& b) { return b.id == slot::values; });
    if (values != sheet.blocks.end() && values != sheet.blocks.begin() && std::prev(values)->id == slot::keys)
        std::rotate(values, values + 1, sheet.blocks.end());
}

} // namespace

std::vector<std::string> attentionStages(const AttentionOptions& options, const std::vector<std::string>& later)
{
    std::vector<std::string> stages{"score", "normalize", "weigh", "sum"};
    if (hasMaskStage(options))
        stages.insert(stages.begin() + 1, "mask");
    stages.insert(stages.end(), later.begin(), later.end());
    return stages;
}

Sheet startSheet(const Site& site, int row, const SheetRequest& request)
{
    const int keyCount = site.numbers.weights.cols();
    Sheet sheet{.title = fmt::format("Step {}", row + 1), .keyLabels = site.keys.shown(), .decimals = request.decimals};
    sheet.contextIndex = std::to_string(row + 1);
    sheet.opening =
        keyCount > 0 ? "Which key fits the query best?" : "The sentence is empty: there is no key to look at.";
    sheet.key = keyCount == 0                                ? -1
                : request.key >= 0 && request.key < keyCount ? request.key
                                                             : argMax(site.numbers.weights.row(row));
    return sheet;
}

void addAttention(Sheet& sheet, const AttentionOptions& options, const Site& site, int row,
                  const std::string& valueNoun)
{
    addScores(sheet, options, site, row);
    if (hasMaskStage(options))
        addMask(sheet, options, site, row);
    addWeights(sheet, options, site, row);
    moveValuesAfterWeights(sheet);
    addWeightedSum(sheet, site, row, valueNoun);
}

} // namespace attnlab
