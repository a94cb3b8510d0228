#include "core/base/names.h"
#include "core/base/random.h"
#include "core/base/split.h"
#include "core/files/pixel_text.h"
#include "core/models/trained_transformer.h"
#include "core/scene/choosing.h"
#include "core/scene/edits.h"
#include "core/scene/kinds/copying.h"
#include "core/scene/kinds/network_trace.h"
#include "core/scene/kinds/trained_adapter.h"
#include "core/trace/language/map_walk.h"

// A text through a trained transformer, ours or a pretrained one: a site for every head.

namespace attnlab {
namespace {

using TracedTransformer = TracedNetwork<float>;

SiteAxis mergedAxis(const SiteAxis& pieces, const Tokenizer& tokenizer, std::span<const int> tokens)
{
    SiteAxis axis{.meaning = pieces.meaning, .wordOfPiece = tokenizer.wordNumbers(tokens), .given = pieces.given};
    const std::vector<int>& words = axis.wordOfPiece;
    for (std::ptrdiff_t first = 0, end = 0; first < std::ssize(tokens); first = end) {
        end = std::upper_bound(words.begin(), words.end(), words[first]) - words.begin();
        axis.labels.push_back(listed(std::span(pieces.labels).subspan(first, end - first), ""));
        axis.display.push_back(tokenizer.readableWord(tokens.subspan(first, end - first)));
    }
    for (const int piece : pieces.rare)
        axis.rare.insert(words[piece]);
    for (const int piece : pieces.marks)
        axis.marks.insert(words[piece]);
    return axis;
}

Site wordSite(const TrainedTransformer& model, const TracedTransformer& traced, Part part, const Site& pieces,
              const std::vector<Site>& earlier)
{
    const Part keyPart = part == Part::Cross ? Part::Encoder : part;
    return siteOfWords(pieces, mergedAxis(pieces.queries, model.tokenizer(part), queryTokens(traced, part)),
                       mergedAxis(pieces.keys, model.tokenizer(keyPart), keyTokens(traced, part)),
                       earlier.empty() ? nullptr : &earlier.back().numbers);
}

/// The heads or sublayers that a setting lists.
template <class Id>
std::set<Id> listedIn(const Scene& scene, const char* key, const std::vector<Id>& all)
{
    std::set<Id> named;
    for (const std::string& name : splitAtAny(scene.setting<std::string>(key), " \t\r\n")) {
        const auto found = std::ranges::find_if(all, [&](Id id) { return sameName(id.name(), name); });
        if (found == all.end())
            throw Error(std::is_same_v<Id, HeadId>
                            ? say("{key}: this model has no head {name}; its heads run from {first} to {last}", key,
                                  inQuotes(name), all.front().name(), all.back().name())
                            : say("{key}: this model has no sublayer {name}; its sublayers run from {first} to {last}",
                                  key, inQuotes(name), all.front().name(), all.back().name()));
        named.insert(*found);
    }
    return named;
}

template <class Id>
SceneAction switchOf(const char* key, const std::string& what, std::set<Id> off, const std::vector<Id>& ids)
{
    const bool wasOff = std::ranges::all_of(ids, [&](Id id) { return off.contains(id); });
    for (const Id id : ids)
        if (wasOff)
            off.erase(id);
        else
            off.insert(id);
    return {wasOff ? say("Restore {what}", what) : say("Ablate {what}", what),
            [key, names = listed(collect(off, &Id::name), " ")](Scene& scene) {
                scene.settings.erase(key);
                if (!names.empty())
                    scene.settings[key] = names;
            }};
}

SceneAction sublayerSwitch(const TracedTransformer& traced, SublayerId id)
{
    return switchOf("sublayers_off", say("this layer’s {sublayer}", termOf(groupOf(id.sublayer)).label()),
                    traced.run->state.whatIfs.sublayersOff, {id});
}

SceneAction headSwitch(const TracedTransformer& traced, const std::vector<int>& sites)
{
    return switchOf("heads_off", sites.size() == 1 ? say("this head") : counted(sizeOf(sites), noun::head),
                    traced.run->state.whatIfs.headsOff, collect(sites, [&](int site) { return traced.heads[site]; }));
}

/// Each use draws other words.
SceneAction repeatAction(const std::shared_ptr<const TrainedTransformer>& model)
{
    return {say("Read random tokens twice"), [model](Scene& scene) {
                setSetting(
                    scene, "text",
                    randomWordsTwice(model->tokenizer(), Random(0, scene.setting<std::string>("text")).below(1 << 30)));
                scene.settings.erase("chat_form");
                scene.settings["prompt_only"] = true;
            }};
}

Scene toyScene(const TracedTransformer& traced, int site, const std::string& modelName)
{
    const HeadId id = traced.heads[site];
    const Site& pieces = traced.sites[site];
    const NetworkState<float>& state = traced.run->state;
    const Projections<float> head = traced.network->projections(state, id);
    return {.title = id.name(),
            .source = say("Copied from {name} of {modelName}", id.name(), modelName),
            .origin = Origin::Trained,
            .model = "vectors",
            .inputs = {{"queries", {pieces.queries.display, Matrix(head.queries.value)}},
                       {"keys", {pieces.keys.display, Matrix(head.keys.value)}},
                       {"values", {{}, Matrix(head.values.value)}}},
            .attention =
                traced.network->headOptions(id, 0, pieces.numbers.rows(), pieces.numbers.cols(), state.whatIfs)};
}

std::vector<SceneAction> headActions(const std::shared_ptr<const TracedTransformer>& traced, int site,
                                     const std::string& modelName)
{
    const HeadId id = traced->heads.at(site);
    const Part part = id.part == Part::Cross ? Part::Decoder : id.part;
    std::vector<SceneAction> actions{headSwitch(*traced, {site})};
    for (const Sublayer sublayer : traced->network->stack(part).sublayers())
        actions.push_back(sublayerSwitch(*traced, {part, id.layer, sublayer}));
    actions.push_back(
        {say("Copy this head to a toy scene"), [=](Scene& edited) { edited = toyScene(*traced, site, modelName); }});
    return actions;
}

std::string transformerNotice(const TrainedTransformer& model, const TransformerRun& run)
{
    std::vector<std::string> notes;
    if (model.crosses() && !run.stopped)
        notes.push_back(say("The decoder reached its limit of {steps} steps.", run.written.size()));
    else if (!run.stopped && sizeOf(run.decoderInput) == model.tokenLimit())
        notes.push_back(say("The text has reached this model’s limit of {tokens} tokens.", run.decoderInput.size()));
    const WhatIfs& whatIfs = run.state.whatIfs;
    if (const int off = sizeOf(whatIfs.headsOff); off > 0)
        notes.push_back(say(plural("{count} head is ablated.", "{count} heads are ablated."), off));
    if (const int off = sizeOf(whatIfs.sublayersOff); off > 0)
        notes.push_back(say(plural("{count} sublayer is ablated.", "{count} sublayers are ablated."), off));
    if (model.parts() && isAmong(Subwords::unknown, run.input))
        notes.push_back(say("{unknown} stands for characters that the model never saw in training.",
                            model.tokenizer().piece(Subwords::unknown)));
    return listed(notes, " ");
}

/// The head of cross-attention that reads most like an alignment: its words each look hard at a different one.
int clearestCrossSite(const TracedTransformer& traced)
{
    const std::vector<double> clarity = collect(traced.sites, [](const Site& site) {
        const Matrix byKey = site.numbers.weights().transposed();
        double sum = 0;
        for (int key = 0; site.name.starts_with(partName(Part::Cross)) && key + 1 < byKey.rows(); ++key)
            sum += std::ranges::max(byKey.row(key));
        return sum;
    });
    return argMax(clarity);
}

TransformerOptions transformerOptions(const Scene& scene, const TrainedTransformer& model)
{
    TransformerOptions options{.maxSteps = scene.setting("max_steps", 0),
                               .promptOnly = scene.setting<bool>("prompt_only"),
                               .forcedWords = scene.forced.words,
                               .whatIfs = {listedIn(scene, "heads_off", model.network().allHeads()),
                                           listedIn(scene, "sublayers_off", model.network().allSublayers())},
                               .sampling = samplingOf(scene),
                               .weightCopies = scene.setting<bool>("merge_words") ? 2 : 1};
    options.chat = scene.setting<bool>("chat_form");
    if (scene.settings.contains("pixels"))
        options.picture = within("pixels", [&] { return pixelsFromText(scene.setting<std::string>("pixels")); });
    if (model.network().encoder.layers.empty())
        options.whatIfs.decoderMask = scene.attention.mask;
    if (model.parts() && model.crosses()) {
        if (const auto target = scene.setting<std::string>("target"); !trimmed(target).empty())
            options.forcedTarget = target;
        options.whatIfs.sourceMask = scene.attention.mask;
        options.whatIfs.sourceWeights = scene.forced.weights;
        options.beamWidth = scene.setting("beam", 1);
    }
    return options;
}

std::shared_ptr<TracedTransformer> tracedRun(const std::shared_ptr<const TrainedTransformer>& model, TransformerRun run)
{
    auto traced = std::make_shared<TracedTransformer>();
    const Tokenizer& target = model->tokenizer(Part::Decoder);
    traced->network = {model, &model->network()};
    traced->heads = model->network().allHeads();
    traced->source = model->tokenizer().readable(run.input);
    traced->decoded = target.readable(run.decoderInput);
    traced->outputName = [own = model.get()](int id) { return own->outputName(id); };
    traced->label = [&target, labels = !model->network().labels.empty()](int previous, const Piece& piece) {
        if (labels) // such as "tabby, tabby cat"
            return piece.text.substr(0, piece.text.find(", "));
        return target.readable(std::array{previous, piece.id})[1];
    };
    traced->tokenLabel = [own = model.get()](Part part, int previous, int id) {
        return own->tokenizer(part).readable(std::array{previous, id})[1];
    };
    traced->typed = run.typed;
    traced->isWholeText = run.written.empty() && model->parts() && model->parts()->design.form == TextForm::Lines;
    for (int t = 0; t < sizeOf(run.written); ++t)
        traced->output.push_back(traced->label(run.decoderInput[model->crosses() ? t : sizeOf(run.input) - 1 + t],
                                               run.written[t].chosen.piece));
    traced->run = std::make_shared<const TransformerRun>(std::move(run));
    return traced;
}

void completeTrace(Trace& trace, const Scene& scene, const std::shared_ptr<const TrainedTransformer>& shared,
                   const std::shared_ptr<const TracedTransformer>& traced)
{
    const TrainedTransformer& model = *shared;
    const TransformerRun& run = *traced->run;
    const bool own = model.parts() && model.crosses();
    trace.notice = trimmed(transformerNotice(model, run) + " " + trace.notice);
    trace.text = run.text;
    trace.beam = run.beam;
    trace.normalizable = false;
    trace.maskable = own && !scene.setting<bool>("merge_words");
    trace.mainSite = own ? clearestCrossSite(*traced) : 0;
    if (!model.network().decoder.layers.empty()) {
        trace.output = collect(run.written, [](const WordChoice& choice) { return choice.chosen.piece.text; });
        addDraws(trace, scene, run.written);
    }
    for (const auto& [row, choice] : run.filled) {
        trace.filled.push_back(traced->guessesAt(Part::Encoder, row, choice));
        (trace.output ? *trace.output : trace.output.emplace()).push_back(choice.chosen.piece.text);
    }
    trace.copying = copyingIn(model.network(), run);
    const std::optional<SceneAction> repeat =
        model.network().encoder.layers.empty() && !model.parts() ? std::optional(repeatAction(shared)) : std::nullopt;
    addNetworkWalks(
        trace, traced,
        [traced, own, repeat](Sheet& sheet, SublayerId layer, int step, std::vector<std::string> pieces) {
            if (repeat)
                sheet.actions["repeat"] = *repeat;
            for (const Sublayer sublayer : traced->network->stack(layer.part).sublayers())
                sheet.actions[sublayerName(sublayer)] = sublayerSwitch(*traced, {layer.part, layer.layer, sublayer});
            if (!pieces.empty())
                offerPieces(sheet, step, std::move(pieces));
            if (own && step >= 0)
                makeWeightsForcible(sheet.block(sheet.panels[1].weights), step);
        });
    if (model.network().encoder.layers.empty())
        trace.nextTokens = [traced, known = Lazy<std::vector<NextToken>>()]() -> const std::vector<NextToken>& {
            return known.get([&] { return nextTokens(*traced, traced->isWholeText); });
        };
    trace.onlyReads = scene.setting<bool>("prompt_only");
    addMapWalk(trace, traced);
    trace.siteActions = [traced, repeat, name = scene.setting<std::string>("weights")](int site) {
        std::vector<SceneAction> actions = headActions(traced, site, name);
        if (repeat)
            actions.push_back(*repeat);
        return actions;
    };
    trace.switchHeads = [traced](const std::vector<int>& sites) { return headSwitch(*traced, sites); };
}

class TransformerAdapter : public TrainedAdapter {
public:
    std::set<std::string> settings(const ModelInfo& model) const override
    {
        std::set<std::string> keys{"heads_off", "sublayers_off"};
        if (!model.readsPictures)
            keys.insert("merge_words");
        if (model.chats)
            keys.insert("chat_form");
        if (model.writes)
            keys.insert({"max_steps", "sampling"});
        if (model.writes && !model.crosses)
            keys.insert("prompt_only");
        if (model.kind == ModelKind::Transformer && model.crosses)
            keys.insert({"target", "beam"});
        return keys;
    }

    Work<Trace> trace(std::shared_ptr<const Scene> scene, TrainedModel opened) const override
    {
        const auto model = std::get<std::shared_ptr<const TrainedTransformer>>(opened);
        const TransformerOptions options = transformerOptions(*scene, *model);
        Work<TransformerRun> running = model->run(scene->setting<std::string>("text"), options);
        while (running.advance())
            co_yield running.progress();
        const auto traced =
            tracedRun(model, within(scene->setting<std::string>("weights"), [&] { return running.finish(); }));

        Trace trace;
        const TokenAxis axisOf = [&](Part part, const std::vector<int>& tokens) {
            const Tokenizer& tokenizer = model->tokenizer(part);
            SiteAxis axis{{}, collect(tokens, [&](int id) { return tokenizer.piece(id); }), tokenizer.readable(tokens)};
            for (int i = 0; i < sizeOf(tokens); ++i)
                if (tokenizer.isMark(tokens[i]))
                    axis.marks.insert(i);
            if (part == Part::Encoder && model->parts() &&
                !(trace.notice = markRareWords(axis, model->parts()->commonWords)).empty())
                trace.remedy = offerToT5(model->parts()->task);
            return axis;
        };
        for (const HeadId id : traced->heads) {
            const Site& pieces = traced->sites.emplace_back(nextHeadSite(*traced, axisOf));
            trace.sites.push_back(
                scene->setting<bool>("merge_words") ? wordSite(*model, *traced, id.part, pieces, trace.sites) : pieces);
            co_yield running.progress();
        }
        completeTrace(trace, *scene, model, traced);
        if (const std::optional<PictureReader>& reader = model->pictureReader(); reader && options.picture)
            trace.picture = {reader->resized(*options.picture), reader->grid};
        co_return trace;
    }
};

} // namespace

constinit const TrainedAdapter& transformerAdapter = TransformerAdapter();

} // namespace attnlab
