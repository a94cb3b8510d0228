#include "core/trace/explained/linear.h"

#include "core/models/operations/operations.h"

namespace attnlab {

std::string subscriptTex(const std::string& letters)
{
    return letters.size() > 1 ? "\\op{" + letters + "}" : letters;
}

template <class T>
std::string ShownMap<T>::formula(const std::string& x) const
{
    return fmt::format("{}\\,W_{{{}}}{}", x, subscriptTex(letter), map->bias.empty() ? "" : " + b_{" + letter + "}");
}

template <class T>
std::string ShownMap<T>::terms(Working& working, std::span<const double> x, int col, const Cell& at) const
{
    const auto size = [&](int i) { return x[i] * map->weight(i, col); };
    const std::string products = working.sum(sizeOf(x), size, [&](int i) {
        const std::string first = working.factorOr({at.block, at.row, i}, x[i]);
        return first + " × " + working.factorOr({weights(), i, col}, map->weight(i, col));
    });
    return map->bias.empty() ? products : products + " + " + working.factorOr({bias(), 0, col}, map->bias[col]);
}

template <class T>
Derivation ShownMap<T>::element(Working& working, const std::string& tex, std::span<const double> x, int col,
                                const Cell& at) const
{
    return {fmt::format("{} = ({})_{{{}}}", working.ownTex(), formula(tex), col + 1), terms(working, x, col, at)};
}

template <class T>
Board addMapped(Sheet& sheet, const std::string& x, const ShownMap<T>& map, Block result, int firstCol)
{
    const std::string tex = sheet.block(x).tex();
    result.formula = map.formula(tex);
    result.derive = [=](Working& working, int row, int col) {
        return map.element(working, tex, working.sheet().block(x).numbers.row(row), firstCol + col, {x, row});
    };
    const std::string id = sheet.addFrom(x, std::move(result)).id;
    if (!sheet.has(map.weights()))
        return {x, map.formula("") + " =", id};
    if (!sheet.has(map.bias()))
        return {x, "·", map.weights(), "=", id};
    return {x, "·", map.weights(), "+", map.bias(), "=", id};
}

Derive sumDerivation(const std::string& a, const std::string& b)
{
    return [=](Working& working, int row, int col) {
        const Cell other{b, working.sheet().block(b).numbers.rows() == 1 ? 0 : row, col};
        const std::string first = working.number({a, row, col});
        return Derivation{
            fmt::format("{} = {} + {}", working.ownTex(), working.cellTex({a, row, col}), working.cellTex(other)),
            first + " + " + working.factor(other)};
    };
}

Shown explainedLinear(Graph& graph, const Shown& x, const LinearStage& layer)
{
    const std::string weights = std::string("W") + layer.letter;
    const std::string bias = std::string("b") + layer.letter;
    if (!graph.learned.contains(weights) && !graph.learned.contains(bias))
        return x;
    const ShownMap<double> map{&graph.layer(weights, bias, x.value.cols()), layer.letter};
    Shown y{graph.named(graph.through(*map.map, x.value, weights), layer.result), layer.result.symbol};

    graph.tell(layer.kind, [=, &graph](Sheet& sheet, int /*head*/) {
        for (const auto& [key, caption] : {std::pair(weights, layer.caption), std::pair(bias, phrase("bias"))})
            if (graph.learned.contains(key))
                sheet.addInput(key, key.substr(0, 1), subscriptTex(map.letter), Matrix(graph.learned.at(key).value))
                    .caption = say(caption);
        Board board = addMapped(sheet, x.block, map, y.asBlock(layer.result));
        sheet.block(y.block).formula.clear(); // the board is the formula
        if (!graph.learned.contains(weights)) {
            board = {x.block, "+", bias, "=", y.block};
            sheet.block(y.block).derive = sumDerivation(x.block, bias);
        }
        sheet.addStage({layer.kind, say(layer.sentence), {y.block}, board});
    });
    return y;
}

template struct ShownMap<float>;
template struct ShownMap<double>;
template Board addMapped(Sheet&, const std::string&, const ShownMap<float>&, Block, int);
template Board addMapped(Sheet&, const std::string&, const ShownMap<double>&, Block, int);

} // namespace attnlab
