#include "core/trace/explained/heads.h"

#include "core/models/operations/operations.h"

namespace attnlab {
namespace {

std::string headScript(int head)
{
    return fmt::format("^{{({})}}", head + 1);
}

/// Adds some heads' columns of the block `whole`: all of a few heads, otherwise those around the chosen one.
std::map<int, Block*> addHeadParts(Sheet& sheet, const Block& whole, int heads, int chosen)
{
    const int count = std::min(heads, 4);
    const int width = whole.numbers.cols() / heads;
    std::map<int, Block*> parts;
    for (int head = std::min(chosen / count * count, heads - count); sizeOf(parts) < count; ++head)
        parts[head] = &sheet.add({.id = fmt::format("{}/{}", whole.id, head),
                                  .caption = say("head {head}", head + 1),
                                  .symbol = whole.symbol + headScript(head),
                                  .role = whole.role,
                                  .numbers = whole.numbers.middleCols(head * width, width),
                                  .rowLabels = whole.rowLabels});
    return parts;
}

void addConcatenation(Sheet& sheet, Block& all, int heads, int chosen)
{
    Board board;
    for (const auto& part : addHeadParts(sheet, all, heads, chosen))
        board.push_back(part.second->id);
    all.from = board.front();
    all.derive = [width = all.numbers.cols() / heads](Working& working, int row, int col) {
        if (const std::string part = fmt::format("C/{}", col / width); working.sheet().has(part))
            working.uses({part, row, col % width});
        return Derivation{
            fmt::format("{} = C{}_{{{},{}}}", working.ownTex(), headScript(col / width), row + 1, col % width + 1)};
    };
    board.insert(board.end(), {"→", all.id});
    sheet.addStage({StageKind::Concatenate, say("Set the heads’ contexts side by side."), {all.id}, board});
}

} // namespace

void explainSplit(Graph& graph, const Shown& queries, int heads, int keyHeads)
{
    graph.tell(StageKind::Split, [=, whole = queries.block](Sheet& sheet, int chosen) {
        Board board{whole, "→"};
        for (const auto& [head, part] : addHeadParts(sheet, sheet.block(whole), heads, chosen)) {
            board.push_back(part->id);
            part->stage = sizeOf(sheet.stages);
            part->from = whole;
            part->derive = copyDerivation({whole, 0, head * part->numbers.cols()});
        }
        sheet.addStage(
            {StageKind::Split,
             keyHeads == heads
                 ? say("Split Q into {heads} blocks of columns, one for each head. K and V split the same way.", heads)
                 : say("Split Q into {heads} blocks of columns, one for each head. K and V have only {keyHeads}, which "
                       "the heads share.",
                       heads, keyHeads),
             {board[2]},
             board});
    });
}

Shown explainedConcatenation(Graph& graph, const std::vector<Variable<double>>& contexts)
{
    const int heads = sizeOf(contexts);
    const GraphNode node{term("value", "all contexts"), "C", Role::Context};
    Shown all{heads == 1 ? contexts[0] : graph.named(joined(graph.tape, contexts), node), "C"};

    graph.tell(heads == 1 ? StageKind::Collect : StageKind::Concatenate, [=, &graph](Sheet& sheet, int chosen) {
        Block& block = sheet.add(all.asBlock(node));
        block.stage = sizeOf(sheet.stages);
        block.rowLabels = graph.queries;
        if (heads > 1)
            addConcatenation(sheet, block, heads, chosen);
        else
            sheet.addStage(
                {StageKind::Collect, say("Each token’s context is one row of C."), {all.block}, {all.block}});
    });
    return all;
}

} // namespace attnlab
