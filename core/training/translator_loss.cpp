#include "core/training/translator_loss.h"

#include "core/training/attention_layers.h"

#include <cmath>

namespace attnlab {
namespace {

/// From a batch of queries to their scores. The keys are projected once, before the first step.
template <class T>
using BatchScorer = std::function<Variable<T>(Variable<T>)>;

template <class T>
BatchScorer<T> makeScorer(Tape<T>& tape, const std::string& kind, const AttentionLayers<T>& attention, Variable<T> keys)
{
    using Var = Variable<T>;
    const Layers<T> layers{tape};
    const int d = keys.cols();
    if (kind == "additive" || kind == "concat") {
        const bool concat = kind == "concat"; // W = [Wq; Wk], and no b
        const Var queryWeights = concat ? tape.parameter("score.W").topRows(d) : tape.parameter("score.Wq");
        const Var projected = concat ? layers.product(keys, tape.parameter("score.W").middleRows(d, d))
                                     : layers.affine(keys, tape.parameter("score.Wk"), tape.parameter("score.b"));
        const Var v = tape.parameter("score.v");
        return [=](Var q) { return attention.additiveScores(layers.product(q, queryWeights), projected, v); };
    }
    if (kind == "cosine")
        return [=, unit = layers.unitRows(keys)](Var q) { return attention.dotScores(layers.unitRows(q), unit, 1); };
    if (kind == "general") // q·W·kᵀ = q·(k·Wᵀ)ᵀ
        keys = layers.productTransposed(keys, tape.parameter("score.W"));
    const T factor = kind == "scaled-dot" ? 1 / std::sqrt(static_cast<T>(d)) : 1;
    return [=](Var q) { return attention.dotScores(q, keys, factor); };
}

/// [forward state at the last piece; backward state at the first]
template <class T>
Variable<T> finalEncoderStates(const Layers<T>& layers, Variable<T> keys, const Packing& packing)
{
    std::vector<int> first;
    std::vector<int> last;
    for (int i = 0; i < packing.sequences(); ++i) {
        first.push_back(packing.row(i, 0));
        last.push_back(packing.row(i, packing.length(i) - 1));
    }
    const int half = keys.cols() / 2;
    return layers.sideBySide(
        {layers.gather(keys.middleCols(0, half), last), layers.gather(keys.middleCols(half, half), first)});
}

/// h̃ for every row of the packed targets, given the embedding of the piece before each.
template <class T>
Variable<T> decodeBatch(Tape<T>& tape, const TranslatorDesign& design, Variable<T> keys, const Packing& sources,
                        Variable<T> previousPieces, const Packing& targets)
{
    using Var = Variable<T>;
    const Layers<T> layers{tape};
    const GruLayer<T> gru(tape, "decoder");
    const AttentionLayers<T> attention(tape, sources);
    const Var summary = finalEncoderStates(layers, keys, sources);
    const BatchScorer<T> score =
        design.wiring == Wiring::None ? nullptr : makeScorer(tape, design.score, attention, keys);
    const auto contextFor = [&](Var query) {
        return score ? attention.weightedSum(attention.softmax(score(query)), keys) : summary.topRows(query.rows());
    };
    const auto combine = [&](const std::vector<Var>& parts) {
        return layers.tanh(
            layers.affine(layers.sideBySide(parts), tape.parameter("combine.W"), tape.parameter("combine.b")));
    };

    std::vector<Var> steps;
    Var state = summary;
    Var combined = tape.zeros(targets.sequences(), design.embeddingWidth);
    for (int t = 0; t < targets.longest(); ++t) {
        const int rows = targets.rowsAt(t);
        const Var y = previousPieces.middleRows(targets.firstRow(t), rows);
        state = state.topRows(rows);
        if (design.wiring == Wiring::Bahdanau) {
            const Var context = contextFor(state);
            state = gru.step(gru.project(layers.sideBySide({y, context})), state);
            combined = combine({context, state, y});
        } else {
            state =
                gru.step(gru.project(design.inputFeeding ? layers.sideBySide({y, combined.topRows(rows)}) : y), state);
            combined = combine({contextFor(state), state});
        }
        steps.push_back(combined);
    }
    return layers.stacked(steps);
}

Packing packingOfSide(const std::vector<const EncodedPair*>& batch, std::vector<int> EncodedPair::*side)
{
    std::vector<int> lengths(batch.size());
    std::transform(batch.begin(), batch.end(), lengths.begin(),
                   [&](const EncodedPair* pair) { return sizeOf(pair->*side); });
    return Packing(std::move(lengths));
}

} // namespace

template <class T>
Loss translatorLoss(Tape<T>& tape, const TranslatorDesign& design, std::vector<const EncodedPair*> batch,
                    const LossOptions& options)
{
    // With the longest target first, row i of every decoder step belongs to pair i.
    std::stable_sort(batch.begin(), batch.end(),
                     [](const EncodedPair* a, const EncodedPair* b) { return a->target.size() > b->target.size(); });
    const Packing sources = packingOfSide(batch, &EncodedPair::source);
    const Packing targets = packingOfSide(batch, &EncodedPair::target);
    const Layers<T> layers{tape};
    const Variable<T> targetTable = tape.parameter("target.embedding");

    const Variable<T> sourcePieces =
        layers.dropout(layers.gather(tape.parameter("source.embedding"),
                                     sources.arrange([&](int i, int j) { return batch[i]->source[j]; })),
                       sources.arrange([&](int i, int j) { return (batch[i]->key << 16U) + 2 * j; }), options);
    const Variable<T> previousPieces =
        layers.dropout(layers.gather(targetTable, targets.arrange([&](int i, int t) {
            return t == 0 ? Subwords::start : batch[i]->target[t - 1];
        })),
                       targets.arrange([&](int i, int t) { return (batch[i]->key << 16U) + 2 * t + 1; }), options);

    const Variable<T> keys = bidirectionalGru(tape, "encoder", sourcePieces, sources);
    const Variable<T> combined = decodeBatch(tape, design, keys, sources, previousPieces, targets);
    return layers.crossEntropy(combined, targetTable, tape.parameter("output.b"),
                               targets.arrange([&](int i, int t) { return batch[i]->target[t]; }), options);
}

template Loss translatorLoss(Tape<float>&, const TranslatorDesign&, std::vector<const EncodedPair*>,
                             const LossOptions&);
template Loss translatorLoss(Tape<double>&, const TranslatorDesign&, std::vector<const EncodedPair*>,
                             const LossOptions&);

} // namespace attnlab
