#include "core/base/names.h"
#include "core/formats/weight_readers.h"
#include "core/text/unicode.h"

#include <map>

// Names say which array holds the weights, which arrays are layers, and which words label which axis.

namespace attnlab {
namespace {

using NamedArray = NamedContents::Array;
using NamedWords = NamedContents::Words;

bool mentions(const std::string& name, std::initializer_list<const char*> words)
{
    const std::string lower = lowerCased(name);
    return std::ranges::any_of(words, [&](const char* word) { return lower.find(word) != std::string::npos; });
}

/// "encoder", "decoder" or "cross"; empty if the name says none of them.
std::string partNamed(const std::string& name)
{
    const bool encoder = mentions(name, {"enc"}) && !mentions(name, {"ence"});
    const bool decoder = mentions(name, {"dec"});
    return mentions(name, {"cross"}) || (encoder && decoder) ? "cross" : encoder ? "encoder" : decoder ? "decoder" : "";
}

/// Adds "layer_#" for layer_0, layer_1, …, and "arr_#" for the tuple of numpy.savez(file, *attentions). Returns
/// the names of the arrays that such a series holds.
std::vector<std::string> addSeries(std::vector<NamedArray>& arrays)
{
    std::map<std::string, std::map<int, NamedArray>> series;
    for (NamedArray& array : arrays) {
        const std::size_t first = array.name.find_first_of("0123456789");
        const std::size_t length = array.name.find_last_of("0123456789") + 1 - first;
        if (first == std::string::npos || length > 3 || array.kind != 'f' || array.axes < 2 || array.axes > 4)
            continue;
        const int number = std::stoi(array.name.substr(first));
        const std::string stem = std::string(array.name).replace(first, length, "#");
        if (array.name.find_first_not_of("0123456789", first) >= first + length &&
            (mentions(stem, {"layer", "block"}) ||
             (array.axes > 2 && (stem == "#" || stem == "arr_#" || namesWeights(stem)) &&
              !mentions(stem, {"head", "sent", "epoch", "sample", "example"}))))
            series[stem].emplace(number, array);
    }
    std::vector<std::string> held;
    for (const auto& [stem, members] : series) {
        const bool layers =
            mentions(stem, {"layer", "block"}) || (members.size() > 1 && members.begin()->second.axes == 4);
        const int offset = members.begin()->first == 0 ? 1 : 0; // Python counts from 0, and the figures from 1
        const auto reader = [layers, offset](const std::map<int, NamedArray>& taken) {
            return [=](ImportBudget& budget) {
                std::vector<WeightArray> each;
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
            arrays.insert(arrays.begin(), {stem, members.begin()->second.axes + 1, 'f', reader(members)});
    }
    return held;
}

/// One array, or an encoder's, a decoder's and the cross-attention side by side.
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
    const std::vector<std::string> parts =
        collect(arrays, [](const NamedArray& array) { return partNamed(array.name); });
    if (arrays.size() > 1 && std::ranges::any_of(parts, [&](const std::string& part) {
            return part.empty() || std::ranges::count(parts, part) > 1;
        }))
        throw OpenQuestion(fmt::format("{} arrays could hold the weights", arrays.size()), "--array",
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
            const int claim = named == side           ? (fitting ? 5 : 4)
                              : named != Side::Either ? 0
                              : fitting               ? 2 + (mentions(list->name, {"token"}) && all.size() > 2 ? 1 : 0)
                              : all.size() == 1 && rows == cols ? 1
                                                                : 0;
            if (claim > most)
                best.clear();
            if (claim >= most && list->fault.empty())
                best.push_back(list);
            most = std::max(most, claim);
        }
        if (best.size() > 1 && best[0]->lists != best[1]->lists)
            return fmt::format("{} and {} could both label the {}. Save them as “queries” and “keys”",
                               inQuotes(best[0]->name), inQuotes(best[1]->name),
                               side == Side::Rows ? "rows" : "columns");
        *labels = best.empty() ? LabelLists() : best[0]->lists;
        std::erase_if(unplaced, [&](const NamedWords* list) { return isAmong(list, best); });
    }
    if (rows != cols && fits(array.queries, cols) && fits(array.keys, rows)) // the matrix was saved source by target
        array.queries.swap(array.keys);
    if (unplaced.empty() || (!array.queries.empty() && !array.keys.empty()))
        return {};
    const NamedWords& list = *unplaced[0];
    return inQuotes(list.name) + " " +
           (!list.fault.empty() ? list.fault
                                : fmt::format("has {}, but the matrices are {} × {}",
                                              counted(sizeOf(list.lists[0]), "word"), rows, cols));
}

} // namespace

bool namesWeights(const std::string& name)
{
    return mentions(name, {"att", "align", "weight", "layer"}) && !mentions(name, {"mask", "hidden"});
}

WeightFile weightsAmong(NamedContents contents, const std::string& chosen, ImportBudget& budget)
{
    const std::vector<std::string> inSeries = addSeries(contents.arrays);
    const int exact = indexOf(contents.arrays, chosen, &NamedArray::name);
    const std::vector<NamedArray> taken =
        chosen.empty() ? likeliestArrays(contents.arrays, inSeries)
                       : std::vector{exact >= 0 ? contents.arrays[exact] : itemNamed("array", chosen, contents.arrays)};
    WeightFile file{.choices = {.array = taken.size() == 1 ? taken[0].name : ""}};
    for (const NamedArray& each : taken) {
        WeightArray& array = file.parts.emplace_back(within(inQuotes(each.name), [&] { return each.read(budget); }));
        array.stack.name = taken.size() > 1 ? partNamed(each.name) : "";
        if (const std::string fault = labelFrom(contents.words, partNamed(each.name), array);
            !fault.empty() && each.axes > 1)
            file.labelFault = fault;
        if (const int axes = indexOf(contents.words, "axes", &NamedWords::name);
            axes >= 0 && contents.words[axes].lists.size() == 1 &&
            contents.words[axes].lists[0].size() == array.stack.leading.size())
            array.axes = lowerCased(listed(contents.words[axes].lists[0], ","));
        file.format += ", " + inQuotes(each.name);
    }
    std::vector<std::string> others;
    for (const NamedArray& array : contents.arrays)
        if (std::string_view("fiub").find(array.kind) != std::string_view::npos) {
            file.arrays.push_back(array.name);
            if (!isAmong(array.name, taken, &NamedArray::name) && !isAmong(array.name, inSeries))
                others.push_back(array.name);
        }
    if (!others.empty())
        file.format += fmt::format(" (it also holds {})", shortened(listed(others), 80));
    return file;
}

} // namespace attnlab
