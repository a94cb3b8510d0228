#pragma once

#include "core/trace/sheet.h"

// Formulas are a small part of TeX: _ ^ {} \frac \sqrt \tilde \text \op \, and a colour command for each role.
// Other symbols are written as themselves.

namespace attnlab {

/// Its name is that of its colour command, such as "query".
const Term& termOf(Role role);
std::string coloured(Role role, const std::string& tex);
/// A user's words, which stay text whatever they contain.
std::string textTex(const std::string& words);
/// The same in brackets, after a formula.
std::string asideTex(const std::string& words);
/// Turns numberText's "1.2e7" into a power of ten.
std::string numberTex(const std::string& text);
std::string fractionTex(const std::string& above, const std::string& below);

/// A sentence in place of a formula.
Derivation inWords(const std::string& sentence);
/// For a block that repeats another's numbers, from that cell on.
Derive copyDerivation(const Cell& first);
/// For a number that is looked up, or computed on another sheet.
Derive originDerivation(const std::string& origin);

/// Writes out the right side of a formula with real numbers, noting which cells it used and whether it rounded.
class Working {
public:
    /// `own` is the number that is being explained.
    Working(const Sheet& sheet, Cell own, int maxTerms) : m_sheet(sheet), m_own(std::move(own)), m_maxTerms(maxTerms) {}

    const Sheet& sheet() const { return m_sheet; }
    const Panel& panel() const { return m_sheet.panels[m_sheet.block(m_own.block).panel]; }
    int maxTerms() const { return m_maxTerms; }

    /// A cell's symbol with its subscripts.
    std::string cellTex(const Cell& cell) const { return m_sheet.block(cell.block).cellTex(cell.row, cell.col); }
    std::string ownTex() const { return cellTex(m_own); }
    /// A derivation whose formula is only the number's own symbol.
    Derivation ownCell(std::string substituted = {}) const { return {ownTex(), std::move(substituted)}; }
    /// One that points at the cell that the number is a copy of.
    Derivation copyOf(const Cell& original);
    /// One that says why the number is 0.
    Derivation zeroBecause(const std::string& reason) const { return {ownTex() + " = 0" + asideTex(reason), {}, true}; }
    /// The cells of a row or column, given with Cell::all.
    std::vector<Cell> cells(const Cell& line) const;

    std::string number(const Cell& cell);
    /// In brackets if negative.
    std::string factor(const Cell& cell);
    /// A number that is in no block.
    std::string constant(double value, bool bracketed = true);
    /// The cell as a factor if the sheet has its block, and otherwise `value` as a constant.
    std::string factorOr(const Cell& cell, double value)
    {
        return m_sheet.has(cell.block) ? factor(cell) : constant(value);
    }
    /// Lights cells that the formula depends on without printing them.
    void uses(const Cell& line) { std::ranges::move(cells(line), std::back_inserter(m_operands)); }

    /// term(0) + term(1) + …, keeping the terms of largest `size` when there are too many.
    /// `hidden` counts further terms that are not at hand.
    std::string sum(int count, const std::function<double(int)>& size, const std::function<std::string(int)>& term,
                    int hidden = 0) const;
    /// The sum of a row or column.
    std::string total(const Cell& line);
    /// Σ left_i × right_i
    std::string products(const std::vector<Cell>& left, const std::vector<Cell>& right);
    /// The same for the whole rows of two cells.
    std::string rowProducts(const Cell& left, const Cell& right);
    /// Element `col` of [x₁; x₂; …]·W + b. The sheet need not have the bias.
    std::string affine(const std::vector<Cell>& rows, const std::string& weights, const std::string& bias, int col);

    bool exact() const { return m_exact; }
    const std::vector<Cell>& operands() const { return m_operands; }

private:
    const Sheet& m_sheet;
    Cell m_own;
    int m_maxTerms;
    bool m_exact = true;
    std::vector<Cell> m_operands;
};

} // namespace attnlab
