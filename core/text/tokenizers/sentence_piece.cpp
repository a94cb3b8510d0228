#include "core/base/error.h"
#include "core/base/matrix.h"
#include "core/files/model_config.h"
#include "core/files/text_file.h"
#include "core/text/piece_spelling.h"
#include "core/text/tokenizers/tokenizer.h"
#include "core/text/unicode.h"

#include <sentencepiece_processor.h>

#include <algorithm>
#include <cmath>

// T5's tokenizer: a unigram model (Kudo 2018), with "▁" at the start of each word and "</s>" after the text.

namespace attnlab {
namespace {

using PieceProcessor = sentencepiece::SentencePieceProcessor;

std::unique_ptr<PieceProcessor> loadedProcessor(const Vocabulary& vocabulary)
{
    auto processor = std::make_unique<PieceProcessor>();
    if (!processor->LoadFromSerializedProto(vocabulary.sentencePieceModel).ok())
        refuse("{file}: is damaged: it does not hold a SentencePiece model", vocabulary.file);
    return processor;
}

Vocabulary readSentencePieceFile(const std::filesystem::path& folder)
{
    const int sentinels = ModelConfig::optional(folder / "tokenizer_config.json").integer("extra_ids", 0, 1 << 16, 100);
    const std::filesystem::path path = tokenizerFile(folder, "spiece.model");
    Vocabulary vocabulary{.file = path.string(), .sentencePieceModel = readBytes(path)};
    const auto processor = loadedProcessor(vocabulary);
    vocabulary.unknown = processor->unk_id();
    for (int id = 0; id < processor->GetPieceSize(); ++id) {
        if (processor->IsByte(id))
            within(vocabulary.file, [] { refuseStep("model’s", "byte_fallback"); });
        vocabulary.pieces.push_back(processor->IdToPiece(id));
        vocabulary.scores.push_back(processor->GetScore(id));
    }
    for (int i = sentinels - 1; i >= 0; --i)
        vocabulary.pieces.push_back(vocabulary.added.emplace_back(AddedToken{fmt::format("<extra_id_{}>", i)}).text);
    return vocabulary;
}

class SentencePieceTokenizer : public Tokenizer {
public:
    explicit SentencePieceTokenizer(Vocabulary vocabulary)
        : Tokenizer(std::move(vocabulary)), m_processor(loadedProcessor(m_vocabulary))
    {
        constexpr double unknownPenalty = 10;
        for (int id = 0; id < sizeOf(m_vocabulary.scores); ++id) {
            m_longestPiece = std::max(m_longestPiece, sizeOf(m_vocabulary.pieces[id]));
            m_unknownScore = std::min(m_unknownScore, m_vocabulary.scores[id] - unknownPenalty);
        }
    }

private:
    void split(std::string_view text, std::vector<int>& ids) const override
    {
        // SentencePiece only normalizes. As in transformers, any white space that is left then ends a word.
        std::string word(wordStartMark);
        const auto endWord = [&] {
            if (word != wordStartMark)
                splitWord(std::exchange(word, wordStartMark), ids);
        };
        for (const std::string& piece : m_processor->EncodeAsPieces(std::string(text)))
            for (const std::string_view character : charactersOf(piece)) {
                if (character == wordStartMark || isWhiteSpace(character))
                    endWord();
                else
                    word += character;
            }
        endWord();
    }

    /// The likeliest pieces of a normalized word. SentencePiece adds scores in float, so its own choice between
    /// equally likely splits, as of "zzzzz", is not that of transformers, which adds in double and keeps the first.
    void splitWord(const std::string& word, std::vector<int>& ids) const
    {
        struct Path {
            double score = -HUGE_VAL;
            int start = 0; ///< of its last piece
            int id = 0;
        };
        const std::vector<float>& scores = m_vocabulary.scores;
        const int unknown = m_vocabulary.unknown;
        std::vector<Path> best(word.size() + 1); // by the byte where they end
        best[0].score = 0;
        for (const std::string_view character : charactersOf(word)) {
            const auto start = static_cast<int>(character.data() - word.data());
            for (int length = sizeOf(character); length <= std::min(m_longestPiece, sizeOf(word) - start); ++length) {
                const std::optional<int> found = idOf(word.substr(start, length));
                const int id = found && *found < sizeOf(scores) ? *found : unknown;
                const double score = best[start].score + (id == unknown ? m_unknownScore : scores[id]);
                if ((id != unknown || length == sizeOf(character)) && score > best[start + length].score)
                    best[start + length] = {score, start, id};
            }
        }
        std::vector<int> backwards;
        for (int end = sizeOf(word); end > 0; end = best[end].start)
            if (best[end].id != unknown || backwards.empty() || backwards.back() != unknown)
                backwards.push_back(best[end].id);
        ids.insert(ids.end(), backwards.rbegin(), backwards.rend());
    }

    std::string spelling(const std::string& piece) const override { return spacedPiece(piece); }

    std::unique_ptr<PieceProcessor> m_processor;
    int m_longestPiece = 4; ///< in bytes; at least any one character
    double m_unknownScore = 0;
};

} // namespace

Work<std::unique_ptr<Tokenizer>> sentencePieceTokenizer(const std::filesystem::path& folder)
{
    static const TokenizerKind kind{"Unigram",
                                    readSentencePieceFile,
                                    {"T5Tokenizer"},
                                    {{"pad_token", "<pad>"}, {"eos_token", "</s>"}, {"unk_token", "<unk>"}},
                                    {},
                                    {"eos_token"}};
    return readTokenizer<SentencePieceTokenizer>(folder, kind);
}

} // namespace attnlab
