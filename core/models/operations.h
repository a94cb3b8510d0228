#pragma once

#include "core/kernels/kernels.h"
#include "core/models/affine.h"
#include "core/models/tape.h"

// The small operations of a network, each with its backward function. They work on a batch, one example to a row.

namespace attnlab {

template <class T>
void copyRows(ConstSpan<T> from, MatrixSpan<T> to)
{
    for (int r = 0; r < from.rows; ++r)
        std::copy_n(from.row(r).data(), from.cols, to.row(r).data());
}

template <class T>
void addRows(ConstSpan<T> from, MatrixSpan<T> to)
{
    const auto addScaled = kernels<T>().addScaled;
    for (int r = 0; r < from.rows; ++r)
        addScaled(to.row(r).data(), from.row(r).data(), from.cols, 1);
}

/// Row i is table[rows[i]].
template <class T>
Variable<T> gathered(Tape<T>& tape, Variable<T> table, std::vector<int> rows)
{
    const MatrixSpan<T> y = tape.room(sizeOf(rows), table.cols());
    for (int r = 0; r < y.rows; ++r)
        copyRows(table.value.middleRows(rows[r], 1), y.middleRows(r, 1));
    return tape.record("gather", {table}, y, [rows = std::move(rows)](const Operation<T>& op) {
        for (int r = 0; r < sizeOf(rows); ++r)
            addRows(op.output.gradient.middleRows(r, 1), op.inputs[0].gradient.middleRows(rows[r], 1));
    });
}

/// The parts side by side or, with `down`, one above another.
template <class T>
Variable<T> joined(Tape<T>& tape, std::vector<Variable<T>> parts, bool down = false)
{
    const auto length = [down](const Variable<T>& part) { return down ? part.rows() : part.cols(); };
    const auto place = [=](MatrixSpan<T> whole, int first, const Variable<T>& part) {
        return down ? whole.middleRows(first, length(part)) : whole.middleCols(first, length(part));
    };
    int total = 0;
    for (const Variable<T>& part : parts)
        total += length(part);
    const MatrixSpan<T> y = down ? tape.room(total, parts[0].cols()) : tape.room(parts[0].rows(), total);
    for (int i = 0, first = 0; i < sizeOf(parts); first += length(parts[i++]))
        copyRows(parts[i].value, place(y, first, parts[i]));
    return tape.record(down ? "stack" : "join", std::move(parts), y, [=](const Operation<T>& op) {
        for (int i = 0, first = 0; i < sizeOf(op.inputs); first += length(op.inputs[i++]))
            addRows(place(op.output.gradient, first, op.inputs[i]), op.inputs[i].gradient);
    });
}

/// x·W + b. The map must last as long as the tape's operations.
template <class T>
Variable<T> mapped(Tape<T>& tape, const Affine<T>& map, Variable<T> x)
{
    const MatrixSpan<T> y = tape.room(x.rows(), map.outputs());
    map.forward(x.value, y);
    const Variable<T> bias{{map.bias.data(), 1, sizeOf(map.bias), sizeOf(map.bias)}, map.biasGradient};
    return tape.record("affine", {x, {map.weights, map.weightGradient}, bias}, y,
                       [&map](const Operation<T>& op) { map.backward(op.inputs[0], op.output.gradient); });
}

template <class T>
Variable<T> squashed(Tape<T>& tape, Variable<T> x)
{
    const MatrixSpan<T> y = tape.room(x.rows(), x.cols());
    copyRows(x.value, y);
    kernels<T>().tanh(y);
    return tape.record("tanh", {x}, y, [y](const Operation<T>& op) {
        const MatrixSpan<T> dx = op.inputs[0].gradient;
        const MatrixSpan<T> dy = op.output.gradient;
        for (int r = 0; r < y.rows; ++r)
#pragma omp simd
            for (int c = 0; c < y.cols; ++c)
                dx(r, c) += dy(r, c) * (1 - y(r, c) * y(r, c));
    });
}

} // namespace attnlab
