#pragma once

#include "core/files/csv.h"
#include "core/formats/weight_file.h"

namespace attnlab {

/// Where the labels and the numbers of a table stand.
struct TableLayout {
    CsvDialect dialect;
    bool decimalComma = false;
    std::string title;
    int headerLine = 0;              ///< 0 if there is no header
    std::vector<std::string> header; ///< without its corner
    int firstLine = 0;               ///< of the numbers
    int margin = 0;                  ///< empty columns on the left
    bool rowLabels = false;
    int columns = 0; ///< of numbers

    int firstNumber() const { return margin + (rowLabels ? 1 : 0); }
};

CsvDialect likeliestDialect(std::string_view text);

/// Judges the layout from the first rows. Refuses text that has no numbers there.
TableLayout tableLayout(std::string_view text, const ReadOptions& options);

} // namespace attnlab
