#include "core/formats/csv.h"

#include <csv.h>

#include <algorithm>

namespace attnlab {
namespace {

struct CsvCollector {
    std::vector<CsvRow> rows;
    CsvRow current{.line = 1};
    int line = 1; ///< the line being fed to the parser

    static void addField(void* text, std::size_t size, void* self)
    {
        static_cast<CsvCollector*>(self)->current.fields.emplace_back(size > 0 ? static_cast<char*>(text) : "", size);
    }

    static void endRow(int /*terminator*/, void* self)
    {
        auto& collector = *static_cast<CsvCollector*>(self);
        const auto& fields = collector.current.fields;
        if (std::any_of(fields.begin(), fields.end(), [](const std::string& field) { return !field.empty(); }))
            collector.rows.push_back(std::move(collector.current));
        collector.current = {.line = collector.line + 1};
    }
};

} // namespace

std::vector<CsvRow> parseCsv(std::string_view text, char separator)
{
    csv_parser parser{};
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, separator);
    csv_set_space_func(&parser, [](unsigned char byte) { return byte == ' ' ? 1 : 0; });
    CsvCollector collector;
    for (; !text.empty(); ++collector.line) {
        const std::size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
        csv_parse(&parser, text.data(), length, CsvCollector::addField, CsvCollector::endRow, &collector);
        text.remove_prefix(length);
    }
    csv_fini(&parser, CsvCollector::addField, CsvCollector::endRow, &collector);
    csv_free(&parser);
    return std::move(collector.rows);
}

std::string csvTextField(std::string_view text)
{
    // Spreadsheets take a leading apostrophe to mean "this is text".
    const bool looksLikeFormula = text.find_first_of("=+-@\t\r") == 0;
    std::string field = (looksLikeFormula ? "'" : "") + std::string(text);
    if (field.find_first_of(",;\" \t\r\n") == std::string::npos)
        return field;
    std::string quoted(csv_write(nullptr, 0, field.data(), field.size()), '\0');
    csv_write(quoted.data(), quoted.size(), field.data(), field.size());
    return quoted;
}

} // namespace attnlab
