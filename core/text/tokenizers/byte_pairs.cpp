#include "core/base/error.h"
#include "core/base/matrix.h"
#include "core/base/names.h"
#include "core/text/piece_spelling.h"
#include "core/text/tokenizers/tokenizer.h"
#include "core/text/unicode.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/container_hash/hash.hpp>

#include <charconv>
#include <map>
#include <set>

// Learned merges join each word's bytes into pieces, as in GPT-2, or its characters, as in Llama 2. A vocabulary of
// whole words or of characters is the same without merges.

namespace attnlab {
namespace {

class BytePairTokenizer : public Tokenizer {
public:
    explicit BytePairTokenizer(Vocabulary vocabulary) : Tokenizer(std::move(vocabulary))
    {
        m_merges.reserve(m_vocabulary.merges.size());
        for (int rank = 0; const auto& [left, right] : std::exchange(m_vocabulary.merges, {}))
            m_merges[{requiredId(left), requiredId(right)}] = {rank++, requiredId(left + right)};
    }

private:
    struct Merge {
        int rank = 0;
        int id = 0;
    };

    void split(std::string_view text, std::vector<int>& ids) const override
    {
        const std::string word = m_vocabulary.pipeline.byteLevel ? pieceOfBytes(text) : std::string(text);
        const bool takesWhole = m_vocabulary.takesWholeWords || m_vocabulary.wordLevel;
        if (const std::optional<int> id = pieceId(word); takesWhole && id && *id < m_vocabulary.ownPieces)
            ids.push_back(*id);
        else if (m_vocabulary.wordLevel)
            ids.push_back(unknownId(word));
        else
            mergePieces(firstPieces(word), ids);
    }

    int unknownId(std::string_view text) const
    {
        if (!pieceId(m_vocabulary.unknownPiece))
            refuse("the tokenizer has no token for {text}, and none for what is unknown", inQuotes(text));
        return requiredId(m_vocabulary.unknownPiece);
    }

    /// The ids of a word's characters, by their order. Without an unknown token, one that has no piece is dropped.
    std::map<int, int> firstPieces(const std::string& word) const
    {
        std::map<int, int> pieces;
        const auto add = [&](int id) { pieces.emplace_hint(pieces.end(), sizeOf(pieces), id); };
        const auto byteId = [&](char byte) {
            return pieceId(fmt::format("<0x{:02X}>", static_cast<unsigned char>(byte))).value_or(-1);
        };
        for (bool afterUnknown = false; const std::string_view character : charactersOf(word)) {
            const int id = pieceId(std::string(character)).value_or(-1);
            const std::vector<int> spelling =
                id < 0 && m_vocabulary.fallsBackToBytes ? collect(character, byteId) : std::vector{id};
            const bool unknown = isAmong(-1, spelling);
            if (!unknown)
                std::ranges::for_each(spelling, add);
            else if (!m_vocabulary.unknownPiece.empty() && !(m_vocabulary.fusesUnknown && afterUnknown))
                add(unknownId(character));
            afterUnknown = unknown;
        }
        return pieces;
    }

    /// Joins the adjacent pair of lowest rank, leftmost first, until none is left.
    void mergePieces(std::map<int, int> pieces, std::vector<int>& ids) const
    {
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
        if (m_vocabulary.pipeline.byteLevel)
            return bytesOfPiece(piece).value_or(piece);
        if (int byte = 0; m_vocabulary.fallsBackToBytes && piece.size() == 6 && piece.starts_with("<0x") &&
                          std::from_chars(&piece[3], &piece[5], byte, 16).ptr == &piece[5])
            return {static_cast<char>(byte)};
        return (m_vocabulary.spacesPieces ? " " : "") + boost::replace_all_copy(piece, "▁", " ");
    }

    std::unordered_map<std::pair<int, int>, Merge, boost::hash<std::pair<int, int>>> m_merges;
};

} // namespace

Work<std::unique_ptr<Tokenizer>> bytePairTokenizer(const std::filesystem::path& folder)
{
    static const TokenizerKind kind{"BPE", readBytePairFiles, {"GPT2Tokenizer"}, {{"eos_token", "<|endoftext|>"}}};
    return readTokenizer<BytePairTokenizer>(folder, kind);
}

Work<std::unique_ptr<Tokenizer>> qwenTokenizer(const std::filesystem::path& folder)
{
    static const TokenizerKind kind{
        .model = "BPE",
        .readOlder = readBytePairFiles,
        .classes = {"Qwen2Tokenizer"},
        .roles = {{"eos_token", "<|endoftext|>"}},
        .steps = R"json({"normalizer": {"type": "NFC"}, "pre_tokenizer": {"type": "Sequence", "pretokenizers": [
        {"type": "Split", "behavior": "Isolated", "pattern": {"Regex":
         "(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\\r\\n\\p{L}\\p{N}]?\\p{L}+|\\p{N}| ?[^\\s\\p{L}\\p{N}]+[\\r\\n]*|\\s*[\\r\\n]+|\\s+(?!\\S)|\\s+"}},
        {"type": "ByteLevel", "add_prefix_space": false, "use_regex": false}]}})json"};
    return readTokenizer<BytePairTokenizer>(folder, kind);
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
    return readTokenizer<BytePairTokenizer>(folder, kind);
}

} // namespace attnlab
