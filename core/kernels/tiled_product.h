#pragma once

#include "core/kernels/packets.h"
#include "core/kernels/scratch.h"

#include <memory>

namespace attnlab::ATTNLAB_VARIANT {

/// A matrix product for the modest sizes of attention and of recurrent layers. Eigen's copies both operands into a
/// layout of its own on every call. This reads the left where it lies, and copies a block of the right at a time into
/// narrow panels that stay in the second-level cache.
template <class T, auto MultiplyAdd = multiplyAdd<Packet<T>>>
class TiledProduct {
public:
    /// out = factor·left·right, or out += that. The operands' shared size must not be 0.
    static void run(MatrixSpan<const T> left, MatrixSpan<const T> right, MatrixSpan<T> out, Transpose transpose,
                    T factor, bool adds)
    {
        const bool turned = transpose == Transpose::Left;
        const int depth = turned ? left.rows : left.cols;
        // Attention's scores come from a transposed right side, and should find room in the cache beside it.
        const int widest = transpose == Transpose::Right ? 256 : blockSize;
        const int blockCols = least(blockSize / least(depth, blockDepth), widest) / panelCols * panelCols;
        // Copying is not repaid by few rows, nor needed for an operand that is one panel or fits the first cache.
        const bool inPlace =
            transpose != Transpose::Right && out.cols % lanes<T> == 0 &&
            (out.rows <= tileRows || right.stride == panelCols || depth * right.stride * sizeof(T) <= 16384);
        T* const panels = inPlace ? nullptr : static_cast<T*>(threadScratch(Scratch::Panels, blockSize * sizeof(T)));
        Tile tile{.rowStep = turned ? 1 : left.stride,
                  .depthStep = turned ? left.stride : 1,
                  .rightStep = inPlace ? right.stride : panelCols,
                  .outStep = out.stride,
                  .factor = factor};
        for (int k = 0; k < depth; k += blockDepth)
            for (int c = 0; c < out.cols; c += blockCols) {
                tile.depth = least(blockDepth, depth - k);
                tile.adds = adds || k > 0;
                const int cols = least(blockCols, out.cols - c);
                if (transpose == Transpose::Right)
                    packTransposed({right.data + c * right.stride + k, cols, tile.depth, right.stride}, panels);
                else if (!inPlace)
                    pack({right.data + k * right.stride + c, tile.depth, cols, right.stride}, panels);
                for (int r = 0; r < out.rows; r += tileRows)
                    tileRow<tileRows>(least(tileRows, out.rows - r), cols, tile,
                                      left.data + r * tile.rowStep + k * tile.depthStep,
                                      inPlace ? right.data + k * right.stride + c : panels,
                                      inPlace ? panelCols : panelCols * tile.depth, out.data + r * out.stride + c);
            }
    }

private:
    // A tile's sums stay in registers: 24 of AVX-512's 32, or 12 of the 16 that the others have.
    static constexpr int tileRows = 6;
    static constexpr int tilePackets = packetBytes == 64 ? 4 : 2;
    static constexpr int panelCols = tilePackets * lanes<T>;
    static constexpr int blockDepth = 256;
    static constexpr int blockSize = (1 << 17) / sizeof(T);

    /// What the tiles of one block share. A step is the distance in memory to the next row or the next term.
    struct Tile {
        std::ptrdiff_t rowStep;
        std::ptrdiff_t depthStep;
        std::ptrdiff_t rightStep;
        std::ptrdiff_t outStep;
        T factor;
        int depth = 0;
        bool adds = false;
    };

    static void pack(MatrixSpan<const T> block, T* panels)
    {
        for (int k = 0; k < block.rows; ++k) {
            const T* from = block.data + k * block.stride;
            const T* ahead = k + 8 < block.rows ? from + 8 * block.stride : from;
            T* to = panels + k * panelCols;
            int c = 0;
            for (; c + panelCols <= block.cols; c += panelCols, to += block.rows * panelCols) {
                __builtin_prefetch(ahead + c);
                unrolled<tilePackets>([&](int p) { store(to + p * lanes<T>, load(from + c + p * lanes<T>)); });
            }
            for (; c < block.cols; c += lanes<T>, to += lanes<T>)
                store(to, loadSome(from + c, block.cols - c));
        }
    }

    [[gnu::flatten]] static void packTransposed(MatrixSpan<const T> block, T* panels)
    {
        for (int c = 0; c < block.rows; c += lanes<T>) {
            // A short square repeats its last row; those columns of a tile are never stored.
            std::array<const T*, lanes<T>> rows;
            unrolled<lanes<T>>([&](int i) { rows[i] = block.data + least(c + i, block.rows - 1) * block.stride; });
            const T* ahead = block.data + (c + 4 * lanes<T> <= block.rows ? c + 3 * lanes<T> : 0) * block.stride;
            T* to = panels + c / panelCols * block.cols * panelCols + c % panelCols;
            int k = 0;
            for (; k + lanes<T> <= block.cols; k += lanes<T>) {
                Eigen::Matrix<T, lanes<T>, lanes<T>> square;
                unrolled<lanes<T>>([&](int i) { store(&square(0, i), load(rows[i] + k)); });
                unrolled<lanes<T> / 2>([&](int i) { __builtin_prefetch(ahead + (k + 2 * i) * lanes<T>); });
                square.transposeInPlace();
                unrolled<lanes<T>>([&](int i) { store(to + (k + i) * panelCols, load(&square(0, i))); });
            }
            for (; k < block.cols; ++k)
                for (int i = 0; i < lanes<T>; ++i)
                    to[k * panelCols + i] = rows[i][k];
        }
    }

    /// The tiles of up to Rows rows, from left to right.
    template <int Rows>
    [[gnu::flatten, gnu::noinline]] static void tileRow(int rows, int cols, const Tile& tile, const T* left,
                                                        const T* right, int panelStep, T* out)
    {
        if constexpr (Rows > 1)
            if (rows < Rows)
                return tileRow<Rows - 1>(rows, cols, tile, left, right, panelStep, out);
        const Tile t = tile; // a copy, which no store can be thought to change
        for (int c = 0; c < cols; c += panelCols, right += panelStep)
            oneTile<Rows, tilePackets>(least(panelCols, cols - c), t, left, right, out + c);
    }

    template <int Rows, int Width>
    static void oneTile(int cols, const Tile& t, const T* left, const T* right, T* out)
    {
        if constexpr (Width > 1)
            if (cols <= (Width - 1) * lanes<T>)
                return oneTile<Rows, Width - 1>(cols, t, left, right, out);
        Packets<T, Rows * Width> sums{};
        // The results' memory arrives while they are summed.
        unrolled<Rows>([&](int r) { __builtin_prefetch(out + r * t.outStep + cols - 1); });
        const auto addTerms = [&](const T* column, const T* row) {
            unrolled<Rows>([&](int r) {
                const Packet<T> value = broadcast(column[r * t.rowStep]);
                unrolled<Width>([&](int p) {
                    Packet<T>& sum = sums[r * Width + p];
                    sum = MultiplyAdd(value, load(row + p * lanes<T>), sum);
                });
            });
        };
        int k = 0;
        // The usual layout has a loop of its own with fewer instructions, which counts on a core that runs two threads.
        if constexpr (Width == tilePackets && Rows == tileRows)
            if (t.depthStep == 1 && t.rightStep == panelCols)
#pragma GCC unroll 4
                for (; k < t.depth; ++k)
                    addTerms(left + k, right + k * panelCols);
        for (; k < t.depth; ++k, left += t.depthStep, right += t.rightStep)
            addTerms(left, right);

        const Packet<T> factor = broadcast(t.factor);
        if (cols == Width * lanes<T>) {
            unrolled<Rows * Width>([&](int i) {
                T* to = out + i / Width * t.outStep + i % Width * lanes<T>;
                store(to, multiplyAdd(factor, sums[i], t.adds ? load(to) : broadcast<T>(0)));
            });
            return;
        }
        std::array<T, Rows * Width * lanes<T>> spilled;
        unrolled<Rows * Width>([&](int i) { store(spilled.data() + i * lanes<T>, sums[i]); });
        for (int r = 0; r < Rows; ++r)
            storeShortRow(spilled.data() + r * Width * lanes<T>, cols, t.factor, t.adds, out + r * t.outStep);
    }

    [[gnu::noinline]] static void storeShortRow(const T* sums, int cols, T factor, bool adds, T* out)
    {
        for (int c = 0; c < cols; c += lanes<T>) {
            const Packet<T> before = loadSome(out + c, adds ? cols - c : 0);
            storeSome(out + c, multiplyAdd(broadcast(factor), load(sums + c), before), cols - c);
        }
    }
};

} // namespace attnlab::ATTNLAB_VARIANT
