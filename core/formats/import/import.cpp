#include "core/formats/import/import.h"

#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/base/split.h"
#include "core/formats/import/import_rules.h"
#include "core/formats/import/weight_readers.h"
#include "core/scene/edits.h"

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
                refuse("the labels have more lines than the limit of {limit}", limits::importedMatrices);
            lines.emplace_back(line);
        }
    return lines;
}

Words wordsOfLine(const std::string& line)
{
    return splitAtAny(line, " \t", limits::importedSide);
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
        if (ofSentences && count != sizeOf(file.parts))
            refuse("{sentences}, but {lines} of words", counted(sizeOf(file.parts), noun::sentence),
                   say(plural("{count} line", "{count} lines"), count));
        if (ofSentences)
            part.*side = {wordsOfLine(lines[i])};
        else if (count == 1 || (isAmong(count, part.stack.leading) && spaced) ||
                 (spaced && count != size && !part.stack.leading.empty()) ||
                 (count != size && isAmong(count, part.stack.leading) &&
                  options.axes.find("sentence") != std::string::npos))
            part.*side = collect(lines, wordsOfLine);
        else
            part.*side = {lines};
    }
    return taken;
}

/// A tool may not print its end mark, and generate() never reads the word that it wrote last.
void fitEnds(WeightArray& part, const std::string& endMark)
{
    const auto [rows, cols] = endMark.empty() ? std::pair<UsedRange, UsedRange>() : usedRanges(part.stack.matrices);
    for (const auto& [lists, size, used] : {std::tuple(&part.queries, part.stack.rows(), rows.size()),
                                            std::tuple(&part.keys, part.stack.cols(), cols.size())})
        for (Words& words : *lists)
            if (!endMark.empty() && (sizeOf(words) + 1 == size || sizeOf(words) + 1 == used))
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
        axes.push_back(
            counted(sizeOf(stacks), first.name.starts_with("sentence") && first.name.find('/') == std::string::npos
                                        ? noun::sentence
                                        : plural("{count} part", "{count} parts")));
    if (first.leading.size() > 1)
        axes.push_back(counted(first.leading[0], noun::layer));
    if (!first.leading.empty())
        axes.push_back(counted(first.leading.back(), noun::head));
    std::string size = counted(rows, noun::row) + " × " + counted(cols, noun::column);
    if (differ)
        size = say("up to {size}", size);
    return axes.empty() ? size : say("{matrices} of {size}", listed(axes, " × "), size);
}

} // namespace

Import importWeights(WeightFile file, const ImportOptions& options, const std::string& name)
{
    if (!file.labelFault.empty() && options.queries.empty() && options.keys.empty())
        refuse("{cause}; or give labels instead, with --keys and --queries", file.labelFault);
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
    for (const auto& [side, text] :
         {std::pair(&WeightArray::queries, &options.queries), std::pair(&WeightArray::keys, &options.keys)})
        if (const Words lines = labelLines(*text); !lines.empty() && !giveLabels(file, side, lines, options))
            notes +=
                " " + (side == &WeightArray::queries
                           ? say("The file names its rows, and its names come first; --relabel replaces them.")
                           : say("The file names its columns, and its names come first; --relabel replaces them."));

    Import result;
    std::vector<WeightStack> stacks;
    for (WeightArray& part : file.parts) {
        joinStepAxis(part);
        fitEnds(part, file.endMark);
        result.axes = settledAxes(part, options.axes);
        std::ranges::move(bySentence(std::move(part), result.axes), std::back_inserter(stacks));
    }
    result.summary = options.transpose ? say("Read as {format}, transposed: {size}.", file.format, sizeInWords(stacks))
                                       : say("Read as {format}: {size}.", file.format, sizeInWords(stacks));
    if (options.trimPadding) {
        int rows = 0;
        for (WeightStack& stack : stacks) {
            const Dropped dropped =
                stack.name.empty() ? trimPadding(stack) : within(stack.name, [&] { return trimPadding(stack); });
            rows += dropped.rows;
            if (dropped.labels > 0 && notes.size() < 400)
                notes +=
                    " " +
                    say(plural("{name} is longer than the array, which has no weights for its last {count} word.",
                               "{name} is longer than the array, which has no weights for its last {count} words."),
                        stack.name.empty() ? say("The sentence") : shortened(stack.name, 40), dropped.labels);
        }
        if (rows > 0)
            notes += " " + say(plural("The padding had {count} row with weights, past the labels.",
                                      "The padding had {count} rows with weights, past the labels."),
                               rows);
        result.summary += " " + say("Trimmed to {size}.", sizeInWords(stacks));
    }
    for (const WeightStack& stack : stacks)
        if (const int count = sizeOf(stack.keys);
            count > 0 && count < stack.cols() && usedRanges(stack.matrices).second.size() == count)
            refuse("{columns}, {labels}: --trim-padding drops the empty ones", counted(stack.cols(), noun::column),
                   counted(count, noun::label));
    if (!stacks[0].layerNumbers.empty() || !stacks[0].headNumbers.empty() || stacks[0].name.starts_with("layer-") ||
        stacks[0].name.starts_with("head-"))
        result.summary += " " + say("Layers and heads count from 1 here.");
    result.summary += notes;
    const std::string source = options.transpose ? say("{file}, transposed", name) : name;
    result.scene = {.title = file.title.empty() ? name : file.title,
                    .source = options.trimPadding ? say("{file}, trimmed", source) : source,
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
        refuse("there are {matrices} matrices, but an input takes one", count);
    const WeightStack& stack = weights.stacks().front();
    const Matrix& numbers = stack.matrices[0];
    for (int r = 0; r < numbers.rows(); ++r)
        for (int c = 0; c < numbers.cols(); ++c)
            if (!std::isfinite(numbers(r, c)))
                refuse("row {row}, column {column} is {number}, but an input needs finite numbers", r + 1, c + 1,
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
    const std::string input = keys[choiceIndex(say("matrix"), key, keys)];
    replaceInput(scene, input, oneTable(weights));
    checkScene(scene);
}

} // namespace attnlab
