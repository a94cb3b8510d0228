#pragma once

#include <filesystem>
#include <string>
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

} // namespace attnlab
