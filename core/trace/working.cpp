#include "core/trace/working.h"

#include "core/base/lists.h"
#include "core/base/number_text.h"

#include <array>
#include <cmath>
#include <numeric>

namespace attnlab {

const Term& termOf(Role role)
{
    static const std::array terms{term("role", "plain"),   term("role", "query"),    term("role", "key"),
                                  term("role", "value"),   term("role", "score"),    term("role", "weight"),
                                  term("role", "context"), term("role", "parameter")};
    return terms.at(static_cast<std::size_t>(role));
}

std::string asideTex(const std::string& words)
{
    return textTex("   (" + words + ")");
}

std::string coloured(Role role, const std::string& tex)
{
    return fmt::format("\\{}{{{}}}", termOf(role).name, tex);
}

std::string textTex(const std::string& words)
{
    std::string tex = "\\text{";
    for (const char c : words) {
        if (c == '\\' || c == '{' || c == '}' || c == '$')
            tex += '\\';
        tex += c;
    }
    return tex + "}";
}

std::string numberTex(const std::string& text)
{
    const std::size_t e = text.find('e');
    return e == std::string::npos ? text : fmt::format("{}{{×}}10^{{{}}}", text.substr(0, e), text.substr(e + 1));
}

std::string fractionTex(const std::string& above, const std::string& below)
{
    return "\\frac{" + above + "}{" + below + "}";
}

Derivation inWords(const std::string& sentence)
{
    return {textTex(sentence), {}, true};
}

Derive copyDerivation(const Cell& first)
{
    return [first](Working& working, int row, int col) {
        return working.copyOf({first.block, first.row + row, first.col + col});
    };
}

Derive originDerivation(const std::string& origin)
{
    return [=](Working& working, int, int) { return Derivation{textTex(origin + ": ") + working.ownTex()}; };
}

std::vector<Cell> Working::cells(const Cell& line) const
{
    const Matrix& numbers = m_sheet.block(line.block).numbers;
    std::vector<Cell> result;
    if (line.row == Cell::all)
        for (int r = 0; r < numbers.rows(); ++r)
            result.push_back({line.block, r, line.col});
    else if (line.col == Cell::all)
        for (int c = 0; c < numbers.cols(); ++c)
            result.push_back({line.block, line.row, c});
    else
        result.push_back(line);
    return result;
}

std::string Working::number(const Cell& cell)
{
    const Block& block = m_sheet.block(cell.block);
    m_operands.push_back(cell);
    m_exact = m_exact && shownExactly(m_sheet.value(cell), block.decimals);
    return coloured(block.role, numberTex(block.text(cell.row, cell.col)));
}

std::string Working::factor(const Cell& cell)
{
    const std::string tex = number(cell);
    return tex.find("−") == std::string::npos ? tex : "(" + tex + ")";
}

std::string Working::constant(double value, bool bracketed)
{
    int decimals = 0;
    while (decimals < 4 && !shownExactly(value, decimals))
        ++decimals;
    if (!shownExactly(value, decimals)) {
        m_exact = false;
        decimals = std::abs(value) < 0.05 ? 4 : m_sheet.decimals;
    }
    const std::string tex = numberTex(numberText(value, decimals));
    return bracketed && tex.starts_with("−") ? "(" + tex + ")" : tex;
}

std::string Working::sum(int count, const std::function<double(int)>& size, const std::function<std::string(int)>& term,
                         int hidden) const
{
    std::vector<int> kept(count);
    std::iota(kept.begin(), kept.end(), 0);
    if (count > m_maxTerms) {
        const std::vector<double> sizes = collect(kept, size);
        std::ranges::stable_sort(kept, [&](int a, int b) { return std::abs(sizes[a]) > std::abs(sizes[b]); });
        kept.resize(std::max(m_maxTerms - 1, 1));
        std::sort(kept.begin(), kept.end());
    }
    std::vector<std::string> terms = collect(kept, term);
    if (const int rest = count + hidden - sizeOf(kept); rest > 0)
        terms.push_back(textTex(hidden > 0 ? say(plural("{count} other term", "{count} other terms"), rest)
                                           : say(plural("{count} smaller term", "{count} smaller terms"), rest)));
    return terms.empty() ? "0" : listed(terms, " + ");
}

Derivation Working::copyOf(const Cell& original)
{
    uses(original);
    return {ownTex() + " = " + cellTex(original)};
}

std::string Working::total(const Cell& line)
{
    const std::vector<Cell> terms = cells(line);
    const auto size = [&](int i) { return std::isnan(m_sheet.value(terms[i])) ? HUGE_VAL : m_sheet.value(terms[i]); };
    return sum(sizeOf(terms), size, [&](int i) { return factor(terms[i]); });
}

std::string Working::rowProducts(const Cell& left, const Cell& right)
{
    return products(cells({left.block, left.row, Cell::all}), cells({right.block, right.row, Cell::all}));
}

std::string Working::products(const std::vector<Cell>& left, const std::vector<Cell>& right)
{
    const auto size = [&](int i) { return m_sheet.value(left[i]) * m_sheet.value(right[i]); };
    return sum(sizeOf(left), size, [&](int i) {
        const std::string first = factor(left[i]);
        return first + " × " + factor(right[i]);
    });
}

std::string Working::affine(const std::vector<Cell>& rows, const std::string& weights, const std::string& bias, int col)
{
    std::vector<Cell> x;
    for (const Cell& row : rows)
        std::ranges::move(cells(row), std::back_inserter(x));
    const std::string terms = products(x, cells({weights, Cell::all, col}));
    return m_sheet.has(bias) ? terms + " + " + factor({bias, 0, col}) : terms;
}

} // namespace attnlab
