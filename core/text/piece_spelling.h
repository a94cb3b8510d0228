#pragma once

#include <optional>
#include <string>
#include <vector>

// How a tokenizer's pieces are shown, whether a model here made them or another tool did.

namespace attnlab {

/// What SentencePiece writes for the space before a word.
constexpr std::string_view wordStartMark = "▁";
/// With a space in place of that mark, if the piece starts with it.
std::string spacedPiece(const std::string& piece);

/// Byte-level pieces are written with one visible character for each byte: itself, or else the next from U+0100 on.
std::string pieceOfBytes(std::string_view bytes);
/// The bytes that such a piece stands for; nothing if it has another character.
std::optional<std::string> bytesOfPiece(const std::string& piece);

/// With one U+FFFD for each broken sequence, as Python and the tokenizers library have it, and a JSON writer too.
std::string validUtf8(std::string_view bytes);

/// Without the space before a word. Other white space becomes signs, and part of a character hexadecimal.
std::string visibleBytes(std::string_view bytes);

/// Whether the bytes `after` go on with the word that those `before` end in.
bool continuesBytes(const std::string& before, const std::string& after);

/// Another tool's labels as ours are shown: "ĠcafÃ©" as "café", and "##ing" as "‑ing". Plain words stay as they are.
std::vector<std::string> readablePieces(const std::vector<std::string>& pieces);

} // namespace attnlab
