#include "core/formats/import.h"

#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/base/split.h"
#include "core/scene/edits.h"
#include "core/text/unicode.h"

#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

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

/// The rows and columns up to the last that has a weight. Padding is 0 or NaN.
std::pair<int, int> usedSize(std::span<const Matrix> matrices)
{
    int rows = 1;
    int cols = 1;
    for (const Matrix& matrix : matrices)
        for (int r = 0; r < matrix.rows(); ++r)
            for (int c = 0; c < matrix.cols(); ++c)
                if (matrix(r, c) != 0 && !std::isnan(matrix(r, c))) {
                    rows = std::max(rows, r + 1);
                    cols = std::max(cols, c + 1);
                }
    return {rows, cols};
}

/// The first axis counts sentences if there is a line of words for each, or if each is padded differently.
std::string likeliestAxes(const WeightStack& stack, const ImportOptions& options)
{
    const int count = stack.leading[0];
    const auto hasLineForEach = [&](const std::string& text) {
        return count > 1 && sizeOf(labelLines(text)) == count && trimmed(text).find(' ') != std::string_view::npos;
    };
    const auto part = [&](int i) {
        const std::size_t each = stack.matrices.size() / count;
        return usedSize(std::span(stack.matrices).subspan(i * each, each));
    };
    bool sentences = hasLineForEach(options.queries) || hasLineForEach(options.keys);
    if (stack.leading.size() == 3) // transformers stacks its layers outside a batch, often of one
        return !sentences && stack.leading[1] == 1 && count > 1 ? "layer,sentence,head" : "sentence,layer,head";
    // A sharp head may leave out the last keys, but only padding leaves out rows, or keys of every matrix.
    const auto [rows, cols] = count > 1 ? part(0) : std::pair(0, 0);
    for (int i = 1; i < count && !sentences; ++i)
        if (const auto other = part(i); other != std::pair(rows, cols))
            sentences = other.first != rows || std::max(other.second, cols) < stack.cols();
    return stack.leading.size() == 1 ? (sentences ? "sentence" : "head") : sentences ? "sentence,head" : "layer,head";
}

/// One stack for each sentence, with the layers before the heads.
std::vector<WeightStack> bySentence(WeightStack whole, const std::string& axes)
{
    const auto strideAndSize = [&](const char* name) {
        const std::size_t at = axes.find(name);
        if (at == std::string::npos)
            return std::pair(0, 1);
        const auto axis = std::count(axes.begin(), axes.begin() + static_cast<std::ptrdiff_t>(at), ',');
        return std::pair(std::accumulate(whole.leading.begin() + axis + 1, whole.leading.end(), 1, std::multiplies<>()),
                         whole.leading[axis]);
    };
    const auto [sentenceStride, sentences] = strideAndSize("sentence");
    const auto [layerStride, layers] = strideAndSize("layer");
    const auto [headStride, heads] = strideAndSize("head");
    std::vector<WeightStack> stacks;
    for (int s = 0; s < sentences; ++s) {
        WeightStack& stack = stacks.emplace_back(WeightStack{
            sentences > 1 ? fmt::format("sentence-{}", s + 1) : whole.name, {}, {}, whole.queries, whole.keys});
        if (layerStride > 0)
            stack.leading.push_back(layers);
        if (layerStride > 0 || headStride > 0)
            stack.leading.push_back(heads);
        for (int layer = 0; layer < layers; ++layer)
            for (int head = 0; head < heads; ++head)
                stack.matrices.push_back(
                    std::move(whole.matrices[s * sentenceStride + layer * layerStride + head * headStride]));
    }
    return stacks;
}

/// Tokens are split at spaces. Only if that does not fit is punctuation split off, as in a typed sentence.
/// `used` is the size without any padding that will be trimmed.
Words wordsOfLine(const std::string& line, int size, int used)
{
    const auto fits = [&](const Words& words) { return sizeOf(words) == size || sizeOf(words) == used; };
    Words tokens = splitAtAny(line, " \t", limits::importedSide);
    if (fits(tokens))
        return tokens;
    Words words = splitWords(line);
    if (fits(words))
        return words;
    std::erase(words, ",");
    return fits(words) ? words : tokens;
}

/// The labels that a text gives to stack `index` of `count`.
Words givenLabels(const Words& lines, int index, int count, int size, int used)
{
    if (lines.size() == 1 ||
        (count > 1 && sizeOf(lines) == count && (count != size || lines[0].find(' ') != std::string::npos)))
        return wordsOfLine(lines[lines.size() == 1 ? 0 : index], size, used);
    if (count > 1 && sizeOf(lines) != size)
        refuse("{}, {} of labels", counted(count, "sentence"), counted(sizeOf(lines), "line"));
    return lines;
}

/// Fewer labels than cells say where the sentence ends. Otherwise pad tokens and empty cells do.
int lengthWithoutPadding(const Words& labels, int size, int used)
{
    if (!labels.empty() && sizeOf(labels) != size)
        return std::min(sizeOf(labels), size);
    const auto isPad = [](const std::string& label) {
        return sameName(label, "[pad]") || sameName(label, "<pad>") || label == "<blank>";
    };
    int length = used;
    while (length > 1 && !labels.empty() && isPad(labels[length - 1]))
        --length;
    return length;
}

void trimPadding(WeightStack& stack, int usedRows, int usedCols)
{
    const int rows = lengthWithoutPadding(stack.queries, stack.rows(), usedRows);
    const int cols = lengthWithoutPadding(stack.keys, stack.cols(), usedCols);
    if (sizeOf(stack.queries) == stack.rows())
        stack.queries.resize(rows);
    if (sizeOf(stack.keys) == stack.cols())
        stack.keys.resize(cols);
    for (Matrix& matrix : stack.matrices)
        matrix = Matrix(matrix.span().middleRows(0, rows).middleCols(0, cols));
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
        axes.push_back(counted(sizeOf(stacks), first.name.starts_with("sentence") ? "sentence" : "part"));
    if (first.leading.size() > 1)
        axes.push_back(counted(first.leading[0], "layer"));
    if (!first.leading.empty())
        axes.push_back(counted(first.leading.back(), "head"));
    return fmt::format("{}{}{}{} × {}", fmt::join(axes, " × "), axes.empty() ? "" : " of ", differ ? "up to " : "",
                       counted(rows, "row"), counted(cols, "column"));
}

} // namespace

std::vector<std::string> axisChoices(const WeightFile& file)
{
    const std::size_t count = file.stacks.size() == 1 ? file.stacks[0].leading.size() : 0;
    if (count == 3)
        return {"sentence,layer,head", "layer,sentence,head", "layer,head,sentence",
                "sentence,head,layer", "head,sentence,layer", "head,layer,sentence"};
    if (count == 2)
        return {"layer,head", "sentence,head", "sentence,layer", "head,layer", "layer,sentence", "head,sentence"};
    return count == 1 ? Words{"head", "layer", "sentence"} : Words();
}

Import importWeights(WeightFile file, const ImportOptions& options, const std::string& name)
{
    Import result;
    std::vector<WeightStack> stacks;
    if (const Words choices = axisChoices(file); !choices.empty()) {
        result.axes = options.axes.empty() ? likeliestAxes(file.stacks[0], options)
                                           : choices[choiceIndex("order of leading axes", options.axes, choices)];
        stacks = bySentence(std::move(file.stacks[0]), result.axes);
    } else if (!options.axes.empty()) {
        refuse("has no leading axes to name {}", inQuotes(options.axes));
    } else {
        stacks = std::move(file.stacks);
    }
    result.summary = fmt::format("Read as {}: {}.", file.format, sizeInWords(stacks));

    const Words queries = labelLines(options.queries);
    const Words keys = labelLines(options.keys);
    for (int i = 0; i < sizeOf(stacks); ++i) {
        WeightStack& stack = stacks[i];
        if (options.transpose)
            stack.transpose();
        const auto [rows, cols] =
            options.trimPadding ? usedSize(stack.matrices) : std::pair(stack.rows(), stack.cols());
        if (!queries.empty())
            stack.queries = givenLabels(queries, i, sizeOf(stacks), stack.rows(), rows);
        if (!keys.empty())
            stack.keys = givenLabels(keys, i, sizeOf(stacks), stack.cols(), cols);
        if (options.trimPadding)
            trimPadding(stack, rows, cols);
    }
    if (options.transpose || options.trimPadding)
        result.summary += fmt::format(" {} to {}.",
                                      !options.trimPadding ? "Transposed"
                                      : options.transpose  ? "Transposed and trimmed"
                                                           : "Trimmed",
                                      sizeInWords(stacks));
    result.scene = {.title = file.title.empty() ? name : file.title,
                    .source =
                        name + (options.transpose ? ", transposed" : "") + (options.trimPadding ? ", trimmed" : ""),
                    .origin = Origin::Imported,
                    .model = "imported",
                    .imported = ImportedWeights(std::move(stacks))};
    return result;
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
    int count = 0;
    for (const WeightStack& stack : weights.stacks())
        count += sizeOf(stack.matrices);
    if (count != 1)
        refuse("there are {} matrices, but {} takes one", count, input);
    const WeightStack& stack = weights.stacks().front();
    const Matrix& numbers = stack.matrices[0];
    for (int r = 0; r < numbers.rows(); ++r)
        for (int c = 0; c < numbers.cols(); ++c)
            if (!std::isfinite(numbers(r, c)))
                refuse("row {}, column {} is {}, but {} needs finite numbers", r + 1, c + 1,
                       numberText(numbers(r, c), 0), input);
    replaceInput(scene, input, {stack.queries, numbers});
    checkScene(scene);
}

} // namespace attnlab
