#include "ui/figures/moment/figures.h"

namespace attnlab {

Picture beamFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    Picture picture{style};
    if (!moment.hasSteps() || moment.trace->beam.empty())
        return picture;
    const auto& beam = moment.trace->beam;
    const double em = std::max(style.legible(14), std::min(size.width() / 28, size.height() / 16));
    const QRectF area = QRectF({}, size).adjusted(0.6 * em, 1.7 * em, -0.6 * em, -1.6 * em);
    picture.text("key", {0, area.bottom() + 0.2 * em, size.width(), 1.3 * em},
                 qsay("log probability; dashed: dropped; bold: the winner"), std::max(style.legible(11), 0.8 * em),
                 style.muted);

    // A step's candidates appear when it predicts.
    const int reached =
        moment.view.finished ? sizeOf(*moment.trace->output) : wordsWritten(moment.walk(), moment.reached());
    const int columns = std::max(2, static_cast<int>(area.width() / (7.6 * em)));
    const int first = std::max(0, reached - columns);
    const int rows = std::min(static_cast<int>(area.height() / (1.55 * em)),
                              std::ranges::max(collect(beam, sizeOf<std::vector<BeamCandidate>>)));
    const QSizeF pitch(area.width() / columns, std::min(area.height() / std::max(rows, 1), 2.3 * em));
    const auto boxOf = [&](int t, int i) {
        return QRectF(area.left() + (t - first) * pitch.width() + 0.6 * em, area.top() + i * pitch.height(),
                      pitch.width() - 1.2 * em, std::min(pitch.height() - 3, 1.6 * em));
    };
    for (int t = first; t < std::min(first + columns, sizeOf(beam)); ++t) {
        picture.text(fmt::format("step/{}", t), boxOf(t, 0).translated(0, -1.6 * em), qsay("step {step}", t + 1),
                     0.9 * em, style.muted);
        if (t >= reached)
            picture.text(fmt::format("ghost/{}", t), boxOf(t, 0), "?", em, style.ghost);
        for (int i = 0; t < reached && i < std::min(rows, sizeOf(beam[t])); ++i) {
            const BeamCandidate& node = beam[t][i];
            const QRectF box = boxOf(t, i);
            const QColor tone = node.best ? style.colourOf(Role::Weight) : node.kept ? style.muted : style.ghost;
            const std::string key = fmt::format("{}/{}", t, i);
            if (const QRectF parent = boxOf(t - 1, node.parent); t > first && node.parent >= 0 && node.parent < rows)
                picture.line(key + "/link", {parent.right(), parent.center().y()}, {box.left(), box.center().y()}, tone,
                             node.best ? 2.2 : 1);
            picture.box(key, box, style.tint(tone, node.best ? 0.12 : 0), tone, 0.25 * em).dashed = !node.kept;
            const QString score = displayNumber(node.logProbability, 1);
            picture.whole(key + "/word",
                          box.adjusted(0.3 * em, 0, -style.textWidth(score, style.legible(0.85 * em)) - 0.5 * em, 0),
                          displayText(readablePiece(node.piece.text)), 0.95 * em, node.kept ? style.ink : style.muted,
                          Qt::AlignLeft, node.best ? Face::Bold : Face::Sans);
            picture.text(key + "/score", box.adjusted(0, 0, -0.3 * em, 0), score, 0.85 * em, style.muted,
                         Qt::AlignRight);
        }
    }
    return picture;
}

} // namespace attnlab
