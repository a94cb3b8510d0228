#include "core/attention/scores/units.h"

// e = q·k / (‖q‖‖k‖), and 0 for a zero vector

namespace attnlab {
namespace {

template <class T>
BasicMatrix<T> unitRows(MatrixSpan<const T> rows)
{
    BasicMatrix<T> result(rows);
    for (int r = 0; r < result.rows(); ++r)
        if (const double length = norm(result.row(r)); length > 0)
            for (T& value : result.row(r))
                value = static_cast<T>(value / length);
    return result;
}

template <class T>
Scorer<T> cosineScorer(const Score& /*score*/, MatrixSpan<const T> keys)
{
    return [directions = unitRows(keys)](MatrixSpan<const T> queries, MatrixSpan<T> out) {
        kernels<T>().multiply(unitRows(queries), directions, out, Transpose::Right, 1);
    };
}

std::string cosineFormula(const Sheet& sheet, const std::string& j)
{
    return fmt::format("{}/(‖{}‖\\,‖{}‖)", dotFormula(sheet, j), sheet.block(slot::query).tex(),
                       sheet.block(slot::keys).tex(j));
}

std::string cosineTerms(Working& working, int key)
{
    const double queryLength = norm(working.sheet().block(slot::query).numbers.row(0));
    const double keyLength = norm(working.sheet().block(slot::keys).numbers.row(key));
    if (queryLength == 0 || keyLength == 0)
        return textTex("the score of a zero vector");
    const std::string terms = dotTerms(working, slot::query, key);
    return fmt::format("\\frac{{{}}}{{{} × {}}}", terms, coloured(Role::Query, working.constant(queryLength)),
                       coloured(Role::Key, working.constant(keyLength)));
}

} // namespace

ScoreFunction cosineScore()
{
    return {.kind = "cosine",
            .label = "cosine",
            .sentence = "Score each key by its angle to the query. Length does not count.",
            .comparesDirectly = true,
            .floatScorer = cosineScorer<float>,
            .doubleScorer = cosineScorer<double>,
            .open = [](const Score&, Sheet& sheet) {
                sheet.scoresIgnoreLength = true;
                return ScoreWorking{cosineFormula, cosineTerms};
            }};
}

} // namespace attnlab
