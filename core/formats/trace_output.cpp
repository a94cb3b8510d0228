#include "core/formats/trace_output.h"

#include "core/base/names.h"
#include "core/formats/json_node.h"

#include <fmt/ranges.h>

namespace attnlab {
namespace {

constexpr int widestPrintedVector = 8;

std::string jsonLine(const Json& value)
{
    std::string text = readableJson(value);
    text.pop_back();
    return text;
}

/// Writes a member of an object that already has one. `rows(first, count)` gives a stretch of its matrix.
void writeJsonMatrix(std::ostream& out, const std::string& indent, const char* key, int rowCount,
                     const std::function<Matrix(int, int)>& rows)
{
    constexpr int stretch = 128;
    out << fmt::format(",\n{}\"{}\": [", indent, key);
    for (int first = 0; first < rowCount && out; first += stretch)
        for (bool opens = first == 0; const Json& row : rowsToJson(rows(first, std::min(stretch, rowCount - first))))
            out << (std::exchange(opens, false) ? "\n" : ",\n") << indent << "  " << jsonLine(row);
    out << (rowCount > 0 ? "\n" + indent : "") << ']';
}

void writeJsonList(std::ostream& out, const std::string& indent, const char* key, int count,
                   const std::function<Json(int)>& item)
{
    out << fmt::format(",\n{}\"{}\": [", indent, key);
    for (int i = 0; i < count; ++i)
        out << (i == 0 ? "\n" : ",\n") << indent << "  " << compactJson(item(i));
    out << '\n' << indent << ']';
}

void writeSiteJson(std::ostream& out, const Site& site)
{
    const std::string indent(6, ' ');
    const SiteNumbers& numbers = site.numbers;
    out << fmt::format("\n    {{\n{0}\"name\": {1},\n{0}\"queries\": {2},\n{0}\"keys\": {3}", indent,
                       jsonLine(site.name), jsonLine(site.queries.labels), jsonLine(site.keys.labels));
    for (const bool scores : {true, false})
        if (!scores || numbers.hasScores())
            writeJsonMatrix(out, indent, scores ? "scores" : "weights", numbers.rows(),
                            [&](int first, int count) { return exportedRows(numbers, scores, first, count); });
    if (numbers.hasScores())
        writeJsonMatrix(out, indent, "context", numbers.rows(),
                        [&](int first, int count) { return numbers.derived(first, count).contexts; });
    if (numbers.tiles)
        writeJsonList(out, indent, "tiles", numbers.rows(), [&](int row) {
            return Json(collect(numbers.tiles(row), [](const TileResult& tile) {
                return Json{{"max", tile.largest}, {"sum", tile.sum}, {"output", tile.output}};
            }));
        });
    if (numbers.forEachState) {
        out << ",\n" << indent << "\"states\": [";
        const char* comma = "";
        numbers.forEachState([&](const Matrix& state) {
            out << std::exchange(comma, ",") << '\n' << indent << "  " << compactJson(rowsToJson(state));
        });
        out << '\n' << indent << ']';
    }
    out << "\n    }";
}

/// A forced word has no draw, and is its own only candidate.
void writeChoicesJson(std::ostream& out, const std::vector<std::string>& words,
                      const std::vector<std::optional<Draw>>& draws)
{
    out << ",\n  \"choices\": [";
    for (int i = 0; i < sizeOf(draws); ++i) {
        Json choice{{"word", words[i]}, {"draw", nullptr}};
        if (const std::optional<Draw>& draw = draws[i]) {
            choice["draw"] = draw->number;
            for (const Candidate& candidate : draw->likeliest)
                if (candidate.rank < draw->kept)
                    choice["candidates"].push_back({{"word", candidate.piece.text}, {"p", candidate.share}});
        } else {
            choice["candidates"].push_back({{"word", words[i]}, {"p", 1}});
        }
        out << (i == 0 ? "\n    " : ",\n    ") << jsonLine(choice);
    }
    out << (draws.empty() ? "]" : "\n  ]");
}

std::string vectorText(const Block& block, int row, int width)
{
    std::string text;
    for (int c = 0; c < std::min(block.numbers.cols(), widestPrintedVector); ++c) {
        const bool blocked = block.role == Role::Score && block.maskedAt(block.maskStage, row, c);
        text += fmt::format("{:>{}}", blocked ? say("blocked") : block.text(row, c), width);
    }
    return block.numbers.cols() > widestPrintedVector ? text + " …" : text;
}

void writeMatrixTable(std::ostream& out, const std::string& heading, const Matrix& numbers)
{
    out << '\n' << heading << '\n';
    for (int r = 0; r < numbers.rows(); ++r)
        out << fmt::format("  {:10.4f}\n", fmt::join(numbers.row(r), " "));
}

void writePanel(std::ostream& out, const Sheet& sheet, const Panel& panel)
{
    constexpr int cell = 10;
    int labelWidth = 14;
    for (const std::string& label : panel.keyLabels)
        labelWidth = std::clamp(sizeOf(label) + 1, labelWidth, 34);
    const auto line = [&](const std::string& label, const std::string& rest) {
        out << fmt::format("  {:<{}}{}\n", printable(shortened(label, 32)), labelWidth, rest);
    };
    const auto writeLane = [&](Lane lane) {
        for (const Block* block : sheet.lane(panel, lane)) {
            if (!block->colLabels.empty() && block->style != Style::Bars) {
                std::string labels;
                for (const std::string& label : block->colLabels)
                    labels += fmt::format("{:>{}}", printable(shortened(label, cell - 2)), cell);
                line("", labels);
            }
            line(block->id, vectorText(*block, 0, cell));
        }
    };
    writeLane(Lane::Head);
    std::vector<const Block*> columns = sheet.lane(panel, Lane::Column);
    std::erase_if(columns, [](const Block* block) { return block->numbers.cols() > widestPrintedVector; });
    std::string heading;
    for (const Block* block : columns)
        heading += fmt::format("{:>{}} ", block->caption, cell * block->numbers.cols());
    if (!columns.empty())
        line("", heading.substr(0, heading.size() - 1));
    for (int key = 0; key < sizeOf(panel.keyLabels) && !columns.empty(); ++key) {
        const auto cells = [&](const Block* block) { return vectorText(*block, key, cell); };
        line(panel.keyLabels[key], listed(collect(columns, cells), " "));
    }
    for (const Block* block : columns)
        if (!block->note.empty())
            line("", block->note);
    writeLane(Lane::Total);
    writeLane(Lane::Foot);
}

} // namespace

std::vector<int> matchingSites(const Trace& trace, const std::string& glob)
{
    std::vector<int> sites;
    for (int i = 0; i < sizeOf(trace.sites); ++i)
        if (matchesGlob(trace.sites[i].name, glob))
            sites.push_back(i);
    if (sites.empty() && glob != "*")
        sites.push_back(trace.siteIndex(glob));
    return sites;
}

void writeTraceJson(std::ostream& out, const Trace& trace, const std::vector<int>& sites)
{
    out << "{\n  \"title\": " << jsonLine(trace.title) << ",\n  \"origin\": " << jsonLine(trace.origin.name);
    if (trace.output)
        out << ",\n  \"output\": " << jsonLine(*trace.output);
    if (!trace.text.empty())
        out << ",\n  \"text\": " << jsonLine(trace.text);
    if (!trace.filled.empty()) {
        Json places = Json::array();
        for (const Guesses& guesses : trace.filled)
            places.push_back(collect(guesses.best, [](const auto& guess) {
                return Json{{"word", guess.first}, {"p", guess.second}};
            }));
        out << ",\n  \"likeliest\": " << compactJson(places);
    }
    if (trace.onlyReads && trace.nextTokens)
        out << ",\n  \"next\": " << compactJson(collect(trace.nextTokens(), [](const NextToken& next) {
            return Json{{"token", next.piece}, {"p", next.probability}};
        }));
    if (const std::optional<BytePairs>& pairs = trace.bytePairs)
        out << ",\n  \"merges\": "
            << compactJson(collect(pairs->merges,
                                   [](const TokenPair& pair) {
                                       return Json::array({pair.first, pair.second});
                                   }))
            << ",\n  \"tokens\": " << compactJson(pairs->tokens);
    if (trace.output && trace.draws)
        writeChoicesJson(out, *trace.output, *trace.draws);
    out << ",\n  \"sites\": [";
    for (const int site : sites)
        writeSiteJson(out << (site == sites.front() ? "" : ","), trace.sites[site]);
    out << (sites.empty() ? "]" : "\n  ]");
    if (trace.result)
        writeJsonMatrix(out, "  ", "result", trace.result->rows(),
                        [&](int first, int count) { return trace.result->middleRows(first, count); });
    if (const std::optional<Gradients>& gradients = trace.gradients) {
        out << ",\n  \"loss\": " << jsonLine(gradients->loss) << ",\n  \"gradients\": {";
        for (const char* comma = ""; const auto& [key, numbers] : gradients->ofInputs)
            out << std::exchange(comma, ",") << "\n    " << jsonLine(key) << ": " << rowsToJson(numbers).dump();
        out << "\n  }";
    }
    out << "\n}\n";
}

void writeTraceTables(std::ostream& out, const Trace& trace, const std::vector<int>& sites)
{
    out << printable(fmt::format("{} ({})", trace.title.empty() ? say("untitled") : trace.title, trace.origin.label()))
        << '\n';
    const std::vector<Step>& steps = trace.walks[0].steps;
    for (int i = 0; i < sizeOf(steps); ++i)
        for (const int site : sites) {
            if (steps[i].weightStage(site) < 0)
                continue;
            const Sheet sheet = trace.sheet({.step = i, .site = site, .decimals = 4, .onlyAttention = true});
            const std::string place = trace.sites.size() > 1 ? " [" + trace.sites[site].name + "]" : "";
            out << '\n' << printable(fmt::format("{}: {}{}", sheet.title, steps[i].label, place)) << '\n';
            writePanel(out, sheet, sheet.panelAt(steps[i].weightStage(site)));
        }
    if (trace.bytePairs)
        for (int number = 0; const auto& [left, right] : trace.bytePairs->merges)
            out << printable(fmt::format("{:4}  {} + {}", ++number, left, right)) << '\n';
    if (trace.onlyReads && trace.nextTokens && !trace.nextTokens().empty()) {
        double loss = 0;
        out << '\n' << say("The probability that each token was given:") << '\n';
        for (const NextToken& next : trace.nextTokens()) {
            out << printable(fmt::format("  {:10.6f}  {}", next.probability, next.piece)) << '\n';
            loss -= std::log(next.probability) / sizeOf(trace.nextTokens());
        }
        out << say("Loss: {loss:.4f}", loss) << '\n';
    }
    if (!trace.model.empty())
        out << '\n' << printable(say("Model: {model}", trace.model));
    if (trace.output)
        out << '\n'
            << printable(trace.text.empty() ? say("Output: {text}", fmt::join(*trace.output, " "))
                                            : say("Output: {text}", trace.text))
            << '\n';
    if (trace.result)
        writeMatrixTable(out, say("Result:"), *trace.result);
    if (!trace.gradients)
        return;
    out << "\n" + say("Loss: {loss:.4f}", trace.gradients->loss) + "\n";
    for (const auto& [key, numbers] : trace.gradients->ofInputs)
        writeMatrixTable(out, say("Gradient of {input}:", key), numbers);
}

void writeRankingJson(std::ostream& out, const Trace& trace, const HeadSort& sort,
                      const std::vector<RankedHead>& ranking)
{
    Json json{{"measure", sort.meaning()}};
    for (const RankedHead& head : ranking)
        json["heads"].push_back({{"site", trace.sites[head.site].name}, {"value", head.measure}});
    if (const std::optional<Copying>& copying = trace.copying)
        json["copying"] = {
            {"words", copying->words}, {"first_time", copying->firstTime}, {"second_time", copying->secondTime}};
    out << readableJson(json);
}

void writeRankingTable(std::ostream& out, const Trace& trace, const HeadSort& sort,
                       const std::vector<RankedHead>& ranking)
{
    out << printable(say("The {meaning}:", sort.meaning())) << '\n';
    for (const RankedHead& head : ranking)
        out << fmt::format("{:8.4f}  {}\n", head.measure, printable(trace.sites[head.site].name));
    if (trace.copying)
        out << trace.copying->sentence() << '\n';
    out << (trace.switchHeads ? say("A weight alone proves no cause: test one with --heads-off.")
                              : say("A weight alone proves no cause."))
        << '\n';
}

Matrix exportedRows(const SiteNumbers& numbers, bool scores, int first, int count)
{
    if (!scores)
        return numbers.weights(first, count);
    if (!numbers.hasScores())
        refuse("imported weights have no scores");
    Matrix rows = numbers.derived(first, count).scores;
    for (int r = 0; r < count; ++r)
        for (int c = 0; c < rows.cols(); ++c)
            if (numbers.blocked(first + r, c))
                rows(r, c) = -std::numeric_limits<double>::infinity();
    return rows;
}

} // namespace attnlab
