#include "core/attention/scores/tanh_layer.h"

namespace attnlab {
namespace {

void addProjection(Sheet& sheet, const std::string& id, const Cell& vector, const std::string& vectorTex,
                   const Matrix& map, const MapPlace& place, const std::string& sign)
{
    const Block& source = sheet.block(vector.block);
    const std::string tex = vectorTex + "\\," + place.tex;
    sheet.add({.id = id,
               .caption = source.role == Role::Query ? "the query’s projection" : "the key’s projection",
               .symbol = "(" + tex + ")",
               .role = source.role,
               .lane = Lane::Opened,
               .numbers = product(source.numbers.span().middleRows(vector.row, 1), map),
               .formula = sign + tex,
               .derive = [id, vector, place](Working& working, int row, int col) {
                   const std::vector<Cell> x = working.cells(vector);
                   std::vector<Cell> column;
                   column.reserve(x.size());
                   for (const Cell& cell : x)
                       column.push_back({place.block, place.firstRow + cell.col, col});
                   return Derivation{working.sheet().block(id).cellTex(row, col), working.products(x, column)};
               }});
}

Derivation deriveHiddenSum(Working& working, int row, int col)
{
    const Sheet& sheet = working.sheet();
    Derivation result{sheet.block("open/sum").cellTex(row, col) + " = "};
    for (const char* id : {"open/query", "open/key", "score.b"})
        if (const Block* term = sheet.find(id)) {
            const char* plus = result.substituted.empty() ? "" : " + ";
            result.formula += plus + term->cellTex(0, col);
            result.substituted += plus + working.factor({id, 0, col});
        }
    return result;
}

Derivation deriveHiddenTanh(Working& working, int row, int col)
{
    return {"\\op{tanh}(" + working.sheet().block("open/sum").cellTex(row, col) + ")",
            "\\op{tanh}(" + working.number({"open/sum", 0, col}) + ")"};
}

} // namespace

TanhLayer additiveLayer(const Score& score)
{
    Matrix v = score.get("v");
    if (const double length = norm(v.values()); score.has("g") && length > 0) {
        const double g = score.get("g")(0, 0);
        for (double& value : v.values())
            value = g * (value / length);
    }
    return {score.get("Wq"), score.get("Wk"), score.get("b"), v};
}

TanhLayer concatLayer(const Score& score, int keyWidth)
{
    const Matrix& both = score.parameters.at("W");
    const int queryWidth = both.rows() - keyWidth;
    return {both.middleRows(0, queryWidth), both.middleRows(queryWidth, keyWidth), score.get("b"), score.get("v")};
}

TanhLayer seededLayer(int queryWidth, int keyWidth)
{
    const int hidden = std::max({queryWidth, keyWidth, 2});
    return {seededParameter("Wq", queryWidth, hidden), seededParameter("Wk", keyWidth, hidden), Matrix(),
            seededParameter("v", 1, hidden)};
}

void openTanhLayer(Sheet& sheet, const Score& score, const TanhLayer& layer, const MapPlace& queryMap,
                   const MapPlace& keyMap)
{
    if (sheet.key < 0)
        return;
    addProjection(sheet, "open/query", {slot::query, 0, Cell::all}, sheet.block(slot::query).tex(), layer.queryMap,
                  queryMap, "");
    addProjection(sheet, "open/key", {slot::keys, sheet.key, Cell::all},
                  sheet.block(slot::keys).tex(std::to_string(sheet.key + 1)), layer.keyMap, keyMap, "{+}\\,");
    Matrix sum = sumOf(sheet.block("open/query").numbers, sheet.block("open/key").numbers);
    if (score.has("b")) {
        openParameter(sheet, score, "b", "b");
        sheet.blocks.back().formula = "{+}\\,b";
        sum = sumOf(sum, layer.bias);
    }
    sheet.add({.id = "open/sum",
               .caption = "their sum",
               .symbol = "z",
               .lane = Lane::Opened,
               .numbers = sum,
               .formula = "{=}\\,z",
               .derive = deriveHiddenSum});
    sheet.add({.id = "open/tanh",
               .caption = "squashed to between −1 and 1",
               .symbol = "\\op{tanh}(z)",
               .lane = Lane::Opened,
               .numbers = tanhOf(sum),
               .derive = deriveHiddenTanh});
}

std::string tanhTerms(Working& working, const std::string& v, int key)
{
    if (key != working.sheet().key)
        return {};
    return working.products(working.cells({v, 0, Cell::all}), working.cells({"open/tanh", 0, Cell::all}));
}

} // namespace attnlab
