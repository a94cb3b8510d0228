#include "core/scene/models/pretrained_trace.h"

#include "core/base/names.h"
#include "core/scene/models/trained_traces.h"
#include "core/trace/attention_sheet.h"

#include <fmt/ranges.h>

#include <sstream>

// A text through T5, GPT-2 or BERT: a site for every head, and a step for every token.

namespace attnlab {
namespace {

SiteAxis pieceAxis(const char* meaning, const Tokenizer& tokenizer, const std::vector<int>& tokens)
{
    SiteAxis axis{meaning, {}, tokenizer.readable(tokens)};
    for (const int token : tokens)
        axis.labels.push_back(tokenizer.piece(token));
    return axis;
}

SiteAxis mergedAxis(const SiteAxis& pieces, const Tokenizer& tokenizer, std::span<const int> tokens)
{
    SiteAxis axis{.meaning = pieces.meaning, .wordOfPiece = tokenizer.wordNumbers(tokens)};
    const std::vector<int>& words = axis.wordOfPiece;
    for (std::ptrdiff_t first = 0, end = 0; first < std::ssize(tokens); first = end) {
        end = std::upper_bound(words.begin(), words.end(), words[first]) - words.begin();
        axis.labels.push_back(
            fmt::to_string(fmt::join(pieces.labels.begin() + first, pieces.labels.begin() + end, "")));
        axis.display.push_back(tokenizer.readableWord(tokens.subspan(first, end - first)));
    }
    return axis;
}

/// Weights are summed over a word's columns and averaged over its rows, so each row still sums to 1 (Clark et al.
/// 2019). Contexts are averaged likewise. A score is the mean of the visible ones, and no longer gives the weight.
Attended<double> mergedNumbers(const Attended<double>& pieces, const std::vector<int>& rowWords,
                               const std::vector<int>& colWords)
{
    const int rows = rowWords.back() + 1;
    const int cols = colWords.back() + 1;
    Attended<double> words{{rows, cols}, {rows, cols, 1}, {rows, cols}, {rows, pieces.context.cols()}, {}};
    BasicMatrix<int> visible(rows, cols);
    for (int r = 0; r < sizeOf(rowWords); ++r) {
        const int row = rowWords[r];
        const double share = 1.0 / static_cast<double>(std::count(rowWords.begin(), rowWords.end(), row));
        for (int c = 0; c < pieces.context.cols(); ++c)
            words.context(row, c) += share * pieces.context(r, c);
        for (int c = 0; c < sizeOf(colWords); ++c) {
            if (pieces.blocked(r, c) != 0)
                continue;
            const int col = colWords[c];
            words.blocked(row, col) = 0;
            words.weights(row, col) += share * pieces.weights(r, c);
            words.scores(row, col) += (pieces.scores(r, c) - words.scores(row, col)) / ++visible(row, col);
        }
    }
    return words;
}

Site wordSite(const TracedTransformer& traced, Part part, Site site)
{
    site.queries = mergedAxis(site.queries, traced.model->tokenizer(), traced.queryTokens(part));
    site.keys = mergedAxis(site.keys, traced.model->tokenizer(), traced.keyTokens(part));
    site.numbers = mergedNumbers(site.numbers, site.queries.wordOfPiece, site.keys.wordOfPiece);
    for (const int row : std::exchange(site.forcedRows, {}))
        site.forcedRows.insert(site.queries.wordOfPiece[row]);
    return site;
}

std::set<HeadId> headsNamed(const std::string& names, const std::vector<HeadId>& heads)
{
    std::set<HeadId> named;
    std::istringstream stream(names);
    for (std::string name; stream >> name;) {
        const auto found =
            std::find_if(heads.begin(), heads.end(), [&](HeadId id) { return sameName(id.name(), name); });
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
    std::vector<std::string> names(off.size());
    std::transform(off.begin(), off.end(), names.begin(), std::mem_fn(&HeadId::name));
    return {wasOff ? "Switch this head on" : "Switch this head off", [names](Scene& scene) {
                scene.settings.erase("heads_off");
                if (!names.empty())
                    scene.settings["heads_off"] = fmt::to_string(fmt::join(names, " "));
            }};
}

Scene toyScene(const TracedTransformer& traced, HeadId id, const std::string& modelName)
{
    const Tokenizer& tokenizer = traced.model->tokenizer();
    HeadVectors head = traced.vectors(id);
    return {.title = id.name(),
            .source = fmt::format("Copied from {} of {}", id.name(), modelName),
            .origin = Origin::Trained,
            .model = "vectors",
            .inputs = {{"queries", {tokenizer.readable(traced.queryTokens(id.part)), std::move(head.queries)}},
                       {"keys", {tokenizer.readable(traced.keyTokens(id.part)), std::move(head.keys)}},
                       {"values", {{}, std::move(head.values)}}},
            .attention = std::move(head.options)};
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
        for (int row = 0; const std::string& label : traced->model->tokenizer().readable(traced->queryTokens(part))) {
            Step step{label, attentionStages(options), words.empty() ? row : words[row], first, count};
            step.number = sizeOf(walk.steps) + 1;
            if (traced->writtenBy(part, row) >= 0) {
                step.labelStage = traced->model->crosses() ? sizeOf(step.stages) : -1;
                step.stages.emplace_back("predict");
            }
            walk.steps.push_back(std::move(step));
            pieceRows.push_back(row++);
        }
    }
    walk.makeSheet = [traced, pieceRows](const Trace& trace, const SheetRequest& request) {
        return pretrainedSheet(*traced, trace, request, pieceRows[request.step]);
    };
    return walk;
}

std::string transformerNotice(const TracedTransformer& traced)
{
    const TransformerRun& run = traced.run;
    std::vector<std::string> notes;
    if (traced.model->crosses() && !run.stopped)
        notes.push_back(fmt::format("The decoder reached its limit of {} steps.", run.written.size()));
    else if (!run.stopped && sizeOf(run.decoderInput) == traced.model->tokenLimit())
        notes.push_back(fmt::format("The text has reached this model’s limit of {} tokens.", run.decoderInput.size()));
    if (const std::size_t off = run.state.headsOff.size(); off > 0)
        notes.push_back(fmt::format("{} {} switched off.", off, off == 1 ? "head is" : "heads are"));
    return fmt::to_string(fmt::join(notes, " "));
}

} // namespace

std::vector<int> TracedTransformer::queryTokens(Part part) const
{
    return part == Part::Encoder ? run.input : model->crosses() ? run.output() : run.decoderInput;
}

int TracedTransformer::writtenBy(Part part, int row) const
{
    const int index = model->crosses() ? row : row + 1 - sizeOf(run.input);
    return part != Part::Encoder && index >= 0 && index < sizeOf(run.written) ? index : -1;
}

HeadVectors TracedTransformer::vectors(HeadId id) const
{
    const LayerMemory& memory = run.state.layers.at(id.part)[id.layer];
    const int width = model->network().headWidth;
    const auto ofHead = [&](const FloatMatrix& all) { return Matrix(all.span().middleCols(id.head * width, width)); };
    return {ofHead(memory.queries), ofHead(memory.keys), ofHead(memory.values),
            model->network().headOptions(id, 0, memory.queries.rows(), memory.keys.rows())};
}

Site TracedTransformer::pieceSite(HeadId id, const std::stop_token& stop) const
{
    const HeadVectors head = vectors(id);
    const bool writes = model->crosses() && id.part != Part::Encoder;
    const char* keyMeaning = id.part == Part::Cross ? "source word looked at" : "word looked at";
    Site site{.name = id.name(),
              .title = fmt::format("{}, layer {}, head {}", partName(id.part), id.layer + 1, id.head + 1),
              .queries =
                  pieceAxis(writes ? "word written" : "word that looks", model->tokenizer(), queryTokens(id.part)),
              .keys = pieceAxis(keyMeaning, model->tokenizer(), keyTokens(id.part)),
              .numbers = Attention<double>(head.options, head.queries.cols(), head.keys, head.values)
                             .attend(head.queries, 0, {}, stop),
              .part = partName(id.part),
              .layer = id.layer,
              .head = id.head,
              .switchedOff = run.state.headsOff.contains(id)};
    for (int t = 0; t < sizeOf(run.written) && id.part != Part::Encoder; ++t)
        if (run.written[t].forced)
            site.forcedRows.insert(writes ? t : sizeOf(run.input) + t);
    return site;
}

Trace pretrainedTrace(const Scene& scene, const std::shared_ptr<const Transformer>& model, const std::stop_token& stop)
{
    const std::vector<HeadId> heads = model->network().allHeads();
    const TransformerOptions options{scene.setting("max_steps", 0), scene.forced.words,
                                     headsNamed(scene.setting<std::string>("heads_off"), heads)};
    const auto name = scene.setting<std::string>("weights");
    const auto traced = std::make_shared<TracedTransformer>(TracedTransformer{
        .model = model,
        .run = within(name, [&] { return model->run(scene.setting<std::string>("text"), options).finish(); }),
        .heads = heads,
        .mergesWords = scene.setting("merge_words", false)});

    Trace trace{
        .notice = transformerNotice(*traced), .text = traced->run.text, .normalizable = false, .maskable = false};
    for (const HeadId id : heads) {
        Site site = traced->pieceSite(id, stop);
        trace.sites.push_back(traced->mergesWords ? wordSite(*traced, id.part, std::move(site)) : std::move(site));
    }
    if (model->family().writes) {
        const SiteAxis rows = pieceAxis("", model->tokenizer(), traced->queryTokens(Part::Decoder));
        const int count = sizeOf(traced->run.written);
        trace.output.emplace(rows.labels.end() - count, rows.labels.end());
        traced->output.assign(rows.display.end() - count, rows.display.end());
    }
    trace.walks.push_back(walkByToken(traced, trace.sites));
    trace.siteActions = [traced, name](int site) {
        const HeadId id = traced->heads.at(site);
        return std::vector<SceneAction>{headSwitch(traced->run.state.headsOff, id),
                                        {"Copy this head to a toy scene",
                                         [traced, id, name](Scene& edited) { edited = toyScene(*traced, id, name); }}};
    };
    return trace;
}

} // namespace attnlab
