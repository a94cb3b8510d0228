#include "core/text/documents.h"
#include "core/text/pairs.h"
#include "core/text/sentences.h"
#include "core/text/subwords.h"
#include "core/text/unicode.h"
#include "tests/support/checks.h"

#include <fmt/ranges.h>

namespace attnlab::test {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Text, NormalizingEvensOutSpacesApostrophesAndAccents)
{
    EXPECT_EQ(normalizedText("  C’est\u202f l'e\u0301te\u0301\u00a0!\u200b\r\n"), "C'est l'été !");
    EXPECT_EQ(normalizedText("a\xFF"), "a\uFFFD");
    EXPECT_EQ(withCapital("« été »"), "« Été »");
    EXPECT_EQ(lowerCased("ÇA"), "ça");
}

TEST(Subwords, SpellAnUnseenWordAndKeepMarksApart)
{
    const Subwords learned = Subwords::learn({"le chat noir.", "où est le chat ?"}, 100, Segmentation::Subwords);
    const Subwords vocabulary(learned.bytes());
    std::vector<std::string> texts;
    for (const Piece& piece : vocabulary.split("le chat ? noir."))
        texts.push_back(piece.text);
    EXPECT_THAT(texts, ElementsAre("▁le", "▁chat", "▁?", "▁noir", "."));
    EXPECT_EQ(vocabulary.join(vocabulary.ids("chocolat noire")), "chocolat noire");
}

TEST(Subwords, ReadablePiecesShowWhereAWordGoesOn)
{
    EXPECT_EQ(readablePiece("▁noi"), "noi");
    EXPECT_EQ(readablePiece("re"), "‑re");
    EXPECT_EQ(readablePiece("."), ".");
    EXPECT_EQ(readablePiece("</s>"), "</s>");
}

TEST(Pairs, OddLinesAreCounted)
{
    const PairsFile file = parsePairs("Go.\tVa !\r\n\r\nalone\nHi.\tSalut.\tCC-BY 2.0\n\tseul\n \t \nRun!\tCours !");
    EXPECT_THAT(file.pairs, ElementsAre(SentencePair{"Go.", "Va !"}, SentencePair{"Hi.", "Salut."},
                                        SentencePair{"Run!", "Cours !"}));
    EXPECT_EQ(file.summary(), "3 pairs; skipped 2 blank lines and 2 one-column lines; "
                              "used the first two columns of 1 extra-column line");
    EXPECT_THAT(refusal([] { parsePairs("Go.,Va !\n"); }), HasSubstr("a tab"));
}

TEST(Pairs, ASpreadsheetsQuotationMarksAreRemovedButNotASentencesOwn)
{
    const auto expected = ElementsAre(SentencePair{R"("Go," he said.)", "Va, dit-il."});
    EXPECT_THAT(parsePairs("\"\"\"Go,\"\" he said.\"\t\"Va, dit-il.\"\n").pairs, expected);
    EXPECT_THAT(parsePairs("\"Go,\" he said.\tVa, dit-il.\n").pairs, expected);
}

TEST(Pairs, ProfanityIsFoundOnEitherSideButNotInsideWords)
{
    std::vector<SentencePair> pairs{
        {"Oh no.", "MERDE !"}, {"Shit!", "Zut !"}, {"The class passed.", "Un conte unique."}};
    EXPECT_EQ(removeProfane(pairs), 2);
    EXPECT_EQ(pairs.at(0).source, "The class passed.");
}

TEST(Sentences, SplitWhereAReaderWould)
{
    const auto split = [](std::string_view text) {
        std::vector<std::string> sentences;
        for (const Sentence& sentence : splitSentences(text))
            sentences.push_back(fmt::format("{}", fmt::join(sentence, " ")));
        return fmt::format("{}", fmt::join(sentences, " | "));
    };
    EXPECT_EQ(split("no full stop"), "no full stop");
    EXPECT_EQ(split("I’m 5.5 ft. Love it!!! (Really.) Yes"), "I'm 5.5 ft . | Love it !!! | ( Really . ) | Yes");
    EXPECT_EQ(split("Mr. Li, i.e. me.it fits"), "Mr . Li , i . e . me . | it fits");
    EXPECT_EQ(split("one\r\n\r\ntwo"), "one | two");
    EXPECT_EQ(split("..."), "...");
    EXPECT_EQ(split(" \n"), "");
}

TEST(Documents, TheHeaderIsFoundBelowATitleWithAnySeparatorAndCase)
{
    const DocumentsFile file = parseDocuments(
        "Reviews, 2019\n\nid;Review Text;RECOMMENDED\r\n1;\"Good; very\ngood\";1\n;;\n2;Bad;0\n3;;1\n4;No label\n",
        "review text", "recommended");
    EXPECT_THAT(file.labels, ElementsAre("not recommended", "recommended"));
    ASSERT_EQ(file.documents.size(), 2U);
    EXPECT_EQ(file.documents[0].text, "Good; very\ngood");
    EXPECT_EQ(file.documents[0].label, 1);
    EXPECT_EQ(file.documents[1].label, 0);
    EXPECT_EQ(file.incompleteRows, 2);
    EXPECT_THAT(parseDocuments("t\tl\na\tSport\nb\tart\nc\tsport\n", "t", "l").labels, ElementsAre("art", "Sport"));
}

TEST(Documents, RefusalsNameTheCause)
{
    EXPECT_THAT(refusal([] { parseDocuments("body,stars\nx,1\n", "text", "stars"); }), HasSubstr("are body, stars"));
    EXPECT_THAT(refusal([] { parseDocuments("t,l\nx,1\ny,1\n", "t", "l"); }), HasSubstr("but has 1"));
    EXPECT_THAT(refusal([] { parseDocuments("\n", "t", "l"); }), HasSubstr("empty"));
}

} // namespace attnlab::test
