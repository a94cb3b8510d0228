#include "core/models/transformer/stack.h"

#include "core/base/lists.h"
#include "core/models/operations/operations.h"
#include "core/models/operations/positions.h"

namespace attnlab {

template <class T>
Variable<T> Stack<T>::lookedUp(Tape<T>& tape, std::vector<int> ids) const
{
    if (bfloatTokens == nullptr)
        return gathered(tape, tokens, std::move(ids), tokenScale);
    const Affine<T> table = tokenMap();
    const MatrixSpan<T> rows = tape.room(sizeOf(ids), tokens.cols());
    for (int r = 0; r < rows.rows; ++r)
        for (int c = 0; c < rows.cols; ++c)
            rows(r, c) = table.weight(c, ids[r]) * tokenScale;
    return {rows};
}

template <class T>
Embedded<T> Stack<T>::embed(Tape<T>& tape, std::vector<int> ids, const std::vector<int>& places) const
{
    return placed(tape, lookedUp(tape, std::move(ids)), places, {});
}

template <class T>
Embedded<T> Stack<T>::embedPart(Tape<T>& tape, std::span<const int> ids, ConstSpan<T> pixels, int first,
                                int count) const
{
    std::vector<int> places;
    std::vector<int> segmentRows;
    for (int row = first; row < first + count; ++row) {
        const int skipped = padding < 0 ? 0 : static_cast<int>(std::ranges::count(ids.first(row), padding));
        places.push_back(ids[row] == padding ? padding : padding + 1 + row - skipped);
        if (segments.rows > 0)
            segmentRows.push_back(segments.rows > 1 && isAmong(separator, ids.first(row)) ? 1 : 0);
    }
    if (!patches)
        return placed(tape, lookedUp(tape, {ids.begin() + first, ids.begin() + first + count}), places, segmentRows);
    const MatrixSpan<T> rows = tape.room(count, tokens.cols());
    const int own = first == 0 ? 1 : 0;
    copyRows(tokens.value.middleRows(0, own), rows);
    if (count > own)
        patches->apply(pixels.middleRows(first + own - 1, count - own), rows.middleRows(own, count - own));
    return placed(tape, {rows}, places, segmentRows);
}

template <class T>
Embedded<T> Stack<T>::placed(Tape<T>& tape, Variable<T> words, const std::vector<int>& places,
                             const std::vector<int>& segmentRows) const
{
    Embedded<T> x{.words = words, .sum = words};
    if (addsPositions()) {
        const auto [first, last] = std::ranges::minmax(places);
        const BasicMatrix<T> waves(sinusoidalPositions(first, sinusoidal ? last + 1 - first : 0, tokens.cols()).span());
        const MatrixSpan<T> rows = tape.room(sizeOf(places), tokens.cols());
        for (int r = 0; r < rows.rows; ++r) {
            copyRows(sinusoidal ? waves.span().middleRows(places[r] - first, 1) : positions.middleRows(places[r], 1),
                     rows.middleRows(r, 1));
            if (!segmentRows.empty())
                addRows(segments.middleRows(segmentRows[r], 1), rows.middleRows(r, 1));
        }
        x.positions = {rows};
        x.sum = added(tape, x.words, x.positions);
    }
    x.stream = normFirst ? x.sum : normed(tape, norm, x.sum);
    return x;
}

template struct Stack<float>;
template struct Stack<double>;

} // namespace attnlab
