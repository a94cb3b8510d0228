#include "core/formats/trace_output.h"

#include "core/base/names.h"
#include "core/files/csv.h"
#include "core/formats/json_node.h"
#include "core/formats/npy.h"

#include <fmt/ranges.h>

#include <regex>

namespace attnlab {
namespace {

constexpr int widestPrintedVector = 8;

Json siteJson(const Site& site)
{
    if (!site.hasScores())
        return {{"name", site.name},
                {"queries", site.queries.labels},
                {"keys", site.keys.labels},
                {"weights", rowsToJson(site.numbers.weights)}};
    Json scores = rowsToJson(site.numbers.scores);
    for (int r = 0; r < site.numbers.blocked.rows(); ++r)
        for (int c = 0; c < site.numbers.blocked.cols(); ++c)
            if (site.numbers.blocked(r, c) != 0)
                scores[r][c] = nullptr;
    return {{"name", site.name},
            {"queries", site.queries.labels},
            {"keys", site.keys.labels},
            {"scores", std::move(scores)},
            {"weights", rowsToJson(site.numbers.weights)},
            {"context", rowsToJson(site.numbers.context)}};
}

const Matrix& exportedNumbers(const Site& site, bool scores)
{
    if (scores && !site.hasScores())
        refuse("imported weights have no scores");
    return scores ? site.numbers.scores : site.numbers.weights;
}

std::string vectorText(const Block& block, int row, int width)
{
    std::string text;
    for (int c = 0; c < std::min(block.numbers.cols(), widestPrintedVector); ++c) {
        const bool blocked = block.role == Role::Score && block.maskedAt(block.maskStage, row, c);
        text += fmt::format("{:>{}}", blocked ? "blocked" : block.text(row, c), width);
    }
    return block.numbers.cols() > widestPrintedVector ? text + " …" : text;
}

void writeSheet(std::ostream& out, const Sheet& sheet)
{
    constexpr int cell = 10;
    int labelWidth = 14;
    for (const std::string& label : sheet.keyLabels)
        labelWidth = std::clamp(sizeOf(label) + 1, labelWidth, 34);
    const auto line = [&](const std::string& label, const std::string& rest) {
        out << fmt::format("  {:<{}}{}\n", printable(shortened(label, 32)), labelWidth, rest);
    };
    const auto writeLane = [&](Lane lane) {
        for (const Block* block : sheet.lane(lane)) {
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
    std::vector<const Block*> columns = sheet.lane(Lane::Column);
    std::erase_if(columns, [](const Block* block) { return block->numbers.cols() > widestPrintedVector; });
    std::string heading;
    for (const Block* block : columns)
        heading += fmt::format("{:>{}} ", block->caption, cell * block->numbers.cols());
    if (!columns.empty())
        line("", heading.substr(0, heading.size() - 1));
    for (int key = 0; key < sizeOf(sheet.keyLabels) && !columns.empty(); ++key) {
        std::vector<std::string> parts;
        parts.reserve(columns.size());
        for (const Block* block : columns)
            parts.push_back(vectorText(*block, key, cell));
        line(sheet.keyLabels[key], fmt::format("{}", fmt::join(parts, " ")));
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
    std::string pattern = std::regex_replace(shortened(glob, 200), std::regex(R"([.^$|()[\]{}+\\])"), "\\$&");
    pattern = std::regex_replace(std::regex_replace(pattern, std::regex("\\?"), "."), std::regex("\\*+"), ".*");
    const std::regex matcher(pattern, std::regex::icase);
    std::vector<int> sites;
    for (int i = 0; i < sizeOf(trace.sites); ++i)
        if (std::regex_match(trace.sites[i].name, matcher))
            sites.push_back(i);
    if (sites.empty() && glob != "*")
        sites.push_back(trace.siteIndex(glob));
    return sites;
}

std::string traceJson(const Trace& trace, const std::vector<int>& sites)
{
    Json json{{"title", trace.title}, {"origin", trace.origin}};
    if (trace.output)
        json["output"] = *trace.output;
    if (!trace.text.empty())
        json["text"] = trace.text;
    json["sites"] = Json::array();
    for (const int site : sites)
        json["sites"].push_back(siteJson(trace.sites[site]));
    if (trace.result)
        json["result"] = rowsToJson(*trace.result);
    return readableJson(json);
}

void writeTraceTables(std::ostream& out, const Trace& trace, const std::vector<int>& sites)
{
    out << printable(fmt::format("{} ({})", trace.title.empty() ? "untitled" : trace.title, trace.origin)) << '\n';
    const std::vector<Step>& steps = trace.walks[0].steps;
    for (int i = 0; i < sizeOf(steps); ++i)
        for (const int site : sites) {
            if (!steps[i].involves(site) || steps[i].weightStage() < 0)
                continue;
            const Sheet sheet = trace.sheet({.step = i, .site = site, .decimals = 4});
            const std::string place = trace.sites.size() > 1 ? " [" + trace.sites[site].name + "]" : "";
            out << '\n' << printable(fmt::format("{}: {}{}", sheet.title, steps[i].label, place)) << '\n';
            writeSheet(out, sheet);
        }
    if (!trace.model.empty())
        out << '\n' << printable("Model: " + trace.model);
    if (trace.output)
        out << '\n'
            << printable(trace.text.empty() ? fmt::format("Output: {}", fmt::join(*trace.output, " "))
                                            : "Output: " + trace.text)
            << '\n';
    if (trace.result) {
        out << "\nResult:\n";
        for (int r = 0; r < trace.result->rows(); ++r)
            out << fmt::format("  {:10.4f}\n", fmt::join(trace.result->row(r), " "));
    }
}

std::string siteCsv(const Site& site, bool scores, const std::vector<RowProgress>& progress)
{
    std::string csv;
    for (const std::string& key : site.keys.labels)
        csv += ',' + csvTextField(key);
    csv += '\n';
    const Matrix& numbers = exportedNumbers(site, scores);
    for (int r = 0; r < sizeOf(progress); ++r) {
        if (!(scores ? progress[r].scored : progress[r].weighted))
            continue;
        csv += csvTextField(site.queries.labels[r]);
        for (int c = 0; c < numbers.cols(); ++c)
            csv += scores && site.numbers.blocked(r, c) != 0 ? "," : fmt::format(",{}", numbers(r, c));
        csv += '\n';
    }
    return csv;
}

std::string siteNpy(const Site& site, bool scores, const std::vector<RowProgress>& progress)
{
    const Matrix& numbers = exportedNumbers(site, scores);
    Matrix reached(0, numbers.cols());
    for (int r = 0; r < sizeOf(progress); ++r) {
        if (!(scores ? progress[r].scored : progress[r].weighted))
            continue;
        reached.appendRows(numbers.span().middleRows(r, 1));
        for (int c = 0; scores && c < numbers.cols(); ++c)
            if (site.numbers.blocked(r, c) != 0)
                reached(reached.rows() - 1, c) = -std::numeric_limits<double>::infinity();
    }
    return npyBytes(reached);
}

} // namespace attnlab
