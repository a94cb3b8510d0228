// Compiled for AVX512-BF16, under the same rule as variant.cpp.

#include "core/kernels/tiled_product.h"

#include <Eigen/Core>
#include <immintrin.h>

// A bfloat16 is the upper half of a float. Two that are neighbours along the product's depth go into the space of
// one float, and one instruction multiplies such pairs and adds both products: the same tiles, half as deep.

namespace attnlab::ATTNLAB_VARIANT {
namespace {

Packet<float> multiplyAddPairs(Packet<float> a, Packet<float> b, Packet<float> sum)
{
    return _mm512_dpbf16_ps(sum, reinterpret_cast<__m512bh>(a), reinterpret_cast<__m512bh>(b));
}

/// Up to 16 numbers from (row, col) on, with zeros for what lies outside the matrix.
__m512 loadPadded(MatrixSpan<const float> from, int row, int col)
{
    const bool inside = row < from.rows && col < from.cols;
    return inside ? loadSome(from.data + row * from.stride + col, from.cols - col) : Packet<float>{};
}

/// Pairs each number with its neighbour in the next column, or in the next row.
MatrixSpan<const float> paired(MatrixSpan<const float> from, bool alongRow, Scratch use)
{
    const int rows = alongRow ? from.rows : (from.rows + 1) / 2;
    const int cols = alongRow ? (from.cols + 1) / 2 : from.cols;
    const std::ptrdiff_t stride = (cols + lanes<float> - 1) / lanes<float> * lanes<float>;
    auto* storage = static_cast<float*>(threadScratch(use, rows * stride * sizeof(float)));
    const __m512i interleave = _mm512_set_epi16(31, 15, 30, 14, 29, 13, 28, 12, 27, 11, 26, 10, 25, 9, 24, 8, 23, 7, 22,
                                                6, 21, 5, 20, 4, 19, 3, 18, 2, 17, 1, 16, 0);
    for (int r = 0; r < rows; ++r)
        for (int c = 0; c < cols; c += lanes<float>) {
            const __m512 first = alongRow ? loadPadded(from, r, 2 * c) : loadPadded(from, 2 * r, c);
            const __m512 second = alongRow ? loadPadded(from, r, 2 * c + lanes<float>) : loadPadded(from, 2 * r + 1, c);
            const auto halves = reinterpret_cast<__m512i>(_mm512_cvtne2ps_pbh(second, first));
            _mm512_storeu_si512(storage + r * stride + c,
                                alongRow ? halves : _mm512_permutexvar_epi16(interleave, halves));
        }
    return {storage, rows, cols, stride};
}

} // namespace

void multiplyAddRough(MatrixSpan<const float> left, MatrixSpan<const float> right, MatrixSpan<float> out,
                      Transpose transpose, float factor)
{
    if (left.rows == 0 || left.cols == 0)
        return;
    TiledProduct<float, multiplyAddPairs>::run(paired(left, transpose != Transpose::Left, Scratch::LeftPairs),
                                               paired(right, transpose == Transpose::Right, Scratch::RightPairs), out,
                                               transpose, factor, true);
}

} // namespace attnlab::ATTNLAB_VARIANT
