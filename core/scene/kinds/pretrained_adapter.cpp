#include "core/base/names.h"
#include "core/base/split.h"
#include "core/kernels/algebra.h"
#include "core/scene/kinds/trained_adapter.h"
#include "core/trace/attention_sheet.h"
#include "core/trace/sheets/pretrained_sheets.h"
#include "core/trace/site_numbers.h"

// A text through T5, GPT-2 or BERT: a site for every head, and a step for every token.

namespace attnlab {
namespace {

/// The tokens that label a part's rows, and its columns.
std::vector<int> queryTokens(const TracedTransformer& traced, Part part)
{
    const TransformerRun& run = *traced.run;
    return part == Part::Encoder ? run.input : traced.model->crosses() ? run.output() : run.decoderInput;
}

const std::vector<int>& keyTokens(const TracedTransformer& traced, Part part)
{
    return part == Part::Decoder ? traced.run->decoderInput : traced.run->input;
}

SiteAxis pieceAxis(const char* meaning, const Tokenizer& tokenizer, const std::vector<int>& tokens)
{
    return {meaning, collect(tokens, [&](int id) { return tokenizer.piece(id); }), tokenizer.readable(tokens)};
}

SiteAxis mergedAxis(const SiteAxis& pieces, const Tokenizer& tokenizer, std::span<const int> tokens)
{
    SiteAxis axis{.meaning = pieces.meaning, .wordOfPiece = tokenizer.wordNumbers(tokens)};
    const std::vector<int>& words = axis.wordOfPiece;
    for (std::ptrdiff_t first = 0, end = 0; first < std::ssize(tokens); first = end) {
        end = std::upper_bound(words.begin(), words.end(), words[first]) - words.begin();
        axis.labels.push_back(listed(std::span(pieces.labels).subspan(first, end - first), ""));
        axis.display.push_back(tokenizer.readableWord(tokens.subspan(first, end - first)));
    }
    return axis;
}

/// The weights are the model's own. Scores and contexts are derived in double from its q, k and v.
SiteNumbers headNumbers(const TracedTransformer& traced, HeadId id)
{
    const std::shared_ptr<const FloatMatrix> weights(traced.run, &traced.run->weights.at(id));
    return {weights, [model = traced.model, run = traced.run, weights, id](int first, int count) {
                const Network& network = model->network();
                const Matrix queries = headColumns(network, *run, id, &LayerMemory::queries).middleRows(first, count);
                const Matrix keys = headColumns(network, *run, id, &LayerMemory::keys);
                const Matrix values = headColumns(network, *run, id, &LayerMemory::values);
                const Attention<double> attention(network.headOptions(id, 0, first + count, keys.rows()), keys.cols(),
                                                  keys, values);
                return DerivedRows{attention.attend(queries, first).scores,
                                   product(Matrix(weights->span().middleRows(first, count)), values)};
            }};
}

/// What all the heads of a part share: their words and their mask.
Site partSite(const TracedTransformer& traced, Part part)
{
    const TransformerRun& run = *traced.run;
    const Tokenizer& tokenizer = traced.model->tokenizer();
    const bool writes = traced.model->crosses() && part != Part::Encoder;
    Site site{.queries = pieceAxis(writes ? "word written" : "word that looks", tokenizer, queryTokens(traced, part)),
              .keys = pieceAxis(part == Part::Cross ? "source word looked at" : "word looked at", tokenizer,
                                keyTokens(traced, part)),
              .part = partName(part)};
    for (int t = 0; t < sizeOf(run.written) && part != Part::Encoder; ++t)
        if (run.written[t].forced)
            site.forcedRows.insert(writes ? t : sizeOf(run.input) + t);
    FlagMatrix blocked(sizeOf(site.queries.labels), sizeOf(site.keys.labels));
    for (int row = 0; row < blocked.rows(); ++row)
        Mask{.causal = part == Part::Decoder}.mark(row, blocked.row(row));
    site.numbers.flags = sharedFlags(blocked);
    return site;
}

Site headSite(const TracedTransformer& traced, HeadId id)
{
    Site site = id.layer == 0 && id.head == 0 ? partSite(traced, id.part) : traced.pieceSites.back();
    site.name = id.name();
    site.title = fmt::format("{}, layer {}, head {}", site.part, id.layer + 1, id.head + 1);
    site.numbers.flags = std::exchange(site.numbers, headNumbers(traced, id)).flags;
    site.layer = id.layer;
    site.head = id.head;
    site.switchedOff = traced.run->state.headsOff.contains(id);
    return site;
}

Site wordSite(const TracedTransformer& traced, Part part, Site site, const std::vector<Site>& earlier)
{
    site.queries = mergedAxis(site.queries, traced.model->tokenizer(), queryTokens(traced, part));
    site.keys = mergedAxis(site.keys, traced.model->tokenizer(), keyTokens(traced, part));
    site.numbers = mergedWords(site.numbers, site.queries.wordOfPiece, site.keys.wordOfPiece,
                               earlier.empty() ? nullptr : &earlier.back().numbers);
    for (const int row : std::exchange(site.forcedRows, {}))
        site.forcedRows.insert(site.queries.wordOfPiece[row]);
    return site;
}

std::set<HeadId> headsNamed(const std::string& names, const std::vector<HeadId>& heads)
{
    std::set<HeadId> named;
    for (const std::string& name : splitAtAny(names, " \t\r\n")) {
        const auto found = std::ranges::find_if(heads, [&](HeadId id) { return sameName(id.name(), name); });
        if (found == heads.end())
            refuse("heads_off: this model has no head {}; its heads run from {} to {}", inQuotes(name),
                   heads.front().name(), heads.back().name());
        named.insert(*found);
    }
    return named;
}

SceneAction headSwitch(std::set<HeadId> off, HeadId id)
{
    const bool wasOff = off.erase(id) > 0;
    if (!wasOff)
        off.insert(id);
    const std::string names = listed(collect(off, &HeadId::name), " ");
    return {wasOff ? "Switch this head on" : "Switch this head off", [names](Scene& scene) {
                scene.settings.erase("heads_off");
                if (!names.empty())
                    scene.settings["heads_off"] = names;
            }};
}

Scene toyScene(const TracedTransformer& traced, int site, const std::string& modelName)
{
    const Network& network = traced.model->network();
    const HeadId id = traced.heads[site];
    const Site& pieces = traced.pieceSites[site];
    const auto vectors = [&](FloatMatrix LayerMemory::*which) { return headColumns(network, *traced.run, id, which); };
    return {.title = id.name(),
            .source = fmt::format("Copied from {} of {}", id.name(), modelName),
            .origin = Origin::Trained,
            .model = "vectors",
            .inputs = {{"queries", {pieces.queries.display, vectors(&LayerMemory::queries)}},
                       {"keys", {pieces.keys.display, vectors(&LayerMemory::keys)}},
                       {"values", {{}, vectors(&LayerMemory::values)}}},
            .attention = network.headOptions(id, 0, pieces.numbers.rows(), pieces.numbers.cols())};
}

/// The encoder's rows, then the decoder's. Cross-attention happens within the decoder's steps.
Walk walkByToken(const std::shared_ptr<const TracedTransformer>& traced, const std::vector<Site>& sites)
{
    const Network& network = traced->model->network();
    const int encoderSites = network.layerCount(Part::Encoder) * network.heads;
    Walk walk;
    std::vector<int> pieceRows;
    for (const Part part : {Part::Encoder, Part::Decoder}) {
        if (network.layerCount(part) == 0)
            continue;
        const int first = part == Part::Encoder ? 0 : encoderSites;
        const int count = part == Part::Encoder ? encoderSites : sizeOf(sites) - encoderSites;
        const std::vector<int>& words = sites[first].queries.wordOfPiece;
        const AttentionOptions options = network.headOptions({part}, 0, 1, 1);
        for (int row = 0; const std::string& label : traced->pieceSites[first].queries.display) {
            Step step{label, attentionStages(options), words.empty() ? row : words[row], first, count};
            step.number = sizeOf(walk.steps) + 1;
            if (writtenBy(*traced->model, *traced->run, part, row) >= 0) {
                step.labelStage = traced->model->crosses() ? sizeOf(step.stages) : -1;
                step.stages.emplace_back(StageKind::Predict);
            }
            walk.steps.push_back(std::move(step));
            pieceRows.push_back(row++);
        }
    }
    walk.fillSheet = [traced, pieceRows](Sheet& sheet, const Trace& /*trace*/, const SheetRequest& request) {
        const int row = pieceRows[request.step];
        std::vector<std::string> pieces = fillPretrainedSheet(sheet, *traced, request, row);
        if (!pieces.empty())
            offerPieces(sheet, writtenBy(*traced->model, *traced->run, Part::Decoder, row), std::move(pieces));
    };
    return walk;
}

std::string transformerNotice(const TracedTransformer& traced)
{
    const TransformerRun& run = *traced.run;
    std::vector<std::string> notes;
    if (traced.model->crosses() && !run.stopped)
        notes.push_back(fmt::format("The decoder reached its limit of {} steps.", run.written.size()));
    else if (!run.stopped && sizeOf(run.decoderInput) == traced.model->tokenLimit())
        notes.push_back(fmt::format("The text has reached this model’s limit of {} tokens.", run.decoderInput.size()));
    if (const std::size_t off = run.state.headsOff.size(); off > 0)
        notes.push_back(fmt::format("{} {} switched off.", off, off == 1 ? "head is" : "heads are"));
    return listed(notes, " ");
}

Trace transformerTrace(const std::shared_ptr<TracedTransformer>& traced, std::vector<Site> sites,
                       const std::string& name)
{
    Trace trace{.notice = transformerNotice(*traced),
                .sites = std::move(sites),
                .text = traced->run->text,
                .normalizable = false,
                .maskable = false};
    if (traced->model->family().writes) {
        const SiteAxis& rows = traced->pieceSites.back().queries;
        const int count = sizeOf(traced->run->written);
        trace.output.emplace(rows.labels.end() - count, rows.labels.end());
        traced->output.assign(rows.display.end() - count, rows.display.end());
    }
    trace.walks.push_back(walkByToken(traced, trace.sites));
    trace.siteActions = [traced, name](int site) {
        const auto copy = [traced, site, name](Scene& edited) { edited = toyScene(*traced, site, name); };
        return std::vector<SceneAction>{headSwitch(traced->run->state.headsOff, traced->heads.at(site)),
                                        {"Copy this head to a toy scene", copy}};
    };
    return trace;
}

class PretrainedAdapter : public TrainedAdapter {
public:
    std::set<std::string> settings(const ModelInfo& model) const override
    {
        std::set<std::string> keys{"heads_off", "merge_words"};
        if (model.writes)
            keys.insert("max_steps");
        return keys;
    }

    Work<Trace> trace(std::shared_ptr<const Scene> scene, TrainedModel model) const override
    {
        const auto name = scene->setting<std::string>("weights");
        const auto traced = std::make_shared<TracedTransformer>();
        traced->model = std::get<std::shared_ptr<const Transformer>>(model);
        traced->heads = traced->model->network().allHeads();
        const TransformerOptions options{scene->setting("max_steps", 0), scene->forced.words,
                                         headsNamed(scene->setting<std::string>("heads_off"), traced->heads),
                                         scene->setting("merge_words", false) ? 2 : 1};
        Work<TransformerRun> running = traced->model->run(scene->setting<std::string>("text"), options);
        while (running.advance())
            co_yield running.progress();
        traced->run = std::make_shared<const TransformerRun>(within(name, [&] { return running.finish(); }));

        std::vector<Site> sites;
        for (const HeadId id : traced->heads) {
            const Site& pieces = traced->pieceSites.emplace_back(headSite(*traced, id));
            sites.push_back(scene->setting("merge_words", false) ? wordSite(*traced, id.part, pieces, sites) : pieces);
            co_yield running.progress();
        }
        co_return transformerTrace(traced, std::move(sites), name);
    }
};

} // namespace

constinit const TrainedAdapter& pretrainedAdapter = PretrainedAdapter();

} // namespace attnlab
