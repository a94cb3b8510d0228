#include "core/base/names.h"
#include "core/models/recurrent/translator.h"
#include "core/training/translator_trainer.h"

namespace attnlab {

Work<std::vector<LengthQuality>> qualityByLength(const Translator& model, const std::vector<SentencePair>& pairs)
{
    std::map<int, LengthQuality> sums;
    for (int done = 0; done < sizeOf(pairs); ++done) {
        co_yield Progress{done, sizeOf(pairs)};
        const SentencePair& pair = pairs[done];
        const Translation translation = model.translate(pair.source).finish();
        std::vector<int> written =
            collect(translation.steps, [](const DecoderStep& s) { return s.choice.chosen.piece.id; });
        std::vector<int> wanted = collect(targetPieces(model.parts().target, pair.target), &Piece::id);
        std::erase(written, Subwords::stop);
        std::erase(wanted, Subwords::stop);

        const double faults = editDistance(written, wanted);
        LengthQuality& sum = sums[1 + static_cast<int>(std::ranges::count(pair.source, ' '))];
        ++sum.sentences;
        sum.quality += 1 - faults / std::max({sizeOf(written), sizeOf(wanted), 1});
    }
    std::vector<LengthQuality> means;
    means.reserve(sums.size());
    for (const auto& [length, sum] : sums)
        means.push_back({length, sum.sentences, sum.quality / sum.sentences});
    co_return means;
}

} // namespace attnlab
