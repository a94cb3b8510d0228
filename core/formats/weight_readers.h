#pragma once

#include "core/files/csv.h"
#include "core/formats/weight_file.h"

// The readers that parseWeightFile chooses among.

namespace attnlab {

/// Delimited text, with or without a title, a header and row labels. Refusals name the line.
WeightFile parseTable(std::string_view text, const ReadOptions& options);

/// One array of a NumPy archive: the one named, or else the likeliest. Arrays of words that fit become its labels.
WeightFile parseNpz(std::string_view bytes, const std::string& array);

/// Nested lists, an object with weights and tokens, BertViz's data, or what `attnlab run --json` prints.
WeightFile parseJsonWeights(std::string_view text);

/// Whether the first line is "id ||| target ||| score ||| source ||| sizes".
bool isAlignmentText(std::string_view text);
/// Nematus's and OpenNMT's text: for each sentence such a line, then a row of weights for each target word.
WeightFile parseAlignments(std::string_view text);

constexpr std::string_view npyMagic = "\x93NUMPY";
/// A header lies within this many bytes; NumPy itself reads none longer than 10,000.
constexpr std::size_t longestNpyHeader = 10240;

struct NpyHeader {
    std::string type; ///< as NumPy writes it, such as "<f4"; "structured" for a list of fields
    char kind = 0;    ///< f, i, u, b, U, c, O, …
    int width = 0;    ///< bytes in a number, or characters in a text
    bool bigEndian = false;
    bool fortranOrder = false;
    std::vector<std::uint64_t> shape;
    std::size_t dataStart = 0;

    bool holdsNumbers() const;
    /// Refuses an array of anything but plain numbers, saying what it holds.
    void requireNumbers() const;
    /// The length of the whole file. The shape must have passed an ImportBudget.
    std::size_t fileSize() const;
};

NpyHeader parseNpyHeader(std::string_view bytes);
/// Floats of 16 to 64 bits, integers and booleans. A vector is one row.
WeightFile parseNpy(std::string_view bytes);
/// The words of a one-dimensional array of kind U.
std::vector<std::string> parseNpyWords(std::string_view bytes);

/// A little-endian float64 array.
std::string npyBytes(const Matrix& numbers);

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
