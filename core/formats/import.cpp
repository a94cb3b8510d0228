#include "core/formats/import.h"

#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/base/split.h"
#include "core/formats/import_rules.h"
#include "core/formats/weight_readers.h"
#include "core/scene/edits.h"
#include "core/text/unicode.h"

#include <fmt/ranges.h>

#include <cmath>

namespace attnlab {
namespace {

using Words = std::vector<std::string>;

/// The non-empty lines of a text of labels.
Words labelLines(std::string_view text)
{
    Words lines;
    while (!text.empty())
        if (const std::string_view line = trimmed(takeLine(text)); !line.empty()) {
            if (sizeOf(lines) == limits::importedMatrices)
                refuse("the labels have more lines than the limit of {}", limits::importedMatrices);
            lines.emplace_back(line);
        }
    return lines;
}

/// Tokens are split at spaces. Only if that does not fit is punctuation split off, as in a typed sentence.
Words wordsOfLine(const std::string& line, const std::vector<int>& fitting)
{
    Words tokens = splitAtAny(line, " \t", limits::importedSide);
    Words words = splitWords(line);
    if (!isAmong(sizeOf(words), fitting))
        std::erase(words, ",");
    return isAmong(sizeOf(tokens), fitting) || !isAmong(sizeOf(words), fitting) ? tokens : words;
}

bool hasNames(const LabelLists& lists)
{
    return !lists.empty() && !countsUp(lists[0]);
}

/// Puts the user's labels on one side of every part that has none. Returns whether any part took them.
bool giveLabels(WeightFile& file, LabelLists WeightArray::*side, const Words& lines, const ImportOptions& options)
{
    const int count = sizeOf(lines);
    const bool rows = side == &WeightArray::queries;
    const bool spaced =
        std::ranges::any_of(lines, [](const std::string& line) { return line.find(' ') != std::string::npos; });
    const bool ofSentences =
        file.parts.size() > 1 && (file.parts[0].stack.name.empty() || file.parts[0].stack.name.starts_with("sentence"));
    bool taken = false;
    for (int i = 0; i < sizeOf(file.parts); ++i) {
        WeightArray& part = file.parts[i];
        if (hasNames(part.*side) && !options.relabel)
            continue;
        taken = true;
        const int size = rows ? part.stack.rows() : part.stack.cols();
        const auto [usedRows, usedCols] =
            options.trimPadding ? usedRanges(part.stack.matrices) : std::pair<UsedRange, UsedRange>();
        const auto split = [&, used = (rows ? usedRows : usedCols).size()](const std::string& line) {
            return wordsOfLine(line, {size, used});
        };
        if (ofSentences && count != sizeOf(file.parts))
            refuse("{}, but {} of words", counted(sizeOf(file.parts), "sentence"), counted(count, "line"));
        if (ofSentences)
            part.*side = {split(lines[i])};
        else if (count == 1 || (isAmong(count, part.stack.leading) && spaced) ||
                 (spaced && count != size && !part.stack.leading.empty()) ||
                 (count != size && isAmong(count, part.stack.leading) &&
                  options.axes.find("sentence") != std::string::npos))
            part.*side = collect(lines, split);
        else
            part.*side = {lines};
    }
    return taken;
}

/// A tool may not print its end mark, and generate() never reads the word that it wrote last.
void fitEnds(WeightArray& part, const std::string& endMark)
{
    for (const auto& [lists, size] :
         {std::pair(&part.queries, part.stack.rows()), std::pair(&part.keys, part.stack.cols())})
        for (Words& words : *lists)
            if (!endMark.empty() && sizeOf(words) + 1 == size)
                words.push_back(endMark);
            else if (part.stepped && sizeOf(words) == size + 1)
                words.pop_back();
}

/// "2 sentences × 6 layers × 12 heads of 8 × 8", with the largest sizes if they differ.
std::string sizeInWords(const std::vector<WeightStack>& stacks)
{
    const WeightStack& first = stacks.front();
    int rows = 0;
    int cols = 0;
    bool differ = false;
    for (const WeightStack& stack : stacks) {
        rows = std::max(rows, stack.rows());
        cols = std::max(cols, stack.cols());
        differ = differ || stack.rows() != first.rows() || stack.cols() != first.cols();
    }
    Words axes;
    if (stacks.size() > 1)
        axes.push_back(counted(
            sizeOf(stacks),
            first.name.starts_with("sentence") && first.name.find('/') == std::string::npos ? "sentence" : "part"));
    if (first.leading.size() > 1)
        axes.push_back(counted(first.leading[0], "layer"));
    if (!first.leading.empty())
        axes.push_back(counted(first.leading.back(), "head"));
    return fmt::format("{}{}{}{} × {}", fmt::join(axes, " × "), axes.empty() ? "" : " of ", differ ? "up to " : "",
                       counted(rows, "row"), counted(cols, "column"));
}

} // namespace

Import importWeights(WeightFile file, const ImportOptions& options, const std::string& name)
{
    if (!file.labelFault.empty() && options.queries.empty() && options.keys.empty())
        refuse("{}; or give labels instead, with --keys and --queries", file.labelFault);
    for (WeightArray& part : file.parts) {
        for (LabelLists* lists : {&part.queries, &part.keys})
            if (!file.labelFault.empty() || (lists->size() == 1 && lists->front().empty()))
                lists->clear();
        if (options.transpose) {
            part.stack.transpose();
            part.queries.swap(part.keys);
        }
    }
    std::string notes;
    for (const auto& [side, text, unit] : {std::tuple(&WeightArray::queries, &options.queries, "rows"),
                                           std::tuple(&WeightArray::keys, &options.keys, "columns")})
        if (const Words lines = labelLines(*text); !lines.empty() && !giveLabels(file, side, lines, options))
            notes += fmt::format(" The file names its {}, and its names come first; --relabel replaces them.", unit);

    Import result;
    std::vector<WeightStack> stacks;
    for (WeightArray& part : file.parts) {
        fitEnds(part, file.endMark);
        result.axes = settledAxes(part, options.axes);
        std::ranges::move(bySentence(std::move(part), result.axes), std::back_inserter(stacks));
    }
    result.summary =
        fmt::format("Read as {}{}: {}.", file.format, options.transpose ? ", transposed" : "", sizeInWords(stacks));
    if (options.trimPadding) {
        for (WeightStack& stack : stacks)
            if (const int cut =
                    stack.name.empty() ? trimPadding(stack) : within(stack.name, [&] { return trimPadding(stack); });
                cut > 0 && notes.size() < 400)
                notes +=
                    fmt::format(" {} is longer than the array, which has no weights for its last {}.",
                                stack.name.empty() ? "The sentence" : shortened(stack.name, 40), counted(cut, "word"));
        result.summary += fmt::format(" Trimmed to {}.", sizeInWords(stacks));
    }
    for (const WeightStack& stack : stacks)
        if (const int count = sizeOf(stack.keys);
            count > 0 && count < stack.cols() && usedRanges(stack.matrices).second.size() == count)
            refuse("{}, {}: --trim-padding drops the empty ones", counted(stack.cols(), "column"),
                   counted(count, "label"));
    if (!stacks[0].layerNumbers.empty() || !stacks[0].headNumbers.empty() || stacks[0].name.starts_with("layer-") ||
        stacks[0].name.starts_with("head-"))
        result.summary += " Layers and heads count from 1 here.";
    result.summary += notes;
    result.scene = {.title = file.title.empty() ? name : file.title,
                    .source =
                        name + (options.transpose ? ", transposed" : "") + (options.trimPadding ? ", trimmed" : ""),
                    .origin = Origin::Imported,
                    .model = "imported",
                    .imported = ImportedWeights(std::move(stacks))};
    return result;
}

Table oneTable(const ImportedWeights& weights)
{
    int count = 0;
    for (const WeightStack& stack : weights.stacks())
        count += sizeOf(stack.matrices);
    if (count != 1)
        refuse("there are {} matrices, but an input takes one", count);
    const WeightStack& stack = weights.stacks().front();
    const Matrix& numbers = stack.matrices[0];
    for (int r = 0; r < numbers.rows(); ++r)
        for (int c = 0; c < numbers.cols(); ++c)
            if (!std::isfinite(numbers(r, c)))
                refuse("row {}, column {} is {}, but an input needs finite numbers", r + 1, c + 1,
                       numberText(numbers(r, c), 0));
    return {stack.queries, numbers};
}

void loadInput(Scene& scene, const std::string& key, const ImportedWeights& weights)
{
    Words keys;
    for (const InputSpec& spec : layoutOf(scene).inputs)
        if (spec.kind != InputSpec::Kind::Words)
            keys.push_back(spec.key);
    if (keys.empty())
        refuse("this scene has no matrix to load into");
    const std::string input = keys[choiceIndex("matrix", key, keys)];
    replaceInput(scene, input, oneTable(weights));
    checkScene(scene);
}

} // namespace attnlab
