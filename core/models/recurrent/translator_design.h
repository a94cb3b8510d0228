#pragma once

#include "core/attention/score.h"
#include "core/base/lists.h"
#include "core/base/split.h"
#include "core/models/operations/weights.h"
#include "core/models/storage/model_file.h"
#include "core/text/subwords.h"

#include <set>
#include <string>
#include <string_view>

namespace attnlab {

class Translator;

enum class Wiring {
    Luong, ///< sₜ = GRU(sₜ₋₁, yₜ₋₁); attend with sₜ; h̃ = tanh([c; sₜ]·Wc + bc)
    Bahdanau, ///< attend with sₜ₋₁; sₜ = GRU(sₜ₋₁, [yₜ₋₁; c]); h̃ = tanh([c; sₜ; yₜ₋₁]·Wc + bc)
    None ///< as Luong, but c is always the encoder's final state
};

inline const std::vector<std::string> wiringNames{"luong", "bahdanau", "none"};
/// The shape of an encoder-decoder. The defaults are those of the bundled models.
struct TranslatorDesign {
    using Model = Translator;

    std::string score = "general"; ///< unused when the wiring is None
    Wiring wiring = Wiring::Luong;
    bool inputFeeding = false; ///< h̃ₜ₋₁ joins the GRU's input; not with the Bahdanau wiring
    int embeddingWidth = 128;  ///< also the width of h̃, since the output layer is the target embeddings
    int stateWidth = 256;      ///< of the decoder; each direction of the encoder has half
    int attentionWidth = 128;  ///< of the hidden layer in the additive and concat scores

    void validate() const;
    WeightShapes shapes(int sourcePieces, int targetPieces) const;

    static TranslatorDesign from(const Metadata& metadata);
    Metadata metadata() const;
};

/// A word that the training's sources have less often than this is rare.
constexpr int commonWordUses = 20;

/// Everything in the file of a translator, recurrent or not.
template <class Design>
struct PairParts {
    Design design;
    std::string task; ///< for people: "English to French"
    Subwords source;
    Subwords target;
    Weights weights;
    std::set<std::string> commonWords; ///< of the training's sources; empty if that is not known

    static PairParts from(TensorFile file)
    {
        const std::vector<std::string> common = splitAtAny(file.blobs["source.common"], "\n");
        return {.design = Design::from(file.metadata),
                .task = textEntry(file.metadata, "task"),
                .source = Subwords(textEntry(file.blobs, "source.vocabulary")),
                .target = Subwords(textEntry(file.blobs, "target.vocabulary")),
                .weights = std::move(file.matrices),
                .commonWords = {common.begin(), common.end()}};
    }

    TensorFile file() const
    {
        TensorFile file{
            design.metadata(), weights, {{"source.vocabulary", source.bytes()}, {"target.vocabulary", target.bytes()}}};
        file.metadata.insert({{"attnlab", "1"}, {"task", task}});
        if (!commonWords.empty())
            file.blobs["source.common"] = listed(commonWords, "\n");
        return file;
    }

    /// Refuses weights that do not fit the design and the vocabularies.
    PairParts checked() &&
    {
        design.validate();
        weights = checkedWeights(std::move(weights), design.shapes(source.size(), target.size()));
        return std::move(*this);
    }
};
using TranslatorParts = PairParts<TranslatorDesign>;

/// The pieces of a sentence on either side, ending with the stop piece.
std::vector<Piece> sourcePieces(const Subwords& vocabulary, std::string_view sentence);
std::vector<Piece> targetPieces(const Subwords& vocabulary, std::string_view sentence);

} // namespace attnlab
