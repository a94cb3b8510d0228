#include "core/text/tokenizers/tokenizer.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/text/piece_spelling.h"
#include "core/text/unicode.h"

#include <boost/algorithm/string/replace.hpp>

#include <charconv>

namespace attnlab {
namespace {

constexpr std::string_view spareIdPrefix = "<id ";

bool isWordCharacter(std::string_view character)
{
    return character == "_" || isLetterOrDigit(character);
}

/// Empty at either end of the text.
std::string_view characterBefore(std::string_view text, std::size_t at)
{
    return at == 0 ? ""
                   : charactersOf(text.substr(at - std::min<std::size_t>(at, 4), std::min<std::size_t>(at, 4))).back();
}

std::string_view characterFrom(std::string_view text, std::size_t at)
{
    return at == text.size() ? "" : charactersOf(text.substr(at, 4)).front();
}

/// What transformers calls cleaning up the spaces.
std::string tidiedSpaces(std::string text)
{
    for (const std::string spaced : {" .", " ?", " !", " ,", " ' ", " n't", " 'm", " 's", " 've", " 're"})
        boost::replace_all(text, spaced, std::string(trimmed(spaced)));
    return text;
}

class NamingTokenizer : public Tokenizer {
public:
    explicit NamingTokenizer(Vocabulary vocabulary) : Tokenizer(std::move(vocabulary)) {}

private:
    void split(std::string_view /*text*/, std::vector<int>& /*ids*/) const override
    {
        refuse("this model reads a picture, not a text");
    }
    std::string spelling(const std::string& piece) const override { return " " + piece; }
};

} // namespace

std::unique_ptr<Tokenizer> namingTokenizer(std::vector<std::string> names)
{
    return std::make_unique<NamingTokenizer>(Vocabulary{.pieces = std::move(names)});
}

Tokenizer::Tokenizer(Vocabulary vocabulary) : m_vocabulary(std::move(vocabulary))
{
    m_ids.reserve(m_vocabulary.pieces.size());
    for (int id = 0; id < size(); ++id)
        m_ids[m_vocabulary.pieces[id]] = id;
    for (AddedToken token : m_vocabulary.added) {
        const std::optional<int> id = pieceId(token.text);
        if (!id && !token.text.empty())
            m_unnumbered.push_back(token.text);
        if (token.normalized)
            token.text = m_vocabulary.pipeline.normalized(token.text);
        if (id && !token.text.empty())
            m_added.emplace(*id, token);
    }
    const auto idOfMark = [this](const std::string& mark) { return requiredId(mark); };
    m_before = collect(m_vocabulary.before, idOfMark);
    m_after = collect(m_vocabulary.after, idOfMark);
}

std::optional<int> Tokenizer::pieceId(const std::string& piece) const
{
    const auto found = m_ids.find(piece);
    return found == m_ids.end() ? std::nullopt : std::optional(found->second);
}

int Tokenizer::idInRole(const std::string& role) const
{
    return m_vocabulary.roles.contains(role) ? pieceId(m_vocabulary.roles.at(role)).value_or(-1) : -1;
}

std::string Tokenizer::spelt(int id) const
{
    if (isMark(id))
        return piece(id);
    // An added word is not written in bytes, but in a vocabulary of word pieces it starts a word like any other.
    return m_added.contains(id) && m_vocabulary.pipeline.byteLevel ? piece(id) : spelling(m_vocabulary.pieces[id]);
}

int Tokenizer::requiredId(const std::string& piece) const
{
    const auto found = m_ids.find(piece);
    if (found == m_ids.end())
        refuse("{file}: the token '{piece}' is missing", m_vocabulary.file, piece);
    return found->second;
}

void Tokenizer::matchAdded(std::string_view text, bool normalized, std::vector<int>& ids, const Rest& rest) const
{
    std::multimap<char, int> byFirstByte;
    for (const auto& [id, token] : m_added)
        if (token.normalized == normalized)
            byFirstByte.emplace(token.text.front(), id);
    std::size_t done = 0;
    for (std::size_t at = 0; at < text.size() && !byFirstByte.empty();) {
        int longest = -1;
        std::size_t end = at;
        for (auto [each, last] = byFirstByte.equal_range(text[at]); each != last; ++each)
            if (const std::string& word = m_added.at(each->second).text;
                at + word.size() > end && text.substr(at).starts_with(word))
                std::tie(longest, end) = std::pair(each->second, at + word.size());
        if (longest < 0 || (m_added.at(longest).wholeWordOnly && (isWordCharacter(characterBefore(text, at)) ||
                                                                  isWordCharacter(characterFrom(text, end))))) {
            at = std::max(end, at + 1);
            continue;
        }
        while (m_added.at(longest).takesLeft && at > done && isWhiteSpace(characterBefore(text, at)))
            at -= characterBefore(text, at).size();
        while (m_added.at(longest).takesRight && end < text.size() && isWhiteSpace(characterFrom(text, end)))
            end += characterFrom(text, end).size();
        rest(text.substr(done, at - done));
        ids.push_back(longest);
        done = at = end;
    }
    rest(text.substr(done));
}

std::vector<int> Tokenizer::encodeBare(std::string_view text) const
{
    for (const std::string& token : m_unnumbered)
        if (text.find(token) != std::string_view::npos)
            refuse("{file}: the text holds the special token {token}, which has no id there", m_vocabulary.file,
                   inQuotes(token));
    std::vector<int> ids;
    matchAdded(validUtf8(text), false, ids, [&](std::string_view raw) {
        matchAdded(m_vocabulary.pipeline.normalized(std::string(raw)), true, ids, [&](std::string_view plain) {
            for (const std::string& word : m_vocabulary.pipeline.words(std::string(plain), ids.empty()))
                split(word, ids);
        });
    });
    return ids;
}

std::vector<int> Tokenizer::encode(std::string_view text) const
{
    std::vector<int> ids = encodeBare(text);
    ids.insert(ids.begin(), m_before.begin(), m_before.end());
    ids.insert(ids.end(), m_after.begin(), m_after.end());
    return ids;
}

std::string Tokenizer::decode(std::span<const int> ids) const
{
    std::string bytes;
    for (const int id : ids)
        if (!isMark(id))
            bytes += m_vocabulary.tidiesPieces ? tidiedSpaces(spelt(id)) : spelt(id);
    return validUtf8(m_vocabulary.tidiesText ? tidiedSpaces(bytes) : bytes);
}

std::string Tokenizer::piece(int id) const
{
    return id < size() ? m_vocabulary.pieces[id] : fmt::format("{}{}>", spareIdPrefix, id);
}

std::optional<int> Tokenizer::idOf(const std::string& piece) const
{
    if (const std::optional<int> found = pieceId(piece))
        return found;
    int id = 0;
    if (piece.starts_with(spareIdPrefix))
        std::from_chars(piece.data() + spareIdPrefix.size(), piece.data() + piece.size(), id);
    return id >= size() ? std::optional(id) : std::nullopt;
}

bool Tokenizer::continuesWord(int previous, int id) const
{
    return !isMark(previous) && !isMark(id) && continuesBytes(spelt(previous), spelt(id));
}

std::string Tokenizer::readableWord(std::span<const int> ids) const
{
    std::string bytes;
    for (const int id : ids)
        bytes += spelt(id);
    return visibleBytes(bytes);
}

std::vector<std::string> Tokenizer::readable(std::span<const int> ids) const
{
    std::vector<std::string> labels(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i)
        labels[i] = (i > 0 && continuesWord(ids[i - 1], ids[i]) ? "‑" : "") + readableWord(ids.subspan(i, 1));
    return labels;
}

std::vector<int> Tokenizer::wordNumbers(std::span<const int> ids) const
{
    std::vector<int> words(ids.size());
    for (std::size_t i = 1; i < ids.size(); ++i)
        words[i] = words[i - 1] + (continuesWord(ids[i - 1], ids[i]) ? 0 : 1);
    return words;
}

} // namespace attnlab
