#include "core/scene/edits.h"
#include "ui/document/player.h"

namespace attnlab {
namespace {

/// In the order in which they are read.
std::vector<const Block*> shownBlocks(const Moment& moment)
{
    std::vector<const Block*> blocks;
    if (const Board* board = moment.hasSteps() ? moment.board() : nullptr) {
        for (const std::string& item : *board)
            if (const Block* block = moment.sheet.find(item))
                blocks.push_back(block);
    } else {
        for (const Lane lane : {Lane::Head, Lane::Column, Lane::Opened, Lane::Total, Lane::Foot})
            for (const Block* block : moment.lane(lane))
                if (lane != Lane::Opened || moment.stage() == block->stage || moment.scoreIsOpen())
                    blocks.push_back(block);
    }
    std::erase_if(blocks, [&](const Block* block) { return block->numbers.empty() || !moment.knows(*block); });
    return blocks;
}

int indexOfSelected(const Moment& moment, const std::vector<const Block*>& blocks)
{
    return moment.view.selection ? indexOf(blocks, moment.view.selection->block, &Block::id) : -1;
}

std::optional<Cell> firstNumber(const Moment& moment, const std::vector<const Block*>& blocks)
{
    const bool shown = moment.focus && isAmong(moment.focus->block, blocks, &Block::id);
    return shown ? moment.focus : blocks.empty() ? std::nullopt : std::optional(Cell{blocks[0]->id});
}

int lastKnownRow(const Moment& moment, const Block& block)
{
    int row = block.numbers.rows() - 1;
    while (row > 0 && !moment.knows(block, row))
        --row;
    return row;
}

} // namespace

std::optional<Cell> inputBehind(const Moment& moment, const Scene& scene, const Cell& cell)
{
    const std::optional<Cell> input = moment.sheet.find(cell.block) != nullptr ? moment.sheet.inputOf(cell) : cell;
    if (!input)
        return std::nullopt;
    const Matrix& numbers = scene.numbers(input->block);
    return input->row < numbers.rows() && input->col < numbers.cols() ? input : std::nullopt;
}

std::optional<NumberHandle> numberHandle(const Moment& moment, const Scene& scene, const Cell& cell)
{
    if (const std::optional<Cell> input = inputBehind(moment, scene, cell))
        return NumberHandle{scene.numbers(input->block)(input->row, input->col),
                            [at = *input](Scene& edited, double value) { setNumber(edited, at, value); }};
    if (const Block* block = moment.sheet.find(cell.block); block != nullptr && block->force)
        return NumberHandle{
            moment.sheet.value(cell),
            [force = block->force, cell](Scene& edited, double value) { force(edited, cell.row, cell.col, value); },
            block->role == Role::Weight};
    return std::nullopt;
}

std::optional<Cell> nextNumber(const Moment& moment, int direction)
{
    const std::vector<const Block*> blocks = shownBlocks(moment);
    const int index = indexOfSelected(moment, blocks);
    if (index < 0)
        return firstNumber(moment, blocks);
    const Cell cell = *moment.view.selection;
    const int cols = blocks[index]->numbers.cols();
    if (const int next = cell.row * cols + cell.col + direction;
        next >= 0 && next / cols <= lastKnownRow(moment, *blocks[index]))
        return Cell{cell.block, next / cols, next % cols};
    const Block& block = *blocks[(index + direction + sizeOf(blocks)) % sizeOf(blocks)];
    return direction > 0 ? Cell{block.id} : Cell{block.id, lastKnownRow(moment, block), block.numbers.cols() - 1};
}

std::optional<Cell> neighbouringNumber(const Moment& moment, int down, int right)
{
    const std::vector<const Block*> blocks = shownBlocks(moment);
    const int index = indexOfSelected(moment, blocks);
    if (index < 0)
        return firstNumber(moment, blocks);
    const Cell cell = *moment.view.selection;
    const Block& own = *blocks[index];
    if (const Cell next{cell.block, cell.row + down, cell.col + right};
        moment.sheet.contains(next) && moment.knows(own, next.row))
        return next;

    // Columns stand side by side; everything else is above or below.
    const int direction = down + right;
    for (int i = index + direction; i >= 0 && i < sizeOf(blocks); i += direction) {
        const Block& block = *blocks[i];
        const bool beside = own.lane == Lane::Column && block.lane == Lane::Column;
        const bool otherTotal = own.lane == Lane::Column && block.lane == Lane::Total && block.from != own.id;
        const bool otherColumn = own.lane == Lane::Total && block.lane == Lane::Column && own.from != block.id;
        if (down != 0 &&
            (beside || otherTotal || otherColumn || (own.lane == Lane::Total && block.lane == Lane::Total)))
            continue;
        const int lastRow = lastKnownRow(moment, block);
        const int lastCol = block.numbers.cols() - 1;
        return down != 0 ? Cell{block.id, down > 0 ? 0 : lastRow, std::min(cell.col, lastCol)}
                         : Cell{block.id, std::min(cell.row, lastRow), right > 0 ? 0 : lastCol};
    }
    return cell;
}

} // namespace attnlab
