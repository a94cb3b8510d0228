#include "core/formats/weight_file.h"

#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/files/text_file.h"
#include "core/formats/alignments.h"
#include "core/formats/json_weights.h"
#include "core/formats/npy.h"
#include "core/formats/npz.h"
#include "core/formats/number_block.h"
#include "core/formats/table_reader.h"

#include <fstream>

namespace attnlab {
namespace {

std::string_view fromFirstMark(std::string_view bytes)
{
    return bytes.substr(std::min(bytes.find_first_not_of("\xEF\xBB\xBF \t\r\n"), bytes.size()));
}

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
    constexpr std::size_t length = std::string_view("attnlab").size();
    for (std::size_t at = bytes.find('"'); at != std::string_view::npos; at = bytes.find('"', at + 1))
        if (const std::string_view rest = bytes.substr(at + 1); sameName(rest.substr(0, length), "attnlab") &&
                                                                rest.substr(length).starts_with('"') &&
                                                                fromFirstMark(rest.substr(length + 1)).starts_with(':'))
            return true;
    return false;
}

bool isWeightFile(const std::filesystem::path& path)
{
    // Only a JSON object has to be read to its end.
    std::string start(4096, '\0');
    std::ifstream stream(path, std::ios::binary);
    start.resize(stream.read(start.data(), std::ssize(start)).gcount());
    if (std::error_code failure; start.empty() || std::filesystem::file_size(path, failure) > limits::fileBytes)
        return false;
    const std::string_view marks = fromFirstMark(start);
    return !isAttnlabJson(start) && ((!marks.empty() && !marks.starts_with('{')) || !isAttnlabJson(readBytes(path)));
}

} // namespace attnlab
