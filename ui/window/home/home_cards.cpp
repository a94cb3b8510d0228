#include "core/models/model_library.h"
#include "ui/figures/canvas/picture.h"
#include "ui/figures/canvas/widget_style.h"
#include "ui/window/home/home.h"

namespace attnlab {
namespace {

void addCardHeatmap(Picture& picture, const Matrix& weights, double side)
{
    const double cell = side / std::max({weights.rows(), weights.cols(), 2});
    const QPointF corner((side - cell * weights.cols()) / 2, (side - cell * weights.rows()) / 2);
    for (int r = 0; r < weights.rows(); ++r)
        for (int c = 0; c < weights.cols(); ++c)
            picture.box({}, {corner + QPointF(c, r) * cell, QSizeF(cell, cell) * (cell > 5 ? 0.93 : 1.1)},
                        picture.style.weightColour(ColourMap::Cividis, weights(r, c)));
}

/// A lesson's picture stands above its title. Any other stands left of the title and the detail.
void drawCard(QListWidget& list, int row, const HomeEntry& entry, double em, const Matrix& weights = {})
{
    const DrawingStyle style = windowStyle();
    const QSize size = list.iconSize();
    const bool upright = size.width() < 3 * size.height();
    const QImage cover(":/covers/" + entry.cover + ".png");
    const QRectF frame(0, 0,
                       upright          ? size.width()
                       : entry.scene    ? size.height()
                       : cover.isNull() ? 0
                                        : 1.7 * size.height(),
                       size.height() - (upright ? 2.6 * em : 0));
    Picture picture{style};
    if (!frame.isEmpty() && weights.empty())
        picture.box({}, frame, cover.isNull() ? style.panel : Qt::white, style.rule, 3);
    if (!cover.isNull()) {
        QRectF fitted({}, QSizeF(cover.size()).scaled(frame.size() - QSizeF(8, 8), Qt::KeepAspectRatio));
        fitted.moveCenter(frame.center());
        picture.image({}, fitted,
                      cover.scaled((fitted.size() * list.devicePixelRatioF()).toSize(), Qt::IgnoreAspectRatio,
                                   Qt::SmoothTransformation),
                      Mark::Shape::Photo);
    }
    addCardHeatmap(picture, weights, size.height());
    if (entry.ticked) {
        const QPointF centre = frame.topRight() + QPointF(-0.9, 0.9) * em;
        picture.box({}, {centre - QPointF(0.7, 0.7) * em, QSizeF(1.4, 1.4) * em}, style.colourOf(Role::Context),
                    noColour, 0.7 * em);
        picture.path({},
                     QPolygonF({centre + QPointF(-0.35, 0) * em, centre + QPointF(-0.1, 0.27) * em,
                                centre + QPointF(0.36, -0.28) * em}),
                     noColour, style.paper, em / 6);
    }
    QRectF line = upright ? QRectF(0, frame.bottom() + 0.15 * em, size.width(), 1.2 * em)
                          : QRectF(QPointF(frame.right() + 0.8 * em, 0), QPointF(size.width(), 1.3 * em));
    if (!upright) {
        picture.text({}, line, entry.title, em, style.ink, Qt::AlignLeft, Face::Bold);
        line.translate(0, 1.2 * em);
    }
    double pixels = upright ? em : 0.9 * em;
    while (upright && pixels > 0.8 * em && style.wrapped(entry.title, line.width(), pixels).size() > 2)
        --pixels;
    const QStringList lines = style.wrapped(upright ? entry.title : entry.detail, line.width(), pixels);
    for (const QString& text : {lines.value(0), lines.mid(1).join(' ')}) {
        picture.whole({}, line, text, pixels, upright ? style.ink : style.muted, Qt::AlignLeft);
        line.translate(0, 1.2 * em);
    }
    QPixmap card(size * list.devicePixelRatioF());
    card.setDevicePixelRatio(list.devicePixelRatioF());
    card.fill(Qt::transparent);
    QPainter painter(&card);
    paintPicture(painter, picture);
    painter.end();
    QIcon icon(card);
    icon.addPixmap(card, QIcon::Selected);
    list.item(row)->setIcon(icon);
}

/// No model is downloaded for the sake of a card, and no pretrained one is read.
Work<Matrix> cardWeights(std::shared_ptr<const Scene> scene, Environment environment)
{
    if (!scene->imported.stacks().empty())
        co_return scene->imported.stacks()[0].matrices.back();
    if (const auto name = scene->setting<std::string>("weights");
        !name.empty() && environment.models != nullptr && environment.models->describe(name).served)
        co_return Matrix();
    const Trace trace = co_await evaluation(scene, environment);
    co_return trace.sites.empty() ? Matrix() : trace.sites[trace.mainSite].numbers.weights();
}

/// One example after another, from `row` on.
void drawExamples(QListWidget* list, Job* job, const std::shared_ptr<const HomeShelf>& shelf,
                  const Environment& environment, double em, int row)
{
    while (row < list->count() && !shelf->entries[row].scene)
        ++row;
    if (row == list->count())
        return;
    const auto draw = [=](const Matrix& weights) {
        drawCard(*list, row, shelf->entries[row], em, weights);
        drawExamples(list, job, shelf, environment, em, row + 1);
    };
    job->start([=] { return cardWeights(shelf->entries[row].scene, environment); }, draw,
               [=](const QString& /*cause*/) { draw({}); }, {});
}

} // namespace

QListWidget* cardList(const HomeShelf& shelf, const Environment& environment, int width, double em)
{
    constexpr int lessonsAcross = 7;
    auto* list = new QListWidget;
    const bool lessons = !shelf.heading.isEmpty();
    const QSize cell = lessons ? QSize(width / lessonsAcross, qRound(0.54 * width / lessonsAcross + 3.6 * em))
                               : QSize(width / 2, qRound(5 * em));
    list->setViewMode(QListView::IconMode);
    list->setMovement(QListView::Static);
    list->setResizeMode(QListView::Adjust);
    list->setGridSize(cell);
    list->setIconSize(cell - QSize(qRound(1.2 * em), qRound(em)));
    if (lessons) {
        list->setFixedHeight(cell.height() * ((sizeOf(shelf.entries) - 1) / lessonsAcross + 1) + 4);
        list->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    }
    for (int row = 0; row < sizeOf(shelf.entries); ++row) {
        (new QListWidgetItem(list))
            ->setData(Qt::AccessibleTextRole, shelf.entries[row].ticked
                                                  ? qsay("{lesson}, finished", shelf.entries[row].title)
                                                  : shelf.entries[row].title);
        drawCard(*list, row, shelf.entries[row], em);
    }
    auto* job = new Job;
    job->setParent(list);
    drawExamples(list, job, std::make_shared<const HomeShelf>(shelf), environment, em, 0);
    return list;
}

} // namespace attnlab
