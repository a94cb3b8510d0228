#include "core/lesson/caption.h"

#include "core/attention/scaling_experiment.h"
#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/base/split.h"
#include "core/kernels/algebra.h"

#include <array>
#include <numeric>

namespace attnlab {
namespace {

/// Words, or one number, or a vector.
struct FieldValue {
    std::string words;
    std::vector<double> numbers;
    std::string meaning; ///< of a field, such as "weight of “cat”"
    bool told = true;

    std::string text(int decimals) const
    {
        if (!words.empty())
            return words;
        std::vector<std::string> parts;
        for (const double number : numbers) {
            if (!std::isfinite(number))
                refuse("not a finite number");
            parts.push_back(number == 0 ? "0" : numberText(number, decimals));
        }
        return parts.size() > 1 ? "(" + listed(parts, numberSeparator()) + ")" : listed(parts);
    }
};

using FieldWords = std::vector<std::string>;

/// What a field takes from one row of a site.
enum class RowPart { Weight, Score, Strongest, Largest, Sum, Context, Result };

/// How a field is typed: its first word, and how many words it has before any "in".
struct FieldForm {
    std::string name;
    std::size_t length;
    FieldValue (*read)(const FieldWords&, const Trace*); ///< null for one that is read from a site
    RowPart part = RowPart::Weight;
    Phrase meaning;
};

/// A word as the heatmap shows it, or "#2" for the second.
int placeOnAxis(const SiteAxis& axis, const std::string& word)
{
    if (const std::vector<int> places = axis.placesOf(word); !places.empty())
        return places.front();
    refuse("there is no {word}", inQuotes(word));
}

FieldValue rowValue(const Matrix& matrix, int row)
{
    if (row >= matrix.rows() || matrix.cols() == 0)
        refuse("there is no such row");
    return {{}, {matrix.row(row).begin(), matrix.row(row).end()}};
}

std::string fieldMeaning(const FieldForm& form, const FieldWords& words, const Site& site, int row)
{
    const auto wordOf = [](const SiteAxis& axis, int place) { return inQuotes(trimmed(axis.shown()[place])); };
    const std::string what = words.size() == 3 ? say("{number} of {key}", say(form.meaning),
                                                     wordOf(site.keys, placeOnAxis(site.keys, words[2])))
                                               : say(form.meaning);
    return site.numbers.rows() > 1 ? say("{number} for {query}", what, wordOf(site.queries, row)) : what;
}

FieldValue siteField(RowPart part, const FieldWords& words, const Trace& trace, const Site& site, int row)
{
    if (part == RowPart::Result)
        return rowValue(trace.result.value_or(Matrix()), row);
    if (row >= site.numbers.rows())
        refuse("there is no such row");
    if (part == RowPart::Context)
        return rowValue(site.numbers.derived(row, 1).contexts, 0);
    const std::vector<double> line =
        rowValue(part == RowPart::Score ? site.numbers.derived(row, 1).scores : site.numbers.weights(row, 1), 0)
            .numbers;
    if (words.size() == 3)
        return {{}, {line[placeOnAxis(site.keys, words[2])]}};
    if (part == RowPart::Sum)
        return {{}, {std::accumulate(line.begin(), line.end(), 0.0)}};
    const int best = argMax(std::span<const double>(line));
    return part == RowPart::Largest ? FieldValue{{}, {line[best]}}
                                    : FieldValue{std::string(trimmed(site.keys.shown()[best]))};
}

/// The loss, or the length of an input's gradient.
FieldValue gradientField(const FieldWords& words, const Trace* trace)
{
    if (trace == nullptr || !trace->gradients || (words.size() > 1 && !trace->gradients->ofInputs.contains(words[1])))
        refuse("there is no such gradient");
    if (words.size() == 1)
        return {{}, {trace->gradients->loss}, say("loss")};
    const std::span<const double> numbers = trace->gradients->ofInputs.at(words[1]).values();
    return {{}, {std::sqrt(dot(numbers, numbers))}, say("length of the gradient of {input}", words[1])};
}

/// The probability that a language model gave to its text's nth token, or else the mean −log of them all.
FieldValue predictionField(const FieldWords& words, const Trace* trace)
{
    if (trace == nullptr || !trace->nextTokens || trace->nextTokens().empty())
        refuse("there is nothing to read it from");
    const std::vector<NextToken>& tokens = trace->nextTokens();
    double loss = 0;
    for (int i = 0; i < sizeOf(tokens); ++i) {
        if (words.size() > 1 && words[1] == std::to_string(i + 1))
            return {{}, {tokens[i].probability}, say("probability")};
        loss -= std::log(tokens[i].probability) / sizeOf(tokens);
    }
    if (words.size() > 1)
        refuse("there is no {word}", inQuotes(words[1]));
    return {{}, {loss}, say("loss")};
}

FieldValue lossField(const FieldWords& words, const Trace* trace)
{
    return trace != nullptr && !trace->gradients ? predictionField(words, trace) : gradientField(words, trace);
}

FieldValue copiedField(const FieldWords& /*words*/, const Trace* trace)
{
    if (trace == nullptr || !trace->copying)
        refuse("there is nothing to read it from");
    return {std::to_string(trace->copying->secondTime), {1.0 * trace->copying->secondTime}, say("tokens copied")};
}

FieldValue outputField(const FieldWords& /*words*/, const Trace* trace)
{
    if (trace == nullptr || !trace->output)
        refuse("there is nothing to read it from");
    return {trace->text.empty() ? listed(*trace->output, " ") : std::string(trimmed(trace->text)), {}, say("output")};
}

/// The word that leads after this many layers, at the last word that the model reads.
FieldValue lensField(const FieldWords& words, const Trace* trace)
{
    const std::optional<LensNote> note =
        trace == nullptr ? std::nullopt : trace->sheet({.step = sizeOf(trace->walks[0].steps) - 1}).lens;
    const Lens lens = note ? note->read() : Lens();
    for (int depth = 0; depth < sizeOf(lens.layers); ++depth)
        if (std::to_string(depth) == words[1])
            return {lens.layers[depth].best[0].first, {}, say("likeliest token after layer {layer}", words[1])};
    refuse("no token can be read off there");
}

/// The mean largest weight in the √d experiment, as its window first shows it.
FieldValue scalingField(const FieldWords& words, const Trace* /*trace*/)
{
    static const std::vector<ScalingPoint> points = scalingExperiment(1);
    for (const ScalingPoint& point : points)
        if (std::to_string(point.width) == words[1])
            return {{}, {(words[0] == "scaled" ? point.scaled : point.unscaled).largestWeight}};
    refuse("the experiment has no such dimension");
}

const std::vector<FieldForm> fieldForms{{"weight", 3, nullptr, RowPart::Weight, phrase("weight")},
                                        {"score", 3, nullptr, RowPart::Score, phrase("score")},
                                        {"strongest", 2, nullptr, RowPart::Strongest, phrase("strongest key")},
                                        {"largest", 2, nullptr, RowPart::Largest, phrase("largest weight")},
                                        {"sum", 2, nullptr, RowPart::Sum, phrase("sum of the weights")},
                                        {"context", 2, nullptr, RowPart::Context, phrase("context")},
                                        {"result", 2, nullptr, RowPart::Result, phrase("result")},
                                        {"output", 1, outputField},
                                        {"scaled", 2, scalingField},
                                        {"unscaled", 2, scalingField},
                                        {"copied", 1, copiedField},
                                        {"loss", 1, lossField},
                                        {"gradient", 2, gradientField},
                                        {"likeliest", 2, lensField},
                                        {"probability", 2, predictionField}};

/// Nothing if the text is no field. Refuses a field that cannot be filled.
std::optional<FieldValue> fieldValue(std::string_view text, const CaptionSource& source)
{
    std::vector<std::string> words = splitAtAny(text, " \t\r\n");
    const int known = words.empty() ? -1 : indexOf(fieldForms, words[0], &FieldForm::name);
    if (known < 0)
        return std::nullopt;
    const FieldForm& form = fieldForms[known];
    std::string place;
    if (words.size() == form.length + 2 && words[form.length] == "in") {
        place = words.back();
        words.resize(form.length);
    }
    if (words.size() != form.length)
        return std::nullopt;

    const Trace* trace = place == "A" ? source.pinned : source.trace;
    if (form.read != nullptr) {
        FieldValue value = form.read(words, trace);
        value.told = form.name != "output" || !source.progress;
        return value;
    }
    if (trace == nullptr || trace->sites.empty())
        refuse("there is nothing to read it from");
    const std::string& siteName = place.empty() || place == "A" ? source.site : place;
    const Site& site = trace->sites[siteName.empty() ? trace->mainSite : trace->siteIndex(siteName)];
    const int row = placeOnAxis(site.queries, words[1]);
    FieldValue value = siteField(form.part, words, *trace, site, row);
    value.meaning = fieldMeaning(form, words, site, row);
    if (!place.empty())
        value.meaning = say("{number} in {place}", value.meaning, place);
    if (const auto& progress = source.progress)
        value.told = place.empty() && row < sizeOf(*progress) && form.part != RowPart::Context &&
                     form.part != RowPart::Result &&
                     (form.part == RowPart::Score ? (*progress)[row].scored : (*progress)[row].weighted);
    return value;
}

FieldValue claimSide(std::string_view text, const CaptionSource& source)
{
    text = trimmed(text);
    if (text.size() > 2 && text.front() == '{' && text.back() == '}') {
        if (const auto value = fieldValue(text.substr(1, text.size() - 2), source))
            return *value;
        refuse("not a field");
    }
    try {
        const bool isVector = text.starts_with('(') && text.ends_with(')');
        const auto number = [](const std::string& part) { return parseNumber(part); };
        return {std::string(text),
                isVector ? collect(splitAtAny(text, "(), "), number) : std::vector{parseNumber(text)}};
    } catch (const Error&) {
        return {std::string(text)};
    }
}

bool related(const FieldValue& a, std::string_view relation, const FieldValue& b)
{
    if (relation == "has" || relation == "lacks")
        return (a.words.find(b.words) != std::string::npos) == (relation == "has");
    if (relation == "<" || relation == ">")
        return a.numbers.size() == 1 && b.numbers.size() == 1 &&
               (relation == "<" ? a.numbers[0] < b.numbers[0] : a.numbers[0] > b.numbers[0]);
    const double tolerance = relation == "~" ? 0.005 : 1e-12;
    const auto near = [&](double x, double y) {
        return std::abs(x - y) <= (y == 0 && relation != "~" ? 0 : tolerance);
    };
    const bool equal = a.numbers.empty() || b.numbers.empty()
                           ? a.words == b.words
                           : std::equal(a.numbers.begin(), a.numbers.end(), b.numbers.begin(), b.numbers.end(), near);
    return equal != (relation == "!=");
}

/// The left side, the relation and the right side. Refuses a text without a relation.
std::array<std::string_view, 3> partsOfClaim(std::string_view claim)
{
    for (const std::string_view relation : {"<", ">", "=", "!=", "~", "has", "lacks"})
        if (const std::size_t at = claim.find(fmt::format(" {} ", relation)); at != std::string_view::npos)
            return {claim.substr(0, at), relation, claim.substr(at + relation.size() + 2)};
    refuse("it needs <, >, =, !=, ~, has or lacks between spaces");
}

} // namespace

CaptionSource captionSource(const Page& page, const Trace* trace, const Comparison* comparison)
{
    return {trace, comparison != nullptr && comparison->isPair ? comparison->variants[0].trace.get() : nullptr,
            page.site};
}

std::string filledCaption(std::string_view caption, const CaptionSource& source)
{
    std::string result;
    for (std::size_t close = caption.find('}'); close != std::string_view::npos; close = caption.find('}')) {
        const std::string_view part = caption.substr(0, close + 1);
        caption.remove_prefix(part.size());
        const std::size_t open = std::min(part.rfind('{'), close);
        result += part.substr(0, open);
        try {
            const auto value =
                open < close ? fieldValue(part.substr(open + 1, close - open - 1), source) : std::nullopt;
            result += !value ? std::string(part.substr(open)) : value->told ? value->text(source.decimals) : "___";
        } catch (const Error&) {
            result += "–";
        }
    }
    return result.append(caption);
}

bool claimHolds(std::string_view claim, const CaptionSource& source)
{
    try {
        const auto [left, relation, right] = partsOfClaim(claim);
        return related(claimSide(left, source), relation, claimSide(right, source));
    } catch (const Error&) {
        return false;
    }
}

std::string claimInWords(std::string_view claim, const CaptionSource& source)
{
    try {
        const auto [left, relation, right] = partsOfClaim(claim);
        std::vector<std::string> values;
        const auto said = [&](std::string_view side) {
            const FieldValue value = claimSide(side, source);
            if (!value.meaning.empty())
                values.push_back(value.text(source.decimals));
            return value.meaning.empty() ? std::string(trimmed(side)) : value.meaning;
        };
        std::string words = said(left);
        words += fmt::format(" {} ", relation == "~" ? "≈" : relation == "!=" ? "≠" : relation) + said(right);
        return values.empty() ? words : say("{claim} (now {values})", words, listed(values, " " + say("and") + " "));
    } catch (const Error& error) {
        return fmt::format("{}: {}", claim, error.what());
    }
}

std::optional<double> numberIn(std::string_view text, const CaptionSource& source)
{
    if (std::ranges::count(text, '{') > 1)
        return std::nullopt;
    const std::vector<double> numbers = claimSide(text, source).numbers;
    return numbers.size() == 1 && std::isfinite(numbers[0]) ? std::optional(numbers[0]) : std::nullopt;
}

} // namespace attnlab
