#include "core/models/transformer/transformer_design.h"

#include "core/base/names.h"
#include "core/models/storage/model_file.h"

#include <cmath>

namespace attnlab {
namespace {

constexpr double shortTextBase = 100;
constexpr double usualBase = 10'000;
const std::vector<std::string> corpusForms{"lines", "running"};

std::string tensorPrefix(Part part, int layer, Sublayer sublayer)
{
    return fmt::format("{}.{}.{}.", partName(part), layer + 1, sublayerName(sublayer));
}

template <class T>
Stack<T> ownStack(const TransformerDesign& design, const Parameters<T>& parameters, Part part)
{
    const auto norm = [&](const std::string& at) {
        const Variable<T> gain = parameters.at(at + "gain");
        const Variable<T> shift = parameters.at(at + "shift");
        const auto numbers = [](std::span<const T> row) { return std::vector<T>(row.begin(), row.end()); };
        return LayerNorm<T>{numbers(gain.value.row(0)), numbers(shift.value.row(0)), 1e-5, gain.gradient,
                            shift.gradient};
    };
    const auto linear = [&](const std::string& at, const char* letter) {
        return affineLayer(parameters.at(at + "W" + letter), parameters.at(at + "b" + letter));
    };
    const auto attention = [&](const std::string& at) {
        return AttentionLayer<T>{norm(at), linear(at, "q"), linear(at, "k"), linear(at, "v"), linear(at, "o")};
    };
    if (part == Part::Encoder && !design.translates())
        return {};
    Stack<T> stack{.tokens = parameters.at(part == Part::Encoder ? "source.embedding" : "target.embedding"),
                   .norm = norm(partName(part) + "."),
                   .sinusoidal = design.translates(),
                   .tokenScale = static_cast<T>(std::sqrt(design.width))};
    for (int i = 0; i < design.layers; ++i) {
        const std::string at = tensorPrefix(part, i, Sublayer::FeedForward);
        stack.layers.push_back(
            {attention(tensorPrefix(part, i, Sublayer::SelfAttention)), {norm(at), linear(at, "1"), linear(at, "2")}});
        if (part == Part::Decoder && design.translates())
            stack.layers.back().cross = attention(tensorPrefix(part, i, Sublayer::CrossAttention));
    }
    return stack;
}

} // namespace

void TransformerDesign::validate() const
{
    requireBetween(say("the embedding dimension"), width, 1, limits::dimensions);
    requireBetween(say("the number of heads"), heads, 1, limits::heads);
    requireBetween(say("the number of layers"), layers, 1, 12);
    requireBetween(say("the hidden dimension"), hiddenWidth, 1, 4 * limits::dimensions);
    requireBetween(say("the context length"), context, 2, limits::words);
    if (!translates() && width / heads % 2 != 0)
        refuse("rotary positions need heads of an even dimension");
    if (width % heads != 0)
        refuse("{heads} heads do not divide the embedding dimension, which is {width}", heads, width);
}

WeightShapes TransformerDesign::shapes(int sourcePieces, int targetPieces) const
{
    const double spread = 1 / std::sqrt(width);
    WeightShapes all{{"source.embedding", sourcePieces, width, spread},
                     {"target.embedding", targetPieces, width, spread},
                     {"output.b", 1, targetPieces}};
    const auto addNorm = [&](const std::string& at) {
        all.insert(all.end(), {{.name = at + "gain", .rows = 1, .cols = width, .mean = 1}, {at + "shift", 1, width}});
    };
    // A sublayer starts by adding less than the stream holds.
    const auto addLinear = [&](const std::string& at, const char* letter, int inputs, int outputs) {
        // Equal biases, once turned, favour near words. Without that start, half of all runs never learn to copy.
        const bool looksNear =
            form == TextForm::Copies && at.starts_with("decoder.1.") && (*letter == 'q' || *letter == 'k');
        all.insert(all.end(), {{at + "W" + letter, inputs, outputs, 1 / std::sqrt(2.0 * inputs)},
                               {.name = at + "b" + letter, .rows = 1, .cols = outputs, .mean = looksNear ? 2.0 : 0.0}});
    };
    for (const Part part : {Part::Encoder, Part::Decoder}) {
        if (part == Part::Encoder && !translates()) {
            all.erase(all.begin());
            continue;
        }
        addNorm(partName(part) + ".");
        for (int layer = 0; layer < layers; ++layer)
            for (const Sublayer sublayer : sublayersOfBlock(part == Part::Decoder && translates())) {
                const std::string at = tensorPrefix(part, layer, sublayer);
                addNorm(at);
                if (sublayer == Sublayer::FeedForward) {
                    addLinear(at, "1", width, hiddenWidth);
                    addLinear(at, "2", hiddenWidth, width);
                    continue;
                }
                for (const char* letter : {"q", "k", "v", "o"})
                    addLinear(at, letter, width, width);
            }
    }
    return all;
}

template <class T>
Network<T> TransformerDesign::network(const Parameters<T>& parameters) const
{
    return {.encoder = ownStack(*this, parameters, Part::Encoder),
            .decoder = ownStack(*this, parameters, Part::Decoder),
            .heads = heads,
            .headWidth = width / heads,
            .maxTokens = context,
            .output = affineLayer(parameters.at("target.embedding"), parameters.at("output.b"), true),
            // A copier's texts followed an end token. A running text has no start.
            .startToken = form == TextForm::Copies    ? Subwords::stop
                          : form == TextForm::Running ? -1
                                                      : Subwords::start,
            .stopToken = Subwords::stop,
            .rotary = translates() ? std::nullopt
                                   : std::optional(Rotary{form == TextForm::Copies ? shortTextBase : usualBase})};
}

template Network<float> TransformerDesign::network(const Parameters<float>&) const;
template Network<double> TransformerDesign::network(const Parameters<double>&) const;

TransformerDesign TransformerDesign::from(const Metadata& metadata)
{
    TransformerDesign design{integerEntry(metadata, "embedding_width"), integerEntry(metadata, "heads"),
                             integerEntry(metadata, "layers"), integerEntry(metadata, "hidden_width"),
                             metadata.contains("decoder_only") ? TextForm::Copies : TextForm::Pairs};
    if (metadata.contains("corpus")) {
        design.form = choiceIndex(say("corpus"), textEntry(metadata, "corpus"), corpusForms) == 0 ? TextForm::Lines
                                                                                                  : TextForm::Running;
        design.context = integerEntry(metadata, "context");
    }
    design.validate();
    return design;
}

Metadata TransformerDesign::metadata() const
{
    Metadata metadata{{"kind", "transformer"},
                      {"embedding_width", std::to_string(width)},
                      {"heads", std::to_string(heads)},
                      {"layers", std::to_string(layers)},
                      {"hidden_width", std::to_string(hiddenWidth)}};
    if (!translates())
        metadata["decoder_only"] = "1";
    if (form == TextForm::Lines || form == TextForm::Running)
        metadata.insert(
            {{"corpus", corpusForms[form == TextForm::Lines ? 0 : 1]}, {"context", std::to_string(context)}});
    return metadata;
}

} // namespace attnlab
