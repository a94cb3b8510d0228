#include "core/homework/worksheet.h"

#include "core/base/names.h"
#include "core/base/number_text.h"

namespace attnlab {
namespace {

constexpr int everyTerm = 64;

/// On paper, online softmax goes quantity by quantity, with a number or a row for each tile.
struct TileTask {
    const char* stage;
    Phrase sentence;
    std::vector<std::string> blocks;
};

const std::array<TileTask, 4> tileTasks{
    {{"maximum", phrase("After each tile, m is the largest score so far."), {"tiles/maximum"}},
     {"rescale", phrase("Find the factor by which each tile shrinks what was summed before it."), {"tiles/factor"}},
     {"add",
      phrase("Tile by tile, shrink the sum ℓ and the output o, and add the new terms."),
      {"tiles/powers", "tiles/sum", "tiles/output"}},
     {"divide", phrase("Divide once, at the end. The result is the context."), {"tiles/context"}}}};

bool isTiled(const Step& step)
{
    return isAmong(0, step.stages, &Stage::tile);
}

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
    if (!block.rowStages.empty() && table.rowLabels.empty())
        for (int tile = 1; tile <= block.numbers.rows(); ++tile)
            table.rowLabels.push_back(say("tile {number}", tile));
    // One number for each key or tile takes one line.
    if ((block.lane == Lane::Column || !block.rowStages.empty()) && block.numbers.cols() == 1) {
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
    }

    const Sheet& first() const { return m_sheets.front(); }

    WorksheetTask task(int stage)
    {
        // The stage's own sentence would give the word away.
        const StageNote& note = first().stages[stage];
        WorksheetTask task{note.stage.label(),
                           note.stage.kind == StageKind::Predict
                               ? say("Work out each word’s probability. The likeliest is generated.")
                               : note.sentence,
                           note.conventions};
        for (const Block& block : first().blocks) {
            if (block.stage != stage || !block.derive || block.input || block.id == "total" ||
                (block.lane == Lane::None && note.stage.kind != StageKind::Mask &&
                 first().plan[0].kind != StageKind::Loss && !isAmong(block.id, note.board)) ||
                block.id.ends_with("/measured"))
                continue;
            if (block.lane == Lane::Opened)
                addOpened(task, block);
            else
                addTable(task, block,
                         note.focus.block == block.id && block.lane == Lane::None ? note.focus : Cell{block.id});
        }
        if (task.formulas.size() < task.tables.size() && isAmong("=", note.board)) // the board says what they do not
            task.formulas.push_back(listed(
                collect(note.board,
                        [&](const std::string& item) { return first().has(item) ? first().block(item).tex() : item; }),
                " "));
        return task;
    }

    /// Up to the last of the stages in `blanks`, or all blank if there are none.
    std::vector<WorksheetTask> tiledTasks(const Step& step, const std::vector<std::string>& blanks)
    {
        const Tiling& tiling = first().panelAt(-1).tiling.value();
        if (tiling.tiles.empty())
            refuse("Every key is blocked: there is no visible key.");
        const auto isBlank = [&](const char* stage) { return blanks.empty() || isAmong(stage, blanks); };
        std::vector<WorksheetTask> tasks{task(tiling.firstStage)};
        tasks[0].sentence = say("Score each key. The keys come in tiles of {size}.", tiling.size);
        tasks[0].blank = isBlank("score");
        for (const auto& [stage, sentence, blocks] : tileTasks)
            if (const int index = step.stageNamed(stage); index >= 0) {
                tasks.push_back(
                    {.stage = step.stages[index].label(), .sentence = say(sentence), .blank = isBlank(stage)});
                for (const std::string& id : blocks)
                    addTable(tasks.back(), first().block(id), {id, first().block(id).numbers.rows() - 1});
            }
        tasks[1].conventions = first().has(first().panelAt(-1).sink)
                                   ? say("At the start, m is the sink’s score, ℓ is 1 and o is 0.")
                                   : say("At the start, m is −∞, and ℓ and o are 0.");
        while (!tasks.back().blank)
            tasks.pop_back();
        return tasks;
    }

    std::vector<WorksheetTable> given(int firstStage) const
    {
        std::vector<WorksheetTable> tables;
        for (const Block& block : first().blocks)
            if (m_used.contains(block.id) && (block.stage < firstStage || !block.derive || block.input) &&
                !block.id.starts_with("open/"))
                tables.push_back(tableOf(first(), block));
        if (first().panelAt(-1).tiling && first().has("mask")) // it has no stage of its own there
            tables.push_back(tableOf(first(), first().block("mask")));
        return tables;
    }

private:
    /// The formula is that of the `typical` cell, unless the block has one.
    void addTable(WorksheetTask& task, const Block& block, const Cell& typical)
    {
        task.tables.push_back(tableOf(first(), block));
        const std::string formula = block.formula.empty() ? first().explain(typical).formula : block.formula;
        if (block.id != "mask" && formula != block.cellTex(typical.row, typical.col))
            task.formulas.push_back(formula);
        // A score's operands are in the sheet that has its key open.
        for (int row = 0; row < block.numbers.rows(); ++row)
            addWorking(task, block.lane == Lane::Column && row < sizeOf(m_sheets) ? m_sheets[row] : first(), block.id,
                       row);
        task.tables.back().slack = m_slack[block.id];
    }

    void addWorking(WorksheetTask& task, const Sheet& sheet, const std::string& id, int row)
    {
        for (int col = 0; col < sheet.block(id).numbers.cols(); ++col) {
            const Explanation explanation = sheet.explain({id, row, col}, everyTerm);
            task.working.push_back(explanation.formula + " " + explanation.worked);
            // Each operand's error counts as if it were multiplied by the largest of the others.
            const double value = sheet.value({id, row, col});
            const bool divides = explanation.worked.find('/') != std::string::npos ||
                                 explanation.worked.find("\\frac") != std::string::npos;
            double inherited = 0;
            double largest = 1;
            double relative = 0; // of a quotient, which a small divisor makes large
            for (const Cell& operand : explanation.operands) {
                m_used.insert(operand.block);
                const double number = sheet.value(operand);
                const int decimals = sheet.block(operand.block).decimals;
                const bool rounded = !shownExactly(number, decimals);
                inherited += std::max(m_cellSlack[{operand.block, operand.row, operand.col}], rounded ? 0.005 : 0);
                largest = std::max(largest, std::abs(number));
                if (divides && rounded)
                    relative = std::max(relative, 0.5 * std::pow(0.1, decimals) / std::abs(number));
            }
            const double own = shownExactly(value, 2) ? 0 : 0.005 + 0.004 * std::abs(value); // as from 1.41 for √2
            double& slack = m_cellSlack[{id, row, col}];
            slack = std::max(slack, own + std::min(std::max(inherited * largest, relative * std::abs(value)),
                                                   0.05 * std::max(1.0, std::abs(value))));
            m_slack[id] = std::max(m_slack[id], slack);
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
    std::set<std::string> m_used;
    std::map<std::tuple<std::string, int, int>, double> m_cellSlack;
    std::map<std::string, double> m_slack; ///< the largest in each block
};

} // namespace

std::vector<std::string> workableStages(const Step& step)
{
    if (isTiled(step)) {
        std::vector<std::string> names{"score"};
        for (const TileTask& task : tileTasks)
            if (step.stageNamed(task.stage) >= 0)
                names.emplace_back(task.stage);
        return names;
    }
    StagePlan stages(step.stages.begin() + std::max(step.stageIndex(StageKind::Score), 0), step.stages.end());
    // A worksheet ends with a block's attention, and before a word is drawn.
    const StageKind last = step.stageIndex(StageKind::Embed) >= 0 ? StageKind::Sum : StageKind::Predict;
    if (const int end = indexOf(stages, last, &Stage::kind); end >= 0)
        stages.erase(stages.begin() + end + 1, stages.end());
    std::erase_if(stages, [](const Stage& stage) { return stage.kind == StageKind::Mask; }); // what is blocked is given
    return collect(stages, step.stageIndex(StageKind::Loss) == 0 ? &Stage::fullName : &Stage::name);
}

int lastUsualBlank(const Step& step)
{
    if (const int sum = step.stageIndex(StageKind::Sum); sum >= 0 && step.stageIndex(StageKind::Loss) != 0)
        return sum;
    return sizeOf(step.stages) - (step.stages.back().kind == StageKind::GivenWeights ? 2 : 1);
}

Worksheet makeWorksheet(const Trace& trace, int step, const std::vector<std::string>& blanks)
{
    const int index = exerciseStep(trace, step);
    const Step& chosen = trace.walks[0].steps[index];
    const std::vector<std::string> workable = workableStages(chosen);
    const std::vector<std::string> names =
        collect(blanks, [&](const std::string& name) { return workable[choiceIndex(say("stage"), name, workable)]; });
    const std::vector<int> blankStages =
        collect(names, [&](const std::string& name) { return chosen.stageNamed(name); });
    const int firstStage = std::max(chosen.stageIndex(StageKind::Score), 0);
    const int lastStage = blanks.empty() ? lastUsualBlank(chosen)
                                         : std::max(chosen.stageIndex(StageKind::Sum), std::ranges::max(blankStages));

    WorksheetMaker maker(trace, {.step = index});
    Worksheet worksheet{.title = trace.title, .site = chosen.firstSite, .row = chosen.row};
    if (isTiled(chosen))
        worksheet.tasks = maker.tiledTasks(chosen, names);
    else
        for (int stage = firstStage; stage <= lastStage; ++stage) {
            worksheet.tasks.push_back(maker.task(stage));
            worksheet.tasks.back().blank =
                blanks.empty() ? chosen.stages[stage].kind != StageKind::Mask : isAmong(stage, blankStages);
        }
    worksheet.given = maker.given(firstStage);
    return worksheet;
}

Worksheet makeWorksheet(const Trace& trace, const Page& page)
{
    const int walk = page.walkIn(trace);
    const auto [first, last] = page.range(trace.walks[walk]);
    const Playhead end = page.end(trace.walks[walk]);
    WorksheetMaker maker(trace, {.walk = walk, .step = end.step});
    const Step& step = trace.walks[walk].steps.at(end.step);
    const int score = step.stageIndex(StageKind::Score);
    const bool inTiles = isTiled(step) && end.stage >= score && end.stage <= step.stageNamed("divide");
    const int firstStage = inTiles ? score : std::max(end.stage - (last - first), 0);
    Worksheet worksheet{.title = trace.title, .site = step.firstSite, .row = trace.sites.empty() ? -1 : step.row};
    if (inTiles)
        worksheet.tasks = maker.tiledTasks(step, {});
    else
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
