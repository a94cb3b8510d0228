#include "ui/document/probe.h"

#include "core/models/recurrent/translator.h"
#include "core/scene/kinds/trained_adapter.h"
#include "ui/platform/places.h"

namespace attnlab {

Work<Probed> probing(std::shared_ptr<const Translator> model, SentencePair probe)
{
    const auto scene = std::make_shared<Scene>(trainedScene("", probe.source));
    scene->settings["target"] = probe.target;
    const auto trace = std::make_shared<Trace>(co_await translatorAdapter.trace(scene, model));
    for (Site& site : trace->sites) {
        site.forcedRows.clear();
        site.queries.meaning = probe.target.empty() ? site.queries.meaning : say("right answer");
    }
    Work<Translation> writing = model->translate(probe.source);
    const Translation written = co_await writing;
    co_return Probed{std::make_shared<const Moment>(trace, Viewpoint{.finished = true}),
                     displayText(say("It generates: {text}", written.text))};
}

Work<Probed> probingLayer(TrainedModel model, std::string text, int layer)
{
    const auto scene = std::make_shared<Scene>(trainedScene("", text));
    scene->settings["prompt_only"] = true;
    const auto trace = std::make_shared<Trace>(co_await transformerAdapter.trace(scene, model));
    int site = indexOf(trace->sites, layer, &Site::layer);
    std::vector<RankedHead> ranking;
    refusalOf([&] { ranking = rankHeads(*trace, {layer == 0 ? HeadOrder::PreviousWord : HeadOrder::Induction}); });
    if (const int best = indexOf(ranking, layer, [&](const RankedHead& head) { return trace->sites[head.site].layer; });
        best >= 0)
        site = ranking[best].site;
    for (Site& each : trace->sites)
        each.title = say("layer {layer}, head {head}", each.layer + 1, each.head + 1);
    co_return Probed{std::make_shared<const Moment>(trace, Viewpoint{.site = site, .finished = true}),
                     layer > 0 && trace->copying ? displayText(say("It predicts {right} of {letters} letters.",
                                                                   trace->copying->secondTime, trace->copying->words))
                                                 : ""};
}

LiveTraining::Setup languageSetup()
{
    const std::string text = bundledFile(":/sentences.txt").toStdString();
    return {.language = LanguageTask::recipe(TextForm::Lines, text.size()), .text = text};
}

SentencePair probeLike(const std::string& sentence, const std::vector<SentencePair>& pairs)
{
    return std::ranges::min(pairs, {},
                            [&](const SentencePair& pair) { return std::abs(sizeOf(pair.source) - sizeOf(sentence)); });
}

} // namespace attnlab
