#pragma once

#include <atomic>
#include <concepts>
#include <memory>

namespace attnlab {

/// An option that can tell whether anything has read it, so that a command can refuse a flag that would change nothing.
/// Copies share that knowledge, and copying an option is not reading it.
template <class T>
class Watched {
public:
    using WasRead = std::shared_ptr<std::atomic_bool>;

    Watched() = default;
    template <std::convertible_to<T> Value>
    requires(!std::same_as<Value, Watched>) Watched(Value value, WasRead wasRead = {})
        : m_value(std::move(value)), m_wasRead(std::move(wasRead))
    {
    }

    const T& operator*() const
    {
        if (m_wasRead)
            *m_wasRead = true;
        return m_value;
    }
    const T* operator->() const { return &**this; }
    operator const T&() const { return **this; }

    /// For code that checks or passes on the value, and does not act on it.
    const T& unread() const { return m_value; }

private:
    T m_value{};
    WasRead m_wasRead;
};

} // namespace attnlab
