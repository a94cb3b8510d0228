#include "core/trace/explained/positions.h"

#include "core/base/number_text.h"
#include "core/models/operations/operations.h"
#include "core/trace/explained/linear.h"

namespace attnlab {
namespace {

std::string rotatedId(const std::string& plain)
{
    return plain + "/rotated";
}

void addRotated(Sheet& sheet, const Rotary& rotary, int width, const std::string& plain, Matrix numbers)
{
    const Block& before = sheet.block(plain);
    const int firstRow = before.firstRow;
    const auto derive = [=](Working& working, int row, int col) {
        return rotationDerivation(working, rotary, firstRow + row, col % width, width, [&](int within) {
            const Cell cell{plain, row, col - col % width + within};
            return working.sheet().block(plain).stage < 0 ? working.constant(working.sheet().value(cell))
                                                          : working.factor(cell);
        });
    };
    sheet.addFrom(plain, {.id = rotatedId(plain),
                          .caption = say("rotated"),
                          .symbol = "\\tilde{" + before.symbol + "}",
                          .role = before.role,
                          .numbers = std::move(numbers),
                          .derive = derive});
}

} // namespace

Derive waveDerivation(int first, int width)
{
    return [=](Working& working, int row, int col) {
        const char* wave = col % 2 == 0 ? "sin" : "cos";
        return Derivation{fmt::format("{} = \\op{{{}}}(p/10000^{{2i/d}})", working.ownTex(), wave),
                          fmt::format("\\op{{{}}}({}/10000^{{{}/{}}})", wave, first + row, col - col % 2, width)};
    };
}

void addPositionStage(Sheet& sheet, const std::string& words, Block positions, Block sum, const Cell& focus)
{
    const Board board{words, "+", positions.id, "=", sum.id};
    sum.derive = sumDerivation(words, positions.id);
    sum.stage =
        sheet.addStage({StageKind::Position,
                        say("Add a positional encoding: a vector that tells each token its place."), focus, board});
    sheet.add(std::move(positions));
    sheet.add(std::move(sum));
}

Shown explainedPositions(Graph& graph, const Shown& x)
{
    const Variable<double> waves{graph.tape.keep(sinusoidalPositions(0, x.value.rows(), x.value.cols()))};
    const GraphNode node{term("value", "with position"), "\\tilde{X}"};
    Shown sum{graph.named(added(graph.tape, x.value, waves), node), "x"};

    graph.tell(StageKind::Position, [=](Sheet& sheet, int /*head*/) {
        Block placed = sum.asBlock(node);
        placed.rowLabels = sheet.block(x.block).rowLabels;
        addPositionStage(sheet, x.block,
                         {.id = "positions",
                          .caption = say("position"),
                          .symbol = "P",
                          .numbers = Matrix(waves.value),
                          .derive = waveDerivation(0, waves.cols())},
                         std::move(placed), {sum.block, waves.rows() - 1});
    });
    return sum;
}

Derivation rotationDerivation(Working& working, const Rotary& rotary, int row, int col, int width,
                              const std::function<std::string(int col)>& plain)
{
    const int pair = rotary.pairOf(col, width);
    const auto [left, right] = rotary.columns(pair, width);
    const bool isLeft = col == left;
    const std::string a = plain(left);
    const std::string b = plain(right);
    const std::string angle =
        rotary.slowed.factor != 1
            ? fmt::format("{} × {}", rotary.start + row,
                          numberTex(withDecimalMark(fmt::format("{:.5g}", rotary.frequency(pair, width)))))
        : pair == 0 ? std::to_string(rotary.start + row)
                    : fmt::format("{}/{}^{{{}/{}}}", rotary.start + row, rotary.base, 2 * pair, width);
    const auto written = [&](const std::string& x, const std::string& y, const char* times, const std::string& theta) {
        return isLeft ? fmt::format("{0}{2}\\op{{cos}}({3}) − {1}{2}\\op{{sin}}({3})", x, y, times, theta)
                      : fmt::format("{0}{2}\\op{{sin}}({3}) + {1}{2}\\op{{cos}}({3})", x, y, times, theta);
    };
    return {working.ownTex() + " = " + written("a", "b", "\\,", "θ"), written(a, b, " × ", angle)};
}

void addRotationStage(Sheet& sheet, const Rotary& rotary, int headWidth, const std::string& queries,
                      Matrix rotatedQueries, const std::string& keys, Matrix rotatedKeys)
{
    const int last = rotatedQueries.rows() - 1;
    addRotated(sheet, rotary, headWidth, queries, std::move(rotatedQueries));
    addRotated(sheet, rotary, headWidth, keys, std::move(rotatedKeys));
    std::string conventions = say("A pair (a, b) becomes (a cos θ − b sin θ, a sin θ + b cos θ). θ is the position, "
                                  "and the first row’s is {position}.",
                                  rotary.start + sheet.block(queries).firstRow);
    if (headWidth > 2)
        conventions +=
            " " + say("Dimensions 1 and {second} of a head are its first pair. Each further pair turns {factor} times "
                      "as fast as the one before.",
                      rotary.columns(0, headWidth).second + 1, numberText(rotary.frequency(1, headWidth), 4));
    sheet.addStage(
        {StageKind::Rotate,
         say("Rotate each query and key by its position (RoPE): the first pair of dimensions by one radian a token."),
         {rotatedId(queries), last},
         {queries, keys, "→", rotatedId(queries), rotatedId(keys)},
         conventions});
}

std::pair<Shown, Shown> explainedRotation(Graph& graph, const Rotary& rotary, int headWidth, const Shown& queries,
                                          const Shown& keys)
{
    const Variable<double> k =
        graph.named(rotated(graph.tape, rotary, keys.value, headWidth, 0),
                    {term("value", "turned keys", "rotated keys"), "\\tilde{K}", Role::Key, graph.keys});
    const Variable<double> q =
        graph.named(rotated(graph.tape, rotary, queries.value, headWidth, 0),
                    {term("value", "turned queries", "rotated queries"), "\\tilde{Q}", Role::Query});
    graph.tell(StageKind::Rotate, [=](Sheet& sheet, int /*head*/) {
        addRotationStage(sheet, rotary, headWidth, queries.block, Matrix(q.value), keys.block, Matrix(k.value));
    });
    return {{q, rotatedId(queries.block)}, {k, rotatedId(keys.block)}};
}

Turn turnOf(const Rotary& rotary, int row, int width)
{
    return {rotary.columns(0, width), rotary.start, rotary.start + row};
}

} // namespace attnlab
