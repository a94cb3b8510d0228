#include "core/models/recurrent/translator_network.h"

#include "core/models/operations/operations.h"

namespace attnlab {

template <class T>
TranslatorNetwork<T>::TranslatorNetwork(const TranslatorDesign& design, const Parameters<T>& parameters)
    : m_design(design), m_forward(parameters, "encoder.forward"), m_backward(parameters, "encoder.backward"),
      m_decoder(parameters, "decoder"), m_combine(affineLayer(parameters.at("combine.W"), parameters.at("combine.b"))),
      m_output(affineLayer(parameters.at("target.embedding"), parameters.at("output.b"), true))
{
    ScoreParameters<T> ofScore{.keyWidth = design.stateWidth};
    for (const auto& [name, variable] : parameters)
        if (name.starts_with(scorePrefix))
            ofScore.byName[name.substr(scorePrefix.size())] = variable;
    if (design.wiring != Wiring::None)
        m_scorer = scorerOf(design.score, ofScore);
}

template <class T>
auto TranslatorNetwork<T>::encode(Tape<T>& tape, Variable<T> embeddings, const Packing& packing) const -> Encoded
{
    const Variable<T> keys = m_forward.bothWays(tape, m_backward, embeddings, packing);
    std::vector<int> first;
    std::vector<int> last;
    for (int i = 0; i < packing.sequences(); ++i) {
        first.push_back(packing.row(i, 0));
        last.push_back(packing.row(i, packing.length(i) - 1));
    }
    const int half = keys.cols() / 2;
    return {keys, joined(tape, {gathered(tape, keys.middleCols(0, half), last),
                                gathered(tape, keys.middleCols(half, half), first)})};
}

template <class T>
auto TranslatorNetwork<T>::step(Tape<T>& tape, Variable<T> y, Variable<T> state, Variable<T> combined,
                                const ContextFor& contextFor) const -> Step
{
    if (m_design.wiring == Wiring::Bahdanau) {
        const Variable<T> context = contextFor(state);
        state = m_decoder.step(tape, joined(tape, {y, context}), state);
        return {state, squashed(tape, mapped(tape, m_combine, joined(tape, {context, state, y})))};
    }
    state = m_decoder.step(tape, m_design.inputFeeding ? joined(tape, {y, combined}) : y, state);
    return {state, squashed(tape, mapped(tape, m_combine, joined(tape, {contextFor(state), state})))};
}

template class TranslatorNetwork<float>;
template class TranslatorNetwork<double>;

} // namespace attnlab
