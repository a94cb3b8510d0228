#include "core/formats/import/weight_file.h"

#include "core/base/names.h"
#include "core/base/split.h"
#include "core/files/text_file.h"
#include "core/formats/import/weight_readers.h"

#include <boost/algorithm/string/predicate.hpp>

namespace attnlab {
namespace {

/// JSON, unless a table's first label is a bracket or a brace.
bool startsJson(std::string_view text)
{
    if (text.starts_with('['))
        return text == "[" || trimmed(text.substr(1)).find_first_of("[]{") == 0;
    return text.starts_with('{') && text.substr(0, text.find_first_of("\r\n")).find_first_of(",;\t") != 1;
}

/// What stands in a Markdown fence, on its own line numbers; nothing if there is no fence.
std::optional<std::string> fencedText(std::string_view text)
{
    if (text.find("```") == std::string_view::npos)
        return std::nullopt;
    std::string inside;
    int fences = 0;
    while (!text.empty()) {
        const std::string_view line = takeLine(text);
        const bool fence = line.starts_with("```") && line.find_first_of(",;\t|") == std::string_view::npos;
        fences += fence ? 1 : 0;
        inside.append(fences == 1 && !fence ? line : "") += '\n';
    }
    if (fences > 2)
        refuse("has {fences} fenced blocks: keep one", (fences + 1) / 2);
    return fences == 2 ? std::optional(inside) : std::nullopt;
}

bool hasMark(std::string_view bytes, std::initializer_list<std::string_view> marks, std::size_t at = 0)
{
    return at < bytes.size() &&
           std::ranges::any_of(marks, [&](auto mark) { return bytes.substr(at).starts_with(mark); });
}

/// Says what a file of a kind that is not read is, and the shortest way in.
void refuseOtherKinds(std::string_view bytes)
{
    const auto has = [&](std::initializer_list<std::string_view> marks) { return hasMark(bytes, marks); };
    refuseOtherPictures(bytes);
    const std::string load = say("Load it in Python, and save the attention weights with numpy.save");
    for (const auto& [found, kind, advice] : std::initializer_list<std::tuple<bool, std::string, std::string>>{
             {has({"\x89PNG"}), say("a PNG picture"), say("Open it under a name that ends in .png")},
             {has({"\xFF\xD8\xFF"}), say("a JPEG picture"), say("Open it under a name that ends in .jpg")},
             {has({"%PDF-"}), say("a PDF document"), say("Copy its table of numbers, and paste that into the window")},
             {has({"\xD0\xCF\x11\xE0"}), say("an Office file, such as an .xls workbook"), say(workbookAdvice)},
             {has({"\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05"}), say("a Python pickle, which could run any code"),
              load},
             {has({"\x89HDF", "MATLAB 5.0 MAT", "MATLAB 7.3 MAT"}), say("an HDF5 or MATLAB file"), load},
             {has({"\x1F\x8B"}), say("compressed with gzip"), say("Unpack it first")},
             {has({"{"}) && bytes.find("\"nbformat\":") != std::string_view::npos, say("a Jupyter notebook"),
              say("Copy the output of the cell that prints the weights, and paste it into the window; or save them "
                  "there with numpy.save")},
             {bytes.substr(0, 64).find('\0') != std::string_view::npos,
              say("neither UTF-8 text nor an array that is read here"),
              say("Save a table as CSV in UTF-8, and an array with numpy.save")}})
        if (found)
            refuse("is {kind}. {advice}", kind, advice);
}

WeightFile parseWeightText(std::string_view text, const ReadOptions& options)
{
    const std::string_view content = trimmed(text);
    if (content.empty())
        refuse("is empty");
    if (std::optional<WeightFile> printed = parsePrintOut(content, options.array))
        return std::move(*printed);
    if (startsJson(content))
        return parseJsonWeights(text, options.array);
    if (std::optional<WeightFile> aligned = parseAlignments(text))
        return std::move(*aligned);
    return parseTable(text, options);
}

std::string flagAbout(OpenQuestion::About subject)
{
    return std::array{"--array", "--axes", "--empty-rows"}.at(static_cast<std::size_t>(subject));
}

} // namespace

OpenQuestion::OpenQuestion(std::string theCause, About subject, std::vector<std::string> theAnswers)
    : Error(say("{cause}. Choose with {flag} {answers}", theCause, flagAbout(subject),
                shortened(listed(theAnswers, fmt::format(" {} {} ", say("or"), flagAbout(subject))), 400))),
      cause(std::move(theCause)), about(subject), answers(std::move(theAnswers))
{
}

void refuseOtherPictures(std::string_view bytes)
{
    for (const auto& [found, kind] :
         {std::pair<bool, std::string>(bytes.starts_with("RIFF") && hasMark(bytes, {"WEBP"}, 8), "WebP"),
          {hasMark(bytes, {"ftypheic", "ftypmif1", "ftypavif"}, 4), say("HEIF or AVIF")},
          {hasMark(bytes, {"GIF87a", "GIF89a"}), "GIF"},
          {hasMark(bytes, {{"II*\0", 4}, {"MM\0*", 4}}), "TIFF"}})
        if (found)
            refuse("is a {kind} picture. Save it as PNG or JPEG", kind);
}

WeightFile parseWeightFile(std::string_view bytes, const ReadOptions& options)
{
    WeightFile file;
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("PK\x05\x06")) {
        file = parseNpz(bytes, options.array);
    } else if (bytes.starts_with(npyMagic)) {
        file = parseNpy(bytes);
    } else if (bytes.size() > 8 && bytes.substr(6, 3) == std::string_view("\0\0{", 3)) { // a length, then JSON
        file = parseTensors(bytes, options.array);
    } else {
        const std::optional<std::string> decoded = fromUtf16(bytes);
        refuseOtherKinds(decoded ? *decoded : bytes);
        const std::string_view text = utf8Text(decoded ? *decoded : bytes);
        const std::optional<std::string> fenced = fencedText(text);
        file = parseWeightText(fenced ? *fenced : text, options);
    }
    if (!options.array.empty() && file.choices.array.empty())
        refuse("has no named arrays, so it has no {array}", inQuotes(options.array));
    return file;
}

bool isAttnlabJson(std::string_view bytes)
{
    if (const std::optional<std::string> decoded = fromUtf16(bytes))
        return isAttnlabJson(*decoded);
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
