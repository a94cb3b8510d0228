#include "core/trace/score_text.h"

#include "core/base/lists.h"
#include "core/kernels/algebra.h"

namespace attnlab {
namespace {

/// "s · h_j"
std::string dotFormula(const Sheet& sheet, const Panel& panel, const std::string& j)
{
    return sheet.block(panel.query).tex() + " · " + sheet.block(panel.keys).tex(j);
}

std::string dotTerms(Working& working, int key)
{
    return working.rowProducts({working.panel().query}, {working.panel().keys, key});
}

ScoreWorking openDot(const Score& /*score*/, Sheet& sheet)
{
    sheet.panel().scoresAreAngles = true;
    return {dotFormula, dotTerms};
}

ScoreWorking openScaledDot(const Score& score, Sheet& sheet)
{
    sheet.panel().scoresAreAngles = true;
    const bool given = score.has("scale");
    if (given)
        sheet.addInput("score.scale", "\\op{scale}", "", score.get("scale"));
    return {[given](const Sheet& s, const Panel& panel, const std::string& j) {
                return dotFormula(s, panel, j) + (given ? " × \\op{scale}" : "/\\sqrt{d}");
            },
            [given](Working& working, int key) {
                const std::string terms = dotTerms(working, key);
                const int width = working.sheet().block(working.panel().keys).numbers.cols();
                return given ? fmt::format("({}) × {}", terms, working.factor({working.panel().id("score.scale")}))
                             : fractionTex(terms, fmt::format("\\sqrt{{{}}}", width));
            }};
}

ScoreWorking openCosine(const Score& score, Sheet& sheet)
{
    sheet.panel().scoresAreAngles = sheet.panel().scoresIgnoreLength = true;
    const bool given = score.has("strength");
    if (given)
        sheet.addInput("score.strength", "β", "", score.get("strength"));
    return {[given](const Sheet& s, const Panel& panel, const std::string& j) {
                return fmt::format("{}{}/(‖{}‖\\,‖{}‖)", given ? "β\\," : "", dotFormula(s, panel, j),
                                   s.block(panel.query).tex(), s.block(panel.keys).tex(j));
            },
            [given](Working& working, int key) {
                const double queryLength = norm(working.sheet().block(working.panel().query).numbers.row(0));
                const double keyLength = norm(working.sheet().block(working.panel().keys).numbers.row(key));
                if (queryLength == 0 || keyLength == 0)
                    return textTex(say("the score of a zero vector"));
                const std::string strength =
                    given ? working.factor({working.panel().id("score.strength")}) + " × " : "";
                const std::string terms = dotTerms(working, key);
                return strength + fractionTex(terms, coloured(Role::Query, working.constant(queryLength)) + " × " +
                                                         coloured(Role::Key, working.constant(keyLength)));
            }};
}

/// Puts a parameter on the sheet as a line. Its symbol is the first letter of its name.
Block& openParameter(Sheet& sheet, const Score& score, const char* name, const char* index = "")
{
    Block& line = sheet.addInput(scorePrefix + name, {name[0]}, index, score.get(name), Lane::Opened);
    line.note = score.random ? say("random") : "";
    return line;
}

ScoreWorking openGeneral(const Score& score, Sheet& sheet)
{
    const Panel& panel = sheet.panel();
    const std::string map = openParameter(sheet, score, "W").id;
    const Block& query = sheet.block(panel.query);
    const Block& keys = sheet.block(panel.keys);
    const std::string mapped = query.tex() + "\\,W";
    sheet.add({.id = panel.id("open/mapped"),
               .caption = say("the query, mapped into the keys’ space"),
               .symbol = "(" + mapped + ")",
               .role = Role::Query,
               .lane = Lane::Opened,
               .numbers = product(query.numbers, score.get("W")),
               .formula = mapped,
               .derive = [map](Working& working, int, int col) {
                   return working.ownCell(working.affine({{working.panel().query, 0, Cell::all}}, map, "", col));
               }});
    if (const std::string j = std::to_string(panel.key + 1); panel.key >= 0)
        sheet.add({.id = panel.id("open/key"),
                   .symbol = keys.symbol,
                   .index = j,
                   .role = Role::Key,
                   .lane = Lane::Opened,
                   .numbers = keys.numbers.middleRows(panel.key, 1),
                   .formula = "{·}\\," + keys.tex(j),
                   .decimals = keys.decimals,
                   .input = sheet.inputOf({panel.keys, panel.key, 0})});
    return {[mapped](const Sheet& s, const Panel& own, const std::string& j) {
                return mapped + " · " + s.block(own.keys).tex(j);
            },
            [](Working& working, int key) {
                const Panel& own = working.panel();
                if (key == own.key)
                    working.uses({own.id("open/key"), 0, Cell::all});
                return working.rowProducts({own.id("open/mapped")}, {own.keys, key});
            }};
}

/// Where a projection's matrix is on the sheet: rows of `block` from `firstRow` on.
struct MapPlace {
    std::string block;
    int firstRow = 0;
    std::string tex;
};

const Matrix& addProjection(Sheet& sheet, const Block& source, int row, const MapPlace& map)
{
    const bool isQuery = source.id == sheet.panel().query;
    const std::string tex = source.tex(isQuery ? "" : std::to_string(row + 1)) + "\\," + map.tex;
    const Matrix weights = sheet.block(map.block).numbers.middleRows(map.firstRow, source.numbers.cols());
    const auto derive = [vector = Cell{source.id, row, Cell::all}, map](Working& working, int, int col) {
        const std::vector<Cell> x = working.cells(vector);
        const auto column = collect(x, [&](const Cell& cell) { return Cell{map.block, map.firstRow + cell.col, col}; });
        return working.ownCell(working.products(x, column));
    };
    const Block& line = sheet.add({.id = sheet.panel().id(isQuery ? "open/query" : "open/key"),
                                   .caption = isQuery ? say("the query’s projection") : say("the key’s projection"),
                                   .symbol = "(" + tex + ")",
                                   .role = source.role,
                                   .lane = Lane::Opened,
                                   .numbers = product(source.numbers.span().middleRows(row, 1), weights),
                                   .formula = (isQuery ? "" : "{+}\\,") + tex,
                                   .derive = derive});
    return line.numbers;
}

Derivation deriveHiddenSum(Working& working, int /*row*/, int col)
{
    Derivation result = working.ownCell();
    for (const char* name : {"open/query", "open/key", "score.b"})
        if (const Block* term = working.sheet().find(working.panel().id(name))) {
            const bool first = result.substituted.empty();
            result.formula += (first ? " = " : " + ") + term->cellTex(0, col);
            result.substituted += (first ? "" : " + ") + working.factor({term->id, 0, col});
        }
    return result;
}

void addHiddenLayer(Sheet& sheet, const Score& score, const MapPlace& queryMap, const MapPlace& keyMap)
{
    const Panel& panel = sheet.panel();
    Matrix sum = addProjection(sheet, sheet.block(panel.query), 0, queryMap);
    sum = sumOf(sum, addProjection(sheet, sheet.block(panel.keys), panel.key, keyMap));
    if (score.has("b")) {
        openParameter(sheet, score, "b").formula = "{+}\\,b";
        sum = sumOf(sum, score.get("b"));
    }
    sheet.add({.id = panel.id("open/sum"),
               .caption = say("their sum"),
               .symbol = "z",
               .lane = Lane::Opened,
               .numbers = sum,
               .formula = "{=}\\,z",
               .derive = deriveHiddenSum});
    sheet.add({.id = panel.id("open/tanh"),
               .caption = say("squashed to between −1 and 1"),
               .symbol = "\\op{tanh}(z)",
               .lane = Lane::Opened,
               .numbers = tanhOf(sum),
               .derive = [z = panel.id("open/sum")](Working& working, int, int col) {
                   return Derivation{"\\op{tanh}(" + working.cellTex({z, 0, col}) + ")",
                                     "\\op{tanh}(" + working.number({z, 0, col}) + ")"};
               }});
}

void addNormalizedVector(Sheet& sheet, const Score& score, const Block& v)
{
    const Block& g = sheet.addInput("score.g", "g", "", score.get("g"));
    const double length = norm(v.numbers.values());
    Matrix numbers = v.numbers;
    for (double& value : numbers.values())
        value = length > 0 ? g.numbers(0, 0) * (value / length) : 0;
    sheet.add({.id = sheet.panel().id("open/v"),
               .caption = say("the direction of vₐ at length g"),
               .symbol = "g\\,v_a/‖v_a‖",
               .role = Role::Parameter,
               .lane = Lane::Opened,
               .numbers = numbers,
               .derive = [length, gain = g.id, vector = v.id](Working& working, int, int col) -> Derivation {
                   const std::string formula = "g\\," + fractionTex(working.cellTex({vector, 0, col}), "‖v_a‖");
                   if (length == 0)
                       return {formula, textTex(say("the direction of a zero vector"))};
                   const std::string factor = working.factor({gain}) + " × ";
                   return {formula, factor + fractionTex(working.number({vector, 0, col}), working.constant(length))};
               }});
}

/// For the key in focus, adds the two projections, b, their sum and its tanh. Then v, and g·v/‖v‖ if there is a g.
void addTanhLines(Sheet& sheet, const Score& score, const MapPlace& queryMap, const MapPlace& keyMap)
{
    if (sheet.panel().key >= 0)
        addHiddenLayer(sheet, score, queryMap, keyMap);
    const Block& v = openParameter(sheet, score, "v", "a");
    if (score.has("g"))
        addNormalizedVector(sheet, score, v);
}

/// The products of v and the tanh, if that key is the one in focus.
std::string tanhTerms(Working& working, int key)
{
    const Panel& panel = working.panel();
    const char* v = working.sheet().has(panel.id("open/v")) ? "open/v" : "score.v";
    return key == panel.key ? working.rowProducts({panel.id(v)}, {panel.id("open/tanh")}) : "";
}

ScoreWorking openConcat(const Score& score, Sheet& sheet)
{
    const std::string map = openParameter(sheet, score, "W").id;
    const int queryWidth = sheet.block(sheet.panel().query).numbers.cols();
    addTanhLines(sheet, score, {map, 0, "W_{\\op{top}}"}, {map, queryWidth, "W_{\\op{bottom}}"});
    return {[bias = score.has("b")](const Sheet& s, const Panel& panel, const std::string& j) {
                return fmt::format("v_a · \\op{{tanh}}([{}; {}]\\,W{})", s.block(panel.query).tex(),
                                   s.block(panel.keys).tex(j), bias ? " + b" : "");
            },
            tanhTerms};
}

ScoreWorking openAdditive(const Score& score, Sheet& sheet)
{
    const std::string queryMap = openParameter(sheet, score, "Wq", "q").id;
    const std::string keyMap = openParameter(sheet, score, "Wk", "k").id;
    addTanhLines(sheet, score, {queryMap, 0, "W_q"}, {keyMap, 0, "W_k"});
    return {[v = score.has("g") ? "g\\,\\frac{v_a}{‖v_a‖}" : "v_a",
             bias = score.has("b")](const Sheet& s, const Panel& panel, const std::string& j) {
                return fmt::format("{} · \\op{{tanh}}({}\\,W_q + {}\\,W_k{})", v, s.block(panel.query).tex(),
                                   s.block(panel.keys).tex(j), bias ? " + b" : "");
            },
            tanhTerms};
}

} // namespace

const ScoreText& scoreText(ScoreKind kind)
{
    constexpr Phrase bias = phrase("a bias inside the tanh");
    constexpr Phrase vector = phrase("turns the hidden vector into a score");
    static const std::map<std::string, ScoreText> texts{
        {"dot", {phrase("dot"), phrase("Score each key by its dot product with the query."), openDot}},
        {"scaled-dot",
         {phrase("scaled dot"),
          phrase("Score each key by its dot product with the query, scaled."),
          openScaledDot,
          {{"scale", phrase("a factor in place of 1/√d")}}}},
        {"cosine",
         {phrase("cosine"),
          phrase("Score each key by its angle to the query. Length does not count."),
          openCosine,
          {{"strength", phrase("β, a factor that sharpens the weights")}}}},
        {"general",
         {phrase("general"),
          phrase("Map the query through W, then take its dot product with each key."),
          openGeneral,
          {{"W", phrase("maps a query into the keys’ space")}}}},
        {"concat",
         {phrase("concat"),
          phrase("Join the query to each key, and score the pair with a small network."),
          openConcat,
          {{"W", phrase("the query’s rows above the key’s")}, {"b", bias}, {"v", vector}}}},
        {"additive",
         {phrase("additive"),
          phrase("Project the query and each key, add them, and score the sum."),
          openAdditive,
          {{"Wq", phrase("projects the query")},
           {"Wk", phrase("projects a key")},
           {"b", bias},
           {"v", vector},
           {"g", phrase("the normalized form, g·v/‖v‖")}}}},
    };
    return texts.at(kind->name);
}

std::string scoreLabel(ScoreKind kind)
{
    return say(scoreText(kind).label);
}

std::string normalizerLabel(const Normalizer& normalizer)
{
    constexpr std::array labels{phrase("softmax"), phrase("sparsemax"), phrase("hard"), phrase("monotonic")};
    return say(labels.at(static_cast<std::size_t>(normalizer.kind)));
}

} // namespace attnlab
