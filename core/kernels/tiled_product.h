#pragma once

// Compiled once per instruction set, under the same rule as variant.cpp: only Eigen and plain arithmetic.

#include "core/kernels/kernels.h"

#include <Eigen/Core>

namespace attnlab::ATTNLAB_VARIANT {

struct PlainMultiplyAdd {
    template <class Packet>
    static Packet apply(Packet a, Packet b, Packet sum)
    {
        return Eigen::internal::pmadd(a, b, sum);
    }
};

/// A matrix product for the modest sizes of recurrent layers. Eigen's copies both operands into a layout of its own
/// on every call; this copies one panel of the right operand at a time and reads the left where it lies.
template <class T, class MultiplyAdd = PlainMultiplyAdd>
class TiledProduct {
public:
    static bool suits(MatrixSpan<T> out) { return lanes > 1 && out.rows > 1 && out.cols >= panelCols; }

    /// out += factor·left·right
    static void add(MatrixSpan<const T> left, MatrixSpan<const T> right, MatrixSpan<T> out, Transpose transpose,
                    T factor)
    {
        const bool turned = transpose == Transpose::Left;
        const int depth = turned ? left.rows : left.cols;
        const std::ptrdiff_t rowStep = turned ? 1 : left.stride;
        const std::ptrdiff_t depthStep = turned ? left.stride : 1;
        Panel panel;
        for (int k = 0; k < depth; k += panelDepth) {
            const int count = least(panelDepth, depth - k);
            for (int c = 0; c < out.cols; c += panelCols) {
                const int cols = least(panelCols, out.cols - c);
                if (cols < panelCols)
                    panel.topRows(count).setZero();
                if (transpose == Transpose::Right)
                    packTransposed({right.data + c * right.stride + k, cols, count, right.stride}, panel);
                else
                    pack({right.data + k * right.stride + c, count, cols, right.stride}, panel);
                for (int r = 0; r < out.rows; r += tileRows)
                    addTile(left.data + r * rowStep + k * depthStep, rowStep, depthStep, count, panel, factor,
                            {out.data + r * out.stride + c, least(tileRows, out.rows - r), cols, out.stride});
            }
        }
    }

private:
    using Packet = typename Eigen::internal::packet_traits<T>::type;
    static constexpr int lanes = Eigen::internal::packet_traits<T>::size;
    // A tile's sums stay in registers: 24 of AVX-512's 32, or 12 of the 16 that the others have.
    static constexpr int tileRows = 6;
    static constexpr int tilePackets = sizeof(Packet) == 64 ? 4 : 2;
    static constexpr int panelCols = tilePackets * lanes;
    static constexpr int panelDepth = 128;
    using Panel = Eigen::Matrix<T, panelDepth, panelCols, Eigen::RowMajor>;
    using Row = Eigen::Matrix<T, 1, Eigen::Dynamic>;

    static int least(int a, int b) { return a < b ? a : b; }
    static Packet load(const T* from) { return Eigen::internal::ploadu<Packet>(from); }

    static void pack(MatrixSpan<const T> block, Panel& panel)
    {
        for (int k = 0; k < block.rows; ++k) {
            const T* from = block.data + k * block.stride;
            if (block.cols == panelCols)
                panel.row(k) = Eigen::Matrix<T, 1, panelCols>::Map(from);
            else
                panel.row(k).head(block.cols) = Row::Map(from, block.cols);
        }
    }

    static void packTransposed(MatrixSpan<const T> block, Panel& panel)
    {
        const int wholeRows = block.rows / lanes * lanes;
        const int wholeCols = block.cols / lanes * lanes;
        for (int c = 0; c < wholeRows; c += lanes)
            for (int k = 0; k < wholeCols; k += lanes) {
                Eigen::internal::PacketBlock<Packet, lanes> square;
                for (int i = 0; i < lanes; ++i)
                    square.packet[i] = load(block.data + (c + i) * block.stride + k);
                Eigen::internal::ptranspose(square);
                for (int i = 0; i < lanes; ++i)
                    Eigen::internal::pstoreu(&panel(k + i, c), square.packet[i]);
            }
        for (int c = 0; c < block.rows; ++c)
            for (int k = c < wholeRows ? wholeCols : 0; k < block.cols; ++k)
                panel(k, c) = block.data[c * block.stride + k];
    }

    static void addTile(const T* left, std::ptrdiff_t rowStep, std::ptrdiff_t depthStep, int depth, const Panel& panel,
                        T factor, MatrixSpan<T> out)
    {
        using Eigen::internal::pset1;
        // NOLINTBEGIN(modernize-avoid-c-arrays): std::array would drop the packets' alignment
        const T* rows[tileRows];
        Packet sums[tileRows][tilePackets];
        // NOLINTEND(modernize-avoid-c-arrays)
        for (int r = 0; r < tileRows; ++r) {
            rows[r] = left + least(r, out.rows - 1) * rowStep; // a short tile repeats its last row
            for (Packet& sum : sums[r])
                sum = pset1<Packet>(0);
        }
        for (int k = 0; k < depth; ++k)
            for (int r = 0; r < tileRows; ++r) {
                const Packet value = pset1<Packet>(rows[r][k * depthStep]);
                for (int p = 0; p < tilePackets; ++p)
                    sums[r][p] = MultiplyAdd::apply(value, load(panel.data() + k * panelCols + p * lanes), sums[r][p]);
            }
        Eigen::Matrix<T, tileRows, panelCols, Eigen::RowMajor> tile;
        for (int r = 0; r < tileRows; ++r)
            for (int p = 0; p < tilePackets; ++p)
                Eigen::internal::pstoreu(&tile(r, p * lanes), sums[r][p]);
        for (int r = 0; r < out.rows; ++r) {
            T* to = out.data + r * out.stride;
            if (out.cols == panelCols)
                Eigen::Matrix<T, 1, panelCols>::Map(to) += factor * tile.row(r);
            else
                Row::Map(to, out.cols) += factor * tile.row(r).head(out.cols);
        }
    }
};

} // namespace attnlab::ATTNLAB_VARIANT
