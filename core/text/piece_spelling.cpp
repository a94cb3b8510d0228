#include "core/text/piece_spelling.h"

#include "core/base/lists.h"
#include "core/base/names.h"
#include "core/text/unicode.h"

#include <boost/locale/encoding_utf.hpp>
#include <nlohmann/json.hpp>

namespace attnlab {
namespace {

constexpr std::array<char32_t, 256> byteCharacters = [] {
    std::array<char32_t, 256> characters{};
    char32_t spare = 0x100;
    for (char32_t byte = 0; byte < 0x100; ++byte)
        characters[byte] = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD) ? byte : spare++;
    return characters;
}();

/// A letter, digit or accent, or some bytes of a character.
bool belongsInWord(std::string_view character)
{
    return isLetterOrDigit(character) || validUtf8(character) == "\uFFFD";
}

/// The bytes of each, if all are byte-level pieces. Latvian and French words have those letters too, but spell no text.
std::optional<std::vector<std::string>> bytesOfPieces(const std::vector<std::string>& pieces)
{
    std::vector<std::string> spelt;
    for (const std::string& piece : pieces) {
        std::optional<std::string> bytes = bytesOfPiece(piece);
        if (!bytes)
            return std::nullopt;
        spelt.push_back(std::move(*bytes));
    }
    const std::string text = listed(spelt, "");
    const bool control =
        std::ranges::any_of(text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t' && c != '\r'; });
    const bool spaced = std::ranges::any_of(spelt, [](const std::string& bytes) { return bytes.starts_with(' '); });
    return spelt != pieces && !control && (spaced || validUtf8(text) == text) ? std::optional(spelt) : std::nullopt;
}

} // namespace

std::string spacedPiece(const std::string& piece)
{
    return piece.starts_with(wordStartMark) ? " " + piece.substr(wordStartMark.size()) : piece;
}

std::string pieceOfBytes(std::string_view bytes)
{
    std::u32string piece;
    for (const unsigned char byte : bytes)
        piece += byteCharacters[byte];
    return boost::locale::conv::utf_to_utf<char>(piece);
}

std::optional<std::string> bytesOfPiece(const std::string& piece)
{
    std::string bytes;
    for (const char32_t character : boost::locale::conv::utf_to_utf<char32_t>(piece)) {
        const int byte =
            character > 0x20 && character < 0x7F ? static_cast<int>(character) : indexOf(byteCharacters, character);
        if (byte < 0)
            return std::nullopt;
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

std::string validUtf8(std::string_view bytes)
{
    using Json = nlohmann::json;
    return Json::parse(Json(bytes).dump(-1, ' ', false, Json::error_handler_t::replace)).get<std::string>();
}

std::string visibleBytes(std::string_view bytes)
{
    bytes.remove_prefix(bytes.size() > 1 && bytes.front() == ' ' ? 1 : 0);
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

bool continuesBytes(const std::string& before, const std::string& after)
{
    return !before.empty() && !after.empty() && belongsInWord(charactersOf(after).front()) &&
           (before == " " || belongsInWord(charactersOf(before).back()));
}

std::vector<std::string> readablePieces(const std::vector<std::string>& pieces)
{
    const std::optional<std::vector<std::string>> bytes = bytesOfPieces(pieces);
    const std::vector<std::string> spelt = collect(bytes.value_or(pieces), spacedPiece);
    // Only where a space starts each word does a piece without one continue a word.
    const bool spaced = bytes || std::ranges::any_of(spelt, [](const std::string& piece) {
                            return piece.size() > 1 && piece[0] == ' ';
                        });
    std::vector<std::string> shown;
    for (std::size_t i = 0; i < spelt.size(); ++i) {
        const std::string& piece = spelt[i];
        if (!spaced && piece.size() > 2 && piece.starts_with("##") && piece[2] != '#')
            shown.push_back("‑" + piece.substr(2));
        else if (piece.find_first_not_of(' ') != std::string::npos && piece.find(' ', 1) != std::string::npos &&
                 !bytes && piece.find_first_of("\n\t") == std::string::npos)
            shown.emplace_back(trimmed(piece)); // a phrase
        else
            shown.push_back((spaced && i > 0 && continuesBytes(spelt[i - 1], piece) ? "‑" : "") + visibleBytes(piece));
    }
    return shown;
}

} // namespace attnlab
