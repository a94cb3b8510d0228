#pragma once

#include "core/kernels/packets.h"

namespace attnlab::ATTNLAB_VARIANT {

struct PlainMultiplyAdd {
    template <class Packet>
    static Packet apply(Packet a, Packet b, Packet sum)
    {
        return simd::pmadd(a, b, sum);
    }
};

/// A matrix product for the modest sizes of attention and of recurrent layers. Eigen's copies both operands into a
/// layout of its own on every call. This reads the left where it lies, and copies a block of the right at a time into
/// narrow panels that stay in the second-level cache.
template <class T, class MultiplyAdd = PlainMultiplyAdd>
class TiledProduct {
public:
    /// out = factor·left·right, or out += that. The operands' shared size must not be 0.
    static void run(MatrixSpan<const T> left, MatrixSpan<const T> right, MatrixSpan<T> out, Transpose transpose,
                    T factor, bool adds)
    {
        const bool turned = transpose == Transpose::Left;
        const int depth = turned ? left.rows : left.cols;
        const int blockCols = blockSize / least(depth, blockDepth) / panelCols * panelCols;
        // Copying is not repaid by few rows, nor needed for an operand that is one panel or fits the first cache.
        const bool inPlace =
            transpose != Transpose::Right && out.cols % lanes<T> == 0 &&
            (out.rows <= tileRows || right.stride == panelCols || depth * right.stride * sizeof(T) <= 16384);
        T* const panels = inPlace ? nullptr : blockMemory();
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
    static constexpr int tilePackets = sizeof(Packet<T>) == 64 ? 4 : 2;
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

    static T* blockMemory()
    {
        thread_local Eigen::Array<T, Eigen::Dynamic, 1> memory(blockSize);
        return memory.data();
    }

    /// Where row k of column c goes in a block of this depth.
    static std::ptrdiff_t place(int k, int c, int depth)
    {
        return (c / panelCols * depth + k) * panelCols + c % panelCols;
    }

    static void pack(MatrixSpan<const T> block, T* panels)
    {
        for (int k = 0; k < block.rows; ++k) {
            const T* from = block.data + k * block.stride;
            const T* ahead = k + 8 < block.rows ? from + 8 * block.stride : from;
            T* to = panels + k * panelCols;
            int c = 0;
            for (; c + panelCols <= block.cols; c += panelCols, to += block.rows * panelCols) {
                simd::prefetch(ahead + c);
                unrolled<tilePackets>([&](int p) { simd::pstoreu(to + p * lanes<T>, load(from + c + p * lanes<T>)); });
            }
            for (; c < block.cols; c += lanes<T>, to += lanes<T>)
                simd::pstoreu(to, loadSome(from + c, block.cols - c));
        }
    }

    static void packTransposed(MatrixSpan<const T> block, T* panels)
    {
        const int wholeCols = block.cols / lanes<T> * lanes<T>;
        for (int c = 0; c < block.rows; c += lanes<T>) {
            // A short square repeats its last row; those columns of a tile are never stored.
            Eigen::Array<std::ptrdiff_t, lanes<T>, 1> starts;
            unrolled<lanes<T>>([&](int i) { starts[i] = least(c + i, block.rows - 1) * block.stride; });
            T* to = panels + place(0, c, block.cols);
            for (int k = 0; k < wholeCols; k += lanes<T>) {
                simd::PacketBlock<Packet<T>, lanes<T>> square;
                unrolled<lanes<T>>([&](int i) { square.packet[i] = load(block.data + starts[i] + k); });
                simd::ptranspose(square);
                unrolled<lanes<T>>([&](int i) { simd::pstoreu(to + (k + i) * panelCols, square.packet[i]); });
            }
            for (int k = wholeCols; k < block.cols; ++k)
                for (int i = 0; i < lanes<T>; ++i)
                    to[k * panelCols + i] = block.data[starts[i] + k];
        }
    }

    /// The tiles of up to Rows rows, from left to right.
    template <int Rows>
    static void tileRow(int rows, int cols, const Tile& tile, const T* left, const T* right, int panelStep, T* out)
    {
        if constexpr (Rows > 1)
            if (rows < Rows)
                return tileRow<Rows - 1>(rows, cols, tile, left, right, panelStep, out);
        for (int c = 0; c < cols; c += panelCols, right += panelStep)
            oneTile<Rows, tilePackets>(least(panelCols, cols - c), tile, left, right, out + c);
    }

    template <int Rows, int Packets>
    static void oneTile(int cols, const Tile& tile, const T* left, const T* right, T* out)
    {
        if constexpr (Packets > 1)
            if (cols <= (Packets - 1) * lanes<T>)
                return oneTile<Rows, Packets - 1>(cols, tile, left, right, out);
        const Tile t = tile; // a copy, which no store can be thought to change
        simd::PacketBlock<Packet<T>, Rows * Packets> sums;
        unrolled<Rows * Packets>([&](int i) { sums.packet[i] = broadcast<T>(0); });
        for (int k = 0; k < t.depth; ++k, left += t.depthStep, right += t.rightStep)
            unrolled<Rows>([&](int r) {
                const Packet<T> value = broadcast(left[r * t.rowStep]);
                unrolled<Packets>([&](int p) {
                    Packet<T>& sum = sums.packet[r * Packets + p];
                    sum = MultiplyAdd::apply(value, load(right + p * lanes<T>), sum);
                });
            });

        const Packet<T> factor = broadcast(t.factor);
        if (cols == Packets * lanes<T>) {
            unrolled<Rows * Packets>([&](int i) {
                T* to = out + i / Packets * t.outStep + i % Packets * lanes<T>;
                simd::pstoreu(to, simd::pmadd(factor, sums.packet[i], t.adds ? load(to) : broadcast<T>(0)));
            });
            return;
        }
        Eigen::Matrix<T, Rows * Packets * lanes<T>, 1> spilled;
        unrolled<Rows * Packets>([&](int i) { simd::pstoreu(spilled.data() + i * lanes<T>, sums.packet[i]); });
        for (int r = 0; r < Rows; ++r)
            storeShortRow(spilled.data() + r * Packets * lanes<T>, cols, t, out + r * t.outStep);
    }

    EIGEN_DONT_INLINE static void storeShortRow(const T* sums, int cols, const Tile& tile, T* out)
    {
        for (int c = 0; c < cols; c += lanes<T>) {
            const Packet<T> before = loadSome(out + c, tile.adds ? cols - c : 0);
            storeSome(out + c, simd::pmadd(broadcast(tile.factor), load(sums + c), before), cols - c);
        }
    }
};

} // namespace attnlab::ATTNLAB_VARIANT
