#pragma once

#include "core/base/work.h"
#include "core/text/subwords.h"

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace attnlab {

/// What a model's tokenizer files hold.
struct Vocabulary {
    std::string file;                ///< for messages
    std::vector<std::string> pieces; ///< by id
    std::vector<std::string> marks;  ///< pieces such as "[SEP]" that are matched whole, before any splitting
    std::vector<std::pair<std::string, std::string>> merges; ///< byte pairs, in order of priority
    std::vector<float> scores;                               ///< a unigram model's log-probabilities, by id
    int unknown = 0;                                         ///< the id that it gives to a character without a piece
    std::string sentencePieceModel;                          ///< serialized; it normalizes the text
};

/// From tokenizer.json, or by `readOlder` if the folder has none. Refuses a model that is not `kind`: "BPE",
/// "WordPiece" or "Unigram".
Vocabulary readVocabulary(const std::filesystem::path& folder, const std::string& kind,
                          Vocabulary (*readOlder)(const std::filesystem::path&));

/// The files that came before tokenizer.json: vocab.json with merges.txt, and vocab.txt.
Vocabulary readBytePairFiles(const std::filesystem::path& folder);
Vocabulary readWordPieceFile(const std::filesystem::path& folder);

/// The path of a tokenizer file. Refuses a folder that lacks it.
std::filesystem::path tokenizerFile(const std::filesystem::path& folder, const std::string& name);

/// Text to token ids and back, as the model's own tokenizer does it.
class Tokenizer {
public:
    virtual ~Tokenizer() = default;

    /// With the marks that the model expects around a text, such as [CLS] and [SEP].
    std::vector<int> encode(std::string_view text) const;
    /// Without the marks.
    std::string decode(std::span<const int> ids) const;

    int size() const { return static_cast<int>(m_pieces.size()); }
    /// Raw, such as "▁noi". A model may have more rows than its tokenizer has pieces; these are "<id 32100>".
    std::string piece(int id) const;
    /// The reverse of piece().
    std::optional<int> idOf(const std::string& piece) const;

    /// For figures: no word-start mark, "‑" before a piece that continues a word, and bytes as their characters.
    std::vector<std::string> readable(std::span<const int> ids) const;
    /// For each piece, the number of its word. Marks and punctuation are words of their own.
    std::vector<int> wordNumbers(std::span<const int> ids) const;
    /// The pieces of one word, joined for figures.
    std::string readableWord(std::span<const int> ids) const;

protected:
    explicit Tokenizer(const Vocabulary& vocabulary);

    /// Appends the ids of valid UTF-8 that has no mark in it.
    virtual void split(std::string_view text, std::vector<int>& ids) const = 0;
    /// The bytes that a piece stands for, with a space before the start of a word.
    virtual std::string spelling(const std::string& piece) const = 0;
    /// Refuses a vocabulary without this piece.
    int requiredId(const std::string& piece) const;

    std::vector<int> m_before; ///< the marks around every text
    std::vector<int> m_after;

private:
    bool isMark(int id) const { return id >= size() || m_marks.contains(id); }
    bool continuesWord(int previous, int id) const;

    std::string m_file;
    std::vector<std::string> m_pieces;
    std::unordered_map<std::string, int> m_ids;
    std::unordered_set<int> m_marks;
};

/// Each reads tokenizer.json, or else the older files of its kind. Refusals name the file.
Work<std::unique_ptr<Tokenizer>> sentencePieceTokenizer(const std::filesystem::path& folder);
Work<std::unique_ptr<Tokenizer>> bytePairTokenizer(const std::filesystem::path& folder);
Work<std::unique_ptr<Tokenizer>> wordPieceTokenizer(const std::filesystem::path& folder);
/// Of a model that was trained here. It reads in lower case.
std::unique_ptr<Tokenizer> subwordTokenizer(const Subwords& subwords);

} // namespace attnlab
