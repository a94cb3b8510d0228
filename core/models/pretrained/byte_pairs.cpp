#include "core/base/error.h"
#include "core/base/matrix.h"
#include "core/models/pretrained/tokenizer.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <queue>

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
            m_byteIds[byte] = requiredId(utf8Of({&character, 1}));
            m_bytes[character] = static_cast<char>(byte++);
        }
        m_merges.reserve(vocabulary.merges.size());
        for (int rank = 0; const auto& [left, right] : vocabulary.merges)
            m_merges[pairKey(requiredId(left), requiredId(right))] = {rank++, requiredId(left + right)};
    }

private:
    struct Merge {
        int rank = 0;
        int id = 0;
    };

    static std::int64_t pairKey(int left, int right) { return std::int64_t{left} * (std::int64_t{1} << 32) + right; }

    void split(std::string_view text, std::vector<int>& ids) const override
    {
        for (const std::string_view word : gpt2Words(text))
            mergeBytes(word, ids);
    }

    /// Joins the adjacent pair of lowest rank, leftmost first, until none is left.
    void mergeBytes(std::string_view word, std::vector<int>& ids) const
    {
        constexpr int gone = -1;
        struct Symbol {
            int id;
            int previous;
            int next;
        };
        const int end = sizeOf(word);
        std::vector<Symbol> symbols(end);
        for (int i = 0; i < end; ++i)
            symbols[i] = {m_byteIds[static_cast<unsigned char>(word[i])], i - 1, i + 1};
        const auto mergeAt = [&](int i) -> const Merge* {
            if (i < 0 || symbols[i].id == gone || symbols[i].next == end)
                return nullptr;
            const auto found = m_merges.find(pairKey(symbols[i].id, symbols[symbols[i].next].id));
            return found == m_merges.end() ? nullptr : &found->second;
        };
        using RankAndPlace = std::pair<int, int>;
        std::priority_queue<RankAndPlace, std::vector<RankAndPlace>, std::greater<>> queue;
        const auto offer = [&](int i) {
            if (const Merge* merge = mergeAt(i))
                queue.emplace(merge->rank, i);
        };

        for (int i = 0; i < end; ++i)
            offer(i);
        while (!queue.empty()) {
            const auto [rank, i] = queue.top();
            queue.pop();
            const Merge* merge = mergeAt(i);
            if (merge == nullptr || merge->rank != rank)
                continue; // a neighbour was merged first
            Symbol& right = symbols[symbols[i].next];
            symbols[i] = {merge->id, symbols[i].previous, right.next};
            right.id = gone;
            if (right.next != end)
                symbols[right.next].previous = i;
            offer(symbols[i].previous);
            offer(i);
        }
        for (int i = 0; i < end; i = symbols[i].next)
            ids.push_back(symbols[i].id);
    }

    std::string spelling(const std::string& piece) const override
    {
        std::string bytes;
        for (const char32_t character : codePointsOf(piece))
            bytes += m_bytes.contains(character) ? m_bytes.at(character) : '?';
        return bytes;
    }

    std::array<int, 256> m_byteIds{};
    std::unordered_map<char32_t, char> m_bytes;
    std::unordered_map<std::int64_t, Merge> m_merges;
};

} // namespace

Work<std::unique_ptr<Tokenizer>> bytePairTokenizer(const std::filesystem::path& folder)
{
    const Vocabulary vocabulary = readVocabulary(folder, "BPE", readBytePairFiles);
    co_yield Progress{};
    co_return std::make_unique<BytePairTokenizer>(vocabulary);
}

} // namespace attnlab
