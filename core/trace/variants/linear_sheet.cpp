#include "core/base/names.h"
#include "core/kernels/algebra.h"
#include "core/trace/sheets/attention_variants.h"
#include "core/trace/sheets/prediction_sheet.h"
#include "core/trace/working.h"

namespace attnlab {
namespace {

class LinearSheet {
public:
    LinearSheet(Sheet& sheet, const LinearRule& rule, const SiteNumbers& numbers, int row)
        : m_sheet(sheet), m_rule(rule), m_numbers(numbers), m_row(row)
    {
    }

    void fill()
    {
        const Matrix keys = m_rule.features(m_sheet.block(m_panel.keys).numbers);
        const Matrix& values = m_sheet.block(m_panel.values).numbers;
        LinearState old(keys.cols(), values.cols());
        for (int j = 0; j < m_row; ++j)
            old.write(m_rule, keys.row(j), values.row(j));
        LinearState now = old;
        now.write(m_rule, keys.row(m_row), values.row(m_row));
        m_sheet.opening =
            say("No key is kept. Each token writes into one matrix, the state S, and its query reads from that.");
        addFeatures();
        for (double& number : old.memory.values())
            number *= m_rule.decay;
        add("state/old", m_rule.decay == 1 ? say("the state so far") : say("the state so far, decayed"),
            m_rule.decay == 1 ? "S_{t−1}" : "γS", Role::Plain, old.memory,
            originDerivation(m_row == 0 ? say("the state starts at zero") : say("as the token before left it")))
            .stage = -1;
        m_rule.delta ? addCorrection(old) : addTotal(old, now);
        addWrite(old, now);
        addRead(now);
        addComparison();
    }

private:
    Block& add(const std::string& id, const std::string& caption, const std::string& symbol, Role role, Matrix numbers,
               Derive derive) const
    {
        return m_sheet.add({.id = id,
                            .caption = caption,
                            .symbol = symbol,
                            .role = role,
                            .numbers = std::move(numbers),
                            .stage = sizeOf(m_sheet.stages),
                            .derive = std::move(derive)});
    }
    void addStage(const std::string& sentence, const std::string& focus, Board board) const
    {
        const Stage& stage = m_sheet.plan[m_sheet.stages.size()];
        m_sheet.addStage({stage, sentence, m_sheet.block(focus).largestCell(), std::move(board)});
    }
    std::string token() const { return inQuotes(m_panel.keyLabels[m_row]); }

    void addFeatures() const
    {
        const auto copy = [](const std::string& from, int row) {
            return [=](Working& working, int, int col) {
                return working.sheet().block(from).derive ? working.sheet().block(from).derive(working, row, col)
                                                          : working.copyOf({from, row, col});
            };
        };
        add("own/v", say("value"), "v", Role::Value, m_sheet.block(m_panel.values).numbers.middleRows(m_row, 1),
            copy(m_panel.values, m_row))
            .stage = -1;
        for (const auto& [letter, role, from, row] :
             {std::tuple("k", Role::Key, m_panel.keys, m_row), std::tuple("q", Role::Query, m_panel.query, 0)}) {
            const std::string id = std::string("own/") + letter;
            const Matrix& plain =
                add(id, "", letter, role, m_sheet.block(from).numbers.middleRows(row, 1), copy(from, row)).numbers;
            add(id + "/features", m_rule.delta ? say("at length 1") : say("made positive"),
                fmt::format("{}{}{}", m_rule.delta ? "\\hat{" : "φ(", letter, m_rule.delta ? "}" : ")"), role,
                m_rule.features(plain),
                [id, delta = m_rule.delta](Working& working, int, int col) {
                    const std::string x = working.number({id, 0, col});
                    const std::span<const double> vector = working.sheet().block(id).numbers.row(0);
                    if (!delta)
                        return working.ownCell(vector[col] > 0 ? x + " + 1" : "\\op{exp}(" + x + ")");
                    return working.ownCell(
                        dot(vector, vector) == 0 ? "" : x + "/\\sqrt{" + working.rowProducts({id}, {id}) + "}");
                })
                .from = id;
        }
        addStage(m_rule.delta
                     ? say("Scale the key and the query of {token} to length 1.", token())
                     : say("Make the key and the query of {token} positive: φ(x) is x + 1 above 0, and exp(x) below.",
                           token()),
                 "own/k/features", {"own/k", "own/q", "→", "own/k/features", "own/q/features"});
    }

    void addTotal(const LinearState& old, const LinearState& now) const
    {
        add("total/z", say("sum of the keys"), "z", Role::Key, now.total,
            [before = old.total, decay = m_rule.decay](Working& working, int, int col) {
                return working.ownCell((decay == 1 ? "" : working.constant(decay) + " × ") +
                                       working.constant(before(0, col)) + " + " +
                                       working.factor({"own/k/features", 0, col}));
            })
            .stage = -1;
    }

    void addCorrection(const LinearState& old) const
    {
        const Matrix recalled = product(m_sheet.block("own/k/features").numbers, old.memory);
        add("recalled", say("stored under this key"), "\\bar{v}", Role::Value, recalled,
            layerDerivation({{"own/k/features"}, "state/old"}));
        addStage(say("First ask the state what it holds under this key."), "recalled",
                 {"own/k/features", "·", "state/old", "=", "recalled"});
        Matrix change = recalled;
        for (int c = 0; c < change.cols(); ++c)
            change(0, c) = m_rule.beta * (m_sheet.value({"own/v", 0, c}) - recalled(0, c));
        add("change", say("correction"), "δ", Role::Value, change,
            [beta = m_rule.beta](Working& working, int, int col) {
                const std::string wanted = working.number({"own/v", 0, col});
                const std::string difference = wanted + " − " + working.factor({"recalled", 0, col});
                return working.ownCell(beta == 1 ? difference : working.constant(beta) + " × (" + difference + ")");
            });
        addStage(say("Only the difference from the new value will be written. That is the delta rule."), "change",
                 m_rule.beta == 1 ? Board{"own/v", "−", "recalled", "=", "change"}
                                  : Board{"β\\,(", "own/v", "−", "recalled", ")\\,=", "change"});
    }

    void addWrite(const LinearState& old, const LinearState& now) const
    {
        const std::string written = m_rule.delta ? "change" : "own/v";
        const Block& key = m_sheet.block("own/k/features");
        add("own/k/column", say("key"), key.symbol + "^{\\op{T}}", Role::Key, key.numbers.transposed(),
            [](Working& working, int row, int) {
                return working.copyOf({"own/k/features", 0, row});
            })
            .stage = key.stage;
        Block& state =
            add("state", say("state"), "S", Role::Context, now.memory, [written](Working& working, int row, int col) {
                const std::string before = working.number({"state/old", row, col});
                return working.ownCell(before + " + " + working.products({{"own/k/column", row}}, {{written, 0, col}}));
            });
        state.from = "state/old";
        addStage(m_rule.delta
                     ? say("{token} writes the correction under its key. What was stored there is replaced.", token())
                     : say("{token} adds its value under its key. The state stays {rows} × {columns}, however long the "
                           "text.",
                           token(), old.memory.rows(), old.memory.cols()),
                 "state", {"state/old", "+", "own/k/column", "·", written, "=", "state"});
    }

    void addRead(const LinearState& now) const
    {
        const Matrix& query = m_sheet.block("own/q/features").numbers;
        const Derive reading = layerDerivation({{"own/q/features"}, "state"});
        const Matrix context = m_numbers.derived(m_row, 1).contexts;
        if (m_rule.delta) {
            add(m_panel.context, "", "c", Role::Context, context, reading).lane = Lane::Total;
            return addStage(say("The query reads the state: one product, and no softmax."), m_panel.context,
                            {"own/q/features", "·", "state", "=", m_panel.context});
        }
        add("read", say("not yet divided"), "r", Role::Context, product(query, now.memory), reading);
        addStage(say("The query reads the state: one product, and no softmax."), "read",
                 {"own/q/features", "·", "state", "=", "read"});
        add("divisor", say("divisor"), "n", Role::Weight, {{dot(query.row(0), now.total.row(0))}},
            [](Working& working, int, int) {
                return Derivation{"n = φ(q) · z", working.rowProducts({"own/q/features"}, {"total/z"})};
            });
        add(m_panel.context, "", "c", Role::Context, context, [](Working& working, int, int col) {
            const std::string above = working.number({"read", 0, col});
            return working.ownCell(fractionTex(above, working.number({"divisor"})));
        }).lane = Lane::Total;
        addStage(
            say("Divide by the query’s product with z, the sum of all the keys so far. The result is a weighted mean."),
            m_panel.context, {"read", "÷", "divisor", "=", m_panel.context});
        m_sheet.stages.back().conventions = say("z already includes this token’s key.");
    }

    /// The weights that the state amounts to, and those of softmax on the same vectors.
    void addComparison() const
    {
        const int seen = m_row + 1;
        const Matrix keys = m_sheet.block(m_panel.keys).numbers.middleRows(0, seen);
        const Matrix values = m_sheet.block(m_panel.values).numbers.middleRows(0, seen);
        const Matrix& query = m_sheet.block(m_panel.query).numbers;
        const Attended<double> plain = Attention<double>({{"scaled-dot"}}, query.cols(), keys, values).attend(query);
        const Matrix scores = m_numbers.derived(m_row, 1).scores;
        const auto ownWeight = [scores, seen, delta = m_rule.delta](Working& working, int key) {
            const std::string name = fmt::format("\\weight{{a_{{{}}}}}", key + 1);
            if (delta || key >= seen)
                return Derivation{
                    textTex(key >= seen ? say("not yet written") + ": "
                                        : say("what the query reads of this value, after the later writes") + ": ") +
                    name};
            const std::string total = working.sum(
                seen, [&](int j) { return scores(0, j); }, [&](int j) { return working.constant(scores(0, j)); });
            return Derivation{fmt::format("{} = \\frac{{γ^{{t−j}}\\,φ(q) · φ(k_j)}}{{φ(q) · z}}", name),
                              fractionTex(working.constant(scores(0, key)), total)};
        };
        const FlagMatrix blocked = m_numbers.blockedRows(m_row, 1).transposed();
        for (const bool ofScores : {true, false}) {
            Block& block = add(
                ofScores ? m_panel.scores : m_panel.weights, "", ofScores ? "e" : "a",
                ofScores ? Role::Score : Role::Weight, (ofScores ? scores : m_numbers.weights(m_row, 1)).transposed(),
                ofScores ? Derive() : [ownWeight](Working& working, int key, int) { return ownWeight(working, key); });
            std::tie(block.lane, block.style, block.masked) = std::tuple(Lane::Column, Style::Number, blocked);
        }

        Matrix weights = m_numbers.weights(m_row, 1).middleCols(0, seen);
        weights.appendRows(plain.weights);
        Matrix contexts = m_sheet.block(m_panel.context).numbers;
        contexts.appendRows(plain.context);
        const std::vector<std::string> names{m_rule.delta ? say("delta rule") : say("sum rule"), say("softmax")};
        Block& both =
            add("both/weights", say("weights"), "a", Role::Weight, weights,
                [ownWeight, e = plain.scores](Working& working, int row, int key) {
                    if (row == 0)
                        return ownWeight(working, key);
                    const auto power = [&](int j) { return "\\op{exp}(" + working.constant(e(0, j), false) + ")"; };
                    const auto size = [&](int j) { return std::exp(std::min(e(0, j), 700.0)); };
                    return Derivation{"\\op{softmax}(q · k/\\sqrt{d})",
                                      fractionTex(power(key), working.sum(e.cols(), size, power))};
                });
        both.rowLabels = names;
        both.colLabels.assign(m_panel.keyLabels.begin(), m_panel.keyLabels.begin() + seen);
        add("both/values", say("values"), "V", Role::Value, values, copyDerivation({m_panel.values})).rowLabels =
            both.colLabels;
        add("both/contexts", "", "c", Role::Context, contexts, layerDerivation({{"both/weights"}, "both/values"}))
            .rowLabels = names;
        m_sheet.addStage({StageKind::GivenWeights,
                          say("Reading the state amounts to these weights on the values. Softmax, which keeps every "
                              "key, is beside it."),
                          {"both/contexts"},
                          {"both/weights", "→", "both/contexts"}});
    }

    Sheet& m_sheet;
    const LinearRule& m_rule;
    const SiteNumbers& m_numbers;
    int m_row;
    const Panel& m_panel = m_sheet.panel();
};

} // namespace

StagePlan linearStages(const LinearRule& rule)
{
    const auto named = [](const Term& name) { return Stage(StageKind::Other, name); };
    StagePlan plan{Stage(StageKind::Score, term("stage", "features"))};
    if (rule.delta)
        plan.insert(plan.end(), {named(term("stage", "recall")), named(term("stage", "correct"))});
    plan.insert(plan.end(), {named(term("stage", "write")), named(term("stage", "read"))});
    if (!rule.delta)
        plan.push_back(named(term("stage", "divide")));
    plan.emplace_back(StageKind::GivenWeights, term("stage", "compare"));
    return plan;
}

void addLinearAttention(Sheet& sheet, const LinearRule& rule, const SiteNumbers& numbers, int row)
{
    LinearSheet(sheet, rule, numbers, row).fill();
}

void nameLinearState(Sheet& sheet, const std::vector<std::string>& ofKeys, const std::vector<std::string>& ofValues)
{
    const Matrix& state = sheet.block("state").numbers;
    if (state.rows() != sizeOf(ofKeys) || state.cols() != sizeOf(ofValues))
        return;
    for (Block& block : sheet.blocks) {
        if (block.id.starts_with("state") || block.id == "own/k/column")
            block.rowLabels = ofKeys;
        else if (block.id.starts_with("own/") && block.id != "own/v")
            block.colLabels = ofKeys;
        if (isAmong(block.id,
                    std::array{"state", "state/old", "own/v", "recalled", "change", "read", "both/contexts"}) ||
            block.id == sheet.panel().context)
            block.colLabels = ofValues;
    }
}

} // namespace attnlab
