#include "core/formats/weight_file.h"

#include "core/base/names.h"
#include "core/files/text_file.h"
#include "core/formats/matrix_text.h"
#include "core/formats/weight_readers.h"

#include <boost/algorithm/string/predicate.hpp>

namespace attnlab {
namespace {

/// "[0.5, …]" and "[[…]]" are lists, but "[CLS]" and "[,a,b" begin tables.
bool startsList(std::string_view text)
{
    if (!text.starts_with('['))
        return false;
    const std::string_view rest = trimmed(text.substr(1));
    return rest.empty() || rest == "]" || rest.find_first_of("[{0123456789-.") == 0 || rest.starts_with("null") ||
           rest.starts_with("NaN") || rest.starts_with("Infinity");
}

bool startsObject(std::string_view text)
{
    return text.starts_with('{') && text.substr(0, text.find_first_of("\r\n")).find_first_of(",;\t") != 1;
}

/// NumPy prints a matrix without commas, which JSON would need.
bool isPrintOut(std::string_view text)
{
    return text.starts_with("array([") || text.starts_with("tensor([") ||
           (startsList(text) && text.find_first_of(",{") == std::string_view::npos &&
            text.find_first_of("0123456789") != std::string_view::npos && text.find("[[[") == std::string_view::npos);
}

WeightFile parseWeightText(std::string_view text, const ReadOptions& options)
{
    const std::string_view content = trimmed(text);
    if (content.empty())
        refuse("is empty");
    if (isPrintOut(content))
        return {"a print-out of an array", {{.matrices = {parseNumberBlock(content).numbers}}}};
    if (startsList(content) || startsObject(content))
        return parseJsonWeights(text);
    return isAlignmentText(content) ? parseAlignments(text) : parseTable(text, options);
}

} // namespace

WeightFile parseWeightFile(std::string_view bytes, const ReadOptions& options)
{
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("PK\x05\x06"))
        return parseNpz(bytes, options.array);
    if (!options.array.empty())
        refuse("is not an .npz archive, so it has no array {}", inQuotes(options.array));
    if (bytes.starts_with(npyMagic))
        return parseNpy(bytes);
    return parseWeightText(utf8Text(bytes), options);
}

bool isAttnlabJson(std::string_view bytes)
{
    // Only a JSON object is searched to its end.
    if (!trimmed(withoutByteOrderMark(bytes)).starts_with('{'))
        bytes = bytes.substr(0, 4096);
    constexpr std::string_view key = "\"attnlab\"";
    for (std::size_t at = bytes.find('"'); at != std::string_view::npos; at = bytes.find('"', at + 1))
        if (boost::iequals(bytes.substr(at, key.size()), key) &&
            trimmed(bytes.substr(at + key.size())).starts_with(':'))
            return true;
    return false;
}

} // namespace attnlab
