#include "core/base/names.h"
#include "core/trace/sheets/prediction_sheet.h"
#include "core/trace/weight_working.h"

#include <cmath>

// Sampling, with a row for each of the likeliest words.

namespace attnlab {
namespace {

constexpr int mostCandidateRows = 8;

class DrawSheet {
public:
    DrawSheet(Sheet& sheet, const WordChoice& choice, const Draw& draw, const PieceLabel& label)
        : m_sheet(sheet), m_draw(draw), m_rows(draw.likeliest)
    {
        m_rows.resize(std::min(sizeOf(m_rows), mostCandidateRows));
        if (draw.drawn.rank >= mostCandidateRows)
            m_rows.back() = draw.drawn;
        Panel& panel = sheet.panels.emplace_back(Panel{"draw/"});
        panel.keyLabels = collect(m_rows, [&](const Candidate& row) { return label(row.piece); });
        panel.attends = panel.maskable = false;

        const Prediction& top = choice.likeliest.front();
        addChances("draw/plain",
                   [&](const Candidate& row) { return top.probability * std::exp(row.logit - top.logit); });
        addSetting("temperature", say("temperature"), "T", draw.temperature, 0);
        addSetting("top_k", say("top-k"), "k", draw.topK, Block::whole);
        addSetting("top_p", say("top-p"), "P", draw.topP, 0);
    }

    void addScores()
    {
        const int stage = m_sheet.addStage(
            {StageKind::Temperature,
             say("Divide the scores by the temperature. Below 1 sharpens the choice, and above 1 flattens it."),
             {"draw/scaled"}});
        addChances("draw/tempered", &Candidate::tempered);
        addColumn("draw/logits", say("logit"), "o", Role::Score, &Candidate::logit, "").stage = stage - 1;
        const auto divided = [&](const Candidate& row) { return row.logit / m_draw.temperature; };
        Block& scaled = addColumn("draw/scaled", say("scaled"), "z", Role::Score, divided, "draw/logits");
        scaled.formula = "z = o/T";
        scaled.derive = [](Working& working, int row, int) {
            const std::string logit = working.number({"draw/logits", row});
            return working.ownCell(logit + "/" + working.number({"draw/temperature"}));
        };
        scaled.maskStage = stage + 1;
        scaled.masked = beyond(m_draw.inTopK);
    }

    void addProbabilities()
    {
        if (m_sheet.comesNext(StageKind::TopK))
            m_sheet.addStage(
                {StageKind::TopK,
                 say(plural("Keep the {count} token with the largest scores, and take the softmax of those.",
                            "Keep the {count} tokens with the largest scores, and take the softmax of those."),
                     m_draw.inTopK),
                 {"draw/probabilities"}});
        std::vector<Cell> kept;
        double shown = 0;
        for (int row = 0; row < sizeOf(m_rows) && m_rows[row].rank < m_draw.inTopK; ++row) {
            kept.push_back({"draw/scaled", row});
            shown += m_rows[row].probability;
        }
        const auto derive = [kept, hidden = m_draw.inTopK - sizeOf(kept), shown](Working& working, int row, int) {
            if (row >= sizeOf(kept))
                return working.zeroBecause(say("not among the top k"));
            return working.ownCell(softmaxTerms(working, kept[row], kept, 1, hidden,
                                                hidden > 0 ? std::clamp(1 - shown, 0.0, 1 - 1e-9) : 0));
        };
        addBars("draw/probabilities", say("probability"), "p", &Candidate::probability, "draw/scaled", m_draw.inTopK)
            .derive = derive;
        m_sheet.blocks.back().formula = "\\weight{p} = \\op{softmax}(z)";
        if (!m_sheet.comesNext(StageKind::TopP))
            return;
        m_sheet.addStage(
            {StageKind::TopP,
             say(plural("It takes {count} token to reach {topP:g}. Keep those, and scale them to sum to 1.",
                        "It takes {count} tokens to reach {topP:g}. Keep those, and scale them to sum to 1."),
                 m_draw.kept, m_draw.topP),
             {"draw/shares"}});
        addBars("draw/shares", say("kept"), "p′", &Candidate::share, "draw/probabilities", m_draw.kept).derive =
            [rows = m_rows, kept = m_draw.kept, total = m_draw.keptProbability](Working& working, int row, int) {
                if (rows[row].rank >= kept)
                    return working.zeroBecause(say("likelier tokens already reach top-p"));
                const std::string own = working.number({"draw/probabilities", row});
                const auto term = [&](int i) { return working.number({"draw/probabilities", i}); };
                const auto size = [](int i) { return 1.0 / (i + 1); };
                const bool allShown = kept <= sizeOf(rows) && rows[kept - 1].rank == kept - 1;
                return working.ownCell(
                    fractionTex(own, allShown ? working.sum(kept, size, term) : working.constant(total)));
            };
    }

    void addRunningSum(const std::string& outcome)
    {
        const std::string shares = m_sheet.blocks.back().id;
        const int drawn = indexOf(m_rows, m_draw.drawn.rank, &Candidate::rank);
        const int afterGap = drawn < m_draw.drawn.rank ? drawn : -1;
        const std::string token = inQuotes(m_sheet.panel().keyLabels[drawn]);
        const std::string sentence =
            afterGap >= 0 ? say("The running sum first passes r at {token}, which is number {rank} in the order.",
                                token, m_draw.drawn.rank + 1)
                          : say("The running sum first passes r at {token}.", token);
        const int stage = m_sheet.addStage({StageKind::Draw, sentence + " " + outcome, {"draw/sums", drawn}});
        addSetting("number", say("drawn"), "r", m_draw.number, m_decimals).stage = stage;
        if (afterGap >= 0)
            m_sheet.add({.id = "draw/before",
                         .caption = say("the {rank} likelier tokens together", m_draw.drawn.rank),
                         .symbol = "S",
                         .numbers = {{m_draw.drawn.runningSum - m_draw.drawn.share}},
                         .stage = stage,
                         .decimals = m_decimals});
        Block& sums = addColumn("draw/sums", say("running sum"), "S", Role::Plain, &Candidate::runningSum, shares);
        sums.decimals = m_decimals;
        sums.chosen = drawn;
        sums.derive = [shares, afterGap](Working& working, int row, int) {
            const std::string before =
                row == 0 ? "0" : working.number(row == afterGap ? Cell{"draw/before"} : Cell{"draw/sums", row - 1});
            return working.ownCell(before + " + " + working.number({shares, row}));
        };
    }

private:
    using Number = std::function<double(const Candidate&)>;

    Matrix column(const Number& number) const
    {
        Matrix numbers(sizeOf(m_rows), 1);
        std::ranges::transform(m_rows, numbers.values().begin(), number);
        return numbers;
    }

    FlagMatrix beyond(int count) const
    {
        return FlagMatrix(column([count](const Candidate& row) { return row.rank >= count ? 1 : 0; }).span());
    }

    Block& addSetting(const std::string& name, const std::string& caption, const std::string& symbol, double value,
                      int decimals)
    {
        return m_sheet.add({.id = "draw/" + name,
                            .caption = caption,
                            .symbol = symbol,
                            .role = Role::Parameter,
                            .lane = Lane::Head,
                            .numbers = {{value}},
                            .decimals = decimals});
    }

    /// The latest stage reveals it.
    Block& addColumn(const std::string& id, const std::string& caption, const std::string& symbol, Role role,
                     const Number& number, const std::string& from)
    {
        return m_sheet.add({.id = id,
                            .caption = caption,
                            .symbol = symbol,
                            .role = role,
                            .lane = Lane::Column,
                            .style = Style::Number,
                            .numbers = column(number),
                            .stage = sizeOf(m_sheet.stages) - 1,
                            .from = from});
    }

    /// Probabilities that are in no lane.
    void addChances(const std::string& id, const Number& number)
    {
        Block& block = addColumn(id, say("probability"), "p", Role::Weight, number, "");
        block.lane = Lane::None;
        block.style = Style::Cells;
    }

    Block& addBars(const std::string& id, const std::string& caption, const std::string& symbol, const Number& number,
                   const std::string& from, int kept)
    {
        Block& bars = addColumn(id, caption, symbol, Role::Weight, number, from);
        bars.style = Style::Bars;
        bars.maskStage = bars.stage;
        bars.masked = beyond(kept);
        bars.decimals = m_decimals;
        return bars;
    }

    Sheet& m_sheet;
    const Draw& m_draw;
    std::vector<Candidate> m_rows;
    int m_decimals = std::max(m_sheet.decimals, 3); ///< of probabilities
};

} // namespace

StagePlan choiceStages(const WordChoice& choice)
{
    StagePlan plan{StageKind::Predict};
    if (!choice.draw)
        return plan;
    plan.emplace_back(StageKind::Temperature);
    if (choice.draw->topK > 0)
        plan.emplace_back(StageKind::TopK);
    if (choice.draw->topP < 1)
        plan.emplace_back(StageKind::TopP);
    plan.emplace_back(StageKind::Draw);
    return plan;
}

void addDraw(Sheet& sheet, const WordChoice& choice, const PieceLabel& label, const std::string& outcome)
{
    if (!choice.draw)
        return;
    DrawSheet drawing(sheet, choice, *choice.draw, label);
    drawing.addScores();
    drawing.addProbabilities();
    drawing.addRunningSum(outcome);
}

} // namespace attnlab
