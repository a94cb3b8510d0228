#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/formats/import/weight_readers.h"
#include "core/text/unicode.h"

#include <boost/algorithm/string/predicate.hpp>

#include <charconv>
#include <cmath>
#include <map>
#include <set>

// Names say which array holds the weights, which arrays are layers, and which words label which axis.

namespace attnlab {
namespace {

using NamedArray = NamedContents::Array;
using NamedWords = NamedContents::Words;

/// Whether a word of the name begins so: "src" in "src_words" and "mySrc", but no "enc" in "french".
bool mentions(const std::string& name, std::initializer_list<const char*> starts)
{
    const auto isLetter = [&](std::size_t at) { return std::isalpha(static_cast<unsigned char>(name[at])) != 0; };
    for (std::size_t at = 0; at < name.size(); ++at)
        if (at == 0 || !isLetter(at - 1) || std::isupper(static_cast<unsigned char>(name[at])) != 0)
            if (std::ranges::any_of(starts, [&](const char* start) {
                    return boost::istarts_with(std::string_view(name).substr(at), start);
                }))
                return true;
    return false;
}

/// The number after a word, as in "layer3_head_7"; −1 if there is none.
int numberAfter(const std::string& name, std::string_view word)
{
    const std::size_t at = lowerCased(name).find(word);
    const std::size_t digit = at == std::string::npos ? at : name.find_first_not_of("_- .", at + word.size());
    int number = -1;
    if (digit != std::string::npos)
        std::from_chars(name.data() + digit, name.data() + name.size(), number);
    return number;
}

/// "encoder", "decoder" or "cross"; empty if the name says none of them.
std::string partNamed(const std::string& name)
{
    const bool encoder = mentions(name, {"enc"});
    const bool decoder = mentions(name, {"dec", "encdec"});
    return mentions(name, {"cross"}) || (encoder && decoder) ? "cross" : encoder ? "encoder" : decoder ? "decoder" : "";
}

/// A file's layers and heads count from 0, as in Python, unless they are exactly 1 to n.
std::vector<int> countedFromOne(const std::vector<int>& numbers)
{
    const std::set<int> distinct(numbers.begin(), numbers.end());
    const bool already = distinct.size() > 1 && *distinct.begin() == 1 && *distinct.rbegin() == sizeOf(distinct);
    return collect(numbers, [&](int number) { return already ? number : number + 1; });
}

/// An array for each step of generate(). Those of the steps of training have more rows, and do not join.
WeightArray joinedSteps(const std::map<int, NamedArray>& members, ImportBudget& budget)
{
    std::vector<WeightArray> steps;
    for (const auto& member : members) {
        ImportBudget ofStep; // their matrices are counted once, when they are joined
        const WeightStack& step = steps.emplace_back(member.second.read(ofStep)).stack;
        if (steps.size() > 1 && step.rows() != 1)
            throw OpenQuestion(say("{arrays} arrays could hold the weights", members.size()),
                               OpenQuestion::About::Array,
                               collect(members, [](const auto& each) { return each.second.name; }));
        ImportBudget().spend({step.matrices.size(), members.size(), std::uint64_t(step.cols())});
    }
    return joinedArrays(std::move(steps), budget, true);
}

/// Adds "layer_#" for layer_0, layer_1, …, "step_#" likewise, and "arr_#" for numpy.savez(file, *attentions). Returns
/// the names of the arrays that such a series holds.
std::vector<std::string> addSeries(std::vector<NamedArray>& arrays)
{
    std::map<std::string, std::map<int, NamedArray>> series;
    for (NamedArray& array : arrays) {
        const std::size_t first = array.name.find_first_of("0123456789");
        const std::size_t length = array.name.find_last_of("0123456789") + 1 - first;
        if (first == std::string::npos || length > 3 || array.kind != 'f' || array.axes < 2 || array.axes > 5)
            continue;
        const int number = std::stoi(array.name.substr(first));
        const std::string stem = std::string(array.name).replace(first, length, "#");
        if (array.name.find_first_not_of("0123456789", first) >= first + length &&
            (mentions(stem, {"layer", "block", "step"}) ||
             (array.axes > 2 && (stem == "#" || stem == "arr_#" || namesWeights(stem)) &&
              !mentions(stem, {"head", "sent", "epoch", "sample", "example"}))))
            series[stem].emplace(number, array);
    }
    std::vector<std::string> held;
    for (const auto& [stem, members] : series) {
        const int axes = members.begin()->second.axes;
        const bool steps = mentions(stem, {"step"}) || axes == 5;
        const bool layers = !steps && (mentions(stem, {"layer", "block"}) || (members.size() > 1 && axes == 4));
        std::vector<int> numbers;
        for (const auto& member : members)
            numbers.push_back(member.first);
        const int offset = countedFromOne(numbers)[0] - numbers[0];
        const auto reader = [steps, layers, offset](const std::map<int, NamedArray>& taken) {
            return [=](ImportBudget& budget) {
                if (steps)
                    return joinedSteps(taken, budget);
                std::vector<WeightArray> each;
                each.reserve(taken.size());
                for (const auto& member : taken)
                    each.push_back(member.second.read(budget));
                WeightArray joined = joinedArrays(std::move(each), budget);
                for (const auto& member : taken)
                    if (layers && !joined.stepped) {
                        joined.axes = "layer";
                        joined.stack.layerNumbers.push_back(member.first + offset);
                    }
                return joined;
            };
        };
        for (const auto& member : members) {
            if (layers)
                arrays[indexOf(arrays, member.second.name, &NamedArray::name)].read = reader({member});
            if (members.size() > 1)
                held.push_back(member.second.name);
        }
        if (members.size() > 1)
            arrays.insert(arrays.begin(), {stem, axes + 1, 'f', reader(members)});
    }
    return held;
}

/// Such as "cross" or "layer-2/head-5".
std::vector<std::string> partNames(const std::vector<NamedArray>& arrays)
{
    const auto numbers = [&](const char* word) {
        return collect(arrays, [&](const NamedArray& array) { return numberAfter(array.name, word); });
    };
    std::vector<std::string> names = placeNames(numbers("layer"), numbers("head"));
    for (int i = 0; i < sizeOf(arrays); ++i)
        if (const std::string part = partNamed(arrays[i].name); !part.empty())
            names[i] = names[i].empty() ? part : part + "/" + names[i];
    return names;
}

/// One array, or several side by side if their names say which part, layer or head each is.
std::vector<NamedArray> likeliestArrays(std::vector<NamedArray> arrays, const std::vector<std::string>& inSeries)
{
    const auto merit = [](const NamedArray& array) {
        const bool text = array.kind == 'U' || array.kind == 'S';
        return std::tuple(!text, namesWeights(array.name) && (array.axes > 1 || array.kind == 'O'), array.kind != 'O',
                          array.axes > 1, array.kind == 'f');
    };
    std::erase_if(arrays, [&](const NamedArray& array) { return isAmong(array.name, inSeries); });
    const auto best = merit(*std::ranges::max_element(arrays, {}, merit));
    std::erase_if(arrays, [&](const NamedArray& array) { return merit(array) != best; });
    const std::vector<std::string> parts = partNames(arrays);
    if (arrays.size() > 1 && std::ranges::any_of(parts, [&](const std::string& part) {
            return part.empty() || std::ranges::count(parts, part) > 1;
        }))
        throw OpenQuestion(say("{arrays} arrays could hold the weights", arrays.size()), OpenQuestion::About::Array,
                           collect(arrays, &NamedArray::name));
    return arrays;
}

enum class Side { Rows, Columns, Either };

/// In an encoder the source's words label both sides, and in a decoder the target's.
std::optional<Side> sideNamed(const std::string& name, const std::string& part)
{
    const std::string own = partNamed(name);
    const bool target =
        own == "decoder" ||
        (own.empty() && mentions(name, {"quer", "target", "tgt", "trg", "row", "output", "left", "index"}));
    const bool source = !target && (own == "encoder" || mentions(name, {"key", "source", "src", "col", "right"}));
    if (!target && !source)
        return Side::Either;
    if (part == "encoder" || part == "decoder")
        return target == (part == "decoder") ? std::optional(Side::Either) : std::nullopt;
    return target ? Side::Rows : Side::Columns;
}

/// Gives each side the list that is named for it, or else the only one of its length. Returns what is in the way.
std::string labelFrom(const std::vector<NamedWords>& words, const std::string& part, WeightArray& array)
{
    const int rows = array.stack.rows();
    const int cols = array.stack.cols();
    const auto fits = [&](const LabelLists& lists, int size) {
        return !lists.empty() && (sizeOf(lists[0]) == size || (array.stepped && sizeOf(lists[0]) == size + 1));
    };
    std::vector<const NamedWords*> unplaced;
    for (const NamedWords& list : words)
        if (sideNamed(list.name, part) && list.name != "axes")
            unplaced.push_back(&list);
    const std::vector<const NamedWords*> all = unplaced;
    for (const auto& [side, labels, size] :
         {std::tuple(Side::Rows, &array.queries, rows), std::tuple(Side::Columns, &array.keys, cols)}) {
        std::vector<const NamedWords*> best;
        int most = 1;
        for (const NamedWords* list : all) {
            const std::optional<Side> named = sideNamed(list->name, part);
            const bool fitting = fits(list->lists, size);
            // Beside the target's words, "tokens" are the source's. A list of another length may lack its padding.
            const bool own = sideNamed(list->name, "") != Side::Either;
            const int claim = named == side           ? (fitting ? 5 : 4)
                              : named != Side::Either ? 0
                              : fitting ? 2 + (own || (mentions(list->name, {"token"}) && all.size() > 2 &&
                                                       part != "decoder" && part != "encoder")
                                                   ? 1
                                                   : 0)
                              : all.size() == 1 && rows == cols ? 1
                                                                : 0;
            if (claim > most)
                best.clear();
            if (claim >= most && list->fault.empty())
                best.push_back(list);
            most = std::max(most, claim);
        }
        if (best.size() > 1 && best[0]->lists != best[1]->lists)
            return side == Side::Rows
                       ? say("{first} and {second} could both label the rows. Save them as “queries” and “keys”",
                             inQuotes(best[0]->name), inQuotes(best[1]->name))
                       : say("{first} and {second} could both label the columns. Save them as “queries” and “keys”",
                             inQuotes(best[0]->name), inQuotes(best[1]->name));
        *labels = best.empty() ? LabelLists() : best[0]->lists;
        std::erase_if(unplaced, [&](const NamedWords* list) { return isAmong(list, best); });
    }
    if (part == "cross" && all.size() == 1 && !array.queries.empty() && !array.keys.empty())
        return say("{name} could be the source’s words or the target’s. Save it as “source” or “target”",
                   inQuotes(all[0]->name));
    if (rows != cols && fits(array.queries, cols) && fits(array.keys, rows)) // the matrix was saved source by target
        array.queries.swap(array.keys);
    if (unplaced.empty() || (!array.queries.empty() && !array.keys.empty()))
        return {};
    const NamedWords& list = *unplaced[0];
    return !list.fault.empty() ? inQuotes(list.name) + " " + list.fault
                               : say(plural("{list} has {count} word, but the matrices are {rows} × {columns}",
                                            "{list} has {count} words, but the matrices are {rows} × {columns}"),
                                     inQuotes(list.name), sizeOf(list.lists[0]), rows, cols);
}

/// Short arrays beside the weights say which layers and heads those are, and how many sentences the batch had.
void numberFrom(const std::vector<NamedArray>& arrays, WeightArray& array)
{
    const std::vector<int>& leading = array.stack.leading;
    for (const NamedArray& each : arrays) {
        const bool batch =
            each.axes == 2 && (sameName(each.name, "input_ids") || sameName(each.name, "attention_mask"));
        const bool layers = mentions(each.name, {"layer"});
        Matrix numbers;
        ImportBudget own;
        if ((!batch && (each.axes != 1 || !mentions(each.name, {"layer", "head"}))) ||
            !refusalOf([&] { numbers = each.read(own).stack.matrices[0]; }).empty())
            continue;
        if (batch && isAmong(numbers.rows(), leading))
            array.sentences = numbers.rows();
        std::vector<int> places;
        for (const double number : numbers.values())
            if (number >= 0 && number <= limits::importedMatrices && number == std::round(number) && !batch &&
                !isAmong(number, places))
                places.push_back(static_cast<int>(number));
        if (batch || sizeOf(places) != numbers.cols() || !isAmong(numbers.cols(), leading))
            continue;
        (layers ? array.stack.layerNumbers : array.stack.headNumbers) = countedFromOne(places);
        if (leading.size() == 1)
            array.axes = layers ? "layer" : "head";
    }
}

} // namespace

std::vector<std::string> placeNames(const std::vector<int>& layers, const std::vector<int>& heads)
{
    std::vector<std::string> names(layers.size());
    for (const auto& [word, numbers] : {std::pair("layer", &layers), std::pair("head", &heads)})
        if (std::ranges::all_of(*numbers, [](int number) { return number >= 0 && number <= limits::importedMatrices; }))
            for (int i = 0; const int number : countedFromOne(*numbers)) {
                names[i] += fmt::format("{}{}-{}", names[i].empty() ? "" : "/", word, number);
                ++i;
            }
    return names;
}

bool namesWeights(const std::string& name)
{
    return mentions(name, {"att", "selfatt", "crossatt", "xatt", "align", "weight", "layer", "head"}) &&
           !mentions(name, {"mask", "hidden"});
}

bool namesRowsAndColumns(const std::string& first, const std::string& second)
{
    return sideNamed(first, "") == Side::Rows && sideNamed(second, "") == Side::Columns;
}

WeightFile weightsAmong(NamedContents contents, const std::string& chosen, ImportBudget& budget)
{
    const std::vector<std::string> inSeries = addSeries(contents.arrays);
    const int exact = indexOf(contents.arrays, chosen, &NamedArray::name);
    const std::vector<NamedArray> taken =
        chosen.empty()
            ? likeliestArrays(contents.arrays, inSeries)
            : std::vector{exact >= 0 ? contents.arrays[exact] : itemNamed(say("array"), chosen, contents.arrays)};
    WeightFile file{.choices = {.array = taken.size() == 1 ? taken[0].name : ""}};
    const std::vector<std::string> parts = partNames(taken);
    for (const NamedArray& each : taken) {
        WeightArray& array = file.parts.emplace_back(within(inQuotes(each.name), [&] { return each.read(budget); }));
        array.stack.name = taken.size() > 1 ? parts[file.parts.size() - 1] : "";
        if (file.parts.size() <= 3)
            numberFrom(contents.arrays, array);

        if (const std::string fault = labelFrom(contents.words, partNamed(each.name), array);
            !fault.empty() && each.axes > 1)
            file.labelFault = fault;
        if (const int axes = indexOf(contents.words, "axes", &NamedWords::name);
            axes >= 0 && contents.words[axes].lists.size() == 1 &&
            contents.words[axes].lists[0].size() == array.stack.leading.size())
            array.axes = lowerCased(listed(contents.words[axes].lists[0], ","));
        file.format += file.parts.size() <= 3 ? ", " + inQuotes(each.name) : "";
    }
    std::vector<std::string> others;
    for (const NamedArray& array : contents.arrays)
        if (std::string_view("fiub").find(array.kind) != std::string_view::npos) {
            file.arrays.push_back(array.name);
            if (!isAmong(array.name, taken, &NamedArray::name) && !isAmong(array.name, inSeries))
                others.push_back(array.name);
        }
    if (!others.empty())
        file.format = say("{format} (it also holds {others})", file.format, shortened(listed(others), 80));
    return file;
}

} // namespace attnlab
