#include "ui/window/bars/page_list.h"

#include "ui/export/build.h"

namespace attnlab {

PageList::PageList(Environment environment, double lines) : m_environment(environment), m_lines(lines)
{
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    setWordWrap(true);
}

void PageList::showAsGrid()
{
    setViewMode(IconMode);
    setMovement(Static);
    setResizeMode(Adjust);
    setSpacing(6);
}

void PageList::showPages(std::vector<Page> pages, const QStringList& names)
{
    std::vector<QIcon> pictures(pages.size());
    for (int i = 0; i < sizeOf(pages); ++i) {
        if (const int old = i < sizeOf(m_pages) && m_pages[i] == pages[i] ? i : indexOf(m_pages, pages[i]); old >= 0)
            pictures[i] = m_pictures[old];
        if (i == count())
            addItem(QString());
        item(i)->setText(names[i]);
        if (!pictures[i].isNull()) // otherwise the old one stays until then, so that nothing moves
            item(i)->setIcon(pictures[i]);
    }
    while (count() > sizeOf(pages))
        delete takeItem(count() - 1);
    std::tie(m_pages, m_pictures) = std::pair(std::move(pages), std::move(pictures));
    drawNext();
}

void PageList::showLesson(const Lesson& lesson)
{
    QStringList names;
    for (int i = 0; i < sizeOf(lesson.pages); ++i)
        names << displayText(lesson.pageName(i));
    showPages(lesson.pages, names);
}

void PageList::showEvent(QShowEvent* event)
{
    QListWidget::showEvent(event);
    const int height = qRound(m_lines * fontMetrics().height());
    setIconSize({height * 16 / 9, height});
    if (viewMode() == IconMode)
        setGridSize(iconSize() + QSize(1, 3) * fontMetrics().height());
    drawNext();
    scrollToItem(currentItem()); // the rows have just grown
}

void PageList::drawNext()
{
    const int row = indexOf(m_pictures, true, &QIcon::isNull);
    if (row < 0 || !isVisible())
        return m_job.cancel();
    const auto show = [this, row](const QImage& image) {
        QPixmap picture = QPixmap::fromImage(image);
        QPainter(&picture).drawRect(picture.rect().adjusted(0, 0, -1, -1));
        picture.setDevicePixelRatio(devicePixelRatioF());
        m_pictures[row] = picture;
        m_pictures[row].addPixmap(picture, QIcon::Selected);
        item(row)->setIcon(m_pictures[row]);
        QMetaObject::invokeMethod(this, &PageList::drawNext, Qt::QueuedConnection);
    };
    const QSize size = iconSize() * devicePixelRatioF();
    QImage blank(size, QImage::Format_RGB32);
    blank.fill(Qt::white);
    for (int i = row; i < count(); ++i)
        if (item(i)->icon().isNull())
            item(i)->setIcon(QPixmap::fromImage(blank));
    m_job.start(
        [page = m_pages[row], environment = m_environment, size] { return pageImage(page, environment, size, true); },
        show, [=](const QString& /*cause*/) { show(blank); }, {});
}

} // namespace attnlab
