#include "core/models/translator.h"

#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/text/unicode.h"

namespace attnlab {
namespace {

std::vector<Piece> endedWithStop(std::vector<Piece> pieces, const Subwords& vocabulary)
{
    pieces.push_back({Subwords::stop, vocabulary.piece(Subwords::stop)});
    if (sizeOf(pieces) > limits::words)
        refuse("the sentence has {} pieces, which is past the limit of {}", pieces.size(), limits::words);
    return pieces;
}

TranslatorParts checkedParts(TranslatorParts parts)
{
    parts.design.validate();
    const WeightShapes shapes = parts.design.shapes(parts.source.size(), parts.target.size());
    parts.weights = checkedWeights(std::move(parts.weights), shapes);
    return parts;
}

} // namespace

Translator::Translator(TranslatorParts parts)
    : m_parts(checkedParts(std::move(parts))), m_network(m_parts.design, parametersOf(m_parts.weights))
{
    m_score.kind = m_parts.design.score;
    for (const auto& [name, matrix] : m_parts.weights)
        if (name.starts_with(scorePrefix))
            m_score.parameters[name.substr(scorePrefix.size())] = Matrix(matrix.span());
}

std::vector<Piece> Translator::sourcePieces(std::string_view sentence) const
{
    return endedWithStop(m_parts.source.split(lowerCased(normalizedText(sentence))), m_parts.source);
}

std::vector<Piece> Translator::targetPieces(std::string_view sentence) const
{
    // In training only names kept their capital. The usual spelling is the one with fewer, or commoner, pieces.
    const std::string text = normalizedText(sentence);
    const auto rarity = [](const std::vector<Piece>& pieces) {
        const auto unknown = [](const Piece& piece) { return piece.id == Subwords::unknown; };
        return std::tuple(std::ranges::count_if(pieces, unknown), pieces.size(),
                          pieces.empty() ? 0 : pieces.front().id);
    };
    const std::vector<Piece> typed = m_parts.target.split(text);
    const std::vector<Piece> lowered = m_parts.target.split(withoutCapital(text));
    return endedWithStop(rarity(typed) < rarity(lowered) ? typed : lowered, m_parts.target);
}

EncodedSource Translator::encode(std::string_view sentence) const
{
    EncodedSource source{.pieces = sourcePieces(sentence)};
    if (source.pieces.size() == 1)
        refuse("the sentence is empty, so there is nothing to translate");
    const FloatMatrix& table = m_parts.weights.at("source.embedding");
    for (const Piece& piece : source.pieces)
        source.embeddings.appendRows(table.span().middleRows(piece.id, 1));
    Tape<float> tape;
    const auto encoded = m_network.encode(tape, {source.embeddings}, Packing({sizeOf(source.pieces)}));
    source.keys = FloatMatrix(encoded.keys.value);
    source.summary = FloatMatrix(encoded.summary.value);
    return source;
}

std::string unknownCharactersNote(const std::vector<Piece>& pieces)
{
    std::string characters;
    for (const Piece& piece : pieces)
        if (piece.id == Subwords::unknown)
            characters += (characters.empty() ? "" : " ") + piece.text;
    if (characters.empty())
        return "";
    return fmt::format("The model never saw {} in training, so those characters mean nothing to it.",
                       inQuotes(characters));
}

} // namespace attnlab
