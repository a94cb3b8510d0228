#include "core/base/names.h"
#include "core/base/number_text.h"
#include "ui/figures/moment/figures.h"

namespace attnlab {

QString describeStage(const Moment& moment)
{
    if (!moment.hasSteps())
        return moment.problem ? moment.problem->message : displayText(moment.trace->notice);
    const Sheet& sheet = moment.sheet;
    std::string text =
        sheet.title + ". " + (moment.stageNote() != nullptr ? moment.stageNote()->sentence : sheet.opening);
    if (const std::optional<Cell>& cell = moment.focus; cell && sheet.contains(*cell)) {
        const Block& block = sheet.block(cell->block);
        const bool worded = block.lane == Lane::Column && cell->row < sizeOf(moment.panel().keyLabels);
        text += " " + say("{caption}, {row}, column {column}: {number}.", block.caption,
                          worded ? inQuotes(moment.panel().keyLabels[cell->row]) : say("row {row}", cell->row + 1),
                          cell->col + 1, block.text(cell->row, cell->col));
    }
    return displayText(text);
}

QString describeWeights(const Moment& moment)
{
    if (!moment.hasSite() || moment.site().numbers.empty())
        return qsay("There are no weights.");
    const Site& site = moment.site();
    const SiteNumbers& weights = site.numbers;
    std::string text = say("{rows} rows: {queries}. {columns} columns: {keys}.", weights.rows(), site.queries.meaning,
                           weights.cols(), site.keys.meaning);
    const std::vector<RowProgress> progress = moment.progress();
    int row = weights.rows() - 1;
    while (row >= 0 && !progress[row].weighted)
        --row;
    if (const int key = row < 0 ? 0 : argMax(weights.weightsOf(row));
        row >= 0 && std::isfinite(weights.weight(row, key)))
        text += " " + say("Row {row} gives most weight to {key}: {weight}.", row + 1, inQuotes(site.keys.shown()[key]),
                          numberText(weights.weight(row, key), moment.view.decimals));
    return displayText(text);
}

} // namespace attnlab
