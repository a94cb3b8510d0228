#include "core/training/tape.h"

namespace attnlab {

template <class T>
Tape<T>::Tape(BasicWeights<T>& weights) : m_weights(&weights), m_gradients(weights)
{
    clear();
}

template <class T>
void Tape<T>::clear()
{
    for (auto& [name, gradient] : m_gradients)
        std::fill(gradient.values().begin(), gradient.values().end(), T{0});
    m_records.clear();
    m_block = 0;
    m_used = 0;
}

template <class T>
Variable<T> Tape<T>::parameter(const std::string& name)
{
    return {m_weights->at(name).span(), m_gradients.at(name).span()};
}

template <class T>
MatrixSpan<T> Tape<T>::scratch(int rows, int cols)
{
    constexpr std::size_t usualBlockSize = std::size_t{1} << 18U;
    const std::size_t size = static_cast<std::size_t>(rows) * cols;
    if (m_used > 0 && m_used + size > m_blocks[m_block].size()) {
        ++m_block;
        m_used = 0;
    }
    if (m_block == m_blocks.size())
        m_blocks.emplace_back(usualBlockSize);
    if (size > m_blocks[m_block].size()) // nothing in this block is taken yet, so it may move
        m_blocks[m_block].resize(size);
    T* data = m_blocks[m_block].data() + m_used;
    m_used += size;
    std::fill_n(data, size, T{0});
    return {data, rows, cols, cols};
}

template <class T>
void Tape<T>::backward()
{
    for (; !m_records.empty(); m_records.pop_back())
        m_records.back()();
}

template class Tape<float>;
template class Tape<double>;

} // namespace attnlab
