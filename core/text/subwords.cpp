#include "core/text/subwords.h"

#include "core/base/error.h"
#include "core/base/lists.h"
#include "core/text/piece_spelling.h"
#include "core/text/unicode.h"

#include <sentencepiece_processor.h>
#include <sentencepiece_trainer.h>

#include <mutex>
#include <unordered_set>
#include <utility>

namespace attnlab {
namespace {

class SentenceFeed : public sentencepiece::SentenceIterator {
public:
    explicit SentenceFeed(const std::vector<std::string>& sentences) : m_sentences(sentences) {}
    bool done() const override { return m_next == m_sentences.size(); }
    void Next() override { ++m_next; }
    const std::string& value() const override { return m_sentences[m_next]; }
    sentencepiece::util::Status status() const override { return {}; }

private:
    const std::vector<std::string>& m_sentences;
    std::size_t m_next = 0;
};

int alphabetSize(const std::vector<std::string>& sentences)
{
    std::unordered_set<std::string_view> alphabet;
    for (const std::string& sentence : sentences)
        for (const std::string_view character : charactersOf(sentence))
            alphabet.insert(character);
    return sizeOf(alphabet);
}

} // namespace

Subwords Subwords::learn(const std::vector<std::string>& sentences, int size, Segmentation segmentation,
                         bool withLineBreak)
{
    constexpr int reservedPieces = 16;
    std::unordered_map<std::string, std::string> settings{
        {"model_type", segmentation == Segmentation::Subwords ? "bpe" : "char"},
        {"vocab_size", std::to_string(std::max(size, alphabetSize(sentences) + reservedPieces))},
        {"hard_vocab_limit", "false"},
        {"character_coverage", "1"},
        {"normalization_rule_name", "identity"},
        {"split_by_unicode_script", "false"},
        {"num_threads", "1"},
        {"minloglevel", "2"}};
    // Apostrophes and hyphens may join letters, as in "c'est"; these marks always stand alone.
    if (segmentation == Segmentation::Subwords)
        settings["user_defined_symbols"] = R"(.,",",?,!,▁?,▁!)";
    if (std::string& symbols = settings["user_defined_symbols"]; withLineBreak)
        symbols.append(symbols.empty() ? "" : ",").append(lineBreak);

    static std::mutex training; // SentencePiece keeps its log level in a global
    const std::scoped_lock lock(training);
    SentenceFeed feed(sentences);
    std::string bytes;
    if (const auto status = sentencepiece::SentencePieceTrainer::Train(settings, &feed, &bytes); !status.ok())
        refuse("no vocabulary can be learned from this text: {cause}", status.ToString());
    return Subwords(bytes);
}

Subwords::Subwords(std::string_view bytes)
{
    auto processor = std::make_shared<sentencepiece::SentencePieceProcessor>();
    if (!processor->LoadFromSerializedProto(bytes).ok() || processor->unk_id() != unknown ||
        processor->bos_id() != start || processor->eos_id() != stop)
        refuse("is damaged: a vocabulary cannot be read");
    m_processor = std::move(processor);
}

std::string Subwords::bytes() const
{
    return m_processor->serialized_model_proto();
}

int Subwords::size() const
{
    return m_processor->GetPieceSize();
}

const std::string& Subwords::piece(int id) const
{
    return m_processor->IdToPiece(id);
}

int Subwords::idOf(std::string_view piece) const
{
    return m_processor->PieceToId(piece);
}

std::vector<Piece> Subwords::split(std::string_view text) const
{
    return collect(m_processor->EncodeAsPieces(text), [&](const std::string& p) { return Piece{idOf(p), p}; });
}

std::vector<int> Subwords::ids(std::string_view text) const
{
    return m_processor->EncodeAsIds(text);
}

std::string Subwords::join(const std::vector<int>& ids) const
{
    return m_processor->DecodeIds(ids);
}

std::vector<int> wordsOfPieces(const std::vector<std::string>& pieces)
{
    std::vector<int> words;
    bool afterMark = true;
    for (const std::string& piece : pieces) {
        const bool mark = piece == "</s>" || (wordsOf(piece).empty() && !piece.ends_with('\'') &&
                                              !piece.ends_with('-') && piece != wordStartMark);
        const bool starts = std::exchange(afterMark, mark) || mark || piece.starts_with(wordStartMark);
        words.push_back(words.empty() ? 0 : words.back() + (starts ? 1 : 0));
    }
    return words;
}

std::string readablePiece(std::string_view piece)
{
    if (piece == wordStartMark)
        return "␣";
    if (piece.starts_with(wordStartMark))
        return std::string(piece.substr(wordStartMark.size()));
    return (isLetterOrDigit(piece) ? "‑" : "") + std::string(piece);
}

} // namespace attnlab
