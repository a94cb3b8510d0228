#include "core/base/error.h"
#include "core/base/matrix.h"
#include "core/models/pretrained/model_config.h"
#include "core/models/pretrained/tokenizer.h"

#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <array>

// BERT's tokenizer: the text is cleaned and cut into words, and each word into the longest pieces that fit.

namespace attnlab {
namespace {

constexpr std::string_view continuationMark = "##";
constexpr int longestSplitWord = 100;

struct Cleaning {
    bool lowerCase = true;
    bool stripAccents = true;
    bool isolateIdeographs = true;
};

bool inCategories(UChar32 code, std::uint32_t mask)
{
    return (U_GET_GC_MASK(code) & mask) != 0;
}

bool isIdeograph(UChar32 code)
{
    constexpr std::array<std::pair<UChar32, UChar32>, 7> blocks{{{0x3400, 0x4DBF},
                                                                 {0x4E00, 0x9FFF},
                                                                 {0xF900, 0xFAFF},
                                                                 {0x20000, 0x2A6DF},
                                                                 {0x2A700, 0x2B81F},
                                                                 {0x2B920, 0x2CEAF},
                                                                 {0x2F800, 0x2FA1F}}};
    return std::any_of(blocks.begin(), blocks.end(),
                       [code](const auto& block) { return code >= block.first && code <= block.second; });
}

/// In ASCII, signs such as $ and + count too.
bool isPunctuation(UChar32 code)
{
    return inCategories(code, code < 0x80 ? U_GC_P_MASK | U_GC_S_MASK : U_GC_P_MASK);
}

template <class Visit>
void forEachCode(const icu::UnicodeString& text, const Visit& visit)
{
    for (int i = 0; i < text.length(); i = text.moveIndex32(i, 1))
        visit(text.char32At(i));
}

icu::UnicodeString cleanedText(std::string_view text, const Cleaning& cleaning)
{
    icu::UnicodeString spaced;
    forEachCode(icu::UnicodeString::fromUTF8({text.data(), sizeOf(text)}), [&](UChar32 code) {
        const bool hidden = code == 0xFFFD || inCategories(code, U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK);
        if (code == '\t' || code == '\n' || code == '\r' || (!hidden && u_isUWhiteSpace(code) != 0))
            spaced.append(u' ');
        else if (cleaning.isolateIdeographs && isIdeograph(code))
            spaced.append(u' ').append(code).append(u' ');
        else if (!hidden)
            spaced.append(code);
    });
    UErrorCode status = U_ZERO_ERROR;
    if (const auto* decomposer = icu::Normalizer2::getNFDInstance(status);
        decomposer != nullptr && cleaning.stripAccents)
        spaced = decomposer->normalize(spaced, status);
    if (U_FAILURE(status) != 0)
        refuse("the text cannot be normalized: {}", u_errorName(status));

    icu::UnicodeString cleaned;
    forEachCode(spaced, [&](UChar32 code) {
        // One letter at a time, so that a final Σ becomes σ, as in the original.
        icu::UnicodeString letter(code);
        if (!cleaning.stripAccents || !inCategories(code, U_GC_MN_MASK))
            cleaned.append(cleaning.lowerCase ? letter.toLower(icu::Locale::getRoot()) : letter);
    });
    return cleaned;
}

class WordPieceTokenizer : public Tokenizer {
public:
    WordPieceTokenizer(const Vocabulary& vocabulary, Cleaning cleaning)
        : Tokenizer(vocabulary), m_cleaning(cleaning), m_unknown(requiredId("[UNK]"))
    {
        surroundWith({requiredId("[CLS]")}, {requiredId("[SEP]")});
    }

private:
    void split(std::string_view text, std::vector<int>& ids) const override
    {
        icu::UnicodeString word;
        forEachCode(cleanedText(text, m_cleaning), [&](UChar32 code) {
            if (code != ' ' && !isPunctuation(code)) {
                word.append(code);
                return;
            }
            splitWord(word, ids);
            word.remove();
            if (code != ' ')
                splitWord(icu::UnicodeString(code), ids);
        });
        splitWord(word, ids);
    }

    /// A word that pieces cannot cover is unknown as a whole.
    void splitWord(const icu::UnicodeString& word, std::vector<int>& ids) const
    {
        const std::size_t before = ids.size();
        int start = 0;
        int end = word.countChar32() > longestSplitWord ? 0 : word.length();
        while (start < end) {
            std::string piece(start > 0 ? continuationMark : "");
            if (const std::optional<int> id = idOf(word.tempSubStringBetween(start, end).toUTF8String(piece))) {
                ids.push_back(*id);
                start = std::exchange(end, word.length());
            } else {
                end = word.moveIndex32(end, -1);
            }
        }
        if (start < word.length()) {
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

std::unique_ptr<Tokenizer> wordPieceTokenizer(const std::filesystem::path& folder)
{
    Cleaning cleaning;
    if (std::error_code ignored; std::filesystem::exists(folder / "tokenizer_config.json", ignored)) {
        const ModelConfig config(folder / "tokenizer_config.json");
        const bool lowerCase = config.flag("do_lower_case", true);
        cleaning = {lowerCase, config.flag("strip_accents", lowerCase), config.flag("tokenize_chinese_chars", true)};
    }
    const std::optional<Vocabulary> vocabulary = readTokenizerJson(folder, "WordPiece");
    return std::make_unique<WordPieceTokenizer>(vocabulary ? *vocabulary : readWordPieceFile(folder), cleaning);
}

} // namespace attnlab
