#include "ui/document/probe.h"

#include "core/models/translator.h"
#include "core/scene/kinds/trained_adapter.h"

namespace attnlab {

Work<Probed> probing(std::shared_ptr<const Translator> model, SentencePair probe)
{
    const auto scene = std::make_shared<Scene>(trainedScene("", probe.source));
    scene->settings["target"] = probe.target;
    const auto trace = std::make_shared<Trace>(co_await translatorAdapter.trace(scene, model));
    for (Site& site : trace->sites) {
        site.forcedRows.clear();
        site.queries.meaning = probe.target.empty() ? site.queries.meaning : "right answer";
    }
    Work<Translation> writing = model->translate(probe.source);
    const Translation written = co_await writing;
    co_return Probed{std::make_shared<const Moment>(trace, Viewpoint{.finished = true}),
                     displayText("It writes: " + written.text)};
}

SentencePair probeLike(const std::string& sentence, const std::vector<SentencePair>& pairs)
{
    return std::ranges::min(pairs, {},
                            [&](const SentencePair& pair) { return std::abs(sizeOf(pair.source) - sizeOf(sentence)); });
}

} // namespace attnlab
