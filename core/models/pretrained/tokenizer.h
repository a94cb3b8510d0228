#pragma once

#include "core/base/work.h"
#include "core/models/pretrained/vocabulary.h"

#include <memory>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

namespace attnlab {

/// From UTF-8 and back.
std::u32string codePointsOf(std::string_view text);
std::string utf8Of(std::u32string_view codes);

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
    void surroundWith(std::vector<int> before, std::vector<int> after);

private:
    bool isMark(int id) const { return id >= size() || m_marks.contains(id); }
    bool continuesWord(int previous, int id) const;

    std::string m_file;
    std::vector<std::string> m_pieces;
    std::unordered_map<std::string, int> m_ids;
    std::unordered_set<int> m_marks;
    std::vector<int> m_before;
    std::vector<int> m_after;
};

/// Each reads tokenizer.json, or else the older files of its kind. Refusals name the file.
Work<std::unique_ptr<Tokenizer>> sentencePieceTokenizer(const std::filesystem::path& folder);
Work<std::unique_ptr<Tokenizer>> bytePairTokenizer(const std::filesystem::path& folder);
Work<std::unique_ptr<Tokenizer>> wordPieceTokenizer(const std::filesystem::path& folder);

} // namespace attnlab
