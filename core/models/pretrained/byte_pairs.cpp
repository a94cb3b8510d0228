#include "core/base/error.h"
#include "core/base/matrix.h"
#include "core/models/pretrained/tokenizer.h"

#include <boost/container_hash/hash.hpp>
#include <boost/locale/encoding_utf.hpp>
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <map>
#include <set>

// GPT-2's tokenizer: a pattern cuts the text into words, and learned merges join each word's bytes into pieces.

namespace attnlab {
namespace {

/// White space is spelt out as \p{Z}\t-\r\x85, since PCRE2's \s also takes U+180E.
constexpr std::string_view gpt2WordPattern =
    R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\p{Z}\t-\r\x85\p{L}\p{N}]+)"
    R"(|[\p{Z}\t-\r\x85]+(?![^\p{Z}\t-\r\x85])|[\p{Z}\t-\r\x85]+)";

/// Of valid UTF-8. The pattern matches at every place, so the words cover the text.
std::vector<std::string_view> gpt2Words(std::string_view text)
{
    int status = 0;
    PCRE2_SIZE place = 0;
    const std::unique_ptr<pcre2_code, void (*)(pcre2_code*)> pattern(
        pcre2_compile(reinterpret_cast<PCRE2_SPTR>(gpt2WordPattern.data()), gpt2WordPattern.size(), PCRE2_UTF, &status,
                      &place, nullptr),
        pcre2_code_free);
    const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> match(pcre2_match_data_create(1, nullptr),
                                                                               pcre2_match_data_free);
    std::vector<std::string_view> words;
    for (; !text.empty(); text.remove_prefix(words.back().size())) {
        status = pcre2_match(pattern.get(), reinterpret_cast<PCRE2_SPTR>(text.data()), text.size(), 0,
                             PCRE2_ANCHORED | PCRE2_NO_UTF_CHECK, match.get(), nullptr);
        if (status < 0)
            refuse("the text cannot be cut into words: PCRE2 gives the error {}", status);
        words.push_back(text.substr(0, pcre2_get_ovector_pointer(match.get())[1]));
    }
    return words;
}

/// Pieces are written with one visible character for each byte: itself, or else the next from U+0100 on.
std::array<char32_t, 256> byteCharacters()
{
    std::array<char32_t, 256> characters{};
    char32_t spare = 0x100;
    for (char32_t byte = 0; byte < 0x100; ++byte)
        characters[byte] = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD) ? byte : spare++;
    return characters;
}

class BytePairTokenizer : public Tokenizer {
public:
    explicit BytePairTokenizer(const Vocabulary& vocabulary) : Tokenizer(vocabulary)
    {
        for (int byte = 0; const char32_t character : byteCharacters()) {
            m_byteIds[byte] = requiredId(boost::locale::conv::utf_to_utf<char>(std::u32string{character}));
            m_bytes[character] = static_cast<char>(byte++);
        }
        m_merges.reserve(vocabulary.merges.size());
        for (int rank = 0; const auto& [left, right] : vocabulary.merges)
            m_merges[{requiredId(left), requiredId(right)}] = {rank++, requiredId(left + right)};
    }

private:
    struct Merge {
        int rank = 0;
        int id = 0;
    };

    void split(std::string_view text, std::vector<int>& ids) const override
    {
        for (const std::string_view word : gpt2Words(text))
            mergeBytes(word, ids);
    }

    /// Joins the adjacent pair of lowest rank, leftmost first, until none is left.
    void mergeBytes(std::string_view word, std::vector<int>& ids) const
    {
        std::map<int, int> pieces; // their ids, by the byte where they start
        for (int i = 0; i < sizeOf(word); ++i)
            pieces.emplace_hint(pieces.end(), i, m_byteIds[static_cast<unsigned char>(word[i])]);
        const auto mergeAt = [&](auto left) -> const Merge* {
            if (left == pieces.end() || std::next(left) == pieces.end())
                return nullptr;
            const auto found = m_merges.find({left->second, std::next(left)->second});
            return found == m_merges.end() ? nullptr : &found->second;
        };
        std::set<std::pair<int, int>> offers; // rank and start
        const auto offer = [&](auto left) {
            if (const Merge* merge = mergeAt(left))
                offers.emplace(merge->rank, left->first);
        };

        for (auto left = pieces.begin(); left != pieces.end(); ++left)
            offer(left);
        while (!offers.empty()) {
            const auto [rank, start] = offers.extract(offers.begin()).value();
            const auto left = pieces.find(start);
            const Merge* merge = mergeAt(left);
            if (merge == nullptr || merge->rank != rank)
                continue; // a neighbour was merged first
            left->second = merge->id;
            pieces.erase(std::next(left));
            offer(left);
            if (left != pieces.begin())
                offer(std::prev(left));
        }
        for (const auto& piece : pieces)
            ids.push_back(piece.second);
    }

    std::string spelling(const std::string& piece) const override
    {
        std::string bytes;
        for (const char32_t character : boost::locale::conv::utf_to_utf<char32_t>(piece))
            bytes += m_bytes.contains(character) ? m_bytes.at(character) : '?';
        return bytes;
    }

    std::array<int, 256> m_byteIds{};
    std::unordered_map<char32_t, char> m_bytes;
    std::unordered_map<std::pair<int, int>, Merge, boost::hash<std::pair<int, int>>> m_merges;
};

} // namespace

Work<std::unique_ptr<Tokenizer>> bytePairTokenizer(const std::filesystem::path& folder)
{
    const Vocabulary vocabulary = readVocabulary(folder, "BPE", readBytePairFiles);
    co_yield Progress{};
    co_return std::make_unique<BytePairTokenizer>(vocabulary);
}

} // namespace attnlab
