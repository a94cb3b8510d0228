#include "core/base/error.h"
#include "core/base/matrix.h"
#include "core/text/piece_spelling.h"
#include "core/text/tokenizers/tokenizer.h"

#include <boost/container_hash/hash.hpp>
#include <boost/locale/encoding_utf.hpp>

#include <array>
#include <map>
#include <set>

// GPT-2's tokenizer: learned merges join each word's bytes into pieces.

namespace attnlab {
namespace {

class BytePairTokenizer : public Tokenizer {
public:
    explicit BytePairTokenizer(const Vocabulary& vocabulary)
        : Tokenizer(vocabulary), m_wholeWords(vocabulary.takesWholeWords ? vocabulary.ownPieces : 0)
    {
        for (int byte = 0; const char32_t character : byteCharacters()) {
            m_spellings[byte] = boost::locale::conv::utf_to_utf<char>(std::u32string{character});
            m_byteIds[byte] = pieceId(m_spellings[byte]).value_or(-1);
            if (m_byteIds[byte] < 0 && !vocabulary.unknownPiece.empty()) {
                m_byteIds[byte] = requiredId(vocabulary.unknownPiece);
                m_fuses[byte] = vocabulary.fusesUnknown;
            }
            ++byte;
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
        std::string whole;
        for (const char byte : text)
            whole += m_spellings[static_cast<unsigned char>(byte)];
        if (const std::optional<int> id = pieceId(whole); id && *id < m_wholeWords)
            ids.push_back(*id);
        else
            mergeBytes(text, ids);
    }

    /// Joins the adjacent pair of lowest rank, leftmost first, until none is left.
    void mergeBytes(std::string_view word, std::vector<int>& ids) const
    {
        std::map<int, int> pieces; // their ids, by the byte where they start
        const auto byte = [&](int i) { return static_cast<unsigned char>(word[i]); };
        for (int i = 0; i < sizeOf(word); ++i)
            if (m_byteIds[byte(i)] >= 0 && !(i > 0 && m_fuses[byte(i - 1)] && m_fuses[byte(i)]))
                pieces.emplace_hint(pieces.end(), i, m_byteIds[byte(i)]);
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

    std::string spelling(const std::string& piece) const override { return bytesOfPiece(piece).value_or(piece); }

    int m_wholeWords; ///< a word among this many pieces is taken as it is
    std::array<std::string, 256> m_spellings;
    std::array<int, 256> m_byteIds{}; ///< −1 for a byte without a piece, which the tokenizers library drops
    std::array<bool, 256> m_fuses{};  ///< a run of such bytes is one unknown token

    std::unordered_map<std::pair<int, int>, Merge, boost::hash<std::pair<int, int>>> m_merges;
};

Work<std::unique_ptr<Tokenizer>> bytePairsOfKind(const std::filesystem::path& folder, const TokenizerKind& kind)
{
    const Vocabulary vocabulary = readVocabulary(folder, kind);
    co_yield Progress{};
    co_return std::make_unique<BytePairTokenizer>(vocabulary);
}

} // namespace

Work<std::unique_ptr<Tokenizer>> bytePairTokenizer(const std::filesystem::path& folder)
{
    static const TokenizerKind kind{"BPE", readBytePairFiles, {"GPT2Tokenizer"}, {{"eos_token", "<|endoftext|>"}}};
    return bytePairsOfKind(folder, kind);
}

Work<std::unique_ptr<Tokenizer>> robertaTokenizer(const std::filesystem::path& folder)
{
    static const TokenizerKind kind{"BPE",
                                    readBytePairFiles,
                                    {"RobertaTokenizer"},
                                    {{"pad_token", "<pad>"},
                                     {"unk_token", "<unk>"},
                                     {"cls_token", "<s>"},
                                     {"sep_token", "</s>"},
                                     {"mask_token", "<mask>"}},
                                    {"cls_token"},
                                    {"sep_token"}};
    return bytePairsOfKind(folder, kind);
}

} // namespace attnlab
