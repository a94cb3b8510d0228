#include "core/base/names.h"
#include "core/scene/choosing.h"
#include "core/scene/edits.h"
#include "core/scene/kinds/trained_adapter.h"
#include "core/text/unicode.h"

#include <numeric>

// What the translators share, recurrent or not: changing their minds, and knowing their weak words.

namespace attnlab {

void offerPieces(Sheet& sheet, int step, std::vector<std::string> pieces)
{
    sheet.block("probabilities").choose = [pieces = std::move(pieces), step](Scene& scene, int col) {
        forgetAfter(scene, step);
        scene.forced.words[step] = pieces[col];
    };
}

void makeWeightsForcible(Block& weights, int step)
{
    const std::vector<double> before(weights.numbers.values().begin(), weights.numbers.values().end());
    weights.force = [before, step](Scene& scene, int key, int /*col*/, double value) {
        if (value < 0 || value > 1)
            refuse("a weight lies between 0 and 1");
        std::vector<double> row = before;
        row[key] = 0;
        const double others = std::accumulate(row.begin(), row.end(), 0.0);
        for (double& weight : row)
            weight = (1 - value) * (others > 0 ? weight / others : 1.0 / std::max(sizeOf(row) - 1, 1));
        row[key] = value;
        forgetAfter(scene, step);
        scene.forced.weights[step] = row;
    };
}

Site siteOfWords(Site site, SiteAxis queries, SiteAxis keys, const SiteNumbers* neighbour)
{
    site.queries = std::move(queries);
    site.keys = std::move(keys);
    site.numbers = mergedWords(site.numbers, site.queries.wordOfPiece, site.keys.wordOfPiece, neighbour);
    for (const int row : std::exchange(site.forcedRows, {}))
        site.forcedRows.insert(site.queries.wordOfPiece[row]);
    return site;
}

SiteAxis wholeWords(const SiteAxis& pieces)
{
    SiteAxis words{.meaning = pieces.meaning, .wordOfPiece = wordsOfPieces(pieces.labels)};
    words.labels.resize(words.wordOfPiece.back() + 1);
    for (int i = 0; i < sizeOf(pieces.labels); ++i)
        words.labels[words.wordOfPiece[i]] += pieces.labels[i];
    words.display = collect(words.labels, readablePiece);
    for (const int piece : pieces.rare)
        words.rare.insert(words.wordOfPiece[piece]);
    return words;
}

std::string markRareWords(SiteAxis& source, const std::set<std::string>& common)
{
    const SiteAxis words = wholeWords(source);
    std::vector<std::string> rare;
    for (int i = 0; i + 1 < sizeOf(source.labels) && !common.empty(); ++i) {
        const std::string& word = words.display[words.wordOfPiece[i]];
        const auto isRare = [&](std::string_view part) { return !common.contains(std::string(part)); };
        if (words.wordOfPiece[i + 1] == words.wordOfPiece[i] || std::ranges::none_of(wordsOf(word), isRare))
            continue;
        source.rare.insert(i);
        if (!isAmong(inQuotes(word), rare))
            rare.push_back(inQuotes(word));
    }
    constexpr int mostNamed = 4;
    if (const int others = sizeOf(rare) - mostNamed; others > 1) {
        rare.resize(mostNamed);
        rare.back() = say("{word} and {others} more", rare.back(), others);
    }
    return rare.empty() ? "" : say("† Seen rarely or never in training: {list}.", listed(rare));
}

/// T5 has read far more text, and was taught these three tasks.
std::optional<SceneAction> offerToT5(const std::string& task)
{
    if (task != "English to French" && task != "English to German" && task != "English to Romanian")
        return std::nullopt;
    return SceneAction{say("Give it to T5"), [task](Scene& scene) {
                           const auto text = scene.setting<std::string>("text");
                           scene.attention = {};
                           scene.settings.erase("beam");
                           setSetting(scene, "weights", "google-t5/t5-small");
                           setSetting(scene, "text", fmt::format("translate {}: {}", task, text));
                       }};
}

} // namespace attnlab
