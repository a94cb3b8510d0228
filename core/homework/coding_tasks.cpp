#include "core/homework/coding_tasks.h"

#include "core/base/number_text.h"
#include "core/base/random.h"
#include "core/formats/json_node.h"
#include "core/homework/mistakes.h"
#include "core/kernels/algebra.h"
#include "core/models/operations/positions.h"

namespace attnlab {
namespace {

Matrix drawnTenths(Random& random, int rows, int cols, double bound)
{
    Matrix numbers(rows, cols);
    for (double& value : numbers.values())
        value = random.tenths(bound);
    return numbers;
}

/// To six decimals, so that the file is the same on every machine. NaN is null.
Json caseNumbers(Matrix numbers)
{
    for (double& value : numbers.values())
        value = std::round(value * 1e6) / 1e6 + 0.0;
    return rowsToJson(numbers);
}

Json workedCells(const Matrix& shape, const std::function<std::string(int row, int col)>& sum)
{
    Json rows;
    for (int row = 0; row < shape.rows(); ++row)
        for (int col = 0; col < shape.cols(); ++col)
            rows[row].push_back(sum(row, col));
    return rows;
}

Json attentionCase(const std::string& name, Json arguments, const AttentionProblem& problem)
{
    const Solution right = solved(problem).value();
    AttentionProblem unprojected = problem;
    unprojected.wo = {};
    const Matrix left = problem.wo.empty() ? right.weights[0] : solved(unprojected).value().result;
    const Matrix& factors = problem.wo.empty() ? right.values[0] : problem.wo;
    Json json{{"name", name}, {"arguments", std::move(arguments)}, {"result", caseNumbers(right.result)}};
    if (problem.heads.size() == 1)
        json["weights"] = caseNumbers(right.weights[0]);
    json["worked"] = workedCells(right.result, [&](int row, int col) {
        std::vector<std::string> terms;
        terms.reserve(left.cols());
        for (int i = 0; i < left.cols(); ++i)
            terms.push_back(numberText(left(row, i), 3) + " × " + numberText(factors(i, col), 1));
        return (problem.wo.empty() ? "weights · values: " : "contexts · Wo: ") + listed(terms, " + ");
    });
    json["mistakes"] = Json::object();
    for (const Mistake mistake : knownMistakes())
        if (const std::optional<Solution> wrong = solved(problem, mistake);
            wrong && caseNumbers(wrong->result).dump() != json["result"].dump())
            json["mistakes"][termOf(mistake).name] = caseNumbers(wrong->result);
    return json;
}

/// Square ones come first: a mistake that transposes still gives numbers there, and not an exception.
Json attentionCases(Random& random)
{
    Json cases;
    const auto add = [&](const std::string& name, int queries, int keys, int valueWidth, const FlagMatrix& blocked,
                         double lead = 0) {
        Matrix q = drawnTenths(random, queries, 4, 2);
        Matrix k = drawnTenths(random, keys, 4, 2);
        for (Matrix* side : {&q, &k})
            for (int row = 0; row < side->rows() && lead > 0; ++row)
                (*side)(row, 0) = lead;
        const Matrix v = drawnTenths(random, keys, valueWidth, 3);
        Json mask;
        for (int i = 0; i < sizeOf(blocked.values()); ++i)
            mask[i / keys].push_back(blocked.values()[i] == 0);
        cases.push_back(
            attentionCase(name, {{"q", rowsToJson(q)}, {"k", rowsToJson(k)}, {"v", rowsToJson(v)}, {"mask", mask}},
                          problemOf(q, k, v, 1, blocked)));
    };
    add("no mask", 4, 4, 4, {});
    add("a mask", 4, 4, 4, {{0, 1, 1, 0}, {0, 0, 1, 1}, {0, 1, 0, 1}, {1, 0, 0, 0}});
    add("more keys than queries", 3, 5, 2, {});
    add("more keys than queries, and a mask", 2, 3, 5, {{0, 0, 1}, {1, 0, 0}});
    add("large scores", 3, 3, 4, {}, 40);
    return cases;
}

Json multiHeadCases(Random& random)
{
    Json cases;
    for (const auto& [name, tokens, width, heads, size] :
         {std::tuple("two heads", 5, 8, 2, 1.0), {"three heads", 4, 6, 3, 1.0}, {"large scores", 3, 4, 2, 60.0}}) {
        const Matrix x = drawnTenths(random, tokens, width, 1.5 * size);
        Json arguments{{"x", rowsToJson(x)}};
        std::vector<Matrix> maps;
        for (const char* key : {"Wq", "Wk", "Wv", "Wo"})
            arguments[key] = rowsToJson(maps.emplace_back(drawnTenths(random, width, width, 0.8)));
        arguments["heads"] = heads;
        FlagMatrix future(tokens, tokens);
        for (int row = 0; row < tokens; ++row)
            std::ranges::fill(future.row(row).subspan(row + 1), 1);
        AttentionProblem problem = problemOf(product<double>(x, maps[0]), product<double>(x, maps[1]),
                                             product<double>(x, maps[2]), heads, future);
        problem.wo = maps[3];
        cases.push_back(attentionCase(name, arguments, problem));
    }
    return cases;
}

Json rotaryCases(Random& random)
{
    Json cases;
    for (const auto& [name, tokens, width] : {std::tuple("four dimensions", 3, 4), {"eight dimensions", 6, 8}}) {
        const Matrix x = drawnTenths(random, tokens, width, 2);
        const auto turned = [&](bool neighbours) {
            Tape<double> tape;
            return caseNumbers(
                Matrix(rotated<double>(tape, {.neighbours = neighbours}, {x.span()}, x.cols(), 0).value));
        };
        const Json worked = workedCells(x, [&](int row, int col) {
            const int pair = Rotary().pairOf(col, x.cols());
            const auto [a, b] = Rotary().columns(pair, x.cols());
            return fmt::format(
                fmt::runtime(col == a ? "{0} × cos {2} − {1} × sin {2}" : "{0} × sin {2} + {1} × cos {2}"),
                numberText(x(row, a), 1), numberText(x(row, b), 1), numberText(Rotary().angle(row, pair, x.cols()), 3));
        });
        cases.push_back({{"name", name},
                         {"arguments", {{"x", rowsToJson(x)}}},
                         {"result", turned(false)},
                         {"worked", worked},
                         {"mistakes", {{termOf(Mistake::RotaryPairs).name, turned(true)}}}});
    }
    return cases;
}

} // namespace

std::string casesText(const std::string& task)
{
    Random random(1, task);
    Json json{{"cases", task == "attention" ? attentionCases(random)
                        : task == "rotary"  ? rotaryCases(random)
                                            : multiHeadCases(random)}};
    for (const Json& each : Json(json["cases"]))
        for (const Mistake mistake : knownMistakes())
            if (each["mistakes"].contains(termOf(mistake).name))
                json["hints"][termOf(mistake).name] = termOf(mistake).label();
    return readableJson(json);
}

std::string notebookText(const std::string& task)
{
    const std::array<std::array<std::string, 3>, 3> parts{
        {{"attention", "q, k, v, mask",
          say("Write scaled dot-product attention. `q` is (n, d), `k` is (m, d) and `v` is (m, dᵥ). `mask` is None, or "
              "(n, m) and True where a key is visible. Return the (n, dᵥ) contexts. The scores may be large.")},
         {"multi_head", "x, Wq, Wk, Wv, Wo, heads",
          say("Write causal multi-head self-attention. `x` is (n, d), and each matrix is (d, d), applied as `x @ Wq`. "
              "Each head takes d/heads neighbouring columns. Return the (n, d) result, after `Wo`. The scores may be "
              "large.")},
         {"rotary", "x",
          say("Write rotary positions. `x` is (n, d), and row p stands at position p, from 0. Pair i is the columns i "
              "and i + d/2, and rotates by p · 10000^(−2i/d) radians. Return the (n, d) result.")}}};
    const auto& [function, parameters, wording] = parts.at(indexOf(codingTasks, task));
    Json cells;
    const auto add = [&](const char* id, bool code, const std::string& source) {
        Json cell{
            {"cell_type", code ? "code" : "markdown"}, {"id", id}, {"metadata", Json::object()}, {"source", source}};
        if (code)
            cell.update({{"execution_count", nullptr}, {"outputs", Json::array()}});
        cells.push_back(cell);
    };
    add("task", false,
        "# " + task + "\n\n" + wording + "\n\n" +
            say("The check needs the package `attnlab`; your course says where to get it. It passes NumPy arrays, or "
                "PyTorch tensors with `torch=True`."));
    add("imports", true, "import attnlab\nimport numpy as np");
    add("solution", true, fmt::format("def {}({}):\n    raise NotImplementedError", function, parameters));
    add("check", true, fmt::format("report = attnlab.check({}, \"{}\")", function, task));
    return readableJson(
        {{"cells", cells},
         {"metadata", {{"kernelspec", {{"display_name", "Python 3"}, {"language", "python"}, {"name", "python3"}}}}},
         {"nbformat", 4},
         {"nbformat_minor", 5}});
}

} // namespace attnlab
