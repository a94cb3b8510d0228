#include "core/attention/scores/units.h"

#include "core/base/random.h"

namespace attnlab {

std::string dotFormula(const Sheet& sheet, const std::string& j)
{
    return sheet.block(slot::query).tex() + " · " + sheet.block(slot::keys).tex(j);
}

std::string dotTerms(Working& working, const std::string& left, int key)
{
    return working.products(working.cells({left, 0, Cell::all}), working.cells({slot::keys, key, Cell::all}));
}

void openParameter(Sheet& sheet, const Score& score, const std::string& name, const std::string& symbol,
                   const std::string& index)
{
    if (score.has(name))
        sheet.addInput("score." + name, symbol, index, score.get(name), Lane::Opened).note =
            score.random ? "random" : "";
}

Matrix seededParameter(const std::string& name, int rows, int cols)
{
    Random random(1, name);
    Matrix result(rows, cols);
    for (double& value : result.values())
        while (value == 0)
            value = random.tenths(rows > 8 ? 0.3 : 0.9);
    return result;
}

} // namespace attnlab
