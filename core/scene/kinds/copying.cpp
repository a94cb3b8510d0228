#include "core/scene/kinds/copying.h"

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/text/pairs.h"

namespace attnlab {

std::string randomWordsTwice(const Tokenizer& tokenizer, std::uint64_t seed)
{
    constexpr int count = 12;
    constexpr int commonPieces = 12000; // later ones are mostly parts of words
    std::vector<std::string> words;
    for (int id = 0; id < std::min(tokenizer.size(), commonPieces); ++id)
        if (const std::string word = tokenizer.spelt(id);
            word.size() >= 6 && word.size() <= 9 && word[0] == ' ' &&
            word.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1) == std::string::npos)
            words.push_back(word);
    Random(seed).shuffle(words);
    std::string once;
    int taken = 0;
    for (auto word = words.begin(); word != words.end() && taken < count; ++word)
        if (std::vector<SentencePair> alone{{*word, *word}};
            removeProfane(alone) == 0 && tokenizer.encodeBare(*word).size() == 1) {
            once += *word;
            ++taken;
        }
    if (taken < count)
        refuse("this model knows too few whole words");
    return "." + once + once; // many heads rest on the first token, so it is none of the words
}

std::optional<Copying> copyingIn(const Network<float>& network, const TransformerRun& run)
{
    constexpr int shortest = 5;
    const std::vector<int>& ids = run.input;
    for (int first = sizeOf(ids) % 2; first <= 2 && network.encoder.layers.empty(); first += 2) {
        const int length = (sizeOf(ids) - first) / 2;
        if (length < shortest || !std::equal(ids.end() - length, ids.end(), ids.begin() + first))
            continue;
        const FloatMatrix logits = network.logitsOfStream(
            Part::Decoder, run.state.streams.at(Part::Decoder).back().span().middleRows(first, 2 * length));
        const auto foreseen = [&](int row) { return argMax(logits.row(row)) == ids[first + row + 1] ? 1 : 0; };
        Copying copying{length - 1};
        for (int row = 0; row + 1 < length; ++row) {
            copying.firstTime += foreseen(row);
            copying.secondTime += foreseen(length + row);
        }
        return copying;
    }
    return std::nullopt;
}

} // namespace attnlab
