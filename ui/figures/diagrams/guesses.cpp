// What a model would answer: at its top, and at each depth on the way.
#include "ui/figures/moment/figures.h"

namespace attnlab {
namespace {

/// A word with its probability, over a bar of that length.
void addGuess(Picture& picture, const std::string& key, const QRectF& cell, const std::pair<std::string, double>& guess,
              double pixels, bool marked)
{
    const DrawingStyle& style = picture.style;
    const QColor tone = style.colourOf(Role::Weight);
    picture.box(key + "/track", cell, style.panel);
    picture.box(key + "/bar", {cell.topLeft(), QSizeF(cell.width() * guess.second, cell.height())},
                style.tint(marked ? tone : style.muted, 0.35));
    picture.whole(key, cell.adjusted(0.3 * pixels, 0, -2.4 * pixels, 0), displayText(guess.first, 22), pixels,
                  marked ? tone : style.ink, Qt::AlignLeft, marked ? Face::Bold : Face::Sans);
    picture.text(key + "/p", cell.adjusted(cell.width() - 2.4 * pixels, 0, -0.2 * pixels, 0),
                 displayNumber(guess.second, 2), pixels, style.ink, Qt::AlignRight);
}

Lens lensOf(const Moment& moment)
{
    static const Memo<DerivedKey, Lens> memo(64);
    return moment.sheet.lens ? memo.get({moment.trace, {moment.sheet.lens->row, 0}}, moment.sheet.lens->read) : Lens();
}

void addGuessRow(LabelledMatrix& table, const std::string& place, const std::pair<std::string, double>& guess)
{
    table.rows.push_back(place + ": " + guess.first);
    table.numbers.appendRows(Matrix{{guess.second}});
}

} // namespace

LabelledMatrix lensNumbers(const Moment& moment)
{
    const Lens lens = lensOf(moment);
    LabelledMatrix table{.numbers = Matrix(0, 1), .cols = {say("probability")}};
    for (int depth = 0; depth < sizeOf(lens.layers); ++depth) {
        const std::string place = depth == 0 ? say("input") : say("layer {layer}", depth);
        for (const auto& guess : lens.layers[depth].best)
            addGuessRow(table, place, guess);
        addGuessRow(table, say("{place}, the final answer", place),
                    {lens.layers.back().best[0].first, lens.answer[depth]});
    }
    return table;
}

LabelledMatrix likeliestNumbers(const Moment& moment)
{
    LabelledMatrix table{.numbers = Matrix(0, 1), .cols = {say("probability")}};
    for (const Guesses& guesses : moment.trace->filled)
        for (const auto& guess : guesses.best)
            addGuessRow(table, guesses.place, guess);
    return table;
}

QSize lensDesignSize(const Moment& moment)
{
    return {900, 150 + 36 * (moment.sheet.spine ? moment.sheet.spine->layers + 1 : 1)};
}

Picture lensFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    Picture picture{style};
    const Lens lens = lensOf(moment);
    if (lens.layers.empty())
        return picture;
    const int top = sizeOf(lens.layers) - 1;
    const double least = std::max(12.0, 0.8 * style.floor);
    const double pixels =
        std::floor(std::max(least, std::min(size.width() / 26, size.height() / (1.4 * (top + 1) + 4.6))));
    picture.style.floor = std::min(style.floor, pixels);
    const QRectF area = QRectF({}, size).adjusted(0.6 * pixels, 0.2 * pixels, -0.6 * pixels, -1.5 * pixels);
    // Where the layers do not all fit, every second or third is shown, counted from the top.
    const double room = area.height() - 2.8 * pixels;
    const int stride = static_cast<int>(std::ceil((top + 1) * 1.2 * pixels / std::max(room, 1.2 * pixels)));
    const int shown = top / stride + 1;
    const double pitch = std::min(room / shown, 2 * pixels);
    const double left = area.left() + 3 * pixels;
    const int ranks =
        std::clamp(static_cast<int>((area.right() - left) / (9 * pixels)) - 1, 1, sizeOf(lens.layers[top].best));
    const double width = (area.right() - left) / (ranks + 1);
    const std::string& answer = lens.layers[top].best[0].first;
    const auto cellAt = [&](double y, int column) {
        return QRectF(left + column * width + 2, y + 1, width - 4, pitch - 2);
    };
    picture.whole("title", topLine(area, 1.4 * pixels), displayText(say("Read off {place}", lens.layers[top].place)),
                  pixels, style.ink, Qt::AlignLeft, Face::Bold);
    double y = area.top() + 1.4 * pixels;
    picture.whole("depth", {area.left(), y, 2.7 * pixels, 1.3 * pixels}, qsay("layer"), pixels, style.muted,
                  Qt::AlignRight);
    picture.whole("likeliest", {left + 0.4 * pixels, y, ranks * width - pixels, 1.3 * pixels}, qsay("likeliest"),
                  pixels, style.muted, Qt::AlignLeft);
    picture.whole("answer", {left + ranks * width + 0.4 * pixels, y, width - 0.4 * pixels, 1.3 * pixels},
                  qsay("the final answer"), pixels, style.muted, Qt::AlignLeft);
    y += 1.4 * pixels;
    for (int depth = top % stride; depth <= top; depth += stride, y += pitch) {
        picture.whole(fmt::format("depth/{}", depth), {area.left(), y, 2.7 * pixels, pitch},
                      depth == 0 ? qsay("input") : QString::number(depth), pixels, style.muted, Qt::AlignRight);
        for (int rank = 0; rank < ranks; ++rank) {
            const auto& guess = lens.layers[depth].best[rank];
            addGuess(picture, fmt::format("{}/{}", depth, rank), cellAt(y, rank), guess, pixels, guess.first == answer);
        }
        addGuess(picture, fmt::format("{}/answer", depth), cellAt(y, ranks).adjusted(0.3 * pixels, 0, 0, 0),
                 {answer, lens.answer[depth]}, pixels, true);
    }
    picture.whole("key", {area.left(), y, area.width(), 1.4 * pixels},
                  qsay("Only the last layer was trained to be read so."), pixels, style.muted, Qt::AlignLeft);
    picture.style = style;
    return picture;
}

Picture likeliestFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    Picture picture{style};
    const std::vector<Guesses>& all = moment.trace->filled;
    const double pixels = std::max(style.legible(13), std::min(size.width() / 22, size.height() / 12));
    const int count = std::min(sizeOf(all), std::max(1, static_cast<int>(size.width() / (11 * pixels))));
    const double width = std::min((size.width() - pixels) / std::max(count, 1), 24 * pixels);
    const int ranks =
        std::min(all.empty() ? 0 : sizeOf(all[0].best), static_cast<int>(size.height() / (1.35 * pixels)) - 1);
    const double pitch = std::min(size.height() / (ranks + 1.2), 1.9 * pixels);
    for (int i = 0; i < count; ++i) {
        QRectF line((size.width() - count * width) / 2 + i * width + 3, (size.height() - (ranks + 1) * pitch) / 2,
                    width - 6, pitch - 3);
        const QString place = i + 1 == count && count < sizeOf(all)
                                  ? qsay("Likeliest {place}, 1 of {places}", displayText(all[i].place), all.size())
                                  : qsay("Likeliest {place}", displayText(all[i].place));
        picture.whole(fmt::format("place/{}", i), line, place, pixels, style.ink, Qt::AlignLeft, Face::Bold);
        for (int rank = 0; rank < ranks; ++rank)
            addGuess(picture, fmt::format("{}/{}", i, rank), line.translated(0, (rank + 1) * pitch), all[i].best[rank],
                     pixels, rank == 0);
    }
    return picture;
}

} // namespace attnlab
