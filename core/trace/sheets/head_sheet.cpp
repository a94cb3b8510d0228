#include "core/base/names.h"
#include "core/trace/explained/linear.h"
#include "core/trace/explained/norm.h"
#include "core/trace/explained/positions.h"
#include "core/trace/sheets/attention_sheet.h"
#include "core/trace/sheets/block_sheet.h"

namespace attnlab {
namespace {

/// A head's queries, keys or values, for the letter 'q', 'k' or 'v'.
template <class T>
struct HeadVectors {
    const TracedNetwork<T>* traced;
    HeadId id;
    char letter;

    const Network<T>& network() const { return *traced->network; }
    Sublayer sublayer() const { return id.part == Part::Cross ? Sublayer::CrossAttention : Sublayer::SelfAttention; }
    const AttentionLayer<T>& layer() const { return network().stack(id.part).layers[id.layer].attention(sublayer()); }
    const LayerNorm<T>& norm() const { return letter == 'q' ? layer().queryNorm : layer().keyNorm; }
    bool turns() const { return network().rotary && letter != 'v'; }

    MatrixSpan<const T> kept() const
    {
        const Projections<T> head = network().projections(traced->run->state, id);
        return (letter == 'q' ? head.queries : letter == 'k' ? head.keys : head.values).value;
    }
    Matrix rows(int first, int count) const { return Matrix(kept().middleRows(first, count)); }
    int firstColumn() const
    {
        const int blocks = letter == 'q' ? network().heads : network().keyHeads;
        return headColumns(blocks * kept().cols, id.head, network().heads, blocks).first;
    }

    ShownMap<T> map() const
    {
        return {letter == 'q' ? &layer().query : letter == 'k' ? &layer().key : &layer().value, std::string(1, letter)};
    }

    bool isLatent() const { return letter != 'q' && network().stack(id.part).layers[id.layer].self.latent; }

    /// What these rows were projected from.
    BasicMatrix<T> inputs(int first, int count) const
    {
        const NetworkState<T>& state = traced->run->state;
        if (id.part == Part::Cross && letter != 'q')
            return state.encoded.middleRows(first, count);
        const Stack<T>& stack = network().stack(id.part);
        const int index = id.layer * sizeOf(stack.sublayers()) + indexOf(stack.sublayers(), sublayer());
        const Variable<T> x{
            state.streams.at(id.part == Part::Cross ? Part::Decoder : id.part)[index].span().middleRows(first, count)};
        Tape<T> tape;
        const BasicMatrix<T> read(
            (stack.normFirst ? normed(tape, stack.layers[id.layer].norm(sublayer()), x) : x).value);
        return isLatent() ? stack.layers[id.layer].self.latent.value()(read) : read;
    }

    /// Before any turn and, if it is only `projected`, before any norm.
    Matrix plain(int first, int count, bool projected = false) const
    {
        if (!turns())
            return rows(first, count);
        Tape<T> tape;
        const BasicMatrix<T> x = map().map->slice(firstColumn(), kept().cols)(inputs(first, count));
        return Matrix(projected || !norm().exists() ? x.span() : normed<T>(tape, norm(), {x}).value);
    }

    /// For a block whose first row is the word `first`, with the operands that are not on the sheet as constants.
    Derive derivation(int first) const
    {
        return [*this, first](Working& working, int row, int col) {
            if (turns()) {
                const Matrix before = plain(first + row, 1);
                return rotationDerivation(working, *network().rotary, first + row, col, before.cols(),
                                          [&](int c) { return working.constant(before(0, c)); });
            }
            const Matrix x(inputs(first + row, 1).span());
            const char* stream = network().stack(id.part).normFirst ? "n" : "x";
            return map().element(working, isLatent() ? "c" : stream, x.row(0), firstColumn() + col);
        };
    }
};

void explainPositionBias(Block& bias, const PositionBias& table, int row)
{
    bias.caption = say("position bias");
    bias.input.reset();
    bias.derive = [&table, row](Working&, int, int key) {
        const int offset = key - row;
        const std::string place = offset == 0  ? say("the same place")
                                  : offset < 0 ? say("{distance} back", -offset)
                                               : say("{distance} ahead", offset);
        return Derivation{fmt::format("B_{{{}}} = {}", key + 1,
                                      textTex(say("learned for {place} (bucket {bucket} of {buckets})", place,
                                                  table.bucket(offset) + 1, table.table.rows)))};
    };
}

Role vectorRole(char letter)
{
    return letter == 'q' ? Role::Query : letter == 'k' ? Role::Key : Role::Value;
}

template <class T>
void addCacheStage(const HeadSheet<T>& head)
{
    const auto& [sheet, traced, id, shown] = head;
    const Network<T>& network = *traced.network;
    const int words = traced.keysAt(id, shown.last());
    const int prompt = network.crosses() ? 1 : sizeOf(traced.run->input);
    const int fresh = shown.last() < prompt ? prompt : 1;
    const Mask mask = network.headOptions(id, 0, 1, words, traced.run->state.whatIfs).mask;
    std::vector<int> kept;
    for (int key = 0; key < words; ++key)
        if (!mask.slidesPast(words - 1, key))
            kept.push_back(key);
    const HeadVectors<T> keys{&traced, id, 'k'};
    Board board;
    for (const char letter : std::string(keys.isLatent() ? "k" : "kv")) {
        const HeadVectors<T> vectors{&traced, id, letter};
        Block block{.id = std::string("cache/") + letter,
                    .caption = keys.isLatent() ? say("cached latent vectors")
                               : letter == 'k' ? say("cached keys")
                                               : say("cached values"),
                    .symbol = keys.isLatent() ? "C"
                              : letter == 'k' ? "K"
                                              : "V",
                    .role = keys.isLatent() ? Role::Context : vectorRole(letter),
                    .stage = sizeOf(sheet.stages)};
        for (const int key : kept) {
            block.numbers.appendRows(keys.isLatent() ? Matrix(keys.inputs(key, 1).span()) : vectors.rows(key, 1));
            block.rowLabels.push_back(traced.decoded[key]);
        }
        block.derive = keys.isLatent() ? originDerivation(say("kept from when its token was read"))
                                       : [kept, ofToken = vectors.derivation(0)](Working& working, int row, int col) {
                                             return ofToken(working, kept[row], col);
                                         };
        board.push_back(sheet.add(std::move(block)).id);
    }
    const std::string sentence =
        keys.isLatent()
            ? say("Only the short vectors are cached. Every head makes its keys and values from them again.")
        : sizeOf(kept) < words
            ? say("The cache gains this token, and drops those that have left the window. It stays at {tokens} tokens.",
                  kept.size())
        : fresh == words
            ? say("Keep the keys and the values in the KV cache: later tokens will need them again.")
            : say(plural("The KV cache gains one key and one value. Those of the {count} token before are reused.",
                         "The KV cache gains one key and one value. Those of the {count} tokens before are reused."),
                  words - 1);
    sheet.cache = {
        sheet.addStage({StageKind::Cache, sentence, {"cache/k", std::max(indexOf(kept, shown.last()), 0)}, board}),
        network.layerCount(Part::Decoder),
        network.heads,
        network.keyHeads,
        id.head,
        prompt,
        words,
        keys.kept().cols,
        HeadVectors<T>{&traced, id, 'v'}.kept().cols,
        keys.isLatent() ? sheet.block("cache/k").numbers.cols() : 0,
        traced.handSized() ? 0 : static_cast<int>(sizeof(T))};
}

} // namespace

template <class T>
void HeadSheet<T>::addBoards(const std::string& read) const
{
    const Network<T>& network = *traced.network;
    const Panel& panel = sheet.panel();
    const bool crosses = id.part == Part::Cross;
    Board board{read, "→"};
    if (const HeadVectors<T> keys{&traced, id, 'k'}; keys.isLatent()) {
        const Board down =
            addMapped(sheet, read, ShownMap<T>{&network.decoder.layers[id.layer].self.latent.value(), "latent"},
                      {.id = "latent",
                       .caption = say("latent vector"),
                       .symbol = "c",
                       .role = Role::Context,
                       .numbers = Matrix(keys.inputs(shown.first, shown.count).span())});
        sheet.addStage(
            {StageKind::Latent,
             say("Compress each token into one short vector, the latent. Keys and values are made from that."),
             {"latent", shown.count - 1},
             down});
        board = {read, "latent", "→"};
    }
    for (const char letter : std::string(crosses ? "q" : "qkv")) {
        const HeadVectors<T> vectors{&traced, id, letter};
        const std::string name(1, letter);
        board.push_back(addMapped(sheet, vectors.isLatent() ? "latent" : read, vectors.map(),
                                  {.id = panel.id(name),
                                   .symbol = name,
                                   .role = vectorRole(letter),
                                   .numbers = vectors.plain(shown.first, shown.count, true)},
                                  vectors.firstColumn())
                            .back());
    }
    std::string sentence =
        crosses ? say("Only the query is new. The keys and values come from the encoder, which ran once.")
                : say("Three projections give each token a query, a key and a value.");
    if (sheet.has("latent"))
        sentence = say("The query comes from the token itself. The key and the value come from its latent vector.");
    if (const int group = network.heads / network.keyHeads; group > 1)
        sentence = say("Each head has its own query. Heads {first} to {last} share this key and value.",
                       id.head / group * group + 1, (id.head / group + 1) * group);
    sheet.addStage({StageKind::Qkv,
                    sentence,
                    {panel.id("q"), shown.count - 1},
                    board,
                    network.heads > 1
                        ? say("Work out only head {head}. The heads take a matrix’s columns in turn, {columns} each.",
                              id.head + 1, network.headWidth)
                        : ""});
    std::map<char, std::string> unturned{{'q', panel.id("q")}, {'k', panel.id("k")}};
    for (const char letter : {'q', 'k'})
        if (const HeadVectors<T> vectors{&traced, id, letter}; vectors.norm().exists()) {
            Block result = sheet.block(unturned[letter]);
            result.id += "/normed";
            result.caption = say("normalized");
            result.numbers = vectors.plain(shown.first, shown.count);
            const std::string before = std::exchange(unturned[letter], result.id);
            addNormStage(sheet, say("This model normalizes each head’s queries and keys too.") + " ", before,
                         vectors.norm(), "", std::move(result));
        }
    if (network.rotary)
        addRotationStage(sheet, *network.rotary, network.headWidth, unturned['q'],
                         HeadVectors<T>{&traced, id, 'q'}.rows(shown.first, shown.count), unturned['k'],
                         HeadVectors<T>{&traced, id, 'k'}.rows(shown.first, shown.count));
    if (sheet.comesNext(StageKind::Cache))
        addCacheStage(*this);
}

template <class T>
void HeadSheet<T>::addLanes(int row, int key) const
{
    const Network<T>& network = *traced.network;
    const WhatIfs& whatIfs = traced.run->state.whatIfs;
    const int keys = traced.keysAt(id, row);
    Site site = traced.sites[indexOf(traced.heads, id)];
    site.numbers = site.numbers.firstKeys(keys);
    startAttention(sheet, site, row, key);
    Panel& panel = sheet.panel();
    panel.keyLabels.resize(keys);
    panel.maskable = site.maskable;
    if (network.rotary)
        panel.turn = turnOf(*network.rotary, row, network.headWidth);

    const std::string& word = (id.part == Part::Encoder ? traced.source : traced.decoded)[row];
    const HeadVectors<T> queries{&traced, id, 'q'};
    Block& query = addQuery(sheet, network.rotary ? "\\tilde{q}" : "q", std::to_string(row + 1), queries.rows(row, 1));
    query.note = !network.crosses() || id.part == Part::Encoder ? word
                 : row == 0                                     ? say("at the start")
                                                                : say("after {word}", inQuotes(word));
    query.derive = queries.derivation(row);
    const HeadVectors<T> keyVectors{&traced, id, 'k'};
    addKeys(sheet, network.rotary ? "\\tilde{k}" : "k", keyVectors.rows(0, keys)).derive = keyVectors.derivation(0);
    const HeadVectors<T> values{&traced, id, 'v'};
    addValues(sheet, "v", values.rows(0, keys)).derive = values.derivation(0);
    addAttention(sheet, network.headOptions(id, 0, row + 1, keys, whatIfs), site.numbers, row);

    if (const int mask = sizeOf(sheet.stages) - 4; shown.count > 1 && mask >= 0 &&
                                                   sheet.stages[mask].stage.kind == StageKind::Mask &&
                                                   site.numbers.visibleKeys(row) == keys)
        sheet.stages[mask].sentence =
            say("The causal mask lets each token see only those up to itself. The last sees them all.");
    if (const auto& bias = network.stack(id.part).positionBias; bias && id.part != Part::Cross)
        explainPositionBias(sheet.block(panel.id("biasRow")), *bias, row);
    if (id.part == Part::Cross && whatIfs.sourceWeights.contains(row))
        markWeightsForced(sheet);
    if (site.switchedOff) {
        sheet.block(panel.context).note = say("ablated");
        sheet.stages.back().sentence = say("This head is ablated: zeros go on in place of this context.");
    }
}

template <class T>
BasicMatrix<T> HeadSheet<T>::contexts() const
{
    const int width = HeadVectors<T>{&traced, id, 'v'}.kept().cols;
    BasicMatrix<T> all(shown.count, traced.network->heads * width);
    for (HeadId each{id.part, id.layer}; each.head < traced.network->heads; ++each.head)
        if (!traced.run->state.whatIfs.headsOff.contains(each))
            Affine<T>{HeadVectors<T>{&traced, each, 'v'}.kept()}.forward(
                traced.run->weights.at(each).span().middleRows(shown.first, shown.count),
                all.span().middleCols(each.head * width, width));
    return all;
}

template <class T>
void HeadSheet<T>::addContexts(const std::string& contexts, const Matrix& numbers) const
{
    const int width = numbers.cols() / traced.network->heads;
    const auto derive = [whole = &traced, layer = id, first = shown.first, width](Working& working, int row, int col) {
        const HeadId head{layer.part, layer.layer, col / width};
        const std::string ofHead = textTex(" " + say("in head {head}", head.head + 1));
        if (whole->run->state.whatIfs.headsOff.contains(head))
            return working.zeroBecause(say("head {head} is ablated", head.head + 1));
        const std::span<const T> weights = whole->run->weights.at(head).row(first + row);
        const MatrixSpan<const T> values = HeadVectors<T>{whole, head, 'v'}.kept();
        const auto size = [&](int j) { return weights[j] * values(j, col % width); };
        return Derivation{fmt::format("{} = Σ_j\\,\\weight{{α_j}}\\,\\value{{v_{{j,{}}}}}{}", working.ownTex(),
                                      col % width + 1, whole->network->heads > 1 ? ofHead : ""),
                          working.sum(whole->keysAt(head, first + row), size, [&](int j) {
                              const std::string weight = working.constant(weights[j]);
                              return weight + " × " + working.constant(values(j, col % width));
                          })};
    };
    sheet.add({.id = contexts,
               .caption = traced.network->heads > 1 ? say("all heads’ contexts") : say("context"),
               .symbol = "c",
               .role = Role::Context,
               .numbers = numbers,
               .stage = sizeOf(sheet.stages) - 1,
               .derive = derive,
               .rowLabels = sheet.block(sheet.panel().id("q")).rowLabels,
               .firstRow = shown.first});
}

template struct HeadSheet<float>;
template struct HeadSheet<double>;

} // namespace attnlab
