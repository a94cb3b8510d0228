#include "core/trace/sheet.h"

#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/kernels/algebra.h"
#include "core/trace/working.h"

namespace attnlab {
namespace {

std::string cellCaption(const Sheet& sheet, const Block& block, const Cell& cell)
{
    const auto& rowLabels = sheet.rowLabelsOf(block);
    std::string caption = block.caption;
    if (cell.row < sizeOf(rowLabels))
        caption += ", " + inQuotes(rowLabels[cell.row]);
    if (cell.col < sizeOf(block.colLabels))
        caption += ", " + inQuotes(block.colLabels[cell.col]);
    return caption;
}

} // namespace

bool Block::maskedAt(int atStage, int row, int col) const
{
    return !masked.empty() && atStage >= maskStage && masked(row, std::min(col, masked.cols() - 1)) != 0;
}

std::string Block::text(int row, int col) const
{
    // A weight of exactly 0 must not look like one that merely rounds to 0.00.
    const double value = numbers(row, col);
    return role == Role::Weight && value == 0 && (sparse || maskedAt(maskStage, row, col))
               ? "0"
               : numberText(value, decimals);
}

std::string Block::tex(const std::string& subscript) const
{
    const std::string both = index + (index.empty() || subscript.empty() ? "" : ",") + subscript;
    return coloured(role, both.empty() ? symbol : fmt::format("{}_{{{}}}", symbol, both));
}

std::string Block::cellTex(int row, int col) const
{
    std::vector<int> indices;
    if (numbers.rows() > 1 || lane == Lane::Column)
        indices.push_back(firstRow + row + 1);
    if (numbers.cols() > 1)
        indices.push_back(col + 1);
    return tex(listed(indices, ","));
}

Cell Block::largestCell() const
{
    const int at = argMax(collect(numbers.values(), [](double value) { return std::abs(value); }));
    return {id, at / numbers.cols(), at % numbers.cols()};
}

Block& Sheet::add(Block block)
{
    if (block.decimals == 0) {
        const double largest = largestMagnitude(block.numbers.values());
        const int computed = largest > 0 && largest < 0.05 ? std::max(decimals, 4) : decimals;
        block.decimals = block.input ? decimalsAsTyped(block.numbers, computed) : computed;
    }
    block.decimals = std::max(block.decimals, 0);
    if (block.caption.empty())
        block.caption = termOf(block.role).label();
    block.panel = sizeOf(panels) - 1;
    return blocks.emplace_back(std::move(block));
}

Block& Sheet::addFrom(const std::string& from, Block result)
{
    result.stage = sizeOf(stages);
    result.from = from;
    result.rowLabels = block(from).rowLabels;
    result.firstRow = block(from).firstRow;
    return add(std::move(result));
}

Block& Sheet::addFixed(const std::string& id, const std::string& symbol, const std::string& index, Matrix numbers)
{
    return add({.id = panel().id(id),
                .caption = say("trained parameter"),
                .symbol = symbol,
                .index = index,
                .role = Role::Parameter,
                .numbers = std::move(numbers)});
}

Block& Sheet::addInput(const std::string& input, const std::string& symbol, const std::string& index, Matrix numbers,
                       Lane lane)
{
    return add({.id = panel().id(input),
                .symbol = symbol,
                .index = index,
                .role = Role::Parameter,
                .lane = lane,
                .numbers = std::move(numbers),
                .input = Cell{input}});
}

int Sheet::addStage(StageNote note)
{
    if (!comesNext(note.stage.kind))
        throw std::logic_error("the plan does not go on with " + note.stage.name());
    note.stage = plan[stages.size()];
    note.panel = sizeOf(panels) - 1;
    stages.push_back(std::move(note));
    return sizeOf(stages) - 1;
}

const Block* Sheet::find(const std::string& id) const
{
    const auto found = std::ranges::find(blocks, id, &Block::id);
    return found == blocks.end() ? nullptr : &*found;
}

const Block& Sheet::block(const std::string& id) const
{
    if (const Block* found = find(id))
        return *found;
    throw std::out_of_range("the sheet has no block " + id);
}

std::vector<const Block*> Sheet::lane(const Panel& of, Lane lane) const
{
    std::vector<const Block*> result;
    for (const Block& block : blocks)
        if (&panels[block.panel] == &of && block.lane == lane)
            result.push_back(&block);
    return result;
}

bool Sheet::contains(const Cell& cell) const
{
    const Block* block = find(cell.block);
    return block != nullptr && cell.row >= 0 && cell.row < block->numbers.rows() && cell.col >= 0 &&
           cell.col < block->numbers.cols();
}

std::optional<Cell> Sheet::inputOf(const Cell& cell) const
{
    const Block* block = find(cell.block);
    if (block == nullptr || !block->input)
        return std::nullopt;
    return Cell{block->input->block, block->input->row + cell.row, block->input->col + cell.col};
}

Explanation Sheet::explain(const Cell& cell, int maxTerms) const
{
    if (!contains(cell))
        return {};
    const Block& subject = block(cell.block);
    Working working(*this, cell, maxTerms);
    const Derivation derivation = subject.derive ? subject.derive(working, cell.row, cell.col) : working.ownCell();
    if (derivation.complete)
        return {cellCaption(*this, subject, cell), derivation.formula,
                derivation.substituted.empty() ? "" : "= " + derivation.substituted, working.operands()};
    const bool exact = working.exact() && shownExactly(value(cell), subject.decimals);
    std::string worked;
    if (!derivation.substituted.empty())
        worked = (working.exact() ? "= " : "≈ ") + derivation.substituted + " ";
    worked += (exact ? "= " : "≈ ") + coloured(subject.role, numberTex(subject.text(cell.row, cell.col)));
    return {cellCaption(*this, subject, cell), derivation.formula, worked, working.operands()};
}

} // namespace attnlab
