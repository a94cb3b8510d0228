#include "core/base/error.h"
#include "core/base/matrix.h"
#include "core/models/pretrained/model_config.h"
#include "core/models/pretrained/tokenizer.h"

#include <boost/locale/encoding_utf.hpp>
#include <utf8proc.h>

#include <array>
#include <cstdlib>

// BERT's tokenizer: the text is cleaned and cut into words, and each word into the longest pieces that fit.

namespace attnlab {
namespace {

using boost::locale::conv::utf_to_utf;

constexpr std::string_view continuationMark = "##";
constexpr int longestSplitWord = 100;

struct Cleaning {
    bool lowerCase = true;
    bool stripAccents = true;
    bool isolateIdeographs = true;
};

/// Related categories have consecutive numbers.
bool inCategories(char32_t code, utf8proc_category_t first, utf8proc_category_t last)
{
    const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
    return category >= first && category <= last;
}

bool isIdeograph(char32_t code)
{
    constexpr std::array<std::pair<char32_t, char32_t>, 7> blocks{{{0x3400, 0x4DBF},
                                                                   {0x4E00, 0x9FFF},
                                                                   {0xF900, 0xFAFF},
                                                                   {0x20000, 0x2A6DF},
                                                                   {0x2A700, 0x2B81F},
                                                                   {0x2B920, 0x2CEAF},
                                                                   {0x2F800, 0x2FA1F}}};
    return std::ranges::any_of(blocks,
                               [code](const auto& block) { return code >= block.first && code <= block.second; });
}

/// In ASCII, signs such as $ and + count too.
bool isPunctuation(char32_t code)
{
    return inCategories(code, UTF8PROC_CATEGORY_PC, code < 0x80 ? UTF8PROC_CATEGORY_SO : UTF8PROC_CATEGORY_PO);
}

/// NFD, of a text without U+0000.
std::u32string decomposed(const std::u32string& text)
{
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> bytes(
        utf8proc_NFD(reinterpret_cast<const utf8proc_uint8_t*>(utf_to_utf<char>(text).c_str())), std::free);
    if (!bytes)
        throw std::bad_alloc();
    return utf_to_utf<char32_t>(reinterpret_cast<const char*>(bytes.get()));
}

std::u32string cleanedText(std::string_view text, const Cleaning& cleaning)
{
    std::u32string spaced;
    for (const char32_t code : utf_to_utf<char32_t>(std::string(text))) {
        if (code == '\t' || code == '\n' || code == '\r' ||
            inCategories(code, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP))
            spaced += U' ';
        else if (cleaning.isolateIdeographs && isIdeograph(code))
            spaced += {U' ', code, U' '};
        else if (code != 0xFFFD && !inCategories(code, UTF8PROC_CATEGORY_CC, UTF8PROC_CATEGORY_CO))
            spaced += code;
    }
    std::u32string cleaned;
    for (const char32_t code : cleaning.stripAccents ? decomposed(spaced) : spaced) {
        if (cleaning.stripAccents && inCategories(code, UTF8PROC_CATEGORY_MN, UTF8PROC_CATEGORY_MN))
            continue;
        // One letter at a time, so that a final Σ becomes σ, as in the original. Only İ becomes two: i and a dot.
        cleaned +=
            cleaning.lowerCase ? static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(code))) : code;
        if (cleaning.lowerCase && code == U'İ')
            cleaned += U'\u0307';
    }
    return cleaned;
}

class WordPieceTokenizer : public Tokenizer {
public:
    WordPieceTokenizer(const Vocabulary& vocabulary, Cleaning cleaning)
        : Tokenizer(vocabulary), m_cleaning(cleaning), m_unknown(requiredId("[UNK]"))
    {
        m_before = {requiredId("[CLS]")};
        m_after = {requiredId("[SEP]")};
    }

private:
    void split(std::string_view text, std::vector<int>& ids) const override
    {
        std::u32string word;
        for (const char32_t code : cleanedText(text, m_cleaning)) {
            if (code != ' ' && !isPunctuation(code)) {
                word += code;
                continue;
            }
            splitWord(std::exchange(word, {}), ids);
            if (code != ' ')
                splitWord({&code, 1}, ids);
        }
        splitWord(word, ids);
    }

    /// A word that pieces cannot cover is unknown as a whole.
    void splitWord(std::u32string_view word, std::vector<int>& ids) const
    {
        const std::size_t before = ids.size();
        int start = 0;
        int end = sizeOf(word) > longestSplitWord ? 0 : sizeOf(word);
        while (start < end) {
            if (const std::optional<int> id = idOf(std::string(start > 0 ? continuationMark : "") +
                                                   utf_to_utf<char>(word.data() + start, word.data() + end))) {
                ids.push_back(*id);
                start = std::exchange(end, sizeOf(word));
            } else {
                --end;
            }
        }
        if (start < sizeOf(word)) {
            ids.resize(before);
            ids.push_back(m_unknown);
        }
    }

    std::string spelling(const std::string& piece) const override
    {
        return piece.starts_with(continuationMark) ? piece.substr(continuationMark.size()) : " " + piece;
    }

    Cleaning m_cleaning;
    int m_unknown;
};

} // namespace

Work<std::unique_ptr<Tokenizer>> wordPieceTokenizer(const std::filesystem::path& folder)
{
    Cleaning cleaning;
    if (std::error_code ignored; std::filesystem::exists(folder / "tokenizer_config.json", ignored)) {
        const ModelConfig config(folder / "tokenizer_config.json");
        const bool lowerCase = config.get("do_lower_case", true);
        cleaning = {lowerCase, config.get("strip_accents", lowerCase), config.get("tokenize_chinese_chars", true)};
    }
    const Vocabulary vocabulary = readVocabulary(folder, "WordPiece", readWordPieceFile);
    co_yield Progress{};
    co_return std::make_unique<WordPieceTokenizer>(vocabulary, cleaning);
}

} // namespace attnlab
