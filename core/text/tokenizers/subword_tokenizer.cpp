#include "core/text/tokenizers/tokenizer.h"
#include "core/text/unicode.h"

// The pieces of a model that was trained here, behind the interface of the pretrained models' tokenizers.

namespace attnlab {
namespace {

Vocabulary vocabularyOf(const Subwords& subwords)
{
    Vocabulary vocabulary;
    for (int id = 0; id < subwords.size(); ++id)
        vocabulary.pieces.push_back(subwords.piece(id));
    for (const int id : {Subwords::unknown, Subwords::start, Subwords::stop})
        vocabulary.added.push_back({subwords.piece(id)});
    vocabulary.after = {subwords.piece(Subwords::stop)};
    return vocabulary;
}

class SubwordTokenizer : public Tokenizer {
public:
    explicit SubwordTokenizer(const Subwords& subwords) : Tokenizer(vocabularyOf(subwords)), m_subwords(subwords) {}

private:
    void split(std::string_view text, std::vector<int>& ids) const override
    {
        std::ranges::copy(m_subwords.ids(lowerCased(normalizedText(text))), std::back_inserter(ids));
    }

    std::string spelling(const std::string& piece) const override
    {
        constexpr std::string_view wordStart = "▁";
        return piece.starts_with(wordStart) ? " " + piece.substr(wordStart.size()) : piece;
    }

    Subwords m_subwords;
};

} // namespace

std::unique_ptr<Tokenizer> subwordTokenizer(const Subwords& subwords)
{
    return std::make_unique<SubwordTokenizer>(subwords);
}

} // namespace attnlab
