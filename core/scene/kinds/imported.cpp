#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/models/transformer/network.h"
#include "core/scene/kinds/kinds.h"
#include "core/text/piece_spelling.h"
#include "core/trace/sheets/query_sheets.h"

#include <cmath>

// Weights that another tool computed: a site for each matrix and a step for each row, with no scores or context.

namespace attnlab {
namespace {

SiteAxis importedAxis(const std::string& meaning, std::vector<std::string> labels, int size)
{
    while (sizeOf(labels) < size)
        labels.push_back(std::to_string(labels.size() + 1));
    SiteAxis axis{meaning, std::move(labels)};
    if (std::vector<std::string> shown = readablePieces(axis.labels); shown != axis.labels)
        axis.display = std::move(shown);
    constexpr std::array<std::string_view, 7> specialTokens{"[CLS]", "[SEP]", "[PAD]",        "<s>",
                                                            "</s>",  "<pad>", "<|endoftext|>"};
    for (int place = 0; place < size; ++place)
        if (isAmong(axis.labels[place], specialTokens))
            axis.marks.insert(place);
    return axis;
}

/// A transformer's own parts have labels. Any other name is the file's.
std::string partTitle(std::string name)
{
    if (const int part = indexOf(allParts, name, partName); part >= 0)
        return partLabel(allParts[part]);
    std::ranges::replace(name, '-', ' ');
    return name;
}

/// The site shares its numbers with whoever keeps the stack.
Site importedSite(const std::shared_ptr<const void>& keeper, const WeightStack& stack,
                  const std::pair<SiteAxis, SiteAxis>& axes, int index, bool alone)
{
    const int heads = stack.leading.empty() ? 1 : stack.leading.back();
    Site site{.queries = axes.first,
              .keys = axes.second,
              .numbers = SiteNumbers(std::shared_ptr<const Matrix>(keeper, &stack.matrices[index])),
              .part = alone                ? ""
                      : stack.name.empty() ? say("attention")
                                           : partTitle(stack.name),
              .layer = index / heads,
              .head = index % heads};
    site.numbers.sparse = true;
    site.skippedLayers = stack.layerNumbers.empty() ? 0 : stack.layerNumbers[site.layer] - site.layerNumber();
    site.skippedHeads = stack.headNumbers.empty() ? 0 : stack.headNumbers[site.head] - site.headNumber();
    std::vector<std::string> path;
    std::vector<std::string> title;
    const auto add = [&](std::string name, std::string label) {
        path.push_back(std::move(name));
        title.push_back(std::move(label));
    };
    const bool numbered = !alone || site.skippedLayers + site.skippedHeads > 0;
    if (!stack.name.empty())
        add(stack.name, partTitle(stack.name));
    if (stack.leading.size() > 1 && numbered)
        add(fmt::format("layer-{}", site.layerNumber()), say("layer {layer}", site.layerNumber()));
    if (!stack.leading.empty() && numbered)
        add(fmt::format("head-{}", site.headNumber()), say("head {head}", site.headNumber()));
    site.name = path.empty() ? "attention" : listed(path, "/");
    site.title = listed(title);
    return site;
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

/// Whether the lines of one direction sum to 1. Lines of zeros are padding.
struct SumTally {
    bool anyUnit = false;
    bool anyOther = false;

    void add(double sum) { (sumsToOne(sum) ? anyUnit : anyOther) |= sum != 0; }
    bool allUnit() const { return anyUnit && !anyOther; }
};

/// A cell that is not finite is counted, and is left out of the range and the sums.
struct WeightSurvey {
    WeightScale range{0, 0};
    std::int64_t notFinite = 0;
    SumTally rows;
    SumTally columns;

    void add(const Matrix& matrix)
    {
        std::vector<double> columnSums(matrix.cols());
        for (int r = 0; r < matrix.rows(); ++r) {
            double rowSum = 0;
            for (int c = 0; c < matrix.cols(); ++c)
                if (const double value = matrix(r, c); std::isfinite(value)) {
                    range = {std::min(range.low, value), std::max(range.high, value)};
                    rowSum += value;
                    columnSums[c] += value;
                } else {
                    ++notFinite;
                }
            rows.add(rowSum);
        }
        for (const double sum : columnSums)
            columns.add(sum);
    }
};

/// Sets the colour scale, and says what is unusual about the numbers.
void surveyImport(std::span<const WeightStack> stacks, Trace& trace)
{
    WeightSurvey survey;
    for (const WeightStack& stack : stacks)
        for (const Matrix& matrix : stack.matrices)
            survey.add(matrix);
    const auto& [range, notFinite, rows, columns] = survey;
    std::vector<std::string> notes;
    if (!rows.allUnit() && columns.allUnit())
        notes.emplace_back(say("The columns sum to 1, not the rows: you may want to transpose."));
    if (!rows.allUnit() && !columns.allUnit()) {
        notes.emplace_back(say("Neither the rows nor the columns sum to 1."));
        for (const bool column : {false, true})
            if (endsInTotals(stacks[0].matrices[0], column))
                notes.push_back(column ? say("The last column is the sum of the others.")
                                       : say("The last row is the sum of the others."));
    }
    const WeightScale scale = trace.weightScale = scaleFor(range.low, range.high);
    if (scale != WeightScale())
        notes.push_back(say("The scale is {low} to {high}.", numberText(scale.low, 2), numberText(scale.high, 2)));
    trace.anyNotFinite = notFinite > 0;
    if (notFinite > 0)
        notes.push_back(
            say(plural("{count} cell is NaN or infinite.", "{count} cells are NaN or infinite."), notFinite));
    trace.notice = listed(notes, " ");
}

Trace importedTrace(const std::shared_ptr<const void>& keeper, std::span<const WeightStack> stacks)
{
    Trace trace{.normalizable = false, .maskable = false};
    surveyImport(stacks, trace);
    Walk walk{.fillSheet = fillImportedSheet};
    for (const WeightStack& stack : stacks) {
        const int first = sizeOf(trace.sites);
        const int count = sizeOf(stack.matrices);
        const std::pair axes(importedAxis(say("query that looks"), stack.queries, stack.rows()),
                             importedAxis(say("key looked at"), stack.keys, stack.cols()));
        for (int index = 0; index < count; ++index)
            trace.sites.push_back(importedSite(keeper, stack, axes, index, stacks.size() == 1 && count == 1));
        for (int row = 0; row < stack.rows(); ++row)
            walk.steps.push_back(
                {stack.queries.empty() ? "" : axes.first.shown()[row], {StageKind::GivenWeights}, row, first, count});
    }
    trace.walks.push_back(std::move(walk));
    trace.siteActions = [](int /*site*/) { return std::vector<SceneAction>(); };
    return trace;
}

class ImportedModel : public SceneModel {
public:
    std::string name() const override { return "imported"; }
    bool scoreIsInScene() const override { return false; }

    SceneLayout layout(const Scene& /*scene*/) const override
    {
        return {.settings = {{.key = "transpose", .title = say("transpose"), .fallback = false, .prominent = true}},
                .importsWeights = true};
    }

    void finishSizes(const Scene& scene, Sizes& /*sizes*/) const override
    {
        if (scene.imported.stacks().empty())
            refuse("an imported scene needs {key}", inQuotes("parts"));
    }

    void chooseScore(Scene& /*scene*/, ScoreKind /*kind*/, const Environment& /*environment*/) const override
    {
        refuse("imported weights have no score to choose");
    }

    Work<Trace> evaluate(std::shared_ptr<const Scene> scene, Environment /*environment*/) const override
    {
        std::span<const WeightStack> stacks = scene->imported.stacks();
        std::shared_ptr<const void> keeper = scene;
        if (scene->setting<bool>("transpose")) {
            const auto turned = std::make_shared<std::vector<WeightStack>>();
            for (const WeightStack& stack : stacks) {
                turned->emplace_back(stack).transpose();
                co_yield Progress{sizeOf(*turned), sizeOf(stacks)};
            }
            stacks = *turned;
            keeper = turned;
        }
        co_return importedTrace(keeper, stacks);
    }
};

} // namespace

constinit const SceneModel& importedModel = ImportedModel();

} // namespace attnlab
