#include "core/base/matrix.h"
#include "core/text/tokenizers/tokenizer.h"
#include "core/text/unicode.h"

// BERT's tokenizer: each word is cut into the longest pieces that fit.

namespace attnlab {
namespace {

class WordPieceTokenizer : public Tokenizer {
public:
    explicit WordPieceTokenizer(Vocabulary vocabulary)
        : Tokenizer(std::move(vocabulary)), m_unknown(requiredId(m_vocabulary.unknownPiece))
    {
        for (const std::string& piece : m_vocabulary.pieces)
            m_longestPiece = std::max(m_longestPiece, sizeOf(piece));
    }

private:
    /// A word that pieces cannot cover is unknown as a whole.
    void split(std::string_view word, std::vector<int>& ids) const override
    {
        const std::vector<std::string_view> letters = charactersOf(word);
        const std::size_t before = ids.size();
        int start = 0;
        int end = sizeOf(letters) > m_vocabulary.longestWord ? 0 : std::min(sizeOf(letters), m_longestPiece);
        while (start < end) {
            const std::string piece(letters[start].begin(), letters[end - 1].end());
            if (const std::optional<int> id = pieceId(start > 0 ? m_vocabulary.continuation + piece : piece);
                id && *id < m_vocabulary.ownPieces) {
                ids.push_back(*id);
                start = std::exchange(end, std::min(sizeOf(letters), end + m_longestPiece));
            } else {
                --end;
            }
        }
        if (start < sizeOf(letters)) {
            ids.resize(before);
            ids.push_back(m_unknown);
        }
    }

    std::string spelling(const std::string& piece) const override
    {
        const std::string& mark = m_vocabulary.continuation;
        return piece.starts_with(mark) ? piece.substr(mark.size()) : " " + piece;
    }

    int m_longestPiece = 0;
    int m_unknown;
};

} // namespace

Work<std::unique_ptr<Tokenizer>> wordPieceTokenizer(const std::filesystem::path& folder)
{
    static const TokenizerKind kind{"WordPiece",
                                    readWordPieceFile,
                                    {"BertTokenizer", "DistilBertTokenizer"},
                                    {{"pad_token", "[PAD]"},
                                     {"unk_token", "[UNK]"},
                                     {"cls_token", "[CLS]"},
                                     {"sep_token", "[SEP]"},
                                     {"mask_token", "[MASK]"}},
                                    {"cls_token"},
                                    {"sep_token"}};
    return readTokenizer<WordPieceTokenizer>(folder, kind);
}

} // namespace attnlab
