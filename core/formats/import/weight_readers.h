#pragma once

#include "core/files/csv.h"
#include "core/formats/import/weight_file.h"
#include "core/formats/json_node.h"

// The readers that parseWeightFile chooses among.

namespace attnlab {

/// Delimited text, with or without a title, a header and row labels. Refusals name the line.
WeightFile parseTable(std::string_view text, const ReadOptions& options);

/// The arrays and words of a NumPy archive, or of a safetensors file.
WeightFile parseNpz(std::string_view bytes, const std::string& array);
WeightFile parseTensors(std::string_view bytes, const std::string& array);

/// Nested lists, an object with weights and tokens, BertViz's data, or what `attnlab run --json` prints.
WeightFile parseJsonWeights(std::string_view text, const std::string& array);

/// Brackets as Python, NumPy, PyTorch, TensorFlow and MATLAB print them. Nothing if the text is no such print-out.
std::optional<WeightFile> parsePrintOut(std::string_view text, const std::string& array);

/// What Nematus, OpenNMT, Marian and fairseq write for each sentence. Nothing if the text is none of those.
std::optional<WeightFile> parseAlignments(std::string_view text);

/// Counting brackets is many times faster than parsing, so a matrix that is too long is refused at once.
void requireFewNestedRows(std::string_view text);

/// Nested lists of numbers. The rows may grow, and the outer list may hold the steps of generate().
WeightArray nestedArray(const JsonNode& list, ImportBudget& budget);

/// A list of labels, or a list of such lists.
LabelLists labelLists(const JsonNode& list);

/// Arrays of one size along a new first axis or, if they are the steps of generate(), each one's rows below the last's.
/// Their sizes tell which, unless they are known to be `steps`.
WeightArray joinedArrays(std::vector<WeightArray> arrays, ImportBudget& budget, bool steps = false);

/// What an archive or a JSON object holds under names.
struct NamedContents {
    struct Array {
        std::string name;
        int axes = 0;
        char kind = 'f'; ///< as NumPy has it
        std::function<WeightArray(ImportBudget&)> read;
    };
    struct Words {
        std::string name;
        LabelLists lists;
        std::string fault; ///< why it cannot be read
    };
    std::vector<Array> arrays;
    std::vector<Words> words;
};

/// The weights among them, or the array chosen, with the words that label them.
WeightFile weightsAmong(NamedContents contents, const std::string& chosen, ImportBudget& budget);

/// Such as "layer-2/head-5", for a file's own numbers. A list that has −1 among them is left out.
std::vector<std::string> placeNames(const std::vector<int>& layers, const std::vector<int>& heads);

/// Whether names such as "query" and "source" say, in this order, the rows and the columns.
bool namesRowsAndColumns(const std::string& first, const std::string& second);

/// Whether a name such as "attn" or "cross_attentions" says that its array holds weights.
bool namesWeights(const std::string& name);

constexpr Phrase workbookAdvice =
    phrase("Copy the cells and paste them into the window, or save the sheet as “CSV UTF-8”");

constexpr std::string_view npyMagic = "\x93NUMPY";
/// A header lies within this many bytes; NumPy itself reads none longer than 10,000.
constexpr std::size_t longestNpyHeader = 10240;

struct NpyHeader {
    std::string type; ///< as NumPy writes it, such as "<f4"; "structured" for a list of fields
    char kind = 0;    ///< f, i, u, b, U, c, O, …; B stands for bfloat16
    int width = 0;    ///< bytes in a number, or characters in a text
    bool bigEndian = false;
    bool fortranOrder = false;
    std::vector<std::uint64_t> shape;
    std::size_t dataStart = 0;

    bool holdsNumbers() const;
    /// Whether the axes are generate()'s steps, layers, sentences and heads, and then a single row.
    bool holdsSteps() const { return shape.size() == 6 && shape[0] > 1 && shape[4] == 1; }
    /// The shape as it is read: with those steps as the rows.
    std::vector<std::uint64_t> joinedShape() const;
    /// Refuses an array of anything but plain numbers, saying what it holds.
    void requireNumbers() const;
    /// The length of the whole file. The shape must have passed an ImportBudget.
    std::size_t fileSize() const;
};

NpyHeader parseNpyHeader(std::string_view bytes);
/// Floats of 16 to 64 bits, integers and booleans. A vector is one row.
WeightFile parseNpy(std::string_view bytes);
/// The numbers that a header describes. It need not have come from these bytes.
WeightArray storedArray(const NpyHeader& header, std::string_view bytes, ImportBudget& budget);

/// A list or a table of texts.
LabelLists parseNpyWords(std::string_view bytes);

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
    int numbering = 0;               ///< columns after those that only number the rows
    bool pairs = false;              ///< a line has two labels and their weight
    bool rowLabels = false;
    int columns = 0; ///< of numbers

    int firstNumber() const { return margin + numbering + (pairs ? 2 : rowLabels ? 1 : 0); }
};

/// 0, 1, 2, … or 1, 2, 3, …, as pandas and R number what has no name.
bool countsUp(std::span<const std::string> cells);

/// Judges the layout from the first rows. Refuses text that has no numbers there.
TableLayout tableLayout(std::string_view text, const ReadOptions& options);

} // namespace attnlab
