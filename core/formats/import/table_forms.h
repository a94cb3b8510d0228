#pragma once

#include "core/scene/imported_weights.h"

#include <array>
#include <map>
#include <optional>
#include <string_view>

// Two forms in which pandas spreads a matrix over more lines than it has rows.

namespace attnlab {

/// A table that was printed in blocks of columns, as one block. Nothing if the text is not wrapped so.
std::optional<std::string> unwrappedTable(std::string_view text);

/// The labels of a table in long form, which has a line for each cell.
class LabelPairs {
public:
    void add(const std::string& row, const std::string& column, int line);
    /// The matrix, given a weight for each pair. A pair that is left out is NaN; one that is repeated is refused.
    WeightStack pivoted(std::span<const double> weights) const;

private:
    struct Side {
        std::map<std::string, int> known;
        std::vector<std::string> labels;
        std::vector<int> places; ///< among those, for each line
    };
    /// Gives each row and column its own place, though words recur, if the lines go through all cells in order.
    static bool placeInOrder(Side& slow, Side& fast);

    std::array<Side, 2> m_sides;
    std::vector<int> m_lines;
};

} // namespace attnlab
