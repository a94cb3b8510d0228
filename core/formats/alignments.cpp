#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/base/split.h"
#include "core/formats/weight_readers.h"

namespace attnlab {
namespace {

constexpr std::string_view alignmentBars = "|||";

/// The fields of a sentence's first line; fewer than four if it is no such line.
std::vector<std::string_view> alignmentFields(std::string_view line)
{
    if (line.find(alignmentBars) == std::string_view::npos)
        return {};
    std::vector<std::string_view> fields = firstFields(line, alignmentBars, 5);
    std::transform(fields.begin(), fields.end(), fields.begin(), trimmed);
    return fields;
}

void addAlignmentRow(std::string_view line, Matrix& weights)
{
    const std::vector<std::string> cells = splitAtAny(line, " \t", limits::importedSide);
    if (weights.rows() > 0 && sizeOf(cells) != weights.cols())
        refuse("{}, but the rows above have {}", counted(sizeOf(cells), "number"), weights.cols());
    if (weights.rows() == limits::importedSide)
        refuse("the sentence has more rows than the limit of {}", limits::importedSide);
    Matrix row(1, sizeOf(cells));
    for (int c = 0; c < row.cols(); ++c) {
        const std::optional<double> value = cellNumber(cells[c], false);
        if (!value)
            refuse("column {}: {} is not a number", c + 1, inQuotes(cells[c]));
        row(0, c) = *value;
    }
    weights.appendRows(row);
}

/// `sizes` are the columns and rows that the first line declares; OpenNMT leaves them at 0.
void finishSentence(WeightStack& sentence, std::string_view sizes, ImportBudget& budget)
{
    if (sentence.rows() == 0)
        refuse("the sentence has no weights");
    budget.spend({std::uint64_t(sentence.rows()), std::uint64_t(sentence.cols())});
    if (const std::vector<std::string> declared = splitAtAny(sizes, " \t", 8);
        declared.size() == 2 && declared[0] != "0" &&
        declared != std::vector{std::to_string(sentence.cols()), std::to_string(sentence.rows())})
        refuse("it declares {} columns and {} rows, but {} and {} follow", shortened(declared[0], 12),
               shortened(declared[1], 12), sentence.cols(), sentence.rows());
    // Nematus has a row and a column for the end of the sentence, but no word.
    for (const auto& [labels, size] :
         {std::pair(&sentence.queries, sentence.rows()), std::pair(&sentence.keys, sentence.cols())})
        if (sizeOf(*labels) + 1 == size)
            labels->emplace_back("</s>");
    requireLabelCount(sentence.rows(), "row", sentence.queries);
    requireLabelCount(sentence.cols(), "column", sentence.keys);
}

} // namespace

bool isAlignmentText(std::string_view text)
{
    const std::vector<std::string_view> fields = alignmentFields(takeLine(text));
    return fields.size() >= 4 && !fields[0].empty() && cellNumber(fields[0], false);
}

WeightFile parseAlignments(std::string_view text)
{
    WeightFile file{"Nematus or OpenNMT alignments"};
    ImportBudget budget;
    int headerLine = 0;
    std::string_view sizes;
    const auto finish = [&] {
        if (headerLine > 0)
            within(fmt::format("line {}", headerLine), [&] { finishSentence(file.stacks.back(), sizes, budget); });
    };
    for (int number = 1; !text.empty(); ++number) {
        const std::string_view line = trimmed(takeLine(text));
        if (line.empty())
            continue;
        const std::vector<std::string_view> fields = alignmentFields(line);
        if (fields.size() >= 4)
            finish();
        within(fmt::format("line {}", number), [&] {
            if (fields.size() < 4 && headerLine == 0)
                refuse("expected “id ||| target ||| score ||| source ||| sizes”");
            if (fields.size() < 4)
                return addAlignmentRow(line, file.stacks.back().matrices[0]);
            headerLine = number;
            sizes = fields.size() > 4 ? fields[4] : "";
            file.stacks.push_back({.name = fmt::format("sentence-{}", file.stacks.size() + 1),
                                   .matrices = {Matrix()},
                                   .queries = splitAtAny(fields[1], " \t", limits::importedSide),
                                   .keys = splitAtAny(fields[3], " \t", limits::importedSide)});
        });
    }
    finish();
    if (file.stacks.empty())
        refuse("is empty");
    return file;
}

} // namespace attnlab
