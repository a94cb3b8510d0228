#include "core/base/names.h"
#include "core/models/classifier.h"
#include "core/scene/models/pooling_sheet.h"
#include "core/scene/models/trained_traces.h"
#include "core/trace/prediction_sheet.h"

#include <fmt/ranges.h>

#include <cmath>

// The hierarchical network: one step for each sentence, and one for the document. Site 0 is the document's.

namespace attnlab {
namespace {

Pooling poolingOf(const PooledSequence& sequence, const PoolingParameters& parameters)
{
    return {widened(sequence.states), widened(parameters.weights), widened(parameters.bias), widened(parameters.query),
            widened(sequence.keys)};
}

void addVerdict(Sheet& sheet, const Classifier& model, const Classification& result)
{
    const Matrix probabilities = widened(result.probabilities);
    ShownChoices choices{"The document vector gives the verdict: " + inQuotes(model.labels()[result.label]) + ".",
                         {{slot::context}, "Wout", "bout"},
                         likeliestChoices(probabilities.values())};
    const int count = sizeOf(choices.columns);
    choices.logits = choices.probabilities = Matrix(1, count);
    choices.hiddenChoices = probabilities.cols() - count;
    for (int i = 0; i < count; ++i) {
        choices.labels.push_back(model.labels()[choices.columns[i]]);
        choices.logits(0, i) = result.logits(0, choices.columns[i]);
        choices.probabilities(0, i) = probabilities(0, choices.columns[i]);
    }
    choices.chosen = argMax(choices.probabilities.values());
    sheet.addFixed("Wout", "W", "\\op{out}", widened(model.outputWeights()));
    sheet.addFixed("bout", "b", "\\op{out}", widened(model.outputBias()));
    addPrediction(sheet, choices);
}

} // namespace

Trace classifierTrace(const std::shared_ptr<const Scene>& scene, const std::shared_ptr<const Classifier>& model,
                      const std::stop_token& stop)
{
    const AttentionOptions options{.normalizer = scene->attention.normalizer};
    const auto result = std::make_shared<const Classification>(
        model->classify(scene->setting<std::string>("text"), options.normalizer, stop));
    Trace trace{.output = std::vector{model->labels()[result->label]},
                .text = model->labels()[result->label],
                .maskable = false};
    trace.sites.push_back(
        {"sentences", "sentences", {"query", {"u"}}, {"sentence looked at"}, widened(result->document.attended)});
    Walk& walk = trace.walks.emplace_back();
    for (int i = 0; const ClassifiedSentence& sentence : result->sentences) {
        const double weight = result->document.attended.weights(0, i++);
        const std::string name = fmt::format("sentence {}", i);
        trace.sites.push_back({fmt::format("words/sentence-{}", i),
                               name,
                               {"query", {"u"}},
                               {"word looked at", sentence.words},
                               widened(sentence.pooled.attended)});
        trace.sites[0].keys.labels.push_back(fmt::format("{}", fmt::join(sentence.words, " ")));
        trace.sites[0].keys.display.push_back(name);
        walk.steps.push_back({.stages = poolingStages(options), .firstSite = i, .number = i});
        PassageSentence& shaded = trace.passage.emplace_back(PassageSentence{i, weight});
        for (const float wordWeight : sentence.pooled.attended.weights.values())
            shaded.shades.push_back(std::sqrt(weight) * wordWeight);
    }
    walk.steps.push_back(
        {.label = "document", .stages = poolingStages(options, {"predict"}), .number = sizeOf(trace.sites)});
    walk.makeSheet = [model, result, options](const Trace& t, const SheetRequest& request) {
        const bool document = request.site == 0;
        const Pooling pooling = document ? poolingOf(result->document, model->sentencePooling())
                                         : poolingOf(result->sentences[request.step].pooled, model->wordPooling());
        Sheet sheet = poolingSheet(pooling, options, t.sites[request.site], request, document ? "sentence" : "word");
        sheet.title = document ? "Document" : fmt::format("Sentence {}", request.step + 1);
        sheet.opening = "A GRU has read the words in both directions. Which of them matter?";
        if (document)
            addVerdict(sheet, *model, *result);
        return sheet;
    };
    return trace;
}

} // namespace attnlab
