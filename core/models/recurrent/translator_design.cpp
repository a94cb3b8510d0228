#include "core/models/recurrent/translator_design.h"

#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/text/unicode.h"

#include <cmath>

namespace attnlab {
namespace {

std::vector<Piece> endedWithStop(std::vector<Piece> pieces, const Subwords& vocabulary)
{
    pieces.push_back({Subwords::stop, vocabulary.piece(Subwords::stop)});
    if (sizeOf(pieces) > limits::words)
        refuse("the sentence has {pieces} tokens, which is past the limit of {limit}", pieces.size(), limits::words);
    return pieces;
}

void addScoreShapes(WeightShapes& shapes, const TranslatorDesign& design)
{
    Sizes sizes;
    sizes.set(axis::queryWidth, design.stateWidth);
    sizes.set(axis::keyWidth, design.stateWidth);
    sizes.set(axis::hiddenWidth, design.attentionWidth);
    for (const ParameterSpec& spec : ScoreKind(design.score)->parameters) {
        if (spec.initial != nullptr && spec.learning == nullptr)
            continue;
        const int rows = sizes.total(spec.shape.rows);
        const int cols = sizes.total(spec.shape.cols);
        const int inputs = spec.shape.isVector() ? cols : rows;
        const Learning learning = spec.learning != nullptr ? spec.learning(sizes) : Learning{1 / std::sqrt(inputs)};
        shapes.push_back({scorePrefix + spec.name, rows, cols, learning.spread, learning.pace});
    }
}

} // namespace

void TranslatorDesign::validate() const
{
    if (!isAmong(score, scoreKinds()))
        refuse("there is no score '{score}'; choose from {list}", score, listed(scoreKinds()));
    if (inputFeeding && wiring == Wiring::Bahdanau)
        refuse("input feeding belongs to the Luong wiring; the Bahdanau wiring already feeds the context to its GRU");
    requireWidths(embeddingWidth, stateWidth);
    requireBetween(say("the attention dimension"), attentionWidth, 1, limits::dimensions);
}

WeightShapes TranslatorDesign::shapes(int sourcePieces, int targetPieces) const
{
    const int e = embeddingWidth;
    const int d = stateWidth;
    const bool bahdanau = wiring == Wiring::Bahdanau;
    const double spread = 1 / std::sqrt(e);
    WeightShapes all{{"source.embedding", sourcePieces, e, spread},
                     {"target.embedding", targetPieces, e, spread},
                     linearShape("combine.W", 2 * d + (bahdanau ? e : 0), e),
                     {"combine.b", 1, e},
                     {"output.b", 1, targetPieces}};
    addGruShapes(all, "encoder.forward", e, d / 2);
    addGruShapes(all, "encoder.backward", e, d / 2);
    addGruShapes(all, "decoder", e + (bahdanau ? d : 0) + (inputFeeding ? e : 0), d);
    if (wiring != Wiring::None)
        addScoreShapes(all, *this);
    return all;
}

TranslatorDesign TranslatorDesign::from(const Metadata& metadata)
{
    TranslatorDesign design{
        .score = textEntry(metadata, "score"),
        .wiring = static_cast<Wiring>(choiceIndex(say("wiring"), textEntry(metadata, "wiring"), wiringNames)),
        .inputFeeding = integerEntry(metadata, "input_feeding") != 0,
        .embeddingWidth = integerEntry(metadata, "embedding_width"),
        .stateWidth = integerEntry(metadata, "state_width"),
        .attentionWidth = integerEntry(metadata, "attention_width")};
    design.validate();
    return design;
}

Metadata TranslatorDesign::metadata() const
{
    return {{"kind", "translator"},
            {"score", score},
            {"wiring", wiringNames[static_cast<int>(wiring)]},
            {"input_feeding", inputFeeding ? "1" : "0"},
            {"embedding_width", std::to_string(embeddingWidth)},
            {"state_width", std::to_string(stateWidth)},
            {"attention_width", std::to_string(attentionWidth)}};
}

std::vector<Piece> sourcePieces(const Subwords& vocabulary, std::string_view sentence)
{
    return endedWithStop(vocabulary.split(lowerCased(normalizedText(sentence))), vocabulary);
}

std::vector<Piece> targetPieces(const Subwords& vocabulary, std::string_view sentence)
{
    // In training only names kept their capital. The usual spelling is the one with fewer, or commoner, pieces.
    const std::string text = normalizedText(sentence);
    const auto rarity = [](const std::vector<Piece>& pieces) {
        const auto unknown = [](const Piece& piece) { return piece.id == Subwords::unknown; };
        return std::tuple(std::ranges::count_if(pieces, unknown), pieces.size(),
                          pieces.empty() ? 0 : pieces.front().id);
    };
    const std::vector<Piece> typed = vocabulary.split(text);
    const std::vector<Piece> lowered = vocabulary.split(withoutCapital(text));
    return endedWithStop(rarity(typed) < rarity(lowered) ? typed : lowered, vocabulary);
}

} // namespace attnlab
