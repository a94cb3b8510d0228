#include "ui/figures/canvas/axis_labels.h"
#include "ui/figures/moment/figures.h"

namespace attnlab {
namespace {

struct SamplingDrawing : Drawing {
    const Panel& panel;
    const Block& plain = moment.sheet.block("draw/plain");
    const Block& sums = moment.sheet.block("draw/sums");
    const Block& shares = moment.sheet.block(sums.from);
    QColor tone = style.colourOf(Role::Weight);

    bool knows(const Block& block) const { return moment.view.finished || moment.knows(block); }
    bool won(int row) const { return knows(sums) && row == sums.chosen; }

    /// The model's own probabilities as outlines, filled with the latest that sampling has made of them.
    void addBars(const QRectF& area) const
    {
        const Block& scaled = moment.sheet.block("draw/probabilities");
        const Block& tempered = moment.sheet.block("draw/tempered");
        const Block& now = knows(shares) ? shares : knows(scaled) ? scaled : knows(tempered) ? tempered : plain;
        const int rows = sizeOf(panel.keyLabels);
        const double pitch = std::min(area.height() / rows, 2 * em);
        const double pixels = std::min(em, pitch / 1.1);
        const double labels =
            std::clamp(widestWordEms(style, axisWords({.labels = panel.keyLabels}), Face::Bold) * pixels + 4, 2 * em,
                       0.4 * area.width());
        for (int row = 0; row < rows; ++row) {
            const QRectF line(area.left(), area.center().y() + (row - rows / 2.0) * pitch, area.width(), pitch);
            const QRectF track = line.adjusted(labels + 0.5 * em, 0.15 * pitch, -3.3 * em, -0.15 * pitch);
            const auto barOf = [&](const Block& block) {
                return QRectF(track.topLeft(), QSizeF(track.width() * block.numbers(row, 0), track.height()));
            };
            const bool cut = now.maskedAt(now.stage, row, 0);
            picture.whole(fmt::format("word/{}", row), {line.topLeft(), QSizeF(labels, pitch)},
                          displayText(panel.keyLabels[row]), pixels, cut ? style.muted : style.ink, Qt::AlignRight,
                          won(row) ? Face::Bold : Face::Sans);
            picture.box(fmt::format("bar/{}", row), barOf(now), style.tint(tone, won(row) ? 1 : 0.55));
            picture.box(fmt::format("plain/{}", row), barOf(plain), noColour, style.ink);
            picture.whole(fmt::format("number/{}", row), {QPointF(track.right(), line.top()), line.bottomRight()},
                          cut ? qsay("cut") : displayNumber(now.numbers(row, 0), shares.decimals), pixels,
                          cut ? style.muted : style.ink, Qt::AlignRight);
        }
    }

    /// The kept words' stretches from 0 to 1, and where r lands.
    void addRunningSum(const QRectF& track) const
    {
        picture.box("track", track, style.panel, style.rule);
        const int listed = sums.numbers.rows() - (moment.sheet.find("draw/before") != nullptr ? 2 : 1);
        const QRectF rest(QPointF(track.left() + track.width() * sums.numbers(listed, 0), track.top()),
                          track.bottomRight());
        if (const QString others = qsay("less likely tokens");
            knows(shares) && style.textWidth(others, style.legible(0.85 * em)) + em < rest.width())
            picture.text("others", rest, others, 0.85 * em, style.muted);
        for (int row = 0; row < sums.numbers.rows() && knows(shares); ++row) {
            const double share = shares.numbers(row, 0);
            const QRectF part(track.left() + track.width() * (sums.numbers(row, 0) - share), track.top(),
                              track.width() * share, track.height());
            const QString word = displayText(panel.keyLabels[row]);
            Mark& mark = picture.text(fmt::format("stretch/{}", row), part,
                                      style.textWidth(word, style.legible(0.9 * em)) + 4 < part.width() ? word : "",
                                      0.9 * em, won(row) ? style.paper : style.ink);
            mark.boxed(style.tint(tone, won(row) ? 1 : row % 2 == 0 ? 0.35 : 0.2), style.paper);
        }
        const QRectF under(track.left(), track.bottom(), track.width(), 1.3 * em);
        picture.text("zero", under, "0", 0.85 * em, style.muted, Qt::AlignLeft);
        picture.text("one", under, "1", 0.85 * em, style.muted, Qt::AlignRight);
        const bool offers = knows(sums) && !moment.view.exported;
        picture
            .whole("axis", under.adjusted(em, 0, -em, 0),
                   offers ? qsay("running sum; D draws again") : qsay("running sum"), 0.85 * em, style.muted)
            .target = offers ? Target::of(Target::Kind::Action, "draw") : Target();
        if (!knows(sums))
            return;
        const Block& number = moment.sheet.block("draw/number");
        const double x = track.left() + track.width() * number.numbers(0, 0);
        picture.arrow("r", {x, track.top() - 0.9 * em}, {x, track.top()}, style.ink, 0.14 * em);
        picture.whole("r/label",
                      {std::clamp(x - 2.6 * em, track.left(), track.right() - 5.2 * em), track.top() - 2.1 * em,
                       5.2 * em, 1.2 * em},
                      displayText("r = " + number.text(0, 0)), 0.9 * em, style.ink, Qt::AlignHCenter, Face::Bold);
    }
};

} // namespace

Picture samplingFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    Picture picture{style};
    if (moment.sheet.find("draw/sums") == nullptr)
        return picture;
    const Panel& panel = moment.sheet.panels.back();
    const double em = std::min(size.width() / 22, size.height() / (6.8 + 1.15 * std::max(sizeOf(panel.keyLabels), 5)));
    picture.style.floor = std::min(style.floor, 0.85 * em);
    const QRectF area = QRectF({}, size).adjusted(0.8 * em, 0.2 * em, -0.8 * em, -0.2 * em);
    const SamplingDrawing drawing{{picture, moment, em}, panel};
    const bool known = drawing.knows(drawing.plain);
    picture.whole("key", topLine(area, 1.3 * em),
                  known ? qsay("outline: the model’s probability; filled: now")
                        : qsay("The tokens appear when this step predicts."),
                  0.85 * em, style.muted);
    if (known)
        drawing.addBars(area.adjusted(0, 1.4 * em, 0, -5 * em));
    drawing.addRunningSum({area.left(), area.bottom() - 2.8 * em, area.width(), 1.5 * em});
    picture.style = style;
    return picture;
}

} // namespace attnlab
