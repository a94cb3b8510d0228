#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/trace/sheets/attention_variants.h"
#include "core/trace/weight_working.h"

namespace attnlab {
namespace {

constexpr int mostSteppedTiles = 8;           ///< the last of them stands for all the rest
constexpr double largestHalfExponent = 11.09; ///< ln 65,504

enum class TilePart { Score, Maximum, Rescale, Add };

class TileSheet {
public:
    TileSheet(Sheet& sheet, const AttentionOptions& options, const SiteNumbers& numbers, int row)
        : m_sheet(sheet), m_temperature(options.normalizer.temperature), m_numbers(numbers),
          m_tiles(numbers.tiles(row)), m_tiling{.size = options.tile, .firstStage = sizeOf(sheet.stages)}
    {
        for (const TileResult& tile : m_tiles) {
            m_tiling.tiles.push_back({tile.first, tile.count});
            std::vector<int>& keys = m_visible.emplace_back();
            for (int j = tile.first; j < tile.first + tile.count; ++j)
                if (!numbers.blocked(row, j))
                    keys.push_back(j);
        }
    }

    void fill()
    {
        while (m_sheet.plan[m_sheet.stages.size()].tile >= 0)
            addTileStage();
        m_tiling.lastStage = sizeOf(m_sheet.stages);
        for (Tiling::Tile& tile : m_tiling.tiles) // those that have no stages of their own
            for (int& stage : tile.stages)
                stage = stage >= 0                                   ? stage
                        : tile.stages[0] >= 0 && tile.stages[3] >= 0 ? tile.stages[3]
                                                                     : m_tiling.lastStage - 1;
        restagePlainBlocks();
        addPowers();
        addMaxima();
        for (const bool ofOutput : {false, true})
            addRunning(ofOutput);
        addQuotient();
        m_sheet.panel().tiling = m_tiling;
    }

private:
    TileResult before(int t) const
    {
        const std::optional<double>& sink = m_numbers.sink;
        return t > 0 ? m_tiles[t - 1]
                     : beforeTiles(m_values.numbers.cols(), sink ? std::optional(*sink / m_temperature) : std::nullopt);
    }
    std::vector<int> stagesOf(TilePart part) const
    {
        return collect(m_tiling.tiles, [&](const Tiling::Tile& tile) { return tile.stages[static_cast<int>(part)]; });
    }
    std::string shown(double number) const
    {
        return numberText(number, shownExactly(number, 0) ? 0 : m_sheet.decimals);
    }

    void addTileStage()
    {
        const Stage& stage = m_sheet.plan[m_sheet.stages.size()];
        const int t = stage.tile;
        if (t >= sizeOf(m_tiles)) { // the plan is another query's
            m_sheet.addStage({stage});
            return;
        }
        if (stage.subject.name == "rest") {
            m_sheet.addStage({stage,
                              say("The other {tiles} tiles go the same way.", sizeOf(m_tiles) - t),
                              {"tiles/sum", sizeOf(m_tiles) - 1}});
            return;
        }
        const auto add = [&](TilePart part, const std::string& sentence, const Cell& focus) {
            m_tiling.tiles[t].stages[static_cast<int>(part)] = m_sheet.addStage({stage, sentence, focus});
        };
        const double old = before(t).largest;
        const double now = m_tiles[t].largest;
        const bool rose = now > old && !std::isinf(old);
        if (stage.kind == StageKind::Score)
            add(TilePart::Score,
                t == 0 ? say("Load one tile of keys, and score only those.")
                       : say("Load the next tile. The last one’s scores are thrown away."),
                {m_scores, m_visible[t][0]});
        else if (stage.subject.name == "maximum")
            add(TilePart::Maximum,
                now > largestHalfExponent
                    ? say("exp({score}) would overflow in 16 bits. With the maximum m subtracted, no power is above 1.",
                          shown(now))
                : rose ? say("The maximum m rises from {old} to {new}. Each score less m goes through exp.", shown(old),
                             shown(now))
                : std::isinf(old)
                    ? say("The largest score so far is m. Each score less m goes through exp, so no power is above 1.")
                    : say("The maximum m stays {maximum}. Each score less m goes through exp.", shown(now)),
                {"tiles/maximum", t});
        else if (stage.subject.name == "rescale")
            add(TilePart::Rescale,
                rose ? say("What was summed used the old maximum, so it shrinks by exp({old} − {new}).", shown(old),
                           shown(now))
                     : say("The maximum is the same, so what was summed stays as it is."),
                {"tiles/sum/kept", t});
        else
            add(TilePart::Add,
                say("Add this tile’s powers to the sum ℓ, and its values, times those powers, to the output o."),
                {"tiles/sum", t});
    }

    void restagePlainBlocks() const
    {
        for (Block& block : m_sheet.blocks)
            if (block.stage >= m_tiling.firstStage)
                block.stage = block.role == Role::Weight || block.role == Role::Context || block.lane == Lane::Total
                                  ? m_tiling.lastStage
                                  : m_tiling.firstStage;
        Block& scores = m_sheet.block(m_scores);
        scores.maskStage = -1;
        scores.rowStages = byKey(TilePart::Score);
        m_sheet.block(m_sheet.panel().weights).maskStage = m_tiling.lastStage;
    }

    std::vector<int> byKey(TilePart part) const
    {
        std::vector<int> stages(m_numbers.cols(), m_tiling.lastStage);
        for (const Tiling::Tile& tile : m_tiling.tiles)
            std::fill_n(stages.begin() + tile.first, tile.count, tile.stages[static_cast<int>(part)]);
        return stages;
    }

    void addPowers() const
    {
        Matrix powers(m_numbers.cols(), 1);
        std::vector<int> tileOf(powers.rows(), -1);
        for (int t = 0; t < sizeOf(m_tiles); ++t)
            for (const int j : m_visible[t]) {
                powers(j, 0) = std::exp(m_sheet.value({m_scores, j}) / m_temperature - m_tiles[t].largest);
                tileOf[j] = t;
            }
        const auto derive = [tileOf, scores = m_scores, temperature = m_temperature](Working& working, int key, int) {
            if (tileOf[key] < 0)
                return Derivation{"0" + asideTex(say("this key is blocked")), {}, true};
            const std::string score = temperedFactor(working, {scores, key}, temperature);
            return Derivation{fmt::format("\\op{{exp}}(e_{{{}}}{} − m)", key + 1, temperature == 1 ? "" : "/T"),
                              "\\op{exp}(" + score + " − " + working.factor({"tiles/maximum", tileOf[key]}) + ")"};
        };
        m_sheet.add({.id = "tiles/powers",
                     .caption = say("raw weight"),
                     .symbol = "p",
                     .role = Role::Weight,
                     .style = Style::Number,
                     .numbers = powers,
                     .stage = m_tiling.firstStage,
                     .formula = "\\weight{\\op{exp}(e_j − m)}",
                     .from = m_scores,
                     .derive = derive,
                     .rowLabels = m_sheet.panel().keyLabels,
                     .rowStages = byKey(TilePart::Maximum),
                     .decimals = m_sheet.decimals});
    }

    Block& addByTile(const std::string& id, const std::string& caption, const char* symbol, Role role, TilePart part,
                     Matrix numbers, Derive derive) const
    {
        return m_sheet.add({.id = id,
                            .caption = caption,
                            .symbol = symbol,
                            .role = role,
                            .style = role == Role::Context ? Style::Cells : Style::Number,
                            .numbers = std::move(numbers),
                            .stage = m_tiling.firstStage,
                            .derive = std::move(derive),
                            .rowStages = stagesOf(part),
                            .decimals = m_sheet.decimals});
    }

    void addMaxima() const
    {
        const int count = sizeOf(m_tiles);
        Matrix maxima(count, 1);
        Matrix factors(count, 1);
        for (int t = 0; t < count; ++t)
            std::tie(maxima(t, 0), factors(t, 0)) = std::pair(m_tiles[t].largest, m_tiles[t].factor);
        const auto old = [temperature = m_temperature](Working& working, int t) {
            const Cell sink{working.panel().sink};
            return t > 0                            ? working.number({"tiles/maximum", t - 1})
                   : working.sheet().contains(sink) ? temperedFactor(working, sink, temperature)
                                                    : "−∞";
        };
        addByTile(
            "tiles/maximum", say("maximum"), "m", Role::Score, TilePart::Maximum, maxima,
            [keys = m_visible, old, scores = m_scores, temperature = m_temperature](Working& working, int t, int) {
                std::string terms = old(working, t);
                for (const int j : std::span(keys[t]).first(std::min(sizeOf(keys[t]), working.maxTerms())))
                    terms +=
                        (usesDecimalComma() ? ";\\, " : ",\\, ") + temperedFactor(working, {scores, j}, temperature);
                return Derivation{"m ← \\op{max}(m_{t−1},\\, e_j, …)",
                                  "\\op{max}(" + terms + (sizeOf(keys[t]) > working.maxTerms() ? ", …)" : ")")};
            });
        addByTile("tiles/factor", say("factor"), "f", Role::Plain, TilePart::Rescale, factors,
                  [old](Working& working, int t, int) {
                      const std::string first = old(working, t);
                      return Derivation{"f = \\op{exp}(m_{t−1} − m)",
                                        "\\op{exp}(" + first + " − " + working.factor({"tiles/maximum", t}) + ")"};
                  });
    }

    /// The sum or the output: what is kept of it, what the tile adds, and the two together.
    void addRunning(bool ofOutput) const
    {
        const int count = sizeOf(m_tiles);
        const int width = ofOutput ? m_values.numbers.cols() : 1;
        Matrix kept(count, width);
        Matrix own(count, width);
        Matrix whole(count, width);
        for (int t = 0; t < count; ++t) {
            const TileResult old = before(t);
            for (int c = 0; c < width; ++c) {
                kept(t, c) = m_tiles[t].factor * (ofOutput ? old.output[c] : old.sum);
                whole(t, c) = ofOutput ? m_tiles[t].output[c] : m_tiles[t].sum;
                own(t, c) = whole(t, c) - kept(t, c);
            }
        }
        const std::string id = ofOutput ? "tiles/output" : "tiles/sum";
        const char* symbol = ofOutput ? "o" : "ℓ";
        const std::string added = ofOutput ? "Σ_j\\,\\op{exp}(e_j − m)\\,v_j" : "Σ_j\\,\\op{exp}(e_j − m)";
        const Role role = ofOutput ? Role::Context : Role::Weight;
        const auto keptTerm = [id, start = ofOutput ? 0 : before(0).sum](Working& working, int t, int c) {
            const std::string factor = working.number({"tiles/factor", t});
            return factor + " × " + (t > 0 ? working.factor({id, t - 1, c}) : working.constant(start));
        };
        const auto ownTerms = [keys = m_visible, ofOutput, values = m_values.id](Working& working, int t, int c) {
            const auto cellsOf = [&](const std::string& block, int col) {
                return collect(keys[t], [&](int j) { return Cell{block, j, col}; });
            };
            const std::vector<Cell> powers = cellsOf("tiles/powers", 0);
            return ofOutput ? working.products(powers, cellsOf(values, c))
                            : working.sum(
                                  sizeOf(powers), [&](int i) { return working.sheet().value(powers[i]); },
                                  [&](int i) { return working.number(powers[i]); });
        };
        addByTile(
            id + "/kept", say("rescaled"), symbol, role, TilePart::Rescale, kept,
            [=](Working& working, int t, int c) {
                return Derivation{fmt::format("\\op{{exp}}(m_{{t−1}} − m)\\,{}", symbol), keptTerm(working, t, c)};
            })
            .from = id;
        addByTile(id + "/own", say("this tile"), symbol, role, TilePart::Add, own, [=](Working& working, int t, int c) {
            return Derivation{added, ownTerms(working, t, c)};
        });
        addByTile(id, ofOutput ? say("output") : say("sum"), symbol, role, TilePart::Add, whole,
                  [=, starts = before(0).sum == 0](Working& working, int t, int c) {
                      if (t == 0 && starts)
                          return Derivation{fmt::format("{} ← {}", symbol, added), ownTerms(working, t, c)};
                      const std::string first = keptTerm(working, t, c);
                      return Derivation{fmt::format("{0} ← \\op{{exp}}(m_{{t−1}} − m)\\,{0} + {1}", symbol, added),
                                        first + " + " + ownTerms(working, t, c)};
                  });
    }

    void addQuotient() const
    {
        Matrix context(1, m_values.numbers.cols());
        const int last = sizeOf(m_tiles) - 1;
        for (int c = 0; c < context.cols() && last >= 0; ++c)
            context(0, c) = m_tiles[last].output[c] / m_tiles[last].sum;
        const auto derive = [last](Working& working, int, int c) {
            if (last < 0)
                return Derivation{"c = 0" + asideTex(say("no visible key")), {}, true};
            const std::string above = working.number({"tiles/output", last, c});
            return Derivation{working.ownTex() + " = o/ℓ", fractionTex(above, working.number({"tiles/sum", last}))};
        };
        m_sheet.add({.id = "tiles/context",
                     .symbol = "c",
                     .role = Role::Context,
                     .numbers = context,
                     .stage = m_tiling.lastStage,
                     .derive = derive,
                     .decimals = m_sheet.block(m_sheet.panel().context).decimals});
        m_sheet.addStage(
            {StageKind::Normalize,
             say("Divide once, at the end. It is the very context that plain softmax gives: nothing is approximated."),
             {"tiles/context"}});
    }

    Sheet& m_sheet;
    double m_temperature;
    const SiteNumbers& m_numbers;
    std::vector<TileResult> m_tiles;
    std::vector<std::vector<int>> m_visible; ///< the keys of each tile
    Tiling m_tiling;
    std::string m_scores = m_sheet.panel().scores;
    const Block& m_values = m_sheet.valuesOf(m_sheet.panel());
};

} // namespace

StagePlan tileStages(const AttentionOptions& options, const SiteNumbers& numbers, int row)
{
    std::set<int> visible;
    for (int key = 0; key < numbers.cols() && sizeOf(visible) <= mostSteppedTiles; ++key)
        if (!numbers.blocked(row, key))
            visible.insert(key / options.tile);
    StagePlan plan;
    for (int t = 0; t < std::clamp(sizeOf(visible), 1, mostSteppedTiles); ++t) {
        StagePlan own{StageKind::Score, Stage(StageKind::Other, term("stage", "maximum")),
                      Stage(StageKind::Other, term("stage", "rescale")), Stage(StageKind::Other, term("stage", "add"))};
        if (t == 0 && !numbers.sink)
            own.erase(own.begin() + 2);
        if (t + 1 == mostSteppedTiles && sizeOf(visible) > mostSteppedTiles)
            own = {Stage(StageKind::Other, term("stage", "rest", "other tiles"))};
        for (Stage& stage : own)
            plan.emplace_back(stage).tile = t;
    }
    plan.emplace_back(StageKind::Normalize, term("stage", "divide"));
    return plan;
}

void addTiles(Sheet& sheet, const AttentionOptions& options, const SiteNumbers& numbers, int row)
{
    TileSheet(sheet, options, numbers, row).fill();
}

} // namespace attnlab
