#pragma once

#include <QHash>
#include <QThreadStorage>

#include <memory>

namespace attnlab {

/// Remembers the results of a pure function. Each thread has its own, so nothing is shared and nothing is locked.
template <class Key, class Value>
class Memo {
public:
    /// It starts afresh when it holds `most` results.
    explicit Memo(int most) : m_most(most) {}

    /// The key must hold everything that `make` depends on.
    template <class Make>
    Value get(const Key& key, Make make) const
    {
        QHash<Key, Value>& results = m_results.localData();
        if (const auto found = results.constFind(key); found != results.cend())
            return *found;
        if constexpr (requires { key.source; })
            results.removeIf([](typename QHash<Key, Value>::iterator entry) { return entry.key().source.expired(); });
        if (results.size() >= m_most)
            results.clear();
        return *results.insert(key, make());
    }

    void clear() const { m_results.localData().clear(); }

private:
    int m_most;
    mutable QThreadStorage<QHash<Key, Value>> m_results;
};

/// Names something derived from a shared object that never changes, without keeping that object alive.
struct DerivedKey {
    std::weak_ptr<const void> source;
    std::pair<int, int> variant;

    bool operator==(const DerivedKey& other) const
    {
        return variant == other.variant && !source.owner_before(other.source) && !other.source.owner_before(source);
    }
    friend std::size_t qHash(const DerivedKey& key, std::size_t seed)
    {
        return qHashMulti(seed, key.variant.first, key.variant.second);
    }
};

} // namespace attnlab
