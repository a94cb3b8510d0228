#include "core/homework/mistakes.h"

#include "core/attention/softmax.h"
#include "core/kernels/algebra.h"
#include "core/scene/variants.h"

#include <numeric>

namespace attnlab {
namespace {

constexpr int mostProblemRows = 64;

bool canBeMade(const AttentionProblem& problem, Mistake mistake)
{
    using enum Mistake;
    const AttentionProblem::Head& head = problem.heads[0];
    const bool square = head.scores.rows() == head.scores.cols();
    const bool masks = isAmong(1, problem.blocked.values());
    const bool splits = problem.heads.size() > 1;
    switch (mistake) {
    case NoScale:
    case ScaleByD:
        return problem.scaled && head.k.cols() > 1;
    case ScaleByModelWidth:
        return problem.scaled && splits;
    case SwappedQk:
        return problem.dotProduct && square;
    case KeysAsValues:
        return head.k.cols() == head.v.cols() && head.k != head.v;
    case MaskTransposed:
        return masks && square;
    case NoMask:
    case MaskInverted:
    case MaskAfterSoftmax:
    case MaskToZero:
        return masks;
    case HeadsNotTransposed:
        return splits && problem.dotProduct && !problem.withOtherPairs;
    case RotaryPairs:
        return problem.withOtherPairs && head.k.cols() > 2;
    default:
        return true;
    }
}

/// The same numbers in the same order, in another number of rows.
Matrix reshaped(const Matrix& numbers, int rows)
{
    Matrix result(rows, sizeOf(numbers.values()) / rows);
    std::ranges::copy(numbers.values(), result.values().begin());
    return result;
}

Matrix joined(const std::vector<Matrix>& parts)
{
    return std::accumulate(parts.begin() + 1, parts.end(), parts[0], sideBySide<double>);
}

Matrix dotScores(const Matrix& q, const Matrix& k, bool scaled)
{
    Matrix scores = product<double>(q, k.transposed());
    for (double& score : scores.values())
        score /= scaled ? std::sqrt(k.cols()) : 1;
    return scores;
}

/// (n, d) read straight as (heads, n, d/heads).
std::vector<AttentionProblem::Head> untransposedHeads(const AttentionProblem& problem)
{
    std::vector<AttentionProblem::Head> heads = problem.heads;
    using Head = AttentionProblem::Head;
    for (const auto part : {&Head::q, &Head::k, &Head::v}) {
        const int rows = (heads[0].*part).rows();
        const Matrix all = reshaped(joined(collect(heads, part)), sizeOf(heads) * rows);
        for (int h = 0; h < sizeOf(heads); ++h)
            heads[h].*part = all.middleRows(h * rows, rows);
    }
    for (Head& head : heads)
        head.scores = dotScores(head.q, head.k, problem.scaled);
    return heads;
}

void normalizeRows(Matrix& e, double temperature, Mistake mistake)
{
    for (int r = 0; r < e.rows(); ++r)
        if (const std::span<double> row = e.row(r); mistake == Mistake::NoMax) {
            double sum = 0;
            for (double& value : row)
                sum += value = std::exp(value / temperature);
            for (double& value : row)
                value = std::isfinite(sum) ? value / sum : NAN;
        } else if (mistake != Mistake::None && std::isinf(std::ranges::max(row))) {
            std::ranges::fill(row, NAN);
        } else {
            softmax(row, temperature);
        }
}

Matrix weightsOf(Matrix e, const AttentionProblem& problem, Mistake mistake)
{
    using enum Mistake;
    const auto blockCells = [&](double value) {
        for (int r = 0; r < e.rows(); ++r)
            for (int c = 0; c < e.cols(); ++c)
                if (((mistake == MaskTransposed ? problem.blocked(c, r) : problem.blocked(r, c)) != 0) !=
                    (mistake == MaskInverted))
                    e(r, c) = value;
    };
    if (mistake != NoMask && mistake != MaskAfterSoftmax)
        blockCells(mistake == MaskToZero ? 0 : -HUGE_VAL);
    e = mistake == SoftmaxAxis ? e.transposed() : e;
    normalizeRows(e, problem.temperature, mistake);
    if (mistake == MaskAfterSoftmax)
        blockCells(0);
    return mistake == SoftmaxAxis ? e.transposed() : e;
}

} // namespace

std::vector<Mistake> knownMistakes()
{
    std::vector<Mistake> all;
    for (int i = 1; i <= static_cast<int>(Mistake::RotaryPairs); ++i)
        all.push_back(static_cast<Mistake>(i));
    return all;
}

const Term& termOf(Mistake mistake)
{
    static const std::vector<Term> terms{
        {},
        term("mistake", "no-scale", "The scores were not divided by √d."),
        term("mistake", "scale-by-d", "The scores were divided by d, and not by √d."),
        term("mistake", "scale-by-model-width",
             "The scores were divided by the root of the model’s dimension, and not of one head’s."),
        term("mistake", "softmax-axis", "Softmax ran down the columns. Each query’s row must add up to 1."),
        term("mistake", "swapped-q-k", "The scores are K·Qᵀ, and not Q·Kᵀ. Rows belong to queries."),
        term("mistake", "keys-as-values", "The weights were applied to the keys, and not to the values."),
        term("mistake", "no-mask", "The mask was not applied."),
        term("mistake", "mask-inverted", "The mask is inverted: it hides what should be visible."),
        term("mistake", "mask-transposed", "The mask is transposed. Rows belong to queries, and columns to keys."),
        term("mistake", "mask-after-softmax", "The mask came after softmax, so the weights no longer add up to 1."),
        term("mistake", "mask-to-zero",
             "Masked scores were set to 0, and not to −∞. exp(0) is 1, so they still get weight."),
        term("mistake", "no-max", "exp overflowed on large scores. Subtract each row’s largest score first."),
        term(
            "mistake", "heads-not-transposed",
            "The matrix was reshaped straight to (heads, n, d/heads). Reshape to (n, heads, d/heads), then transpose."),
        term("mistake", "rotary-pairs",
             "The wrong dimensions were paired: neighbours in place of halves, or the reverse.")};
    return terms[static_cast<int>(mistake)];
}

AttentionProblem problemOf(const Matrix& q, const Matrix& k, const Matrix& v, int heads, const FlagMatrix& blocked)
{
    AttentionProblem problem{.blocked = blocked.empty() ? FlagMatrix(q.rows(), k.rows()) : blocked};
    for (int h = 0; h < heads; ++h) {
        const auto share = [&](const Matrix& all) {
            return all.middleCols(h * all.cols() / heads, all.cols() / heads);
        };
        problem.heads.push_back({share(q), share(k), share(v), dotScores(share(q), share(k), true)});
    }
    return problem;
}

std::optional<Sheet> sheetOfRow(const Trace& trace, int site, int row, int key)
{
    const int step = indexOf(trace.walks[0].steps, true, [&](const Step& each) {
        return each.row == row && each.involves(site) && each.stageIndex(StageKind::Score) >= 0;
    });
    return step < 0 ? std::nullopt
                    : std::optional(trace.sheet({.step = step, .site = site, .key = key, .onlyAttention = true}));
}

std::optional<AttentionProblem> problemOf(const Scene& scene, const Trace& trace, int site)
{
    const AttentionOptions options = attentionOf(scene);
    const SiteNumbers& own = trace.sites[site].numbers;
    if (!scene.model->scoreIsInScene() || options.normalizer.sparse() || options.window.kind != Window::Kind::None ||
        options.linear || own.sink || !own.hasScores() || own.empty() ||
        std::max(own.rows(), own.cols()) > mostProblemRows || trace.sites[site].name == "router")
        return std::nullopt;
    const bool unbiased = options.bias.empty();
    const bool scaled = unbiased && options.score.kind == "scaled-dot";
    AttentionProblem problem{.blocked = own.blockedRows(0, own.rows()),
                             .dotProduct = scaled || (unbiased && options.score.kind == "dot"),
                             .scaled = scaled,
                             .temperature = options.normalizer.temperature};
    for (int index = 0; index < sizeOf(trace.sites) && trace.sites[index].name != "router"; ++index) {
        AttentionProblem::Head& head = problem.heads.emplace_back();
        head.scores = trace.sites[index].numbers.derived(0, own.rows()).scores;
        for (int row = 0; row < own.rows(); ++row) {
            const std::optional<Sheet> sheet = sheetOfRow(trace, index, row);
            const Panel panel = sheet ? sheet->panels.back() : Panel();
            if (!sheet || !sheet->has(panel.query) || !sheet->has(panel.keys))
                return std::nullopt;
            head.q.appendRows(sheet->block(panel.query).numbers);
            head.k = sheet->block(panel.keys).numbers;
            head.v = sheet->valuesOf(panel).numbers;
        }
        if (head.v.rows() != own.cols() || head.scores.cols() != own.cols())
            return std::nullopt;
    }
    for (const auto& [key, matrix] : {std::pair("Wo", &problem.wo), std::pair("bo", &problem.bo)})
        if (scene.model == "self-attention" && scene.find(key) != nullptr)
            *matrix = *scene.find(key);
    if (scene.setting<bool>("rotary"))
        problem.withOtherPairs = [other = scene, site] {
            Scene paired = other;
            paired.settings["rotary.pairs"] =
                std::string(other.setting<std::string>("rotary.pairs") == "neighbours" ? "halves" : "neighbours");
            return problemOf(paired, evaluate(paired), site);
        };
    return problem;
}

std::optional<Solution> solved(const AttentionProblem& problem, Mistake mistake)
{
    using enum Mistake;
    if (!canBeMade(problem, mistake))
        return std::nullopt;
    if (mistake == RotaryPairs) {
        const std::optional<AttentionProblem> other = problem.withOtherPairs();
        return other && other->heads[0].scores.rows() == problem.heads[0].scores.rows() ? solved(*other) : std::nullopt;
    }
    const double root = std::sqrt(problem.heads[0].k.cols());
    const double factor = mistake == NoScale             ? root
                          : mistake == ScaleByD          ? 1 / root
                          : mistake == ScaleByModelWidth ? 1 / std::sqrt(problem.heads.size())
                                                         : 1;
    Solution solution;
    Matrix stacked;
    for (const AttentionProblem::Head& head :
         mistake == HeadsNotTransposed ? untransposedHeads(problem) : problem.heads) {
        Matrix& scores = solution.scores.emplace_back(mistake == SwappedQk ? head.scores.transposed() : head.scores);
        for (double& score : scores.values())
            score *= factor;
        solution.weights.push_back(weightsOf(scores, problem, mistake));
        solution.values.push_back(mistake == KeysAsValues ? head.k : head.v);
        stacked.appendRows(
            solution.contexts.emplace_back(product<double>(solution.weights.back(), solution.values.back())));
    }
    solution.result =
        mistake == HeadsNotTransposed ? reshaped(stacked, solution.contexts[0].rows()) : joined(solution.contexts);
    if (!problem.wo.empty())
        solution.result = product<double>(solution.result, problem.wo);
    for (int i = 0; i < sizeOf(solution.result.values()) && !problem.bo.empty(); ++i)
        solution.result.values()[i] += problem.bo(0, i % problem.bo.cols());
    return solution;
}

} // namespace attnlab
