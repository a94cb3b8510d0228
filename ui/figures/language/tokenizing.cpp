#include "core/base/names.h"
#include "ui/figures/language/language_figures.h"

namespace attnlab {
namespace {

constexpr double wordLineEms = 2.15;
constexpr double countEms = 2.6;

double chipWidth(const DrawingStyle& style, const std::string& token, double pixels)
{
    return std::max(style.textWidth(displayText(token), pixels) + 0.6 * pixels, 1.35 * pixels);
}

/// As its characters, which is when it is widest, so that nothing moves from merge to merge.
double wordEms(const CountedWord& word)
{
    return 1.6 * static_cast<double>(displayText(listed(word.tokens, "")).size());
}

void addWord(Picture& picture, const Tokenizing& state, int index, QPointF at, double right, double pixels)
{
    const DrawingStyle& style = picture.style;
    const CountedWord& word = state.words[index];
    if (!state.encodes) {
        picture.whole(fmt::format("word/{}/count", index), {at, QSizeF((countEms - 0.5) * pixels, 1.6 * pixels)},
                      QStringLiteral("%1 ×").arg(word.count), style.legible(0.85 * pixels), style.muted,
                      Qt::AlignRight);
        at.rx() += countEms * pixels;
    }
    std::size_t byte = 0;
    for (int i = 0, paired = 0; i < sizeOf(word.tokens); ++i, --paired) {
        const std::string& token = word.tokens[i];
        const QRectF chip(at, QSizeF(chipWidth(style, token, pixels), 1.6 * pixels));
        if (chip.right() > right)
            return;
        if (paired <= 0 && i + 1 < sizeOf(word.tokens) && state.pair == TokenPair(token, word.tokens[i + 1]))
            paired = 2;
        const bool unknown = state.unknown.contains(token);
        const QColor tone = unknown                 ? style.warning
                            : paired > 0            ? style.colourOf(Role::Score)
                            : token == state.joined ? style.colourOf(Role::Value)
                                                    : style.ghost;
        Mark& mark = picture.text(fmt::format("word/{}/{}", index, byte), chip, displayText(token), pixels,
                                  unknown ? style.warning : style.ink);
        mark.boxed(tone == style.ghost ? style.paper : style.tint(tone, 0.18), tone, 0.2 * pixels);
        mark.pen = tone == style.ghost ? 1 : 2;
        mark.dashed = unknown;
        at.rx() = chip.right() + 0.22 * pixels;
        byte += token.size();
    }
}

/// In as many columns as give the largest type.
void addWords(Picture& picture, const Tokenizing& state, QRectF area, double em)
{
    const DrawingStyle& style = picture.style;
    const int count = sizeOf(state.words);
    if (count == 0)
        return;
    const double widest = std::ranges::max(collect(state.words, wordEms)) + (state.encodes ? 0 : countEms) + 0.8;
    area.setBottom(area.bottom() - 1.5 * em);
    int columns = 1;
    const auto pixelsIn = [&](int across) {
        return std::min({area.width() / (across * widest),
                         area.height() / (wordLineEms * std::ceil(1.0 * count / across)), 2.2 * em});
    };
    while (columns < count && pixelsIn(columns + 1) > pixelsIn(columns))
        ++columns;
    const double pixels = std::floor(std::max(pixelsIn(columns), style.legible(13)));
    columns = std::clamp(static_cast<int>(area.width() / (widest * pixels)), 1, columns);
    const int rows =
        std::min((count + columns - 1) / columns, static_cast<int>(area.height() / (wordLineEms * pixels) + 0.01));
    const int shown = std::min(count, rows * columns);
    const double top = area.center().y() - rows * wordLineEms * pixels / 2 + 0.3 * pixels;
    const double left = std::max(area.left(), area.center().x() - columns * widest * pixels / 2);
    for (int i = 0; i < shown; ++i) {
        const int column = i / rows;
        addWord(picture, state, i, {left + column * widest * pixels, top + i % rows * wordLineEms * pixels},
                area.right(), pixels);
    }
    if (const int others = state.otherWords + count - shown; others > 0)
        picture.whole("words/others", {area.bottomLeft(), QSizeF(area.width(), 1.4 * em)},
                      qsay(plural("and {count} more word", "and {count} more words"), others), style.legible(0.9 * em),
                      style.muted);
}

/// Those around the one at work, in two lines at most.
void addMerges(Picture& picture, const Tokenizing& state, const QRectF& area, double em)
{
    const DrawingStyle& style = picture.style;
    const int count = sizeOf(state.merges);
    picture.whole("vocabulary", topLine(area, 1.4 * em),
                  qsay(plural("vocabulary: {characters} characters and {count} merge",
                              "vocabulary: {characters} characters and {count} merges"),
                       state.characters, count),
                  style.legible(0.9 * em), style.muted, Qt::AlignLeft);
    const auto textOf = [&](int i) {
        const auto& [left, right] = state.merges[i];
        return displayText(fmt::format("{}.  {} + {}", i + 1, shortened(left, 12), shortened(right, 12)));
    };
    const auto widthOf = [&](int i) { return style.textWidth(textOf(i), em) + 1.4 * em; };
    int first = std::max(state.merge, state.encodes ? 0 : count - 1);
    for (double room = 1.5 * area.width(); first > 0 && (room -= widthOf(first)) > 0;)
        --first;
    QPointF at(area.left(), area.top() + 1.6 * em);
    for (int i = std::max(first, 0); i < count; ++i) {
        if (at.x() + widthOf(i) > area.right())
            at = {area.left(), at.y() + 1.9 * em};
        if (at.y() + 1.6 * em > area.bottom())
            return;
        Mark& chip = picture.text(fmt::format("merge/{}", i), {at, QSizeF(widthOf(i) - 0.4 * em, 1.6 * em)}, textOf(i),
                                  em, style.ink);
        chip.boxed(i == state.merge ? style.tint(style.colourOf(Role::Value), 0.18) : style.panel,
                   i == state.merge ? style.colourOf(Role::Value) : noColour, 0.2 * em);
        at.rx() += widthOf(i);
    }
}

} // namespace

void addTokenizing(Picture& picture, const Moment& moment, const QRectF& area)
{
    const Tokenizing& state = moment.sheet.tokenizing[std::max(moment.stage(), 0)];
    const double em =
        std::floor(std::max({picture.style.floor, 13.0, std::min(area.width() / 44, area.height() / 20)}));
    const QRectF upper = area.adjusted(0, 0, 0, -5.4 * em);
    addWords(picture, state, upper.adjusted(0, 0, state.encodes ? 0 : -14 * em, 0), em);
    if (const Block* counts = moment.sheet.find("counts"); counts != nullptr && moment.stage() >= 0)
        addBarList(picture, moment,
                   {counts, qsay("the commonest pairs"), counts->numbers(0, 0), Role::Score, counts->colLabels[0]},
                   upper.adjusted(upper.width() - 13 * em, 0, 0, 0), em);
    addMerges(picture, state, {upper.bottomLeft(), area.bottomRight()}, em);
}

} // namespace attnlab
