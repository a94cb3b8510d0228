#include "core/base/error.h"
#include "core/base/matrix.h"
#include "core/models/pretrained/tokenizer.h"

#include <unicode/regex.h>

#include <array>
#include <queue>

// GPT-2's tokenizer: a pattern cuts the text into words, and learned merges join each word's bytes into pieces.

namespace attnlab {
namespace {

constexpr const char16_t* gpt2WordPattern =
    uR"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";

/// Pieces are written with one visible character for each byte: itself, or else the next from U+0100 on.
std::array<char16_t, 256> byteCharacters()
{
    std::array<char16_t, 256> characters{};
    char16_t spare = 0x100;
    for (char16_t byte = 0; byte < 0x100; ++byte)
        characters[byte] = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD) ? byte : spare++;
    return characters;
}

class BytePairTokenizer : public Tokenizer {
public:
    explicit BytePairTokenizer(const Vocabulary& vocabulary) : Tokenizer(vocabulary)
    {
        for (int byte = 0; const char16_t character : byteCharacters()) {
            std::string piece;
            m_byteIds[byte] = requiredId(icu::UnicodeString(character).toUTF8String(piece));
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
        const auto characters = icu::UnicodeString::fromUTF8({text.data(), sizeOf(text)});
        UErrorCode status = U_ZERO_ERROR;
        icu::RegexMatcher words(gpt2WordPattern, characters, 0, status);
        while (words.find(status) != 0) {
            std::string word;
            mergeBytes(words.group(status).toUTF8String(word), ids);
        }
        if (U_FAILURE(status) != 0)
            refuse("the text cannot be cut into words: {}", u_errorName(status));
    }

    /// Joins the adjacent pair of lowest rank, leftmost first, until none is left.
    void mergeBytes(const std::string& word, std::vector<int>& ids) const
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
        const auto characters = icu::UnicodeString::fromUTF8(piece);
        std::string bytes;
        for (int i = 0; i < characters.length(); ++i)
            bytes += m_bytes.contains(characters[i]) ? m_bytes.at(characters[i]) : '?';
        return bytes;
    }

    std::array<int, 256> m_byteIds{};
    std::unordered_map<char16_t, char> m_bytes;
    std::unordered_map<std::int64_t, Merge> m_merges;
};

} // namespace

std::unique_ptr<Tokenizer> bytePairTokenizer(const std::filesystem::path& folder)
{
    const std::optional<Vocabulary> vocabulary = readTokenizerJson(folder, "BPE");
    return std::make_unique<BytePairTokenizer>(vocabulary ? *vocabulary : readBytePairFiles(folder));
}

} // namespace attnlab
