#include "ui/figures/canvas/chips.h"
#include "ui/figures/language/language_figures.h"
#include "ui/figures/moment/figures.h"
#include "ui/figures/stage/stage_layout.h"
#include "ui/figures/variants/variant_figures.h"

namespace attnlab {
namespace {

void addTitle(Picture& picture, const Moment& moment, const QRectF& line, double em)
{
    const DrawingStyle& style = picture.style;
    const QString title = displayText(moment.sheet.title);
    const QString sentence = displayText(moment.sentence());
    picture.text("title", line, title, 1.12 * em, style.ink, Qt::AlignLeft, Face::Bold);
    const QRectF rest = line.adjusted(style.textWidth(title, 1.12 * em, Face::Bold) + 0.7 * em, 0, 0, 0);
    const double fitted = std::min(em, rest.width() / style.textWidth(sentence, 1));
    if (fitted >= style.legible(0.8 * em)) {
        picture.text("sentence", rest, sentence, fitted, style.ink, Qt::AlignLeft);
        return;
    }
    int pixels = static_cast<int>(style.legible(0.8 * em));
    while (pixels > style.leastWhole() && style.wrapped(sentence, rest.width(), pixels).size() > 2)
        --pixels;
    const QStringList lines = style.wrapped(sentence, rest.width(), pixels);
    const QRectF upper(rest.topLeft(), QSizeF(rest.width(), rest.height() / 2));
    picture.word("sentence", lines.size() > 1 ? upper : rest, lines.value(0), pixels, style.ink, Qt::AlignLeft);
    picture.word("sentence/2", upper.translated(0, upper.height()), lines.mid(1).join(' '), pixels, style.ink,
                 Qt::AlignLeft);
}

/// Takes its lines from the bottom of `area`.
void addFootnotes(Picture& picture, const Moment& moment, QRectF& area, double pixels)
{
    const DrawingStyle& style = picture.style;
    const Trace& trace = *moment.trace;
    const std::string& credit = trace.credit;
    const QString offer = trace.remedy && !moment.view.exported ? displayText(trace.remedy->name) : "";
    // A slide says where the numbers are from in its heading.
    for (const std::string* note : {&credit, &trace.notice})
        if (!note->empty() && (note != &credit || style.floor == 0)) {
            const double button =
                note == &credit || offer.isEmpty() ? 0 : style.textWidth(offer, pixels) + 1.2 * pixels;
            const double width = area.width() - 1.1 * button;
            const QStringList lines = style.wrapped(displayText(*note), width, pixels);
            const int last = std::min(note == &credit ? 1 : 3, sizeOf(lines) - 1);
            if (button > 0)
                addRemedy(picture, {area.right() - button, area.bottom() - 1.4 * pixels, button, 1.5 * pixels}, offer,
                          pixels);
            for (int i = last; i >= 0; --i) {
                area.setBottom(area.bottom() - (i == last ? 1.5 : 1.2) * pixels);
                picture.text(fmt::format("footnote/{}/{}", i, *note), {area.bottomLeft(), QSizeF(width, 1.7 * pixels)},
                             i == last ? lines.mid(i).join(' ') : lines[i], pixels,
                             note == &credit ? style.muted : style.warning, Qt::AlignLeft);
            }
        }
}

Picture overviewWithChoices(const DrawingStyle& style, const Moment& moment, const QSizeF& size, double em)
{
    const double pixels = std::max(style.legible(13), 0.66 * em);
    QRectF area = QRectF({}, size).adjusted(0.8 * em, 0.5 * em, -0.8 * em, -0.3 * em);
    Picture picture{style};
    addFootnotes(picture, moment, area, std::max(style.legible(12), 0.6 * em));
    if (moment.trace->picture) {
        const double side = std::min(area.height() + 3 * em, 0.55 * size.width());
        picture.place(patchesFigure(style, moment, {side, area.bottom()}), {}, "picture/");
        picture.place(layersFigure(style, moment, {size.width() - side, area.height() - 2 * pixels}),
                      {side, 2 * pixels});
        picture.whole("overview", {side, area.top(), size.width() - side, 1.5 * pixels},
                      qsay("Choose a head; click again to open it."), pixels, style.muted);
        return picture;
    }
    ChipFlow flow(picture, area, pixels);
    flow.label(qsay("sort by"));
    for (int i = 0; const Term& order : headOrderTerms)
        flow.chip("order/" + order.name, displayText(order.label()),
                  static_cast<HeadOrder>(i++) == moment.view.sort.order,
                  Target::of(Target::Kind::Order, HeadSort::parse(order.name)));
    flow.label(qsay("scale"), 13);
    for (int i = 0; i < sizeOf(thumbnailTerms); ++i)
        flow.chip("scale/" + thumbnailTerms[i].name, displayText(thumbnailTerms[i].label()),
                  static_cast<Thumbnails>(i) == moment.view.thumbnails,
                  Target::of(Target::Kind::Scale, static_cast<Thumbnails>(i)));
    flow.label(qsay("Click a head to open it."));
    picture.place(overviewFigure(style, moment, {size.width(), area.bottom() - flow.bottom()}), {0, flow.bottom()});
    return picture;
}

void addLanes(Picture& picture, BlockMarks& blocks, const Moment& moment, const StageLayout& layout)
{
    // Where even strips do not fit, small type beats overlaps.
    picture.style.floor = std::min(picture.style.floor, layout.em);
    picture.firstRow = layout.firstRow;
    picture.scrolls = layout.rowCount < sizeOf(moment.panel().keyLabels);
    const StageCanvas canvas{picture, blocks, moment, layout};
    addKeyRows(canvas);
    addFoot(canvas);
    if (moment.scoreIsOpen()) {
        blocks.addFrames();
        addOpenedScore(canvas);
    }
}

} // namespace

Picture stageFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    Picture picture{style};
    const double em =
        std::max(1.1 * style.floor, std::min(size.width() / 40, size.height() / (moment.fillsWindow() ? 24 : 27)));
    QRectF area = QRectF({}, size).adjusted(0.8 * em, 0.35 * em, -0.8 * em, -0.3 * em);
    if (!moment.hasSteps())
        return problemFigure(style, moment, size, em);
    if (moment.view.overview && moment.isLayered())
        return overviewWithChoices(style, moment, size, em);
    if (!style.onSlide) {
        addTitle(picture, moment, topLine(area, 1.9 * em), em);
        area.setTop(area.top() + 2.1 * em);
    }
    addFootnotes(picture, moment, area, std::max(style.legible(12), 0.6 * em));

    if (moment.fillsWindow()) {
        (moment.isOnMap() ? addModelMap : moment.sheet.cost ? addCostTable : addTokenizing)(picture, moment, area);
        return picture;
    }
    const double smallestEm = std::max(style.legible(13), 0.6 * em);
    BlockMarks blocks(picture, moment);
    if (moment.board() != nullptr) {
        const double wordEm = style.legible(0.85 * em);
        const QRectF board = area.adjusted(0, 0, 0, moment.showsOutput() ? -2 * wordEm : 0);
        addBoard(picture, blocks, moment, board, smallestEm);
        addOutputWords(
            picture, moment,
            {board.left() + 4.6 * wordEm, board.bottom() + 0.2 * wordEm, board.width() - 4.6 * wordEm, 1.65 * wordEm},
            wordEm, board.center().y());
    } else if (moment.panel().tiling) {
        addTileRows(picture, blocks, moment, area);
    } else {
        addLanes(picture, blocks, moment, StageLayout(style, moment, area, smallestEm));
    }
    blocks.addFrames();
    blocks.addLens(area, smallestEm);
    picture.style = style;
    return picture;
}

} // namespace attnlab
