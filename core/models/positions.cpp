#include "core/models/positions.h"

#include <cmath>

namespace attnlab {
namespace {

/// to += from, turned forwards if `direction` is 1 and back if it is −1.
template <class T>
void addTurned(const Rotary& rotary, MatrixSpan<const T> from, MatrixSpan<T> to, int width, int firstRow, int direction)
{
    for (int r = 0; r < from.rows; ++r)
        for (int pair = 0; pair < width / 2; ++pair) {
            const double angle = direction * rotary.angle(firstRow + r, pair, width);
            const auto cos = static_cast<T>(std::cos(angle));
            const auto sin = static_cast<T>(std::sin(angle));
            const auto [a, b] = rotary.columns(pair, width);
            for (int head = 0; head < from.cols; head += width) {
                to(r, head + a) += from(r, head + a) * cos - from(r, head + b) * sin;
                to(r, head + b) += from(r, head + a) * sin + from(r, head + b) * cos;
            }
        }
}

} // namespace

Matrix sinusoidalPositions(int first, int count, int width)
{
    Matrix positions(count, width);
    for (int c = 0; c < width; ++c) {
        const double wavelength = std::pow(10000, static_cast<double>(c - c % 2) / width);
        for (int r = 0; r < count; ++r)
            positions(r, c) = c % 2 == 0 ? std::sin((first + r) / wavelength) : std::cos((first + r) / wavelength);
    }
    return positions;
}

double Rotary::angle(int row, int pair, int width) const
{
    return (start + row) * std::pow(base, -2.0 * pair / width);
}

template <class T>
Variable<T> rotated(Tape<T>& tape, const Rotary& rotary, Variable<T> x, int headWidth, int firstRow)
{
    const MatrixSpan<T> y = tape.zeroed(x.rows(), x.cols());
    addTurned<T>(rotary, x.value, y, headWidth, firstRow, 1);
    return tape.record("rotate", {x}, y, [=](const Operation<T>& op) {
        addTurned<T>(rotary, op.output.gradient, op.inputs[0].gradient, headWidth, firstRow, -1);
    });
}

template Variable<float> rotated(Tape<float>&, const Rotary&, Variable<float>, int, int);
template Variable<double> rotated(Tape<double>&, const Rotary&, Variable<double>, int, int);

} // namespace attnlab
