#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace attnlab {

/// What a model's tokenizer files hold.
struct Vocabulary {
    std::string file;                ///< for messages
    std::vector<std::string> pieces; ///< by id
    std::vector<std::string> marks;  ///< pieces such as "[SEP]" that are matched whole, before any splitting
    std::vector<std::pair<std::string, std::string>> merges; ///< byte pairs, in order of priority
    std::string sentencePieceModel;                          ///< serialized
};

/// From tokenizer.json, if the folder has one. Refuses one whose model is not `kind`: "BPE", "WordPiece" or "Unigram".
std::optional<Vocabulary> readTokenizerJson(const std::filesystem::path& folder, const std::string& kind);

/// The files that came before tokenizer.json: vocab.json with merges.txt, and vocab.txt.
Vocabulary readBytePairFiles(const std::filesystem::path& folder);
Vocabulary readWordPieceFile(const std::filesystem::path& folder);

/// The path of a tokenizer file. Refuses a folder that lacks it.
std::filesystem::path tokenizerFile(const std::filesystem::path& folder, const std::string& name);

} // namespace attnlab
