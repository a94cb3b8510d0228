#include "core/attention/scores/units.h"

// e = q·W·kᵀ, with W d_q × d_k (Luong et al. 2015)

namespace attnlab {
namespace {

constexpr const char* mappedQuery = "open/mapped";

template <class T>
Scorer<T> generalScorer(const Score& score, MatrixSpan<const T> keys)
{
    return [keys, weights = score.get<T>("W")](MatrixSpan<const T> queries, MatrixSpan<T> out) {
        kernels<T>().multiply(product(queries, weights), keys, out, Transpose::Right, 1);
    };
}

ScoreWorking openGeneral(const Score& score, Sheet& sheet)
{
    openParameter(sheet, score, "W", "W");
    const Block& query = sheet.block(slot::query);
    const std::string mapped = query.tex() + "\\,W";
    const Matrix numbers = product(query.numbers, score.get("W"));
    sheet.add({.id = mappedQuery,
               .caption = "the query, mapped into the keys’ space",
               .symbol = "(" + mapped + ")",
               .role = Role::Query,
               .lane = Lane::Opened,
               .numbers = numbers,
               .formula = mapped,
               .derive = [](Working& working, int row, int col) {
                   return Derivation{working.sheet().block(mappedQuery).cellTex(row, col),
                                     working.affine({{slot::query, 0, Cell::all}}, "score.W", "", col)};
               }});
    if (sheet.key >= 0) {
        const Block& keys = sheet.block(slot::keys);
        sheet.add({.id = "open/key",
                   .caption = "key",
                   .symbol = keys.symbol,
                   .index = std::to_string(sheet.key + 1),
                   .role = Role::Key,
                   .lane = Lane::Opened,
                   .numbers = keys.numbers.middleRows(sheet.key, 1),
                   .formula = "{·}\\," + keys.tex(std::to_string(sheet.key + 1)),
                   .decimals = keys.decimals,
                   .input = sheet.inputOf({slot::keys, sheet.key, 0})});
    }
    return {[mapped](const Sheet& s, const std::string& j) { return mapped + " · " + s.block(slot::keys).tex(j); },
            [](Working& working, int key) {
                if (key == working.sheet().key)
                    working.uses({"open/key", 0, Cell::all});
                return dotTerms(working, mappedQuery, key);
            }};
}

Score generalDefaults(int queryWidth, int keyWidth, const std::vector<Score>& /*others*/)
{
    if (queryWidth == keyWidth)
        return {"general", {{"W", identity(keyWidth)}}};
    return {"general", {{"W", seededParameter("W", queryWidth, keyWidth)}}, true};
}

} // namespace

ScoreFunction generalScore()
{
    return {.kind = "general",
            .label = "general",
            .sentence = "Map the query through W, then take its dot product with each key.",
            .parameters = {{"W", "maps a query into the keys’ space", {{axis::queryWidth}, {axis::keyWidth}}}},
            .floatScorer = generalScorer<float>,
            .doubleScorer = generalScorer<double>,
            .open = openGeneral,
            .defaults = generalDefaults};
}

} // namespace attnlab
