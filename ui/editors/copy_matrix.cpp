#include "ui/editors/copy_matrix.h"

namespace attnlab {
namespace {

LabelledMatrix blockMatrix(const Sheet& sheet, const Block& block)
{
    const bool byKey = block.rowLabels.empty() && block.lane == Lane::Column;
    return {block.numbers, byKey ? sheet.panels[block.panel].keyLabels : block.rowLabels, block.colLabels};
}

} // namespace

LabelledMatrix chosenMatrix(const Player& player)
{
    const Moment& moment = *player.moment();
    if (const std::optional<Cell>& cell = moment.view.selection) {
        if (const Block* block = moment.sheet.find(cell->block))
            return blockMatrix(moment.sheet, *block);
        const Scene& scene = player.document().scene();
        const auto table = scene.inputs.find(cell->block);
        return {scene.numbers(cell->block),
                table == scene.inputs.end() ? std::vector<std::string>() : table->second.labels};
    }
    if (!moment.hasSite())
        refuse("Select a number of the matrix that you want to copy.");
    const Site& site = moment.site();
    return {moment.view.scores ? site.numbers.derived()->scores : site.numbers.weights(), site.queries.shown(),
            site.keys.shown()};
}

} // namespace attnlab
