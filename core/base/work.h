#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

// Slow work is a coroutine that pauses every few milliseconds with `co_yield Progress{…}`, and calls other slow work
// with `co_await`. Whoever holds it chooses how it runs: to its end, on a thread, or in slices between frames.
// Destroying it cancels it.
//
// It starts only when it is advanced, so what it takes by reference must outlive it, as must a lambda's captures.
// GCC 12 destroys an aggregate twice if it is a temporary in a statement with co_await: give it a name first.

namespace attnlab {

struct Progress {
    int done = 0;
    int total = 0; ///< 0 if it is not known
};

/// What all work keeps between its slices, whatever it returns.
class WorkState {
public:
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void unhandled_exception() { m_failure = std::current_exception(); }
    std::suspend_always yield_value(Progress progress)
    {
        m_progress = progress;
        return {};
    }

protected:
    void rethrowFailure() const
    {
        if (m_failure)
            std::rethrow_exception(m_failure);
    }

private:
    template <class T>
    friend class Work;

    /// Runs to the next pause, here or in the work that this awaits. False at the end.
    bool advance()
    {
        do {
            if (m_awaited != nullptr && m_awaited->advance()) {
                m_progress = m_awaited->m_progress;
                return true;
            }
            m_awaited = nullptr;
            if (!m_coroutine.done())
                m_coroutine.resume();
        } while (m_awaited != nullptr);
        return !m_coroutine.done();
    }

    std::coroutine_handle<> m_coroutine;
    WorkState* m_awaited = nullptr;
    Progress m_progress;
    std::exception_ptr m_failure;
};

template <class T>
class WorkResult : public WorkState {
public:
    void return_value(T value) { m_value.emplace(std::move(value)); }
    T take()
    {
        rethrowFailure();
        return std::move(m_value).value();
    }

private:
    std::optional<T> m_value;
};

template <>
class WorkResult<void> : public WorkState {
public:
    void return_void() {}
    void take() const { rethrowFailure(); }
};

template <class T = void>
class [[nodiscard]] Work {
public:
    struct promise_type : WorkResult<T> {
        Work get_return_object() { return Work(*this); }
    };

    Work(Work&& other) noexcept : m_state(std::exchange(other.m_state, nullptr)) {}
    Work& operator=(Work other) noexcept
    {
        std::swap(m_state, other.m_state);
        return *this;
    }
    ~Work()
    {
        if (m_state != nullptr)
            m_state->m_coroutine.destroy();
    }

    /// Runs one slice, and says whether there is more to do. It never throws: finish() does.
    bool advance() { return m_state->advance(); }
    /// As of the latest pause.
    Progress progress() const { return m_state->m_progress; }
    /// Runs whatever is left, and returns the result or throws what the work threw. Call it once.
    T finish()
    {
        while (advance()) {
        }
        return m_state->take();
    }

    bool await_ready() const noexcept { return false; }
    template <class Promise>
    void await_suspend(std::coroutine_handle<Promise> waiting) noexcept
    {
        waiting.promise().m_awaited = m_state;
    }
    T await_resume() { return m_state->take(); }

private:
    explicit Work(promise_type& state) : m_state(&state)
    {
        state.m_coroutine = std::coroutine_handle<promise_type>::from_promise(state);
    }

    promise_type* m_state;
};

} // namespace attnlab
