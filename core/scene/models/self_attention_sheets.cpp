#include "core/scene/models/self_attention_sheets.h"

#include "core/trace/attention_sheet.h"
#include "core/trace/prediction_sheet.h"
#include "core/trace/working.h"

#include <array>

namespace attnlab {
namespace {

struct Projection {
    char letter;
    const char* name;
    const char* symbol;
    Role role;
    Matrix SelfAttention::*numbers;
    const char* sentence;
};

constexpr std::array<Projection, 3> projections{{
    {'q', "query", "Q", Role::Query, &SelfAttention::q, "The query layer gives each word a question to ask."},
    {'k', "key", "K", Role::Key, &SelfAttention::k, "The key layer gives each word something to be found by."},
    {'v', "value", "V", Role::Value, &SelfAttention::v, "The value layer gives each word something to pass on."},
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
                   return Derivation{fmt::format("{} = \\op{{{}}}(p/10000^{{2i/d}})",
                                                 working.sheet().block("positions").cellTex(row, col), wave),
                                     fmt::format("\\op{{{}}}({}/10000^{{{}/{}}})", wave, row, col - col % 2, width)};
               }});
    sheet.add({.id = "x",
               .caption = "input with position",
               .symbol = "\\tilde{X}",
               .numbers = layer.x,
               .derive =
                   [](Working& working, int row, int col) {
                       const std::string word = working.number({"inputs", row, col});
                       return Derivation{working.sheet().block("x").cellTex(row, col),
                                         word + " + " + working.factor({"positions", row, col})};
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
                [id, from = whole.id, firstCol](Working& working, int row, int col) {
                    working.uses({from, row, firstCol + col});
                    return Derivation{working.sheet().block(id).cellTex(row, col) + " = " +
                                      working.sheet().block(from).cellTex(row, firstCol + col)};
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
        {"split",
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
    const Scene& scene = *layer.scene;
    const auto addTable = [&](const char* key, const char* symbol, const char* caption, const SiteAxis& words) {
        Block& block = sheet.addInput(key, symbol, "", scene.numbers(key));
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
            if (const Matrix* numbers = scene.find(symbol + projection.letter))
                sheet.addInput(symbol + projection.letter, symbol, std::string(1, projection.letter), *numbers)
                    .caption = symbol == "W" ? fmt::format("{} layer", projection.name) : "bias";
}

std::string projectionTerms(Working& working, char letter, int row, int col)
{
    const LayerOperands layer = operandsOf(working.sheet(), letter);
    return working.affine({{layer.inputs[0], row, Cell::all}}, layer.weights, layer.bias, col);
}

std::vector<std::string> projectionStages(const SelfAttention& layer)
{
    std::vector<std::string> stages{"query", "key", "value"};
    if (!layer.positions.empty())
        stages.insert(stages.begin(), "position");
    if (layer.heads > 1)
        stages.emplace_back("split");
    return stages;
}

std::vector<std::string> resultStages(const SelfAttention& layer)
{
    std::vector<std::string> stages{layer.heads > 1 ? "concatenate" : "collect"};
    if (layer.scene->inputs.contains("Wo") || layer.scene->inputs.contains("bo"))
        stages.emplace_back("project");
    return stages;
}

Sheet projectionSheet(const SelfAttention& layer, const Trace& trace, const SheetRequest& request)
{
    Sheet sheet{.title = "Project", .opening = "Each word is one row of X.", .key = -1, .decimals = request.decimals};
    addLayerOperands(sheet, layer, trace);
    if (!layer.positions.empty())
        sheet.block("x").stage = sheet.addStage({"position",
                                                 "Add a wave pattern that tells each word its place.",
                                                 {"x", layer.x.rows() - 1},
                                                 {"inputs", "+", "positions", "=", "x"}});
    for (const Projection& projection : projections) {
        const LayerOperands operands = operandsOf(sheet, projection.letter);
        sheet.add({.id = projection.symbol,
                   .caption = projection.name,
                   .symbol = projection.symbol,
                   .role = projection.role,
                   .numbers = layer.*projection.numbers,
                   .stage = sheet.addStage({projection.name,
                                            projection.sentence,
                                            {projection.symbol},
                                            layerLine(sheet, operands, projection.symbol)}),
                   .from = operands.inputs[0],
                   .derive = layerDerivation(projection.symbol, operands),
                   .rowLabels = sheet.block(operands.inputs[0]).rowLabels});
    }
    if (layer.heads > 1)
        addSplit(sheet, layer, request.site);
    return sheet;
}

Sheet querySheet(const SelfAttention& layer, const Trace& trace, const SheetRequest& request, int row)
{
    const int head = request.site;
    const Site& site = trace.sites[head];
    Sheet sheet = startSheet(site, row, request);
    sheet.title += headSuffix(layer, head);
    addLayerOperands(sheet, layer, trace);
    for (const Projection& projection : projections) {
        const bool isQuery = projection.role == Role::Query;
        const std::string id = isQuery ? slot::query : projection.role == Role::Key ? slot::keys : slot::values;
        const Matrix numbers = layer.ofHead(layer.*projection.numbers, head);
        sheet.add({.id = id,
                   .caption = projection.name,
                   .symbol = std::string(1, projection.letter),
                   .index = isQuery ? std::to_string(row + 1) : "",
                   .role = projection.role,
                   .lane = isQuery ? Lane::Head : Lane::Column,
                   .numbers = isQuery ? numbers.middleRows(row, 1) : numbers,
                   .derive =
                       [id, letter = projection.letter, firstRow = isQuery ? row : 0,
                        firstCol = head * numbers.cols()](Working& working, int r, int c) {
                           return Derivation{working.sheet().block(id).cellTex(r, c),
                                             projectionTerms(working, letter, firstRow + r, firstCol + c)};
                       },
                   .note = isQuery ? site.queries.labels[row] : ""});
    }
    addAttention(sheet, layer.scene->attention, site, row);
    return sheet;
}

Sheet resultSheet(const SelfAttention& layer, const Trace& trace, const SheetRequest& request)
{
    const Scene& scene = *layer.scene;
    const std::vector<std::string>& words = trace.sites[0].queries.labels;
    Sheet sheet{.title = "Result", .key = -1, .decimals = request.decimals};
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
        for (auto [head, end] = shownHeads(layer, request.site); head < end; ++head) {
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
            return Derivation{fmt::format("{} = C{}_{{{},{}}}", working.sheet().block("C").cellTex(row, col),
                                          headScript(col / width), row + 1, col % width + 1)};
        };
        line.emplace_back("→");
    }
    line.emplace_back("C");
    const std::vector<std::string> stages = resultStages(layer);
    sheet.addStage({stages[0],
                    layer.heads > 1 ? "Set the heads’ contexts side by side." : "Each word’s context is one row of C.",
                    {"C"},
                    line});
    if (stages.size() == 1)
        return sheet;

    if (const Matrix* weights = scene.find("Wo"))
        sheet.addInput("Wo", "W", "o", *weights).caption = "output layer";
    if (const Matrix* bias = scene.find("bo"))
        sheet.addInput("bo", "b", "o", *bias).caption = "bias";
    const LayerOperands output{{"C"}, "Wo", "bo"};
    const bool mapped = sheet.find("Wo") != nullptr;
    const auto onlyBias = [](Working& working, int row, int col) {
        const std::string context = working.number({"C", row, col});
        return Derivation{working.sheet().block("Y").cellTex(row, col),
                          context + " + " + working.factor({"bo", 0, col})};
    };
    sheet.add({.id = "Y",
               .caption = "result",
               .symbol = "Y",
               .numbers = trace.result.value_or(Matrix()),
               .stage = sheet.addStage({"project",
                                        "The output layer mixes them into the result.",
                                        {"Y"},
                                        mapped ? layerLine(sheet, output, "Y") : Board{"C", "+", "bo", "=", "Y"}}),
               .from = "C",
               .derive = mapped ? layerDerivation("Y", output) : onlyBias,
               .rowLabels = words});
    return sheet;
}

} // namespace attnlab
