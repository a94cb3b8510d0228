#include "core/trace/sheets/self_attention_sheets.h"

#include "core/trace/attention_sheet.h"
#include "core/trace/prediction_sheet.h"
#include "core/trace/working.h"

#include <array>

namespace attnlab {
namespace {

struct Projection {
    char letter;
    StageKind stage;
    const char* symbol;
    Role role;
    Matrix SelfAttention::*numbers;
    const char* sentence;
};

constexpr std::array<Projection, 3> projections{{
    {'q', StageKind::Query, "Q", Role::Query, &SelfAttention::q, "The query layer gives each word a question to ask."},
    {'k', StageKind::Key, "K", Role::Key, &SelfAttention::k, "The key layer gives each word something to be found by."},
    {'v', StageKind::Value, "V", Role::Value, &SelfAttention::v,
     "The value layer gives each word something to pass on."},
}};

LayerOperands operandsOf(const Sheet& sheet, char letter)
{
    const char* source = letter != 'q' && sheet.find("memory") != nullptr ? "memory"
                         : sheet.find("x") != nullptr                     ? "x"
                                                                          : "inputs";
    return {{source}, std::string("W") + letter, std::string("b") + letter};
}

/// x · W + b = result, as a line of a board.
std::vector<std::string> layerLine(const Sheet& sheet, const LayerOperands& layer, const std::string& result)
{
    std::vector<std::string> line{layer.inputs[0], "·", layer.weights};
    if (sheet.find(layer.bias) != nullptr)
        line.insert(line.end(), {"+", layer.bias});
    line.insert(line.end(), {"=", result});
    return line;
}

void addPositions(Sheet& sheet, const SelfAttention& layer)
{
    sheet.add({.id = "positions",
               .caption = "position",
               .symbol = "P",
               .numbers = layer.positions,
               .derive = [width = layer.x.cols()](Working& working, int row, int col) {
                   const char* wave = col % 2 == 0 ? "sin" : "cos";
                   return Derivation{fmt::format("{} = \\op{{{}}}(p/10000^{{2i/d}})", working.ownTex(), wave),
                                     fmt::format("\\op{{{}}}({}/10000^{{{}/{}}})", wave, row, col - col % 2, width)};
               }});
    sheet.add({.id = "x",
               .caption = "input with position",
               .symbol = "\\tilde{X}",
               .numbers = layer.x,
               .derive =
                   [](Working& working, int row, int col) {
                       const std::string word = working.number({"inputs", row, col});
                       return working.ownCell(word + " + " + working.factor({"positions", row, col}));
                   },
               .rowLabels = sheet.block("inputs").rowLabels});
}

/// A copy of some columns of the block `whole`, explained by pointing at them.
Block partOf(const Block& whole, const std::string& id, Matrix numbers, int firstCol, int stage)
{
    return {.id = id,
            .symbol = whole.symbol,
            .role = whole.role,
            .numbers = std::move(numbers),
            .stage = stage,
            .from = whole.id,
            .derive =
                [from = whole.id, firstCol](Working& working, int row, int col) {
                    return working.copyOf({from, row, firstCol + col});
                },
            .rowLabels = whole.rowLabels};
}

std::string headScript(int head)
{
    return fmt::format("^{{({})}}", head + 1);
}

/// The heads shown side by side: all of a few, otherwise those around the chosen one.
std::pair<int, int> shownHeads(const SelfAttention& layer, int chosen)
{
    const int count = std::min(layer.heads, 4);
    const int first = std::min(chosen / count * count, layer.heads - count);
    return {first, first + count};
}

void addSplit(Sheet& sheet, const SelfAttention& layer, int chosen)
{
    const auto [first, end] = shownHeads(layer, chosen);
    std::vector<std::string> line{"Q", "→"};
    for (int head = first; head < end; ++head) {
        line.push_back(fmt::format("Q/{}", head));
        Block& part = sheet.add(partOf(sheet.block("Q"), line.back(), layer.ofHead(layer.q, head),
                                       head * layer.q.cols() / layer.heads, sizeOf(sheet.stages)));
        part.caption = fmt::format("head {}", head + 1);
        part.symbol = "Q" + headScript(head);
    }
    sheet.addStage(
        {StageKind::Split,
         fmt::format("Split Q into {} blocks of columns, one for each head. K and V split the same way.", layer.heads),
         {line[2]},
         line});
}

} // namespace

std::string headSuffix(const SelfAttention& layer, int head)
{
    return layer.heads > 1 ? fmt::format(", head {}", head + 1) : "";
}

void addLayerOperands(Sheet& sheet, const SelfAttention& layer, const Trace& trace)
{
    const GivenInputs& given = layer.given;
    const auto addTable = [&](const char* key, const char* symbol, const char* caption, const SiteAxis& words) {
        Block& block = sheet.addInput(key, symbol, "", given[key]);
        block.caption = caption;
        block.role = Role::Plain;
        block.rowLabels = words.labels;
    };
    addTable("inputs", "X", "input", trace.sites[0].queries);
    if (layer.crosses())
        addTable("memory", "M", "second sequence", trace.sites[0].keys);
    if (!layer.positions.empty())
        addPositions(sheet, layer);
    for (const Projection& projection : projections)
        for (const std::string symbol : {"W", "b"})
            if (const Matrix* numbers = given.find(symbol + projection.letter))
                sheet.addInput(symbol + projection.letter, symbol, std::string(1, projection.letter), *numbers)
                    .caption = symbol == "W" ? fmt::format("{} layer", roleName(projection.role)) : "bias";
}

std::string projectionTerms(Working& working, char letter, int row, int col)
{
    const LayerOperands layer = operandsOf(working.sheet(), letter);
    return working.affine({{layer.inputs[0], row, Cell::all}}, layer.weights, layer.bias, col);
}

StagePlan projectionStages(const SelfAttention& layer)
{
    StagePlan stages{StageKind::Query, StageKind::Key, StageKind::Value};
    if (!layer.positions.empty())
        stages.insert(stages.begin(), StageKind::Position);
    if (layer.heads > 1)
        stages.emplace_back(StageKind::Split);
    return stages;
}

StagePlan resultStages(const SelfAttention& layer)
{
    StagePlan stages{layer.heads > 1 ? StageKind::Concatenate : StageKind::Collect};
    if (layer.given.has("Wo") || layer.given.has("bo"))
        stages.emplace_back(StageKind::Project);
    return stages;
}

void fillProjectionSheet(Sheet& sheet, const SelfAttention& layer, const Trace& trace, int site)
{
    sheet.title = "Project";
    sheet.opening = "Each word is one row of X.";
    addLayerOperands(sheet, layer, trace);
    if (sheet.comesNext(StageKind::Position))
        sheet.block("x").stage = sheet.addStage({StageKind::Position,
                                                 "Add a wave pattern that tells each word its place.",
                                                 {"x", layer.x.rows() - 1},
                                                 {"inputs", "+", "positions", "=", "x"}});
    for (const Projection& projection : projections) {
        const LayerOperands operands = operandsOf(sheet, projection.letter);
        sheet.add({.id = projection.symbol,
                   .caption = roleName(projection.role),
                   .symbol = projection.symbol,
                   .role = projection.role,
                   .numbers = layer.*projection.numbers,
                   .stage = sheet.addStage({projection.stage,
                                            projection.sentence,
                                            {projection.symbol},
                                            layerLine(sheet, operands, projection.symbol)}),
                   .from = operands.inputs[0],
                   .derive = layerDerivation(operands),
                   .rowLabels = sheet.block(operands.inputs[0]).rowLabels});
    }
    if (sheet.comesNext(StageKind::Split))
        addSplit(sheet, layer, site);
}

void fillQuerySheet(Sheet& sheet, const SelfAttention& layer, const Trace& trace, const SheetRequest& request, int row)
{
    const int head = request.site;
    const Site& site = trace.sites[head];
    startAttention(sheet, site, row, request.key);
    sheet.title += headSuffix(layer, head);
    addLayerOperands(sheet, layer, trace);
    const auto explain = [head](Block& block, int firstRow) {
        block.derive = [letter = block.symbol[0], firstRow, firstCol = head * block.numbers.cols()](Working& working,
                                                                                                    int r, int c) {
            return working.ownCell(projectionTerms(working, letter, firstRow + r, firstCol + c));
        };
    };
    Block& query = addQuery(sheet, "q", std::to_string(row + 1), layer.ofHead(layer.q, head).middleRows(row, 1));
    query.note = site.queries.labels[row];
    explain(query, row);
    explain(addKeys(sheet, "k", layer.ofHead(layer.k, head)), 0);
    explain(addValues(sheet, "v", layer.ofHead(layer.v, head)), 0);
    addAttention(sheet, *layer.given.options, site.numbers, row);
}

void fillResultSheet(Sheet& sheet, const SelfAttention& layer, const Trace& trace, int site)
{
    const GivenInputs& given = layer.given;
    const std::vector<std::string>& words = trace.sites[0].queries.labels;
    sheet.title = "Result";
    Block& all = sheet.add({.id = "C",
                            .caption = "context",
                            .symbol = "C",
                            .role = Role::Context,
                            .numbers = layer.contexts,
                            .stage = 0,
                            .rowLabels = words});
    std::vector<std::string> line;
    if (layer.heads > 1) {
        const int width = layer.contexts.cols() / layer.heads;
        for (auto [head, end] = shownHeads(layer, site); head < end; ++head) {
            line.push_back(fmt::format("C/{}", head));
            sheet.add({.id = line.back(),
                       .caption = fmt::format("head {}", head + 1),
                       .symbol = "C" + headScript(head),
                       .role = Role::Context,
                       .numbers = layer.ofHead(layer.contexts, head),
                       .rowLabels = words});
        }
        all.from = line.front();
        all.derive = [width](Working& working, int row, int col) {
            if (const std::string part = fmt::format("C/{}", col / width); working.sheet().find(part) != nullptr)
                working.uses({part, row, col % width});
            return Derivation{
                fmt::format("{} = C{}_{{{},{}}}", working.ownTex(), headScript(col / width), row + 1, col % width + 1)};
        };
        line.emplace_back("→");
    }
    line.emplace_back("C");
    sheet.addStage({sheet.plan[0],
                    layer.heads > 1 ? "Set the heads’ contexts side by side." : "Each word’s context is one row of C.",
                    {"C"},
                    line});
    if (!sheet.comesNext(StageKind::Project))
        return;

    if (const Matrix* weights = given.find("Wo"))
        sheet.addInput("Wo", "W", "o", *weights).caption = "output layer";
    if (const Matrix* bias = given.find("bo"))
        sheet.addInput("bo", "b", "o", *bias).caption = "bias";
    const LayerOperands output{{"C"}, "Wo", "bo"};
    const bool mapped = sheet.find("Wo") != nullptr;
    const auto onlyBias = [](Working& working, int row, int col) {
        const std::string context = working.number({"C", row, col});
        return working.ownCell(context + " + " + working.factor({"bo", 0, col}));
    };
    sheet.add({.id = "Y",
               .caption = "result",
               .symbol = "Y",
               .numbers = trace.result.value_or(Matrix()),
               .stage = sheet.addStage({StageKind::Project,
                                        "The output layer mixes them into the result.",
                                        {"Y"},
                                        mapped ? layerLine(sheet, output, "Y") : Board{"C", "+", "bo", "=", "Y"}}),
               .from = "C",
               .derive = mapped ? layerDerivation(output) : onlyBias,
               .rowLabels = words});
}

} // namespace attnlab
