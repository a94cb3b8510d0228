#include "core/models/pretrained/tokenizer.h"

#include "core/base/error.h"
#include "core/text/unicode.h"

#include <nlohmann/json.hpp>

#include <charconv>

namespace attnlab {
namespace {

constexpr std::string_view spareIdPrefix = "<id ";

/// With one U+FFFD for each broken sequence, as Python and the tokenizers library have it, and a JSON writer too.
std::string validUtf8(std::string_view bytes)
{
    using Json = nlohmann::json;
    return Json::parse(Json(bytes).dump(-1, ' ', false, Json::error_handler_t::replace)).get<std::string>();
}

/// White space as signs, and bytes that are only part of a character in hexadecimal.
std::string visibleBytes(std::string_view bytes)
{
    std::string text;
    for (const std::string_view character : charactersOf(bytes)) {
        const auto byte = static_cast<unsigned char>(character.front());
        if (byte == ' ' || byte == '\n' || byte == '\t')
            text += byte == ' ' ? "␣" : byte == '\n' ? "↵" : "⇥";
        else if (byte < ' ' || (byte >= 0x80 && character.size() == 1))
            text += fmt::format("‹{:02X}›", byte);
        else
            text += character;
    }
    return text;
}

/// A letter, digit or accent, or some bytes of a character.
bool belongsInWord(std::string_view character)
{
    return isLetterOrDigit(character) || validUtf8(character) == "\uFFFD";
}

} // namespace

Tokenizer::Tokenizer(const Vocabulary& vocabulary) : m_file(vocabulary.file), m_pieces(vocabulary.pieces)
{
    m_ids.reserve(m_pieces.size());
    for (int id = 0; id < size(); ++id)
        m_ids[m_pieces[id]] = id;
    for (const std::string& mark : vocabulary.marks)
        if (!mark.empty() && m_ids.contains(mark))
            m_marks.insert(m_ids.at(mark));
}

int Tokenizer::requiredId(const std::string& piece) const
{
    const auto found = m_ids.find(piece);
    if (found == m_ids.end())
        refuse("{}: the token '{}' is missing", m_file, piece);
    return found->second;
}

std::vector<int> Tokenizer::encode(std::string_view text) const
{
    const std::string valid = validUtf8(text);
    std::string markStarts;
    for (const int mark : m_marks)
        if (markStarts.find(m_pieces[mark].front()) == std::string::npos)
            markStarts += m_pieces[mark].front();

    std::vector<int> ids = m_before;
    std::size_t done = 0;
    for (std::size_t at = 0; (at = valid.find_first_of(markStarts, at)) != std::string::npos;) {
        int longest = -1;
        for (const int mark : m_marks)
            if (std::string_view(valid).substr(at).starts_with(m_pieces[mark]) &&
                (longest < 0 || m_pieces[mark].size() > m_pieces[longest].size()))
                longest = mark;
        if (longest < 0) {
            ++at;
            continue;
        }
        split(std::string_view(valid).substr(done, at - done), ids);
        ids.push_back(longest);
        done = at += m_pieces[longest].size();
    }
    split(std::string_view(valid).substr(done), ids);
    ids.insert(ids.end(), m_after.begin(), m_after.end());
    return ids;
}

std::string Tokenizer::decode(std::span<const int> ids) const
{
    std::string bytes;
    for (const int id : ids)
        if (!isMark(id))
            bytes += spelling(m_pieces[id]);
    return validUtf8(bytes);
}

std::string Tokenizer::piece(int id) const
{
    return id < size() ? m_pieces[id] : fmt::format("{}{}>", spareIdPrefix, id);
}

std::optional<int> Tokenizer::idOf(const std::string& piece) const
{
    if (const auto found = m_ids.find(piece); found != m_ids.end())
        return found->second;
    int id = 0;
    if (piece.starts_with(spareIdPrefix))
        std::from_chars(piece.data() + spareIdPrefix.size(), piece.data() + piece.size(), id);
    return id >= size() ? std::optional(id) : std::nullopt;
}

bool Tokenizer::continuesWord(int previous, int id) const
{
    if (isMark(previous) || isMark(id))
        return false;
    const std::string before = spelling(m_pieces[previous]);
    const std::string after = spelling(m_pieces[id]);
    return !before.empty() && !after.empty() && belongsInWord(charactersOf(after).front()) &&
           (before == " " || belongsInWord(charactersOf(before).back()));
}

std::string Tokenizer::readableWord(std::span<const int> ids) const
{
    std::string bytes;
    for (const int id : ids)
        bytes += isMark(id) ? piece(id) : spelling(m_pieces[id]);
    return visibleBytes(std::string_view(bytes).substr(bytes.size() > 1 && bytes.front() == ' ' ? 1 : 0));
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
