#include "core/homework/worksheet.h"

#include "core/base/names.h"
#include "core/base/number_text.h"

namespace attnlab {
namespace {

constexpr int everyTerm = 64;

WorksheetTable tableOf(const Sheet& sheet, const Block& block)
{
    WorksheetTable table{block.caption, block.symbol.empty() ? "" : block.tex(), sheet.rowLabelsOf(block),
                         block.colLabels};
    const auto isWhole = [](double value) { return shownExactly(value, 0); };
    const bool whole = block.input && std::ranges::all_of(block.numbers.values(), isWhole);
    for (int row = 0; row < block.numbers.rows(); ++row) {
        table.cells.emplace_back();
        for (int col = 0; col < block.numbers.cols(); ++col)
            table.cells.back().push_back(block.id == "mask" ? block.numbers(row, col) != 0 ? say("no") : say("yes")
                                         : whole ? numberText(block.numbers(row, col), 0)
                                                            : block.text(row, col));
    }
    table.block = block.id;
    table.numbers = {block.numbers.values().begin(), block.numbers.values().end()};
    const Panel& panel = sheet.panels[block.panel];
    for (const auto& [id, part] : {std::pair(panel.scores, "scores"),
                                   {panel.weights, "weights"},
                                   {panel.weighted, "weighted"},
                                   {panel.context, "context"}})
        table.part = block.id == id ? part : table.part;
    if (block.id == "mask")
        std::tie(table.caption, table.symbol) = std::pair(say("visible"), "");
    if (block.lane == Lane::Column && block.numbers.cols() == 1) { // one number for each key takes one line
        for (int row = 1; row < block.numbers.rows(); ++row)
            table.cells[0].push_back(table.cells[row][0]);
        table.cells.resize(1);
        table.colLabels = std::exchange(table.rowLabels, {});
    }
    return table;
}

/// Works through the stages, noting which given numbers they use.
class WorksheetMaker {
public:
    WorksheetMaker(const Trace& trace, SheetRequest request)
    {
        for (request.key = 0; request.key == 0 || request.key < sizeOf(first().panelAt(-1).keyLabels); ++request.key)
            m_sheets.push_back(trace.sheet(request));
        if (const Step& step = trace.walks[request.walk].steps[request.step]; step.siteCount > 0)
            m_sink = trace.sites[step.firstSite].numbers.sink;
    }

    const Sheet& first() const { return m_sheets.front(); }

    WorksheetTask task(int stage)
    {
        // The stage's own sentence would give the word away.
        const StageNote& note = first().stages[stage];
        WorksheetTask task{note.stage.label(),
                           note.stage.kind == StageKind::Predict
                               ? say("Work out each word’s probability. The likeliest is generated.")
                               : note.sentence};
        for (const Block& block : first().blocks) {
            if (block.stage != stage || !block.derive || block.input || block.id == "total" ||
                (block.lane == Lane::None && block.id != "mask" && first().plan[0].kind != StageKind::Loss &&
                 !isAmong(block.id, note.board)) ||
                block.id.ends_with("/measured"))
                continue;
            if (block.lane == Lane::Opened) {
                addOpened(task, block);
                continue;
            }
            task.tables.push_back(tableOf(first(), block));
            const Cell typical = note.focus.block == block.id && block.lane == Lane::None ? note.focus : Cell{block.id};
            const std::string formula = block.formula.empty() ? first().explain(typical).formula : block.formula;
            if (block.id != "mask" && formula != block.cellTex(0, 0))
                task.formulas.push_back(formula);
            // A score's operands are in the sheet that has its key open.
            for (int row = 0; row < block.numbers.rows(); ++row)
                addWorking(task, block.lane == Lane::Column && row < sizeOf(m_sheets) ? m_sheets[row] : first(),
                           block.id, row);
            task.tables.back().slack = m_slack[block.id];
        }
        return task;
    }

    std::vector<WorksheetTable> given(int firstStage) const
    {
        std::vector<WorksheetTable> tables;
        for (const Block& block : first().blocks)
            if (m_used.contains(block.id) && (block.stage < firstStage || !block.derive || block.input) &&
                !block.id.starts_with("open/"))
                tables.push_back(tableOf(first(), block));
        if (m_sink && m_slack.contains(first().panelAt(-1).weights)) // the softmax uses it, but no block holds it
            tables.push_back({.caption = say("sink"), .cells = {{numberText(*m_sink, 2)}}, .numbers = {*m_sink}});
        return tables;
    }

private:
    void addWorking(WorksheetTask& task, const Sheet& sheet, const std::string& id, int row)
    {
        for (int col = 0; col < sheet.block(id).numbers.cols(); ++col) {
            const Explanation explanation = sheet.explain({id, row, col}, everyTerm);
            task.working.push_back(explanation.formula + " " + explanation.worked);
            // Each operand's error counts as if it were multiplied by the largest of the others.
            const double value = sheet.value({id, row, col});
            double inherited = 0;
            double largest = 1;
            for (const Cell& operand : explanation.operands) {
                m_used.insert(operand.block);
                inherited +=
                    std::max(m_slack[operand.block],
                             shownExactly(sheet.value(operand), sheet.block(operand.block).decimals) ? 0 : 0.005);
                largest = std::max(largest, std::abs(sheet.value(operand)));
            }
            const double own = shownExactly(value, 2) ? 0 : 0.005 + 0.004 * std::abs(value); // as from 1.41 for √2
            m_slack[id] =
                std::max(m_slack[id], own + std::min(inherited * largest, 0.05 * std::max(1.0, std::abs(value))));
        }
    }

    /// A line of the opened score gets a row for each key, unless it does not depend on the key.
    void addOpened(WorksheetTask& task, const Block& block)
    {
        WorksheetTable table = tableOf(first(), block);
        addWorking(task, first(), block.id, 0);
        if (std::ranges::any_of(m_sheets, [&](const Sheet& sheet) {
                return sheet.block(block.id).numbers != block.numbers || sheet.block(block.id).symbol != block.symbol;
            })) {
            table.rowLabels = first().panelAt(-1).keyLabels;
            table.symbol = m_sheets.back().block(block.id).symbol == block.symbol ? table.symbol : "";
            table.caption = table.symbol.starts_with("\\op") ? "" : table.caption; // a function says it all
            for (int key = 1; key < sizeOf(m_sheets); ++key) {
                const WorksheetTable line = tableOf(m_sheets[key], m_sheets[key].block(block.id));
                table.cells.push_back(line.cells[0]);
                table.numbers.insert(table.numbers.end(), line.numbers.begin(), line.numbers.end());
                addWorking(task, m_sheets[key], block.id, 0);
            }
        }
        table.slack = m_slack[block.id];
        task.tables.push_back(std::move(table));
    }

    std::deque<Sheet> m_sheets; ///< one with each key open
    std::optional<double> m_sink;
    std::set<std::string> m_used;
    std::map<std::string, double> m_slack; ///< by block
};

} // namespace

std::vector<std::string> workableStages(const Step& step)
{
    StagePlan stages(step.stages.begin() + std::max(step.stageIndex(StageKind::Score), 0), step.stages.end());
    // A worksheet ends with a block's attention, and before a word is drawn.
    const StageKind last = step.stageIndex(StageKind::Embed) >= 0 ? StageKind::Sum : StageKind::Predict;
    if (const int end = indexOf(stages, last, &Stage::kind); end >= 0)
        stages.erase(stages.begin() + end + 1, stages.end());
    std::erase_if(stages, [](const Stage& stage) { return stage.kind == StageKind::Mask; }); // what is blocked is given
    return collect(stages, step.stageIndex(StageKind::Loss) == 0 ? &Stage::fullName : &Stage::name);
}

Worksheet makeWorksheet(const Trace& trace, int step, const std::vector<std::string>& blanks)
{
    const int index = exerciseStep(trace, step);
    const Step& chosen = trace.walks[0].steps[index];
    const std::vector<std::string> workable = workableStages(chosen);
    std::set<int> blankStages;
    for (const std::string& name : blanks)
        blankStages.insert(chosen.stageNamed(workable[choiceIndex(say("stage"), name, workable)]));
    const int firstStage = std::max(chosen.stageIndex(StageKind::Score), 0);
    const int usualLast = chosen.stageIndex(StageKind::Loss) == 0 ? sizeOf(chosen.stages) - 1 : firstStage;
    const int lastStage =
        std::max(chosen.stageIndex(StageKind::Sum), blanks.empty() ? usualLast : *blankStages.rbegin());

    WorksheetMaker maker(trace, {.step = index});
    Worksheet worksheet{.title = trace.title, .site = chosen.firstSite, .row = chosen.row};
    for (int stage = firstStage; stage <= lastStage; ++stage) {
        worksheet.tasks.push_back(maker.task(stage));
        worksheet.tasks.back().blank =
            blanks.empty() ? chosen.stages[stage].kind != StageKind::Mask : blankStages.contains(stage);
    }
    worksheet.given = maker.given(firstStage);
    return worksheet;
}

Worksheet makeWorksheet(const Trace& trace, const Page& page)
{
    const int walk = page.walkIn(trace);
    const auto [first, last] = page.range(trace.walks[walk]);
    const Playhead end = playheadAt(trace.walks[walk], last);
    const int firstStage = std::max(end.stage - (last - first), 0);
    WorksheetMaker maker(trace, {.walk = walk, .step = end.step});
    const Step& step = trace.walks[walk].steps.at(end.step);
    Worksheet worksheet{.title = trace.title, .site = step.firstSite, .row = trace.sites.empty() ? -1 : step.row};
    for (int stage = firstStage; stage <= end.stage; ++stage)
        if (WorksheetTask task = maker.task(stage); !task.tables.empty()) {
            task.blank = step.stages[stage].kind != StageKind::Mask;
            worksheet.tasks.push_back(std::move(task));
        }
    worksheet.given = maker.given(firstStage);
    const auto fits = [](const WorksheetTable& table) {
        return sizeOf(table.cells) <= mostExerciseKeys && sizeOf(table.cells[0]) <= mostExerciseWidth;
    };
    if (worksheet.tasks.empty() || !std::ranges::all_of(worksheet.given, fits) ||
        !std::ranges::all_of(worksheet.tasks,
                             [&](const WorksheetTask& task) { return std::ranges::all_of(task.tables, fits); }))
        refuse("the page for the worksheet has no stage that is small enough to work by hand");
    return worksheet;
}

} // namespace attnlab
