#include "core/training/quality.h"

#include "core/models/translator.h"

#include <numeric>

namespace attnlab {

int editDistance(const std::vector<int>& from, const std::vector<int>& to)
{
    std::vector<int> distances(to.size() + 1); // from the items of `from` so far to each prefix of `to`
    std::iota(distances.begin(), distances.end(), 0);
    for (const int item : from) {
        int diagonal = distances[0]++;
        for (std::size_t j = 0; j < to.size(); ++j) {
            const int replaced = diagonal + (item == to[j] ? 0 : 1);
            diagonal = distances[j + 1];
            distances[j + 1] = std::min({replaced, diagonal + 1, distances[j] + 1});
        }
    }
    return distances.back();
}

Work<std::vector<LengthQuality>> qualityByLength(const Translator& model, const std::vector<SentencePair>& pairs)
{
    std::map<int, LengthQuality> sums;
    for (int done = 0; done < sizeOf(pairs); ++done) {
        co_yield Progress{done, sizeOf(pairs)};
        const SentencePair& pair = pairs[done];
        const Translation translation = model.translate(pair.source).finish();
        std::vector<int> written;
        for (const DecoderStep& step : translation.steps)
            written.push_back(step.chosen.piece.id);
        std::vector<int> wanted;
        for (const Piece& piece : model.targetPieces(pair.target))
            wanted.push_back(piece.id);
        std::erase(written, Subwords::stop);
        std::erase(wanted, Subwords::stop);

        const double faults = editDistance(written, wanted);
        LengthQuality& sum = sums[1 + static_cast<int>(std::count(pair.source.begin(), pair.source.end(), ' '))];
        ++sum.sentences;
        sum.quality += 1 - faults / std::max({sizeOf(written), sizeOf(wanted), 1});
        sum.exact += faults == 0 ? 1 : 0;
    }
    std::vector<LengthQuality> means;
    means.reserve(sums.size());
    for (const auto& [length, sum] : sums)
        means.push_back({length, sum.sentences, sum.quality / sum.sentences, sum.exact / sum.sentences});
    co_return means;
}

} // namespace attnlab
