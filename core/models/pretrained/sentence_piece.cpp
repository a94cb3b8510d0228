#include "core/base/error.h"
#include "core/formats/text_file.h"
#include "core/models/pretrained/tokenizer.h"

#include <sentencepiece_processor.h>

// T5's tokenizer: a unigram model (Kudo 2018), with "▁" at the start of each word and "</s>" after the text.

namespace attnlab {
namespace {

using PieceProcessor = sentencepiece::SentencePieceProcessor;

std::unique_ptr<PieceProcessor> loadedProcessor(const Vocabulary& vocabulary)
{
    auto processor = std::make_unique<PieceProcessor>();
    if (!processor->LoadFromSerializedProto(vocabulary.sentencePieceModel).ok())
        refuse("{}: is damaged: it does not hold a SentencePiece model", vocabulary.file);
    return processor;
}

Vocabulary readSentencePieceFile(const std::filesystem::path& folder)
{
    constexpr int sentinels = 100;
    const std::filesystem::path path = tokenizerFile(folder, "spiece.model");
    Vocabulary vocabulary{
        .file = path.string(), .marks = {"<pad>", "</s>", "<unk>"}, .sentencePieceModel = readBytes(path)};
    const auto processor = loadedProcessor(vocabulary);
    for (int id = 0; id < processor->GetPieceSize(); ++id)
        vocabulary.pieces.push_back(processor->IdToPiece(id));
    for (int i = sentinels - 1; i >= 0; --i)
        vocabulary.pieces.push_back(vocabulary.marks.emplace_back(fmt::format("<extra_id_{}>", i)));
    return vocabulary;
}

class SentencePieceTokenizer : public Tokenizer {
public:
    explicit SentencePieceTokenizer(const Vocabulary& vocabulary)
        : Tokenizer(vocabulary), m_processor(loadedProcessor(vocabulary))
    {
        surroundWith({}, {requiredId("</s>")});
    }

private:
    void split(std::string_view text, std::vector<int>& ids) const override
    {
        const std::vector<int> more = m_processor->EncodeAsIds(text);
        ids.insert(ids.end(), more.begin(), more.end());
    }

    std::string spelling(const std::string& piece) const override
    {
        constexpr std::string_view wordStart = "▁";
        return piece.starts_with(wordStart) ? " " + piece.substr(wordStart.size()) : piece;
    }

    std::unique_ptr<PieceProcessor> m_processor;
};

} // namespace

std::unique_ptr<Tokenizer> sentencePieceTokenizer(const std::filesystem::path& folder)
{
    const std::optional<Vocabulary> vocabulary = readTokenizerJson(folder, "Unigram");
    return std::make_unique<SentencePieceTokenizer>(vocabulary ? *vocabulary : readSentencePieceFile(folder));
}

} // namespace attnlab
