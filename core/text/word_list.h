#pragma once

#include "core/text/sentences.h"

#include <unordered_map>

namespace attnlab {

/// A vocabulary of whole words that ignores letter case.
class WordList {
public:
    static constexpr int unknown = 0;

    /// At most `size` entries: the unknown word, then the commonest words. Unless the text is tiny, a word that
    /// occurs once is left out, so that training meets unknown words too.
    static WordList learn(const std::vector<std::vector<Sentence>>& documents, int size);

    /// One word a line, as bytes() returns them.
    explicit WordList(std::string bytes);
    const std::string& bytes() const { return m_bytes; }

    int size() const { return m_size; }
    int idOf(std::string_view word) const;

private:
    std::string m_bytes;
    std::unordered_map<std::string, int> m_ids;
    int m_size = 0;
};

} // namespace attnlab
