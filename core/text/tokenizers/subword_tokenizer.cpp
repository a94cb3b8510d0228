#include "core/base/split.h"
#include "core/text/piece_spelling.h"
#include "core/text/tokenizers/tokenizer.h"
#include "core/text/unicode.h"

// The pieces of a model that was trained here, behind the interface of the pretrained models' tokenizers.

namespace attnlab {
namespace {

Vocabulary vocabularyOf(const Subwords& subwords, TextForm form)
{
    Vocabulary vocabulary;
    for (int id = 0; id < subwords.size(); ++id)
        vocabulary.pieces.push_back(subwords.piece(id));
    for (const int id : {Subwords::unknown, Subwords::start, Subwords::stop})
        vocabulary.added.push_back({subwords.piece(id)});
    if (form == TextForm::Pairs)
        vocabulary.after = {subwords.piece(Subwords::stop)};
    if (form == TextForm::Lines)
        vocabulary.before = {subwords.piece(Subwords::start)};
    return vocabulary;
}

class SubwordTokenizer : public Tokenizer {
public:
    SubwordTokenizer(const Subwords& subwords, TextForm form)
        : Tokenizer(vocabularyOf(subwords, form)), m_subwords(subwords), m_form(form)
    {
    }

private:
    void split(std::string_view text, std::vector<int>& ids) const override
    {
        const bool keepsCase = m_form == TextForm::Lines || m_form == TextForm::Running;
        const auto add = [&](std::string_view line) {
            const std::string normal = normalizedText(line);
            std::ranges::copy(m_subwords.ids(keepsCase ? normal : lowerCased(normal)), std::back_inserter(ids));
        };
        while (m_form == TextForm::Running && text.find_first_of("\r\n") != std::string_view::npos) {
            add(takeLine(text));
            ids.push_back(m_subwords.idOf(Subwords::lineBreak));
        }
        add(text);
    }

    std::string spelling(const std::string& piece) const override
    {
        return m_form == TextForm::Running && piece == Subwords::lineBreak ? "\n" : spacedPiece(piece);
    }

    Subwords m_subwords;
    TextForm m_form;
};

} // namespace

std::unique_ptr<Tokenizer> subwordTokenizer(const Subwords& subwords, TextForm form)
{
    return std::make_unique<SubwordTokenizer>(subwords, form);
}

} // namespace attnlab
