#include "core/trace/backward/chain_rule.h"

#include <cmath>

namespace attnlab {
namespace {

using Value = Variable<double>;
using Form = GradientForm;

/// Where an address lies in a matrix, if it does.
std::optional<std::pair<int, int>> placeIn(MatrixSpan<const double> matrix, const double* address)
{
    if (matrix.data == nullptr || matrix.rows == 0 || std::less<>()(address, matrix.data) ||
        std::greater<>()(address, &matrix(matrix.rows - 1, matrix.cols - 1)))
        return std::nullopt;
    const std::ptrdiff_t offset = address - matrix.data;
    if (offset % matrix.stride >= matrix.cols)
        return std::nullopt;
    return std::pair(static_cast<int>(offset / matrix.stride), static_cast<int>(offset % matrix.stride));
}

/// The same for a variable's first number, in a node.
std::optional<std::pair<int, int>> placeIn(const GraphNode& node, const Value& x)
{
    return x.learned() ? placeIn(node.variable.gradient, x.gradient.data) : placeIn(node.variable.value, x.value.data);
}

/// What one operation adds to the gradient of the cell (row, col) of its input number `slot`.
struct ChainTerm {
    Working& working;
    const Graph& graph;
    const Operation<double>& op;
    int slot;
    int row;
    int col;
    const Value& out = op.output;

    /// One of a variable's numbers, from its block if the sheet has that. `idOf` chooses its value or its gradient.
    std::string shown(const Value& x, std::string (*idOf)(const GraphNode&), int r, int c, double number) const
    {
        const GraphNode* node = nodeOf(graph, x);
        if (node == nullptr)
            return working.constant(number);
        const auto [top, left] = placeIn(*node, x).value();
        return working.factorOr({idOf(*node), top + r, left + c}, number);
    }

    std::string value(const Value& x, int r, int c) const { return shown(x, valueId, r, c, x.value(r, c)); }
    /// Of the operation's output.
    std::string gradient(int r, int c) const { return shown(out, gradientId, r, c, out.gradient(r, c)); }

    std::string symbol(const Value& x) const
    {
        const GraphNode* node = nodeOf(graph, x);
        return node != nullptr ? coloured(node->role, node->symbol) : "I";
    }

    std::string upstream(const std::string& subscript = {}) const
    {
        return fmt::format("\\frac{{∂L}}{{∂{}{}}}", symbol(out), subscript.empty() ? "" : "_{" + subscript + "}");
    }

    /// Σ_i ∂L/∂out × other, along a row or a column of the output, and the same of the other.
    std::string products(bool outAcross, int outLine, const Value& other, bool otherAcross, int otherLine) const
    {
        const auto at = [](bool across, int line, int i) { return across ? std::pair(line, i) : std::pair(i, line); };
        const auto size = [&](int i) {
            return std::apply(out.gradient, at(outAcross, outLine, i)) *
                   std::apply(other.value, at(otherAcross, otherLine, i));
        };
        return working.sum(outAcross ? out.cols() : out.rows(), size, [&](int i) {
            const auto [r, c] = at(outAcross, outLine, i);
            const auto [otherRow, otherCol] = at(otherAcross, otherLine, i);
            const std::string first = gradient(r, c);
            return first + " × " + value(other, otherRow, otherCol);
        });
    }

    /// For a bias, which is added to every row.
    Derivation columnSum() const
    {
        const auto size = [&](int r) { return out.gradient(r, col); };
        return {"Σ\\," + upstream(), working.sum(out.rows(), size, [&](int r) { return gradient(r, col); })};
    }

    /// out = left·right, or left·rightᵀ
    Derivation product(bool transposed) const
    {
        const Value& left = op.inputs[0];
        const Value& right = op.inputs[1];
        const auto element = [&](const std::string& matrix) {
            return fmt::format("({})_{{{},{}}}", matrix, row + 1, col + 1);
        };
        if (slot == 0)
            return {element(upstream() + "\\," + symbol(right) + (transposed ? "" : "^{\\op{T}}")),
                    products(true, row, right, !transposed, col)};
        if (transposed)
            return {element("(" + upstream() + ")^{\\op{T}}\\," + symbol(left)),
                    products(false, row, left, false, col)};
        return {element(symbol(left) + "^{\\op{T}}\\," + upstream()), products(false, col, left, false, row)};
    }

    Derivation scaledDot() const
    {
        const Derivation plain = product(true);
        if (graph.learned.contains("score.scale"))
            return {plain.formula + " × " + textTex(say("scale")),
                    "(" + plain.substituted + ") × " + value(op.inputs[2], 0, 0)};
        return {plain.formula + "/\\sqrt{d}", fmt::format("({})/\\sqrt{{{}}}", plain.substituted, op.inputs[1].cols())};
    }

    Derivation tempered(const Derivation& plain) const
    {
        return graph.temperature == 1
                   ? plain
                   : Derivation{plain.formula + "/T", plain.substituted + "/" + working.constant(graph.temperature)};
    }

    Derivation softmax() const
    {
        const std::string weight = value(out, row, col);
        const std::string own = gradient(row, col);
        return tempered({fmt::format("{0}_j\\,({1} − Σ_k\\,{0}_k\\,{2})", symbol(out), upstream("j"), upstream("k")),
                         fmt::format("{} × ({} − ({}))", weight, own, products(true, row, out, true, row))});
    }

    Derivation sparsemax() const
    {
        std::vector<int> support;
        for (int j = 0; j < out.cols(); ++j)
            if (out.value(row, j) > 0)
                support.push_back(j);
        if (!isAmong(col, support))
            return {textTex(say("nothing, as its weight stays 0")), "0"};
        const std::string own = gradient(row, col);
        const std::string sum = working.sum(
            sizeOf(support), [&](int i) { return out.gradient(row, support[i]); },
            [&](int i) { return gradient(row, support[i]); });
        return tempered({"(" + upstream("j") + " − " + textTex(say("its mean where α > 0")) + ")",
                         fmt::format("({} − \\frac{{{}}}{{{}}})", own, sum, support.size())});
    }

    /// The inputs are x, the gain, the shift, and each row's mean and scale.
    Derivation norm() const
    {
        const MatrixSpan<const double> spreads = op.inputs[3].value;
        const auto plain = [&](int r, int c) { return (op.inputs[0].value(r, c) - spreads(r, 0)) * spreads(r, 1); };
        if (slot == 2)
            return columnSum();
        if (slot == 1)
            return {"Σ\\," + upstream() + "\\,z",
                    working.sum(
                        out.rows(), [&](int r) { return out.gradient(r, col) * plain(r, col); },
                        [&](int r) { return gradient(r, col) + " × " + working.constant(plain(r, col)); })};
        double mean = 0;
        double along = 0;
        for (int c = 0; c < out.cols(); ++c) {
            mean += out.gradient(row, c) * op.inputs[1].value(0, c) / out.cols();
            along += out.gradient(row, c) * op.inputs[1].value(0, c) * plain(row, c) / out.cols();
        }
        const bool centres = op.inputs[2].cols() > 0;
        const double gain = op.inputs[1].value(0, col);
        return {fmt::format("(g{} − z\\,\\op{{mean}}(g\\,z))/σ\\,[g = {}{}]", centres ? " − \\op{mean}(g)" : "",
                            gain == 1 ? "" : textTex(say("gain") + " "), upstream()),
                fmt::format("({}{}{} − {} × {})/{}", gradient(row, col),
                            gain == 1 ? "" : " × " + working.constant(gain),
                            centres ? " − " + working.constant(mean) : "", working.constant(plain(row, col)),
                            working.constant(along), working.constant(1 / spreads(row, 1)))};
    }

    /// ∂out(r, c)/∂(the cell), from the operation's own backward function.
    double slope(int r, int c) const
    {
        Operation<double> alone = op;
        std::vector<Matrix> gradients = collect(op.inputs, [](const Value& x) { return Matrix(x.rows(), x.cols()); });
        for (std::size_t i = 0; i < gradients.size(); ++i)
            alone.inputs[i].gradient = gradients[i].span();
        Matrix unit(out.rows(), out.cols());
        unit(r, c) = 1;
        alone.output.gradient = unit.span();
        op.backward(alone);
        return gradients[slot](row, col);
    }

    /// Any operation, and so any new score: each output's gradient times its slope.
    Derivation bySlopes() const
    {
        const bool copies = op.form == Form::Sum || op.form == Form::Copied;
        const bool oneToOne = op.form == Form::Sum || op.form == Form::Elementwise || op.form == Form::Tanh;
        const std::string own = symbol(op.inputs[slot]);
        Derivation term{copies ? upstream()
                        : oneToOne
                            ? fmt::format("{}\\,{}", upstream(),
                                          op.form == Form::Tanh ? "(1 − " + symbol(out) + "^2)" : "f′(" + own + ")")
                            : fmt::format("Σ\\,{}\\,\\frac{{∂{}}}{{∂{}}}", upstream(), symbol(out), own)};
        constexpr int mostOutputs = 1024; // each costs one backward pass of the operation
        if (!oneToOne && out.rows() * out.cols() > mostOutputs)
            return {term.formula, textTex(say("many terms"))};
        std::vector<std::tuple<int, int, double>> slopes;
        for (int r = 0; r < out.rows(); ++r)
            for (int c = 0; c < out.cols(); ++c)
                if (oneToOne && r == row && c == col)
                    slopes.emplace_back(r, c, slope(r, c));
                else if (const double found = oneToOne ? 0 : slope(r, c); found != 0)
                    slopes.emplace_back(r, c, found);
        const auto size = [&](int i) {
            const auto [r, c, factor] = slopes[i];
            return out.gradient(r, c) * factor;
        };
        term.substituted = working.sum(sizeOf(slopes), size, [&](int i) {
            const auto [r, c, factor] = slopes[i];
            const std::string first = gradient(r, c);
            if (op.form == Form::Tanh)
                return first + " × (1 − " + value(out, r, c) + "^2)";
            return copies ? first : first + " × " + working.constant(factor);
        });
        return term;
    }

    /// Empty if the operation adds nothing.
    Derivation written() const
    {
        switch (op.form) {
        case Form::LogLoss:
            return isAmong(std::pair(row, col), graph.looks)
                       ? Derivation{"−1/" + symbol(op.inputs[0]), "−1/" + value(op.inputs[0], row, col)}
                       : Derivation();
        case Form::Difference: {
            const std::string first = value(op.inputs[1], row, col);
            return {symbol(op.inputs[1]) + " − " + symbol(op.inputs[2]), first + " − " + value(op.inputs[2], row, col)};
        }
        case Form::Affine:
        case Form::TransposedAffine:
            return slot == 2 ? columnSum() : product(op.form == Form::TransposedAffine);
        case Form::Dot:
            return slot < 2 ? product(true) : bySlopes();
        case Form::ScaledDot:
            return slot < 2 ? scaledDot() : bySlopes();
        case Form::Softmax: // a second input is the centre of a Gaussian
            return op.inputs.size() == 1 ? softmax() : bySlopes();
        case Form::Sparsemax:
            return op.inputs.size() == 1 ? sparsemax() : bySlopes();
        case Form::Norm:
            return norm();
        default:
            return bySlopes();
        }
    }
};

} // namespace

std::string valueId(const GraphNode& node)
{
    return node.input.empty() ? fmt::format("{}/{}/{}", termOf(node.group).name, node.name.name, node.head)
                              : "input/" + node.input;
}

std::string gradientId(const GraphNode& node)
{
    return valueId(node) + "/gradient";
}

const GraphNode* nodeOf(const Graph& graph, const Variable<double>& x)
{
    const auto found =
        std::ranges::find_if(graph.nodes, [&](const GraphNode& node) { return placeIn(node, x).has_value(); });
    return found == graph.nodes.end() ? nullptr : &*found;
}

Derivation gradientDerivation(Working& working, const Graph& graph, const GraphNode& node, int row, int col)
{
    std::vector<std::string> formulas;
    std::vector<std::string> terms;
    for (auto op = graph.operations.rbegin(); op != graph.operations.rend(); ++op)
        for (int slot = 0; slot < (op->form == Form::Difference ? 1 : sizeOf(op->inputs)); ++slot)
            if (const auto place = placeIn(op->inputs[slot].gradient, &node.variable.gradient(row, col))) {
                // A later operation that the loss does not depend on would only add zeros to the line.
                if (op->output.learned() &&
                    std::ranges::all_of(Matrix(op->output.gradient).values(), [](double value) { return value == 0; }))
                    continue;
                const Derivation term = ChainTerm{working, graph, *op, slot, place->first, place->second}.written();
                if (!term.formula.empty() && !isAmong(term.formula, formulas))
                    formulas.push_back(term.formula);
                if (!term.formula.empty())
                    terms.push_back(term.substituted);
            }
    if (terms.empty())
        return working.zeroBecause(say("the loss does not change with it"));
    return {working.ownTex() + " = " + listed(formulas, " + "), listed(terms, " + ")};
}

} // namespace attnlab
