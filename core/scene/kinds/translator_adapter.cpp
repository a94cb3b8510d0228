#include "core/base/names.h"
#include "core/scene/edits.h"
#include "core/scene/kinds/trained_adapter.h"
#include "core/text/unicode.h"
#include "core/trace/attended_site.h"
#include "core/trace/sheets/translator_sheets.h"

#include <numeric>

// A sentence through a recurrent translator: a step that reads it, and a step for each piece written.

namespace attnlab {
namespace {

DecodingOptions decodingOptions(const Scene& scene)
{
    const AttentionOptions& options = scene.attention;
    DecodingOptions decoding{options.normalizer, options.mask,       options.window,
                             options.bias,       scene.forced.words, scene.forced.weights};
    if (const auto target = scene.setting<std::string>("target"); !trimmed(target).empty())
        decoding.forcedTarget = target;
    decoding.maxSteps = scene.setting("max_steps", 0);
    decoding.beamWidth = scene.setting("beam", 1);
    return decoding;
}

/// Setting one weight scales the others, so that the row still sums to 1.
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

/// An axis of pieces as one of words.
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

Site wordSiteOf(const Site& pieces)
{
    Site words{pieces.name, pieces.title, wholeWords(pieces.queries), wholeWords(pieces.keys)};
    words.numbers = mergedWords(pieces.numbers, words.queries.wordOfPiece, words.keys.wordOfPiece, nullptr);
    for (const int row : pieces.forcedRows)
        words.forcedRows.insert(words.queries.wordOfPiece[row]);
    return words;
}

/// Marks the last piece of each word that training saw rarely or never, and returns a sentence about them.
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
        rare.back() += fmt::format(" and {} more", others);
    }
    return rare.empty() ? "" : fmt::format("† Seen rarely or never in training: {}.", listed(rare));
}

/// T5 has read far more text, and was taught these three tasks.
std::optional<SceneAction> offerToT5(const std::string& task)
{
    if (task != "English to French" && task != "English to German" && task != "English to Romanian")
        return std::nullopt;
    return SceneAction{"Give it to T5", [task](Scene& scene) {
                           const auto text = scene.setting<std::string>("text");
                           scene.attention = {};
                           scene.settings.erase("beam");
                           setSetting(scene, "weights", "google-t5/t5-small");
                           setSetting(scene, "text", fmt::format("translate {}: {}", task, text));
                       }};
}

/// Sheets show the `pieces`, whether or not the trace merges them into words. `rows` are the steps' in the trace.
Walk walkByPiece(const std::shared_ptr<const TracedTranslation>& traced, const Site& pieces,
                 const std::vector<int>& rows)
{
    const int sites = traced->model->attends() ? 1 : 0;
    const StagePlan stages = translatorStages(*traced);
    Walk walk;
    walk.steps.push_back({"read", encoderStages(traced->source), Step::noRow, 0, sites});
    for (int t = 0; t < sizeOf(traced->output); ++t)
        walk.steps.push_back(
            {traced->output[t], stages, rows.empty() ? t : rows[t], 0, sites, sizeOf(stages) - 1, t + 1});
    walk.fillSheet = [traced, pieces](Sheet& sheet, const Trace& /*trace*/, const SheetRequest& request) {
        sheet.panel().rareKeys = pieces.keys.rare;
        sheet.diagram = wiringDiagram(traced->model->design());
        const int t = request.step - 1;
        if (t < 0)
            return fillEncoderSheet(sheet, *traced, request.key);
        const Site* site = traced->model->attends() ? &pieces : nullptr;
        offerPieces(sheet, t, fillTranslatorSheet(sheet, *traced, site, t, request.key));
        if (site != nullptr)
            makeWeightsForcible(sheet.block(sheet.panel().weights), t);
    };
    return walk;
}

Trace translationTrace(const Scene& scene, const std::shared_ptr<const Translator>& model, Translation result)
{
    const auto traced = std::make_shared<TracedTranslation>();
    *traced = {model, std::move(result), scene.attention};
    traced->options.score = model->score();
    const Translation& translation = traced->translation;

    Site site{.name = "attention", .queries = {"word written"}, .keys = {"source word looked at"}};
    site.keys.labels = collect(translation.source.pieces, &Piece::text);
    site.keys.display = traced->source = collect(site.keys.labels, readablePiece);
    Attended<float> attended;
    for (int t = 0; t < sizeOf(translation.steps); ++t) {
        const DecoderStep& step = translation.steps[t];
        site.queries.labels.push_back(step.chosen.piece.text);
        traced->output.push_back(readablePiece(step.chosen.piece.text));
        attended.append(step.attended);
        if (step.pieceForced)
            traced->forcedPieces.insert(t);
        if (step.pieceForced || step.weightsForced)
            site.forcedRows.insert(t);
    }
    site.queries.display = traced->output;
    site.numbers = computedSite(std::move(attended));

    const std::string rareNote = markRareWords(site.keys, model->parts().commonWords);
    const bool merges = model->attends() && scene.setting<bool>("merge_words");
    Site shown = merges ? wordSiteOf(site) : site;
    Trace trace{.notice = std::string(trimmed(unknownCharactersNote(translation.source.pieces) + " " + rareNote)),
                .remedy = rareNote.empty() ? std::nullopt : offerToT5(model->parts().task),
                .walks = {walkByPiece(traced, site, shown.queries.wordOfPiece)},
                .output = site.queries.labels,
                .text = translation.text,
                .beam = translation.beam,
                .normalizable = model->attends(),
                .maskable = model->attends() && !merges};
    if (!translation.stopped)
        trace.notice =
            fmt::format("The decoder reached its limit of {} steps. {}", traced->output.size(), trace.notice);
    if (model->attends())
        trace.sites.push_back(std::move(shown));
    return trace;
}

/// A model of another task would write nonsense, and the score would get the blame.
std::optional<ModelInfo> modelWithScore(const std::vector<ModelInfo>& models, const std::string& kind,
                                        const std::string& task)
{
    for (const ModelInfo& model : models)
        if (model.problem.empty() && model.score == kind && model.task == task)
            return model;
    return std::nullopt;
}

std::string untrainedScore(const std::string& kind)
{
    return fmt::format("No model was trained with the {0} score on this task. Train one with “Train live” in the "
                       "menu, or with attnlab train --score {0}.",
                       kind);
}

class TranslatorAdapter : public TrainedAdapter {
public:
    std::set<std::string> settings(const ModelInfo& model) const override
    {
        std::set<std::string> keys{"target", "beam", "max_steps"};
        if (!model.score.empty())
            keys.insert("merge_words");
        return keys;
    }

    Work<Trace> trace(std::shared_ptr<const Scene> scene, TrainedModel model) const override
    {
        const auto translator = std::get<std::shared_ptr<const Translator>>(model);
        Work<Translation> translating =
            translator->translate(scene->setting<std::string>("text"), decodingOptions(*scene));
        co_return translationTrace(*scene, translator, co_await translating);
    }

    std::vector<ScoreChoice> scoreChoices(const ModelInfo& model, const ModelLibrary& library) const override
    {
        const std::vector<ModelInfo> models = library.list();
        std::vector<ScoreChoice> choices;
        for (const ScoreFunction& function : scoreFunctions()) {
            const bool chosen = function.name == model.score;
            const bool trained = chosen || modelWithScore(models, function.name, model.task);
            choices.push_back({function, chosen, trained ? "" : untrainedScore(function.name)});
        }
        return choices;
    }

    ModelInfo withScore(const ModelInfo& model, const std::string& kind, const ModelLibrary& library) const override
    {
        const std::optional<ModelInfo> other =
            model.score == kind ? model : modelWithScore(library.list(), kind, model.task);
        if (!other)
            throw Error(untrainedScore(kind));
        return *other;
    }
};

} // namespace

constinit const TrainedAdapter& translatorAdapter = TranslatorAdapter();

} // namespace attnlab
