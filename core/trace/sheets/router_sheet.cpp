#include "core/trace/sheets/router_sheet.h"

#include "core/base/names.h"
#include "core/models/operations/routing.h"
#include "core/trace/explained/activation.h"
#include "core/trace/explained/linear.h"
#include "core/trace/sheets/attention_sheet.h"

namespace attnlab {
namespace {

/// What the MLP's sublayer computes for some tokens. The experts' values come in their order.
std::map<BlockValue, std::vector<Matrix>> routedValues(const TracedNetwork<double>& traced, int first, int count)
{
    std::map<BlockValue, std::vector<Matrix>> values;
    Tape<double> tape;
    traced.network->decoder.pass(
        tape, 0, Sublayer::FeedForward,
        {traced.run->state.streams.at(Part::Decoder)[1].span().middleRows(first, count)}, {}, false,
        [&](BlockValue what, Variable<double> value) { values[what].emplace_back(value.value); });
    return values;
}

int parameterCount(const Affine<double>& map)
{
    return map.inputs() * map.outputs() + sizeOf(map.bias);
}

} // namespace

Site routerSite(const std::shared_ptr<const TracedNetwork<double>>& traced)
{
    const FeedForward<double>& mlp = traced->network->decoder.layers[0].feedForward;
    auto values = routedValues(*traced, 0, sizeOf(traced->decoded));
    Site site{.name = "router",
              .title = say("router"),
              .queries = {say("token that is routed"), traced->decoded},
              .keys = {say("expert")},
              .maskable = false};
    for (int e = 1; e <= sizeOf(mlp.experts); ++e) {
        site.keys.labels.push_back(fmt::format("expert {}", e));
        site.keys.display.push_back(say("expert {number}", e));
    }
    const Matrix& scores = values[BlockValue::RouterScores][0];
    site.numbers = SiteNumbers(std::make_shared<const Matrix>(values[BlockValue::Routed][0]),
                               [scores, mixed = values[BlockValue::Fed][0]](int first, int count) {
                                   return DerivedRows{scores.middleRows(first, count), mixed.middleRows(first, count)};
                               });
    site.numbers.flags = sharedFlags(idleExperts<double>(scores, mlp.active));
    return site;
}

void addRouting(Sheet& sheet, const TracedNetwork<double>& traced, const std::string& read, int row, int key)
{
    const FeedForward<double>& mlp = traced.network->decoder.layers[0].feedForward;
    const Site& site = traced.sites.back();
    Panel& panel = sheet.panels.emplace_back(Panel{"router/"});
    startAttention(sheet, site, row, key);
    panel.maskable = false;
    const int readRow = row - sheet.block(read).firstRow;
    const bool shown = readRow >= 0 && readRow < sheet.block(read).numbers.rows();
    auto values = routedValues(traced, row, 1);
    const Matrix asking = values.contains(BlockValue::Normed)
                              ? values[BlockValue::Normed][0]
                              : traced.run->state.streams.at(Part::Decoder)[1].middleRows(row, 1);
    Block& query = addQuery(sheet, sheet.block(read).symbol, std::to_string(row + 1), asking);
    query.note = traced.decoded[row];
    query.caption = say("token");
    if (shown)
        query.derive = copyDerivation({read, readRow});
    Block& keys = addKeys(sheet, "r", Matrix(mlp.router.weights).transposed());
    keys.caption = say("router’s column");
    keys.derive = [id = panel.id("Wrouter")](Working& working, int e, int c) { return working.copyOf({id, c, e}); };
    sheet.addInput("Wrouter", "W", "\\op{router}", Matrix(mlp.router.weights));

    Matrix outputs(sizeOf(mlp.experts), asking.cols());
    for (int e = 0; e < outputs.rows(); ++e)
        if (!site.numbers.blocked(row, e))
            std::ranges::copy(values[BlockValue::ExpertOutput][e].row(0), outputs.row(e).begin());
    const int first = sizeOf(sheet.stages);
    Block& answers = addValues(sheet, "f", outputs);
    answers.caption = say("expert’s output");
    answers.stage = first + 3;
    answers.derive = [&mlp, inner = values[BlockValue::ExpertActivated]](Working& working, int e, int col) {
        const ShownMap<double> down{&mlp.experts[e].down, "2"};
        return Derivation{fmt::format("{} = (\\op{{{}}}(x\\,W_1)\\,W_2)_{{{}}}", working.ownTex(),
                                      activationName(mlp.activation), col + 1),
                          down.terms(working, inner[e].row(0), col)};
    };
    addAttention(sheet, {{"dot"}}, site.numbers, row);
    // Whatever is blocked here lost to a better expert.
    for (const std::string& id : {panel.id("mask"), panel.weights, panel.values})
        sheet.block(id).derive = [&site, row, usual = sheet.block(id).derive](Working& working, int e, int col) {
            return site.numbers.blocked(row, e) ? inWords(say("This expert does not run for this token."))
                                                : usual(working, e, col);
        };
    sheet.block(panel.context).caption = say("from the experts");

    int active = parameterCount(mlp.router);
    int total = active;
    for (int e = 0; e < sizeOf(mlp.experts); ++e) {
        const int own = parameterCount(mlp.experts[e].up) + parameterCount(mlp.experts[e].down);
        total += own;
        active += site.numbers.blocked(row, e) ? 0 : own;
    }
    const std::array sentences{
        say("The router scores each expert for {token}. An expert is an MLP of its own.", inQuotes(query.note)),
        say("Keep the best {active} of the {experts} experts.", mlp.active, sizeOf(mlp.experts)),
        say("Turn their scores into weights that add up to 1."),
        say("Only those experts run. Multiply their outputs by their weights."),
        say("Add them up. This token used {active} of the layer’s {total} parameters.", active, total)};
    for (int i = 0; i < sizeOf(sentences); ++i)
        sheet.stages[first + i].sentence = sentences.at(i);
}

} // namespace attnlab
