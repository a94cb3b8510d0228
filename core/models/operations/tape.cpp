#include "core/models/operations/tape.h"

namespace attnlab {

template <class T>
void Tape<T>::clear()
{
    for (auto& [name, gradient] : m_gradients)
        std::ranges::fill(gradient.values(), T{0});
    m_operations.clear();
    m_kept.clear();
    m_block = 0;
    m_used = 0;
}

template <class T>
MatrixSpan<T> Tape<T>::room(int rows, int cols)
{
    constexpr std::size_t cacheLine = 64; // the kernels read fastest from the start of one
    const std::size_t size = static_cast<std::size_t>(rows) * cols + cacheLine / sizeof(T);
    if (m_used > 0 && m_used + size > m_blocks[m_block].size()) {
        ++m_block;
        m_used = 0;
    }
    if (m_block == m_blocks.size())
        m_blocks.emplace_back(learns() ? 1U << 18U : 1U << 12U);
    if (size > m_blocks[m_block].size()) // nothing in this block is taken yet, so it may move
        m_blocks[m_block].resize(size);
    void* data = m_blocks[m_block].data() + m_used;
    std::size_t space = cacheLine;
    m_used += size;
    return {static_cast<T*>(std::align(cacheLine, 0, data, space)), rows, cols, cols};
}

template <class T>
MatrixSpan<T> Tape<T>::zeroed(int rows, int cols)
{
    const MatrixSpan<T> span = room(rows, cols);
    std::fill_n(span.data, static_cast<std::size_t>(rows) * cols, T{0});
    return span;
}

template <class T>
Variable<T> Tape<T>::withGradient(MatrixSpan<const T> value)
{
    return {value, learns() ? zeroed(value.rows, value.cols) : MatrixSpan<T>()};
}

template <class T>
Variable<T> Tape<T>::record(GradientForm form, std::vector<Variable<T>> inputs, MatrixSpan<const T> result,
                            std::function<void(const Operation<T>&)> backward)
{
    const Variable<T> output = withGradient(result);
    if (learns())
        m_operations.push_back({form, std::move(inputs), output, std::move(backward)});
    return output;
}

template <class T>
void Tape<T>::backward()
{
    for (; !m_operations.empty(); m_operations.pop_back())
        m_operations.back().backward(m_operations.back());
}

template class Tape<float>;
template class Tape<double>;

} // namespace attnlab
