#include "core/models/translator.h"

#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/models/beam_search.h"
#include "core/models/decoding.h"
#include "core/models/model_file.h"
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
    : m_parts(checkedParts(std::move(parts))), m_outputWeights(m_parts.weights.at("target.embedding").transposed()),
      m_encoder(m_parts.weights, "encoder"), m_decoder(m_parts.weights, "decoder"),
      m_combine(combineWeights(), combineBias()), m_output(m_outputWeights, outputBias())
{
    m_score.kind = m_parts.design.score;
    constexpr std::string_view prefix = "score.";
    for (const auto& [name, matrix] : m_parts.weights)
        if (name.starts_with(prefix))
            m_score.parameters[name.substr(prefix.size())] = Matrix(matrix.span());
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
        return std::tuple(std::count_if(pieces.begin(), pieces.end(), unknown), pieces.size(),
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
    source.keys = m_encoder.states(source.embeddings);
    source.summary = sideBySide(source.forwardStates().middleRows(source.keys.rows() - 1, 1),
                                source.backwardStates().middleRows(0, 1));
    return source;
}

Translation Translator::translate(std::string_view sentence, const DecodingOptions& options,
                                  const std::stop_token& stop) const
{
    requireBetween("the beam width", options.beamWidth, 1, widestBeam);
    Translation result{.source = encode(sentence)};
    const Decoding decoding(*this, result.source, options, stop);
    if (options.beamWidth > 1)
        result.beam = decoding.search(options.beamWidth).finish();

    std::vector<int> written;
    for (int t = 0; t < decoding.stepLimit() && !result.stopped; ++t) {
        DecoderStep step = decoding.step(t, t == 0 ? nullptr : &result.steps.back());
        if (!result.beam.empty())
            choosePiece(step, std::find_if(result.beam[t].begin(), result.beam[t].end(), [](const auto& candidate) {
                                  return candidate.best;
                              })->piece);
        written.push_back(step.chosen.piece.id);
        result.stopped = written.back() == Subwords::stop;
        result.steps.push_back(std::move(step));
    }
    result.text = m_parts.target.join(written);
    if (startsWithCapital(sentence))
        result.text = withCapital(result.text);
    return result;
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
