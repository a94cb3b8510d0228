#pragma once

#include "core/base/work.h"
#include "core/text/subwords.h"
#include "core/text/tokenizers/text_pipeline.h"

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace attnlab {

/// A piece such as "[SEP]" that is matched whole, before any splitting.
struct AddedToken {
    std::string text;
    bool special = true;     ///< a mark, which is no part of the text
    bool normalized = false; ///< it is looked for after the text is normalized
    bool takesLeft = false;  ///< with the white space before it
    bool takesRight = false; ///< or after it
    bool wholeWordOnly = false;
};

/// What a model's tokenizer files hold.
struct Vocabulary {
    std::string file;                ///< for messages
    std::vector<std::string> pieces; ///< by id
    std::vector<AddedToken> added;
    TextPipeline pipeline;
    std::vector<std::string> before; ///< the marks around every text
    std::vector<std::string> after;
    std::map<std::string, std::string> roles; ///< such as "mask_token"
    int ownPieces = 0;                        ///< those of the model itself; later ones were added
    std::string unknownPiece;                 ///< for a word or a byte without a piece; a byte is dropped without one
    bool tidiesPieces = false;                ///< no space is written before a full stop and the like, in each piece
    bool tidiesText = false;                  ///< or in the whole text
    // Of one kind of model each:
    std::vector<std::pair<std::string, std::string>> merges; ///< byte pairs, in order of priority
    bool takesWholeWords = false;                            ///< a word that is a piece is not merged from its bytes
    bool fallsBackToBytes = false;   ///< a character without a piece is spelt by pieces such as <0xE2>
    bool wordLevel = false;          ///< each word is one piece, or unknown
    bool spacesPieces = false;       ///< nothing says how pieces are joined, so spaces stand between them
    bool fusesUnknown = false;       ///< a run of bytes without a piece is one token
    std::string continuation = "##"; ///< before a word piece that does not start its word
    int longestWord = 100;           ///< in characters; a longer one is unknown
    std::vector<float> scores;       ///< a unigram model's log-probabilities, by id
    int unknown = 0;                 ///< the id that it gives to a character without a piece
    std::string sentencePieceModel;  ///< serialized; it normalizes the text
};

/// How a family's tokenizer is read.
struct TokenizerKind {
    std::string model; ///< "BPE", "WordPiece" or "Unigram"
    /// The files that came before tokenizer.json.
    Vocabulary (*readOlder)(const std::filesystem::path&) = nullptr;
    std::vector<std::string> classes;         ///< of transformers, which build this kind from tokenizer_config.json
    std::map<std::string, std::string> roles; ///< unless tokenizer_config.json names others
    std::vector<std::string> before;          ///< the roles that those classes put around a text
    std::vector<std::string> after;
    std::string steps; ///< as JSON, if those classes put their own in place of the file's
};

/// From tokenizer.json or else the older files, with the added tokens of any file. Refuses another kind of model, and
/// any step that would not be followed.
Vocabulary readVocabulary(const std::filesystem::path& folder, const TokenizerKind& kind);

/// vocab.json with merges.txt, and vocab.txt.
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
    /// Without any mark that the text does not spell out. Refuses a text with an added token that has no id.
    std::vector<int> encodeBare(std::string_view text) const;
    /// Without the marks.
    std::string decode(std::span<const int> ids) const;

    int size() const { return static_cast<int>(m_vocabulary.pieces.size()); }
    /// Raw, such as "▁noi". A model may have more rows than its tokenizer has pieces; these are "<id 32100>".
    std::string piece(int id) const;
    /// The reverse of piece().
    std::optional<int> idOf(const std::string& piece) const;

    /// The token that has a role such as "mask_token", or −1.
    int idInRole(const std::string& role) const;
    /// A special token, which is no part of the text.
    bool isMark(int id) const { return id >= size() || (m_added.contains(id) && m_added.at(id).special); }
    /// The bytes that a token stands for, with a space before the start of a word.
    std::string spelt(int id) const;

    /// For figures: no word-start mark, "‑" before a piece that continues a word, and bytes as their characters.
    std::vector<std::string> readable(std::span<const int> ids) const;
    /// For each piece, the number of its word. Marks and punctuation are words of their own.
    std::vector<int> wordNumbers(std::span<const int> ids) const;
    /// The pieces of one word, joined for figures.
    std::string readableWord(std::span<const int> ids) const;

protected:
    explicit Tokenizer(Vocabulary vocabulary);

    /// Appends the ids of one of the pipeline's words, which is valid UTF-8 and has no added token in it.
    virtual void split(std::string_view text, std::vector<int>& ids) const = 0;
    /// The bytes that a piece stands for, with a space before the start of a word.
    virtual std::string spelling(const std::string& piece) const = 0;
    /// Refuses a vocabulary without this piece.
    int requiredId(const std::string& piece) const;
    /// As idOf(), but only among the pieces themselves.
    std::optional<int> pieceId(const std::string& piece) const;

    Vocabulary m_vocabulary; ///< a subclass may take away what it keeps in another form

private:
    using Rest = std::function<void(std::string_view)>;

    /// Appends the added tokens of one sort that the text holds, and gives what lies between them to `rest`.
    void matchAdded(std::string_view text, bool normalized, std::vector<int>& ids, const Rest& rest) const;

    bool continuesWord(int previous, int id) const;

    std::unordered_map<std::string, int> m_ids;
    std::map<int, AddedToken> m_added;     ///< by id
    std::vector<std::string> m_unnumbered; ///< added tokens that no file gives an id
    std::vector<int> m_before;
    std::vector<int> m_after;
};

template <class Subclass>
Work<std::unique_ptr<Tokenizer>> readTokenizer(const std::filesystem::path& folder, const TokenizerKind& kind)
{
    Vocabulary vocabulary = readVocabulary(folder, kind);
    co_yield Progress{};
    co_return std::make_unique<Subclass>(std::move(vocabulary));
}

/// Each reads tokenizer.json, or else the older files of its kind. Refusals name the file.
Work<std::unique_ptr<Tokenizer>> sentencePieceTokenizer(const std::filesystem::path& folder);
Work<std::unique_ptr<Tokenizer>> bytePairTokenizer(const std::filesystem::path& folder);
Work<std::unique_ptr<Tokenizer>> qwenTokenizer(const std::filesystem::path& folder);
Work<std::unique_ptr<Tokenizer>> robertaTokenizer(const std::filesystem::path& folder);
Work<std::unique_ptr<Tokenizer>> wordPieceTokenizer(const std::filesystem::path& folder);
/// Only names the rows of a model that reads no text.
std::unique_ptr<Tokenizer> namingTokenizer(std::vector<std::string> names);
/// Of a model that was trained here.
std::unique_ptr<Tokenizer> subwordTokenizer(const Subwords& subwords, TextForm form);

} // namespace attnlab
