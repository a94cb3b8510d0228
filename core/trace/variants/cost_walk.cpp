#include "core/trace/variants/cost_walk.h"

#include "core/base/number_text.h"
#include "core/trace/working.h"

namespace attnlab {
namespace {

/// A product, which writes itself out.
struct CostTerm {
    double value = 1;
    std::string formula;
    std::string numbers;

    CostTerm operator*(const CostTerm& other) const
    {
        return {value * other.value, formula + " × " + other.formula, numbers + " × " + other.numbers};
    }
    CostTerm operator+(const CostTerm& other) const
    {
        return {value + other.value, "(" + formula + " + " + other.formula + ")",
                "(" + numbers + " + " + other.numbers + ")"};
    }
};

CostTerm named(double value, const std::string& name)
{
    return {value, textTex(name), textTex(groupedDigits(std::llround(value)))};
}

/// By way of saving, then scores, work and cache. No half is taken off for the causal mask.
std::vector<std::array<CostTerm, 3>> costTerms(const CostShape& shape)
{
    const CostTerm two = named(2, "2");
    const CostTerm n = named(shape.tokens, say("tokens"));
    const CostTerm layers = named(shape.layers, say("layers"));
    const CostTerm heads = named(shape.heads, say("heads"));
    const CostTerm keyHeads = named(shape.keyHeads, say("KV heads"));
    const CostTerm d = named(shape.headWidth, say("head dimension"));
    const CostTerm bytes = named(shape.bytes, say("bytes"));
    const CostTerm window = named(std::min(shape.window, shape.tokens), say("window"));
    const CostTerm seen = shape.windowLayers == shape.layers
                              ? layers * window
                              : named(shape.windowLayers, say("layers")) * window +
                                    named(shape.layers - shape.windowLayers, say("others")) * n;
    const CostTerm work = two * d * heads * layers * n * n;
    return {{n * n, work, two * heads * d * layers * n * bytes},
            {n * n, work, two * keyHeads * d * layers * n * bytes},
            {n * window, two * d * heads * seen * n, two * keyHeads * d * seen * bytes},
            {n * n, work, named(shape.latent, say("latent")) * layers * n * bytes},
            {named(0, "0"), two * d * d * heads * layers * n, heads * d * d * layers * bytes}};
}

std::string powerText(double number)
{
    const int exponent = number < 1e6 ? 0 : static_cast<int>(std::floor(std::log10(number * 1.0005)));
    return exponent == 0 ? textTex(groupedDigits(std::llround(number)))
                         : fmt::format("{} × 10^{{{}}}", numberText(number / std::pow(10, exponent), 2), exponent);
}

} // namespace

Trace costTrace(const CostShape& shape, const std::string& model, int published)
{
    const std::vector<std::array<CostTerm, 3>> terms = costTerms(shape);
    const std::array names{term("stage", "full", "full attention"), term("stage", "grouped", "grouped queries"),
                           term("stage", "window"), term("stage", "latent"), term("stage", "state")};
    const auto whole = [](double number) { return groupedDigits(std::llround(number)); };
    CostTable table{
        .details = {say("{heads} key-value heads", whole(shape.heads)),
                    say("{heads} key-value heads", whole(shape.keyHeads)),
                    say("grouped; {tokens} tokens in {layers} layers", whole(shape.window), whole(shape.windowLayers)),
                    say("{numbers} numbers a token", whole(shape.latent)),
                    say("{rows} × {columns} a head", whole(shape.headWidth), whole(shape.headWidth))},
        .published = published,
        .model = model};
    Matrix numbers(sizeOf(terms), 3);
    for (int r = 0; r < numbers.rows(); ++r) {
        for (int c = 0; c < 3; ++c)
            numbers(r, c) = terms[r].at(c).value;
        table.texts.push_back({powerText(numbers(r, 0)), powerText(numbers(r, 1)), textTex(bytesText(numbers(r, 2)))});
    }
    Walk walk{.steps = {{.label = say("cost"),
                         .stages = collect(names, [](const Term& name) { return Stage(StageKind::Other, name); }),
                         .row = Step::noRow,
                         .siteCount = 0,
                         .number = 1}}};
    walk.fillSheet = [=](Sheet& sheet, const Trace&, const SheetRequest&) {
        sheet.title = say("{tokens} tokens", whole(shape.tokens));
        sheet.opening =
            say("Every token scores every token, so twice the length is four times the work. The KV cache doubles.");
        const auto derive = [terms, texts = table.texts](Working&, int r, int c) {
            const CostTerm& own = terms[r].at(c);
            if (own.value == 0)
                return inWords(say("A state has no scores."));
            const bool exact = own.value < (c == 2 ? 1e3 : 1e6);
            return Derivation{own.formula, own.numbers + (exact ? " = " : " ≈ ") + texts[r].at(c), true};
        };
        sheet.add({.id = "cost",
                   .caption = say("cost"),
                   .symbol = "n",
                   .numbers = numbers,
                   .derive = derive,
                   .rowLabels = labelsOf({names.begin(), names.end()}),
                   .colLabels = {say("scores in one head"), say("multiplications"), say("KV cache")},
                   .decimals = Block::whole});
        for (int r = 0; const std::string& sentence :
                        {say("Each head of each layer keeps a key and a value for every token."),
                         say("Groups of heads share their keys and values. The cache shrinks, and the work stays."),
                         say("A layer with a window forgets older tokens. Its work grows with the length, not its "
                             "square, and its cache stops growing."),
                         say("One short vector for each token is kept, and all heads make their keys and values from "
                             "it. That work comes on top."),
                         say("Linear attention keeps one matrix for each head, whatever the length. What does not fit "
                             "into it is lost.")}) {
            sheet.addStage({sheet.plan[r], sentence, {"cost", r, 2}});
            ++r;
        }
        sheet.cost = table;
    };
    return {
        .walks = {std::move(walk)}, .result = numbers, .normalizable = false, .maskable = false, .hasWindows = false};
}

} // namespace attnlab
