#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/scene/models/units.h"
#include "core/trace/working.h"

#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

// Weights that another tool computed: a site for each matrix and a step for each row, with no scores or context.

namespace attnlab {
namespace {

SiteAxis importedAxis(const char* meaning, std::vector<std::string> labels, int size)
{
    while (sizeOf(labels) < size)
        labels.push_back(std::to_string(labels.size() + 1));
    SiteAxis axis{meaning, std::move(labels)};
    // Tokenizers leave a space before a word.
    const auto padded = [](const std::string& label) { return trimmed(label).size() < label.size(); };
    if (std::any_of(axis.labels.begin(), axis.labels.end(), padded))
        for (const std::string& label : axis.labels)
            axis.display.emplace_back(trimmed(label));
    return axis;
}

std::string withSpaces(std::string name)
{
    std::replace(name.begin(), name.end(), '-', ' ');
    return name;
}

Site importedSite(const WeightStack& stack, int index, bool alone)
{
    const int heads = stack.leading.empty() ? 1 : stack.leading.back();
    Site site{.queries = importedAxis("query that looks", stack.queries, stack.rows()),
              .keys = importedAxis("key looked at", stack.keys, stack.cols()),
              .numbers = {.blocked = {stack.rows(), stack.cols()}, .weights = stack.matrices[index], .sparse = true},
              .part = alone ? "" : withSpaces(stack.name.empty() ? "attention" : stack.name),
              .layer = index / heads,
              .head = index % heads};
    std::vector<std::string> path;
    if (!stack.name.empty())
        path.push_back(stack.name);
    if (!alone && stack.leading.size() > 1)
        path.push_back(fmt::format("layer-{}", site.layer + 1));
    if (!alone && !stack.leading.empty())
        path.push_back(fmt::format("head-{}", site.head + 1));
    site.name = path.empty() ? "attention" : fmt::to_string(fmt::join(path, "/"));
    site.title = withSpaces(fmt::to_string(fmt::join(path, ", ")));
    return site;
}

/// −1 if the row has no finite number.
int strongestFinite(std::span<const double> row)
{
    int best = -1;
    for (int key = 0; key < sizeOf(row); ++key)
        if (std::isfinite(row[key]) && (best < 0 || row[key] > row[best]))
            best = key;
    return best;
}

std::string importedRowSentence(const Site& site, int row, int strongest)
{
    const std::span<const double> weights = site.numbers.weights.row(row);
    const std::string query = inQuotes(site.queries.shown()[row]);
    if (strongest < 0)
        return query + " has no finite weight.";
    const auto ties = std::count(weights.begin(), weights.end(), weights[strongest]);
    if (ties > 1)
        return fmt::format("{} gives its largest weight to {} keys alike.", query, ties);
    return fmt::format("{} looks most at {}.", query, inQuotes(site.keys.shown()[strongest]));
}

Derivation importedRowSum(Working& working, int /*row*/, int /*col*/)
{
    const Block& block = working.sheet().block(slot::weights);
    const auto size = [&](int key) { return std::isnan(block.numbers(key, 0)) ? HUGE_VAL : block.numbers(key, 0); };
    return {"Σ_j\\," + block.tex("j"), working.sum(block.numbers.rows(), size, [&](int key) {
                return working.factor({slot::weights, key});
            })};
}

Sheet importedSheet(const Trace& trace, const SheetRequest& request)
{
    const Site& site = trace.sites[request.site];
    const int row = trace.walks[0].steps[request.step].row;
    const std::span<const double> weights = site.numbers.weights.row(row);
    const int strongest = strongestFinite(weights);
    const bool barsFit = trace.weightScale.low == 0 && trace.weightScale.high <= 1 &&
                         std::isfinite(std::accumulate(weights.begin(), weights.end(), 0.0));
    Sheet sheet{.title = fmt::format("Row {}{}{}", row + 1, site.title.empty() ? "" : ", ", site.title),
                .opening = fmt::format("Where does {} look?", inQuotes(site.queries.shown()[row])),
                .keyLabels = site.keys.shown(),
                .key = request.key >= 0 && request.key < sizeOf(weights) ? request.key : std::max(strongest, 0),
                .decimals = request.decimals};
    const int stage =
        sheet.addStage({givenWeightsStage, importedRowSentence(site, row, strongest), {slot::weights, sheet.key}});
    sheet.add({.id = slot::weights,
               .caption = "weight",
               .symbol = "α",
               .role = Role::Weight,
               .lane = Lane::Column,
               .style = barsFit ? Style::Bars : Style::Cells,
               .numbers = site.numbers.weights.middleRows(row, 1).transposed(),
               .stage = stage,
               .sparse = true});
    sheet.add({.id = "total",
               .caption = "sum of the weights",
               .symbol = "Σ",
               .lane = Lane::Total,
               .style = Style::Number,
               .numbers = {{std::accumulate(weights.begin(), weights.end(), 0.0)}},
               .stage = stage,
               .from = slot::weights,
               .derive = importedRowSum});
    return sheet;
}

/// Whether the last row, or column, is the sum of the others, as a spreadsheet's totals are.
bool endsInTotals(const Matrix& matrix, bool lastColumn)
{
    const int last = (lastColumn ? matrix.cols() : matrix.rows()) - 1;
    const auto at = [&](int line, int i) { return lastColumn ? matrix(line, i) : matrix(i, line); };
    for (int line = 0; line < (lastColumn ? matrix.rows() : matrix.cols()); ++line) {
        double sum = 0;
        for (int i = 0; i < last; ++i)
            sum += at(line, i);
        if (!sumsToOne(sum / at(line, last)))
            return false;
    }
    return last > 1;
}

/// 0 to 1, unless the numbers lie outside that, or are all so faint that it would show nothing.
WeightScale scaleFor(double least, double most)
{
    if (least < -1e-3 || most > 1 + 1e-3)
        return {least, std::max(most, 1.0)};
    for (const double high : {0.02, 0.04, 0.1})
        if (most > 0 && most < high)
            return {0, high};
    return {};
}

/// Sets the colour scale, and says what is unusual about the numbers.
void surveyImport(std::span<const WeightStack> stacks, Trace& trace)
{
    WeightScale range{0, 0};
    std::int64_t notFinite = 0;
    for (const WeightStack& stack : stacks)
        for (const Matrix& matrix : stack.matrices)
            for (const double value : matrix.values())
                if (std::isfinite(value))
                    range = {std::min(range.low, value), std::max(range.high, value)};
                else
                    ++notFinite;
    std::vector<std::string> notes;
    const UnitSums sums = unitSums(stacks);
    if (sums == UnitSums::Columns)
        notes.emplace_back("The columns sum to 1, not the rows: you may want to transpose.");
    if (sums == UnitSums::Neither) {
        notes.emplace_back("Neither the rows nor the columns sum to 1.");
        for (const bool column : {false, true})
            if (endsInTotals(stacks[0].matrices[0], column))
                notes.push_back(fmt::format("The last {} is the sum of the others.", column ? "column" : "row"));
    }
    const WeightScale scale = trace.weightScale = scaleFor(range.low, range.high);
    if (scale != WeightScale())
        notes.push_back(fmt::format("The scale is {} to {}.", numberText(scale.low, 2), numberText(scale.high, 2)));
    if (notFinite > 0)
        notes.push_back(
            fmt::format("{} NaN or infinite.", notFinite == 1 ? "1 cell is" : fmt::format("{} cells are", notFinite)));
    trace.notice = fmt::to_string(fmt::join(notes, " "));
}

class ImportedModel : public SceneModel {
public:
    std::string name() const override { return "imported"; }
    bool scoreIsInScene() const override { return false; }

    SceneLayout layout(const Scene& /*scene*/) const override
    {
        return {.settings = {{.key = "transpose", .title = "transpose", .fallback = false, .prominent = true}},
                .importsWeights = true};
    }

    void finishSizes(const Scene& scene, Sizes& /*sizes*/) const override
    {
        if (scene.imported.stacks().empty())
            refuse("an imported scene needs {}", inQuotes("parts"));
    }

    std::vector<ScoreChoice> scoreChoices(const Scene& /*scene*/, const Environment& /*environment*/) const override
    {
        return {};
    }

    void chooseScore(Scene& /*scene*/, const std::string& /*kind*/, const Environment& /*environment*/) const override
    {
        refuse("imported weights have no score to choose");
    }

    Trace evaluate(const std::shared_ptr<const Scene>& scene, const Environment& environment) const override
    {
        std::span<const WeightStack> stacks = scene->imported.stacks();
        std::vector<WeightStack> turned;
        if (scene->setting<bool>("transpose")) {
            turned.assign(stacks.begin(), stacks.end());
            std::for_each(turned.begin(), turned.end(), std::mem_fn(&WeightStack::transpose));
            stacks = turned;
        }
        Trace trace{.normalizable = false, .maskable = false};
        surveyImport(stacks, trace);
        Walk walk{.makeSheet = importedSheet};
        for (const WeightStack& stack : stacks) {
            const int first = sizeOf(trace.sites);
            const int count = sizeOf(stack.matrices);
            for (int index = 0; index < count; ++index) {
                if (environment.stop.stop_requested())
                    throw Cancelled();
                trace.sites.push_back(importedSite(stack, index, stacks.size() == 1 && count == 1));
            }
            for (int row = 0; row < stack.rows(); ++row)
                walk.steps.push_back({.label = stack.queries.empty() ? "" : stack.queries[row],
                                      .stages = {givenWeightsStage},
                                      .row = row,
                                      .firstSite = first,
                                      .siteCount = count});
        }
        trace.walks.push_back(std::move(walk));
        trace.siteActions = [](int /*site*/) { return std::vector<SceneAction>(); };
        return trace;
    }
};

} // namespace

const SceneModel& importedModel()
{
    static const ImportedModel model;
    return model;
}

} // namespace attnlab
