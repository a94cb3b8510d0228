#include "core/base/names.h"
#include "core/scene/choosing.h"
#include "core/scene/kinds/trained_adapter.h"
#include "core/trace/attended_site.h"
#include "core/trace/sheets/translator_sheets.h"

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
    decoding.sampling = samplingOf(scene);
    return decoding;
}

/// Sheets show the `pieces`, whether or not the trace merges them into words. `rows` are the steps' in the trace.
Walk walkByPiece(const std::shared_ptr<const TracedTranslation>& traced, const Site& pieces,
                 const std::vector<int>& rows, bool withGates)
{
    const int sites = traced->model->attends() ? 1 : 0;
    Walk walk{withGates ? say("Open the GRU") : say("Close the GRU")};
    walk.steps.push_back({say("read"), encoderStages(traced->source), Step::noRow, 0, sites});
    for (int t = 0; t < sizeOf(traced->output); ++t) {
        const StagePlan stages = translatorStages(*traced, t, withGates);
        walk.steps.push_back(
            {traced->output[t], stages, rows.empty() ? t : rows[t], 0, sites, sizeOf(stages) - 1, t + 1});
    }
    walk.fillSheet = [traced, pieces](Sheet& sheet, const Trace& /*trace*/, const SheetRequest& request) {
        sheet.panel().rareKeys = pieces.keys.rare;
        sheet.diagram = wiringDiagram(traced->model->design());
        const int t = request.step - 1;
        if (t < 0)
            return fillEncoderSheet(sheet, *traced, request.key);
        const Site* site = traced->model->attends() ? &pieces : nullptr;
        offerPieces(sheet, t, fillTranslatorSheet(sheet, *traced, site, t, request.key));
        offerDraw(sheet, t);
        if (site != nullptr)
            makeWeightsForcible(sheet.block(sheet.panels[0].weights), t);
    };
    return walk;
}

Trace translationTrace(const Scene& scene, const std::shared_ptr<const Translator>& model, Translation result)
{
    const auto traced = std::make_shared<TracedTranslation>();
    *traced = {model, std::move(result), scene.attention};
    traced->options.score = model->score();
    const Translation& translation = traced->translation;

    Site site{.name = "attention", .queries = {say("token generated")}, .keys = {say("source token looked at")}};
    site.keys.labels = collect(translation.source.pieces, &Piece::text);
    site.keys.display = traced->source = collect(site.keys.labels, readablePiece);
    Attended<float> attended;
    for (int t = 0; t < sizeOf(translation.steps); ++t) {
        const DecoderStep& step = translation.steps[t];
        site.queries.labels.push_back(step.choice.chosen.piece.text);
        traced->output.push_back(readablePiece(step.choice.chosen.piece.text));
        attended.append(step.attended);
        if (step.choice.forced)
            traced->forcedPieces.insert(t);
        if (step.choice.forced || step.weightsForced)
            site.forcedRows.insert(t);
    }
    site.queries.display = traced->output;
    site.numbers = computedSite(std::move(attended));

    const std::string rareNote = markRareWords(site.keys, model->parts().commonWords);
    const bool merges = model->attends() && scene.setting<bool>("merge_words");
    Site shown = merges ? siteOfWords(site, wholeWords(site.queries), wholeWords(site.keys)) : site;
    Trace trace{.notice = std::string(trimmed(unknownCharactersNote(translation.source.pieces) + " " + rareNote)),
                .remedy = rareNote.empty() ? std::nullopt : offerToT5(model->parts().task),
                .walks = {walkByPiece(traced, site, shown.queries.wordOfPiece, false),
                          walkByPiece(traced, site, shown.queries.wordOfPiece, true)},
                .output = site.queries.labels,
                .text = translation.text,
                .beam = translation.beam,
                .normalizable = model->attends(),
                .maskable = model->attends() && !merges};
    addDraws(trace, scene, collect(translation.steps, &DecoderStep::choice));
    if (!translation.stopped)
        trace.notice =
            say("The decoder reached its limit of {steps} steps.", traced->output.size()) + " " + trace.notice;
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
    return say("No model was trained with the {score} score on this task. Train one with “Train live” in the menu, or "
               "with attnlab train --score {score}.",
               kind);
}

class TranslatorAdapter : public TrainedAdapter {
public:
    std::set<std::string> settings(const ModelInfo& model) const override
    {
        std::set<std::string> keys{"target", "beam", "max_steps", "sampling"};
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
