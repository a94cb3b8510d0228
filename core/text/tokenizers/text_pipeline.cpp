#include "core/text/tokenizers/text_pipeline.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/files/model_config.h"
#include "core/text/unicode.h"

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

namespace attnlab {
namespace {

using Cutter = std::function<std::vector<std::string>(const std::string&, bool)>;

// For use within [ ]. White space is spelt out, since PCRE2's \s also takes U+180E.
constexpr std::string_view spaceClass = R"(\p{Z}\t-\r\x85)";
constexpr std::string_view punctuationClass = R"(\p{P}!-/:-@\[-`{-~)";
constexpr std::string_view wordClass = R"(\p{L}\p{M}\p{Nd}\p{Nl}\p{Pc}\x{200C}\x{200D})";

/// Each match is a word if it `keepsMatches`, and so is what lies between them if it `keepsGaps`.
Cutter patternCutter(const std::string& pattern, bool keepsGaps, bool keepsMatches = true)
{
    int status = 0;
    PCRE2_SIZE place = 0;
    const std::shared_ptr<pcre2_code> code(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(pattern.data()), pattern.size(),
                                                         PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C, &status,
                                                         &place, nullptr),
                                           pcre2_code_free);
    if (!code)
        refuse("its pattern {pattern} cannot be read", inQuotes(pattern));
    return [code, keepsGaps, keepsMatches](const std::string& text, bool /*starts*/) {
        const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(pcre2_match_data_create(1, nullptr),
                                                                                   pcre2_match_data_free);
        std::vector<std::string> words;
        for (std::size_t done = 0; done < text.size();) {
            const int found = pcre2_match(code.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), done,
                                          PCRE2_NOTEMPTY | PCRE2_NO_UTF_CHECK, match.get(), nullptr);
            if (found < PCRE2_ERROR_NOMATCH)
                refuse("the text cannot be cut into words: PCRE2 gives the error {found}", found);
            const PCRE2_SIZE* span = pcre2_get_ovector_pointer(match.get());
            const std::size_t start = found < 0 ? text.size() : span[0];
            if (keepsGaps && start > done)
                words.push_back(text.substr(done, start - done));
            done = found < 0 ? text.size() : span[1];
            if (keepsMatches && done > start)
                words.push_back(text.substr(start, done - start));
        }
        return words;
    };
}

/// A null counts as missing.
bool stepFlag(const nlohmann::json& step, const std::string& key, bool fallback)
{
    return step.contains(key) && !step.at(key).is_null() ? step.at(key).get<bool>() : fallback;
}

/// One letter at a time, so that a final Σ becomes σ, as in the tokenizers library. Only İ becomes two.
std::string lettersLowered(const std::string& text)
{
    return lowerCased(boost::replace_all_copy(text, "İ", "i\u0307"));
}

void addNormalizer(TextPipeline& pipeline, const nlohmann::json& step, const ModelConfig& settings)
{
    const std::string type = step.at("type");
    if (type == "BertNormalizer") {
        const bool lowers = settings.get("do_lower_case", stepFlag(step, "lowercase", true));
        const bool strips = settings.get("strip_accents", stepFlag(step, "strip_accents", lowers));
        const bool isolates = settings.get("tokenize_chinese_chars", stepFlag(step, "handle_chinese_chars", true));
        pipeline.normalizers.emplace_back([=, cleans = stepFlag(step, "clean_text", true)](const std::string& text) {
            const std::string cleaned = cleanedForBert(text, cleans, isolates);
            return strips ? withoutMarks(inUnicodeForm(cleaned, false, false), true) : cleaned;
        });
        if (lowers)
            pipeline.normalizers.emplace_back(lettersLowered);
    } else if (type == "Lowercase") {
        pipeline.normalizers.emplace_back(lettersLowered);
    } else if (type == "Prepend") {
        pipeline.normalizers.emplace_back([mark = step.at("prepend").get<std::string>()](const std::string& text) {
            return text.empty() ? text : mark + text;
        });
    } else if (type == "Replace" && step.at("pattern").contains("String")) {
        pipeline.normalizers.emplace_back([from = step.at("pattern").at("String").get<std::string>(),
                                           to = step.at("content").get<std::string>()](const std::string& text) {
            return boost::replace_all_copy(text, from, to);
        });
    } else if (type == "StripAccents") {
        pipeline.normalizers.emplace_back([](const std::string& text) { return withoutMarks(text, false); });
    } else if (type == "NFC" || type == "NFD" || type == "NFKC" || type == "NFKD") {
        pipeline.normalizers.emplace_back(
            [type](const std::string& text) { return inUnicodeForm(text, type[2] == 'K', type.back() == 'C'); });
    } else {
        refuseStep("normalizer", type);
    }
}

void addByteLevel(TextPipeline& pipeline, const nlohmann::json& step, const ModelConfig& settings)
{
    pipeline.byteLevel = true;
    if (settings.get("add_prefix_space", stepFlag(step, "add_prefix_space", true)))
        pipeline.cutters.emplace_back([](const std::string& text, bool /*starts*/) {
            return std::vector{text.starts_with(' ') ? text : ' ' + text};
        });
    if (stepFlag(step, "use_regex", true)) // GPT-2's
        pipeline.cutters.push_back(patternCutter(
            fmt::format(
                R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{{L}}+| ?\p{{N}}+| ?[^{0}\p{{L}}\p{{N}}]+|[{0}]+(?![^{0}])|[{0}]+)",
                spaceClass),
            true));
}

/// Marks the spaces, as SentencePiece does.
Cutter metaspaceCutter(const nlohmann::json& step)
{
    const std::string mark = step.value("replacement", "▁");
    const std::string scheme =
        stepFlag(step, "add_prefix_space", true) ? step.value("prepend_scheme", "always") : "never";
    const Cutter cut =
        patternCutter(stepFlag(step, "split", true) ? fmt::format("(?s).[^{}]*", mark) : "(?s).+", false);
    return [=](const std::string& text, bool starts) {
        const std::string marked = boost::replace_all_copy(text, " ", mark);
        const bool prepends = (scheme == "always" || (scheme == "first" && starts)) && !marked.starts_with(mark);
        return cut(prepends ? mark + marked : marked, starts);
    };
}

/// An empty pattern stands between any two characters.
Cutter splitCutter(const nlohmann::json& step)
{
    const nlohmann::json& given = step.at("pattern");
    const std::string pattern =
        given.contains("Regex")
            ? given.at("Regex").get<std::string>()
            : "\\Q" + boost::replace_all_copy(given.at("String").get<std::string>(), "\\E", R"(\E\\E\Q)");
    const bool isolates = step.at("behavior") == "Isolated";
    const bool inverted = stepFlag(step, "invert", false);
    return pattern.empty() || pattern == "\\Q" ? patternCutter("(?s).", false)
                                               : patternCutter(pattern, isolates || !inverted, isolates || inverted);
}

Cutter cutterOf(const nlohmann::json& step)
{
    const std::string type = step.at("type");
    if (type == "Metaspace")
        return metaspaceCutter(step);
    if (type == "Split" && (step.at("behavior") == "Isolated" || step.at("behavior") == "Removed"))
        return splitCutter(step);
    if (const std::string behaviour = step.value("behavior", "Isolated");
        behaviour != "Isolated" || stepFlag(step, "invert", false))
        refuseStep("pre_tokenizer", behaviour != "Isolated"
                                        ? say("{step} with the behavior {behavior}", type, behaviour)
                                        : say("{step} with invert", type));
    if (type == "BertPreTokenizer")
        return patternCutter(fmt::format("[{0}]|[^{0}{1}]+", punctuationClass, spaceClass), false);
    if (type == "Whitespace")
        return patternCutter(fmt::format("[{0}]+|[^{0}{1}]+", wordClass, spaceClass), false);
    if (type == "WhitespaceSplit")
        return patternCutter(fmt::format("[^{}]+", spaceClass), false);
    if (type == "Punctuation")
        return patternCutter(fmt::format("[{}]", punctuationClass), true);
    if (type == "Digits")
        return patternCutter(stepFlag(step, "individual_digits", false) ? R"(\p{N})" : R"(\p{N}+)", true);

    refuseStep("pre_tokenizer", type);
}

} // namespace

void refuseStep(const std::string& part, const std::string& name)
{
    refuse("its {part} {name} is not supported, and without it the tokens would be wrong", part, inQuotes(name));
}

std::vector<const nlohmann::json*> stepsOf(const nlohmann::json& declared, const std::string& part,
                                           const std::string& key)
{
    if (!declared.contains(part) || declared.at(part).is_null())
        return {};
    const nlohmann::json& step = declared.at(part);
    if (step.at("type") != "Sequence")
        return {&step};
    return collect(step.at(key), [](const nlohmann::json& each) { return &each; });
}

TextPipeline TextPipeline::of(const nlohmann::json& declared, const ModelConfig& settings)
{
    TextPipeline pipeline;
    for (const nlohmann::json* step : stepsOf(declared, "normalizer", "normalizers"))
        addNormalizer(pipeline, *step, settings);
    for (const nlohmann::json* step : stepsOf(declared, "pre_tokenizer", "pretokenizers")) {
        if (pipeline.byteLevel)
            refuseStep("pre_tokenizer", say("{step} after ByteLevel", step->at("type").get<std::string>()));
        if (step->at("type") == "ByteLevel")
            addByteLevel(pipeline, *step, settings);
        else
            pipeline.cutters.push_back(cutterOf(*step));
    }
    return pipeline;
}

std::string TextPipeline::normalized(std::string text) const
{
    for (const auto& normalize : normalizers)
        text = normalize(text);
    return text;
}

std::vector<std::string> TextPipeline::words(const std::string& text, bool starts) const
{
    std::vector<std::string> all(text.empty() ? 0 : 1, text);
    for (const Cutter& cut : cutters)
        for (const std::string& word : std::exchange(all, {}))
            std::ranges::move(cut(word, starts && all.empty()), std::back_inserter(all));
    return all;
}

} // namespace attnlab
