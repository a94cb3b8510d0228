#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/kernels/algebra.h"
#include "core/models/beam_search.h"
#include "core/models/model_file.h"
#include "core/models/translator.h"
#include "core/text/unicode.h"

namespace attnlab {
namespace {

void choosePiece(DecoderStep& step, const Piece& piece)
{
    step.chosen = {piece, step.logits(0, piece.id), step.probabilities(0, piece.id)};
}

/// The decoder at work on one sentence: a function from one step to the next. Its arguments must outlive it.
class Decoding {
public:
    /// Refuses options that do not fit the sentence or the model.
    Decoding(const Translator& model, const EncodedSource& source, const DecodingOptions& options)
        : m_model(model), m_source(source), m_options(options)
    {
        requireBetween("the step limit", options.maxSteps, 0, limits::words);
        collectForcedPieces();
        if (model.attends()) {
            checkForcedWeights();
            m_attention.emplace(
                AttentionOptions{Score(), options.normalizer, options.mask, options.window, options.bias},
                model.design().stateWidth, source.keys, source.keys, model.network().scorer());
        }
        const int forcedSteps = m_forcedPieces.empty() ? 0 : m_forcedPieces.rbegin()->first + 1;
        const int roomy = std::max(2 * source.keys.rows(), forcedSteps) + 10;
        m_stepLimit = options.maxSteps > 0 ? options.maxSteps : std::min(roomy, limits::words);
    }

    int stepLimit() const { return m_stepLimit; }

    /// Step t, which follows from the piece chosen in `before` (null at first).
    /// It chooses the forced piece if there is one, and otherwise the likeliest.
    DecoderStep step(int t, const DecoderStep* before) const
    {
        const TranslatorParts& parts = m_model.parts();
        DecoderStep step;
        step.previous = before ? before->chosen.piece : Piece{Subwords::start, parts.target.piece(Subwords::start)};
        step.embedding = parts.weights.at("target.embedding").middleRows(step.previous.id, 1);
        step.previousState = before ? before->state : m_source.summary;

        Tape<float> tape;
        const Variable<float> combined =
            before ? Variable<float>{before->combined} : tape.zeros(1, step.embedding.cols());
        const auto next =
            m_model.network().step(tape, {step.embedding}, {step.previousState}, combined, [&](Variable<float> query) {
                attend(t, query.value, before, step);
                return Variable<float>{step.attended.context};
            });
        step.state = FloatMatrix(next.state.value);
        step.combined = FloatMatrix(next.combined.value);

        step.logits = m_model.network().output()(step.combined);
        step.probabilities = softmaxOf(step.logits);
        if (!kernels<float>().allFinite(step.probabilities))
            refuse("the model's numbers are too large: a probability at step {} is not finite", t + 1);
        step.likeliest = likeliest(step, 5);
        const auto forced = m_forcedPieces.find(t);
        step.pieceForced = forced != m_forcedPieces.end();
        choosePiece(step, step.pieceForced ? forced->second : step.likeliest.front().piece);
        return step;
    }

    Work<Beam> search(int width) const
    {
        const auto extend = [this](DecoderStep& state, int t, const Piece* last, int count) {
            if (last != nullptr)
                choosePiece(state, *last);
            state = step(t, last != nullptr ? &state : nullptr);
            // From the logits, because a forced piece's probability may have underflowed.
            const Prediction& top = state.likeliest.front();
            const double logNormalizer = top.logit - std::log(top.probability);
            return collect(state.pieceForced ? std::vector{state.chosen} : likeliest(state, count),
                           [&](const Prediction& next) {
                               return Continuation{next.piece, next.logit - logNormalizer};
                           });
        };
        return searchBeam(DecoderStep(), {width, m_stepLimit, Subwords::stop}, extend);
    }

private:
    /// The `count` likeliest pieces of a step, best first.
    std::vector<Prediction> likeliest(const DecoderStep& step, int count) const
    {
        return collect(indicesOfLargest(step.logits.row(0), count), [&](int id) {
            return Prediction{{id, m_model.parts().target.piece(id)}, step.logits(0, id), step.probabilities(0, id)};
        });
    }

    void collectForcedPieces()
    {
        if (m_options.forcedTarget)
            for (int t = 0; Piece & piece : m_model.targetPieces(*m_options.forcedTarget))
                m_forcedPieces[t++] = std::move(piece);
        for (const auto& [t, text] : m_options.forcedPieces) {
            requireBetween("the step of a forced piece", t, 0, limits::words - 1);
            const Subwords& vocabulary = m_model.parts().target;
            const int id = vocabulary.idOf(text);
            if (vocabulary.piece(id) != text)
                refuse("{}, forced at step {}, is not a piece of this model's target vocabulary", inQuotes(text),
                       t + 1);
            m_forcedPieces[t] = {id, text};
        }
    }

    void checkForcedWeights() const
    {
        for (const auto& [t, weights] : m_options.forcedWeights) {
            requireBetween("the step of forced weights", t, 0, limits::words - 1);
            if (sizeOf(weights) != m_source.keys.rows())
                refuse("{} weights are forced at step {}, but the sentence has {} pieces", weights.size(), t + 1,
                       m_source.keys.rows());
            for (const double weight : weights)
                requireBetween(fmt::format("a weight forced at step {}", t + 1), weight, 0, 1);
        }
    }

    void attend(int t, MatrixSpan<const float> query, const DecoderStep* before, DecoderStep& step) const
    {
        if (!m_attention) {
            step.attended.context = m_source.summary;
            return;
        }
        step.attended =
            m_attention->attend(query, t, before ? before->attended.weights.row(0) : std::span<const float>{});
        if (const auto forced = m_options.forcedWeights.find(t); forced != m_options.forcedWeights.end()) {
            std::copy(forced->second.begin(), forced->second.end(), step.attended.weights.values().begin());
            step.attended.context = product(step.attended.weights, m_source.keys);
            step.weightsForced = true;
        }
    }

    const Translator& m_model;
    const EncodedSource& m_source;
    const DecodingOptions& m_options;
    std::optional<Attention<float>> m_attention;
    std::map<int, Piece> m_forcedPieces;
    int m_stepLimit = 0;
};

} // namespace

Work<Translation> Translator::translate(std::string sentence, DecodingOptions options) const
{
    requireBetween("the beam width", options.beamWidth, 1, widestBeam);
    Translation result{.source = encode(sentence)};
    const Decoding decoding(*this, result.source, options);
    if (options.beamWidth > 1)
        result.beam = co_await decoding.search(options.beamWidth);

    const std::vector<Piece> winner = winnerOf(result.beam);
    std::vector<int> written;
    for (int t = 0; t < decoding.stepLimit() && !result.stopped; ++t) {
        co_yield Progress{t, decoding.stepLimit()};
        DecoderStep step = decoding.step(t, t == 0 ? nullptr : &result.steps.back());
        if (!winner.empty())
            choosePiece(step, winner[t]);
        written.push_back(step.chosen.piece.id);
        result.stopped = written.back() == Subwords::stop;
        result.steps.push_back(std::move(step));
    }
    result.text = m_parts.target.join(written);
    if (startsWithCapital(sentence))
        result.text = withCapital(result.text);
    co_return result;
}

} // namespace attnlab
