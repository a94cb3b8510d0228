#include "core/trace/weight_working.h"

#include "core/base/lists.h"

#include <cmath>

namespace attnlab {
namespace {

double largestOf(const Sheet& sheet, const std::vector<Cell>& cells)
{
    return std::ranges::max(collect(cells, [&](const Cell& cell) { return sheet.value(cell); }));
}

/// Subtracting the maximum changes no weight. It is shown only when the powers would be unreadable.
bool showsShift(double top, double temperature)
{
    return top / temperature > 11 || top / temperature < -2;
}

std::string tempered(const std::string& tex, double temperature)
{
    return temperature == 1 ? tex : tex + "/T";
}

} // namespace

std::string blockedBecause(const Mask& mask, int query, int key)
{
    std::string reason = say("outside the window");
    if (mask.padding.contains(key))
        reason = say("this token is blocked for every query");
    else if (mask.causal && key > query)
        reason = say("causal mask: key {key} comes after query {query}", key + 1, query + 1);
    else if (mask.slidesPast(query, key))
        reason =
            say("it is {distance} tokens away, outside the window of {window}", std::abs(query - key), mask.sliding);
    else if (query < mask.blocked.rows() && mask.blocked(query, key) != 0)
        reason = say("this cell is blocked");
    return asideTex(reason);
}

std::string temperedFactor(Working& working, const Cell& score, double temperature)
{
    return working.factor(score) + (temperature == 1 ? "" : "/" + working.constant(temperature));
}

std::string softmaxTerms(Working& working, const Cell& own, const std::vector<Cell>& all, double temperature,
                         int hidden, double hiddenShare)
{
    const Sheet& sheet = working.sheet();
    const double top = largestOf(sheet, all);
    const bool shifted = showsShift(top, temperature);
    const auto power = [&](double score) { return std::exp((score - (shifted ? top : 0)) / temperature); };
    const auto exponential = [&](std::string exponent) {
        if (shifted)
            exponent += " − " + working.constant(top);
        if (temperature != 1)
            exponent = (shifted ? "(" + exponent + ")" : exponent) + "/" + working.constant(temperature);
        return "\\op{exp}(" + exponent + ")";
    };
    const auto term = [&](const Cell& cell) { return exponential(working.number(cell)); };
    double total = 0;
    for (const Cell& cell : all)
        total += power(sheet.value(cell));
    total /= 1 - hiddenShare;
    const std::string numerator = term(own);
    const auto size = [&](int i) { return power(sheet.value(all[i])); };
    const std::string denominator = working.sum(
        sizeOf(all), size, [&](int i) { return term(all[i]); }, hidden);
    const std::string evaluated = fractionTex(working.constant(power(sheet.value(own))), working.constant(total));
    return fractionTex(numerator, denominator) + (working.exact() ? " = " : " ≈ ") + evaluated;
}

void addSink(Sheet& sheet, const SiteNumbers& numbers)
{
    if (numbers.sink)
        sheet.add({.id = sheet.panel().sink,
                   .caption = say("sink"),
                   .symbol = "e",
                   .index = textTex(say("sink")),
                   .role = Role::Score,
                   .lane = Lane::Head,
                   .numbers = {{*numbers.sink}}});
}

WeightWorking::WeightWorking(const AttentionOptions& options, const SiteNumbers& numbers, int row)
    : m_normalizer(options.normalizer), m_mask(options.mask), m_window(options.window), m_row(row),
      m_blocked(numbers.blockedRows(row, 1)),
      m_previous(row > 0 ? numbers.weights(row - 1, 1) : Matrix(1, numbers.cols())),
      m_centre(numbers.centres.empty() ? 0 : numbers.centres[row]), m_hasSink(numbers.sink.has_value())
{
    if (row == 0 && !m_previous.empty())
        m_previous(0, 0) = 1;
}

std::string WeightWorking::sentence() const
{
    if (m_window.kind == Window::Kind::Predicted)
        return say("Normalize, then multiply by the Gaussian. The weights sum to less than 1.");
    if (m_hasSink)
        return say("The sink is one more score in the softmax, with no value. What it takes is dropped, so the weights "
                   "sum to less than 1.");
    constexpr std::array byKind{phrase("Turn the scores into weights that add up to 1."),
                                phrase("Turn the scores into weights. Low scores get exactly 0."),
                                phrase("Give all the weight to the highest score."),
                                phrase("Move on from the previous step’s weights, stopping at each key by its score.")};
    return say(byKind.at(static_cast<int>(m_normalizer.kind)));
}

std::string WeightWorking::heading() const
{
    const std::string scores = m_normalizer.usesTemperature() ? tempered("e", m_normalizer.temperature) : "e";
    const std::string sink =
        m_hasSink ? ",\\, " + tempered("e_{" + textTex(say("sink")) + "}", m_normalizer.temperature) : "";
    return coloured(Role::Weight, fmt::format("α = \\op{{{}}}({}){}", m_normalizer.name(), scores + sink,
                                              m_window.kind == Window::Kind::Predicted ? " × G" : ""));
}

Derivation WeightWorking::derive(Working& working, const Cell& scores, int key) const
{
    const std::string left = coloured(Role::Weight, fmt::format("α_{{{}}}", key + 1)) + " = ";
    if (m_blocked(0, key) != 0)
        return {left + "0" + blockedBecause(m_mask, m_row, key), {}, true};
    const std::vector<Cell> all = working.cells(scores);
    std::vector<Cell> visible;
    for (int j = 0; j < sizeOf(all); ++j)
        if (m_blocked(0, j) == 0)
            visible.push_back(all[j]);

    Derivation result;
    if (m_normalizer.kind == Normalizer::Kind::Softmax) {
        result = softmax(working, all[key], visible, key);
    } else if (m_normalizer.kind == Normalizer::Kind::Sparsemax) {
        result = sparsemax(working, all[key], visible, key);
    } else if (m_normalizer.kind == Normalizer::Kind::Monotonic) {
        result = monotonic(working, all, key);
    } else {
        const Sheet& sheet = working.sheet();
        const Cell best = std::ranges::max(visible, {}, [&](const Cell& cell) { return sheet.value(cell); });
        working.uses(best);
        result = {fmt::format("[e_{{{}}}{}]", key + 1, textTex(" " + say("is the first largest score"))),
                  best == all[key] ? "1" : "0"};
        if (m_window.kind != Window::Kind::Predicted)
            result.substituted.clear();
    }
    if (m_window.kind == Window::Kind::Predicted) {
        // The factor goes on the last form of the substitution only.
        if (const std::size_t last = result.substituted.rfind("≈ "); last != std::string::npos)
            result.substituted.erase(0, last + std::string("≈ ").size());
        else if (const std::size_t equal = result.substituted.rfind("= "); equal != std::string::npos)
            result.substituted.erase(0, equal + 2);
        result.formula += "\\,\\op{exp}(−\\frac{(\\op{place} − p)^2}{2σ^2})";
        result.substituted += fmt::format("\\,\\op{{exp}}(−\\frac{{({} − {})^2}}{{2 × {}^2}})", key,
                                          working.constant(m_centre), working.constant(m_window.radius / 2.0));
    }
    result.formula = left + result.formula;
    return result;
}

Derivation WeightWorking::softmax(Working& working, const Cell& own, std::vector<Cell> visible, int key) const
{
    const Cell sink{working.panel().sink};
    if (m_hasSink)
        visible.push_back(sink);
    const double temperature = m_normalizer.temperature;
    const double top = largestOf(working.sheet(), visible);
    const auto exponent = [&, shifted = showsShift(top, temperature)](const std::string& score) {
        const std::string difference = score + " − e_{\\op{max}}";
        return tempered(!shifted ? score : temperature == 1 ? difference : "(" + difference + ")", temperature);
    };
    return {fmt::format("\\frac{{\\op{{exp}}({})}}{{Σ_k\\,\\op{{exp}}({}){}}}",
                        exponent(fmt::format("e_{{{}}}", key + 1)), exponent("e_k"),
                        m_hasSink ? " + \\op{exp}(" + exponent(working.cellTex(sink)) + ")" : ""),
            softmaxTerms(working, own, visible, temperature)};
}

Derivation WeightWorking::sparsemax(Working& working, const Cell& own, const std::vector<Cell>& visible, int key) const
{
    const Sheet& sheet = working.sheet();
    const double temperature = m_normalizer.temperature;
    const double top = largestOf(sheet, visible);
    const auto z = collect(visible, [&](const Cell& cell) { return (sheet.value(cell) - top) / temperature; });
    const double threshold = sparsemaxThreshold(z);
    std::vector<Cell> support;
    for (int j = 0; j < sizeOf(z); ++j)
        if (z[j] > threshold)
            support.push_back(visible[j]);

    const std::string first = temperedFactor(working, own, temperature);
    const auto size = [&](int i) { return sheet.value(support[i]); };
    const std::string kept =
        working.sum(sizeOf(support), size, [&](int i) { return temperedFactor(working, support[i], temperature); });
    return {fmt::format("\\op{{max}}({} − τ, 0)", tempered(fmt::format("e_{{{}}}", key + 1), temperature)),
            fmt::format("\\op{{max}}({} − \\frac{{{} − 1}}{{{}}}, 0)", first, kept, support.size())};
}

Derivation WeightWorking::monotonic(Working& working, const std::vector<Cell>& scores, int key) const
{
    double stop = 0;
    double reach = 0;
    for (int j = 0; j < key; ++j) {
        reach = (1 - stop) * reach + m_previous(0, j);
        stop = m_blocked(0, j) != 0 ? 0 : 1 / (1 + std::exp(-working.sheet().value(scores[j])));
    }
    const std::string own = working.number(scores[key]);
    const Cell before{working.panel().id("previous"), key};
    const std::string previous =
        working.sheet().contains(before) ? working.number(before) : working.constant(m_previous(0, key));
    if (key == 0)
        return {"\\op{sigmoid}(e_1)\\,α_{\\op{prev},1}", fmt::format("\\op{{sigmoid}}({}) × {}", own, previous)};
    return {fmt::format("\\op{{sigmoid}}(e_{{{0}}})\\,((1 − p_{{{1}}})\\,r_{{{1}}} + α_{{\\op{{prev}},{0}}})", key + 1,
                        key),
            fmt::format("\\op{{sigmoid}}({}) × ((1 − {}) × {} + {})", own, working.constant(stop),
                        working.constant(reach), previous)};
}

} // namespace attnlab
