#include "core/text/word_list.h"

#include "core/base/error.h"
#include "core/base/matrix.h"
#include "core/text/unicode.h"

#include <sstream>

namespace attnlab {

WordList WordList::learn(const std::vector<std::vector<Sentence>>& documents, int size)
{
    std::unordered_map<std::string, int> counts;
    for (const auto& document : documents)
        for (const Sentence& sentence : document)
            for (const std::string& word : sentence)
                ++counts[lowerCased(word)];

    constexpr int smallVocabulary = 200;
    const int fewestUses = sizeOf(counts) > smallVocabulary ? 2 : 1;
    std::vector<std::pair<int, std::string>> ranked;
    for (const auto& [word, count] : counts)
        if (count >= fewestUses)
            ranked.emplace_back(-count, word);
    std::sort(ranked.begin(), ranked.end());
    ranked.resize(std::min(sizeOf(ranked), size - 1));

    std::string bytes = "<unk>\n";
    for (const auto& entry : ranked)
        bytes += entry.second + '\n';
    return WordList(std::move(bytes));
}

WordList::WordList(std::string bytes) : m_bytes(std::move(bytes))
{
    std::istringstream lines(m_bytes);
    for (std::string word; std::getline(lines, word);)
        m_ids.emplace(word, m_size++);
    if (m_size == 0)
        refuse("is damaged: its vocabulary is empty");
}

int WordList::idOf(std::string_view word) const
{
    const auto found = m_ids.find(lowerCased(word));
    return found == m_ids.end() ? unknown : found->second;
}

} // namespace attnlab
