#include "core/trace/explained/norm.h"

#include "core/base/number_text.h"

#include <cmath>

namespace attnlab {
namespace {

/// " + 1×10⁻⁵", which no fixed number of decimals would show.
std::string epsilonTerm(double epsilon)
{
    if (epsilon == 0 || epsilon >= 1e-3)
        return epsilon == 0 ? "" : withDecimalMark(fmt::format(" + {:g}", epsilon));
    const double power = std::floor(std::log10(epsilon) + 1e-9);
    return " + " + numberTex(fmt::format("{:g}e−{}", epsilon / std::pow(10, power), -power));
}

/// Adds the columns "mean", if the norm centres, and "variance", under the id `at`.
template <class T>
void addSpread(Sheet& sheet, const std::string& at, const std::string& x, const LayerNorm<T>& norm)
{
    const BasicMatrix<T> rows(sheet.block(x).numbers.span());
    const int width = rows.cols();
    Matrix means(rows.rows(), 1);
    Matrix variances = means;
    for (int r = 0; r < rows.rows(); ++r)
        std::tie(means(r, 0), variances(r, 0)) = norm.spreadOf(rows.row(r));
    const auto add = [&](const char* id, const std::string& caption, const char* symbol,
                         const Matrix& numbers) -> Block& {
        Block& column = sheet.addFrom(x, {.id = at + id, .caption = caption, .symbol = symbol, .numbers = numbers});
        column.rowLabels.clear();
        return column;
    };
    const bool centres = norm.centres();
    if (centres)
        add("mean", say("mean"), "μ", means).derive = [=](Working& working, int row, int) {
            return working.ownCell(fractionTex(working.total({x, row, Cell::all}), std::to_string(width)));
        };
    Block& variance = add("variance", centres ? say("variance") : say("mean square"), centres ? "σ^2" : "m", variances);
    variance.derive = [=](Working& working, int row, int) {
        const auto size = [&](int col) { return working.sheet().value({x, row, col}) - means(row, 0); };
        const std::string squares = working.sum(width, size, [&](int col) {
            const std::string number = centres ? working.number({x, row, col}) : working.factor({x, row, col});
            return (centres ? "(" + number + " − " + working.factor({at + "mean", row}) + ")" : number) + "^2";
        });
        return working.ownCell(fractionTex(squares, std::to_string(width)));
    };
}

} // namespace

template <class T>
void addNormStage(Sheet& sheet, const std::string& lead, const std::string& x, const LayerNorm<T>& norm,
                  const std::string& suffix, Block result, double factor)
{
    const std::string at = result.id + "/";
    const auto differs = [](const std::vector<T>& numbers, T usual) {
        return std::ranges::count(numbers, usual) < std::ssize(numbers);
    };
    const bool gains = differs(norm.gain, 1) || sheet.has("gain" + suffix);
    const bool shifts = norm.centres() && (differs(norm.shift, 0) || sheet.has("shift" + suffix));
    addSpread(sheet, at, x, norm);
    result.derive = [=, &norm](Working& working, int row, int col) {
        const auto written = [&](const auto& show, const std::string& epsilon, const std::string& gain,
                                 const std::string& shift) {
            std::string tex = show(Cell{x, row, col});
            if (norm.centres())
                tex = "(" + tex + " − " + show(Cell{at + "mean", row}) + ")";
            tex += "/\\sqrt{" + show(Cell{at + "variance", row}) + epsilon + "}" + (gains ? " × " + gain : "") +
                   (shifts ? " + " + shift : "");
            return factor == 1 ? tex : "(" + tex + ") × " + working.constant(factor);
        };
        const std::string gain = gains ? working.factorOr({"gain" + suffix, 0, col}, norm.gain[col]) : "";
        const std::string shift = shifts ? working.factorOr({"shift" + suffix, 0, col}, norm.shift[col]) : "";
        return Derivation{
            working.ownTex() + " = " +
                written([&](const Cell& cell) { return working.cellTex(cell); }, " + ε", textTex(say("gain")),
                        textTex(say("shift"))),
            written([&](const Cell& cell) { return working.factor(cell); }, epsilonTerm(norm.epsilon), gain, shift)};
    };
    const std::string id = sheet.addFrom(x, std::move(result)).id;
    Board board{x, "→", at + "mean", at + "variance", "→", id};
    if (!norm.centres())
        board.erase(board.begin() + 2);
    const std::string sentence =
        norm.centres()
            ? gains ? say("LayerNorm: subtract the mean, divide by the standard deviation, and apply the learned gain.")
                    : say("LayerNorm: subtract the mean, and divide by the standard deviation.")
        : gains ? say("RMSNorm: divide by the root mean square, and apply the learned gain.")
                : say("RMSNorm: divide by the root mean square.");
    sheet.addStage({StageKind::Norm,
                    lead + sentence,
                    {id, sheet.block(id).numbers.rows() - 1},
                    board,
                    say("Each mean, that of the squares too, divides by {dimensions}. ε is {epsilon}.",
                        sheet.block(id).numbers.cols(), withDecimalMark(fmt::format("{:g}", norm.epsilon)))});
}

template void addNormStage(Sheet&, const std::string&, const std::string&, const LayerNorm<float>&, const std::string&,
                           Block, double);
template void addNormStage(Sheet&, const std::string&, const std::string&, const LayerNorm<double>&, const std::string&,
                           Block, double);

} // namespace attnlab
