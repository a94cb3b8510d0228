#include "ui/window/bars/slide_view.h"

#include "ui/editors/controls.h"
#include "ui/editors/heatmap_view.h"
#include "ui/editors/picture_view.h"
#include "ui/editors/views.h"
#include "ui/experiments/experiment_window.h"

namespace attnlab {
namespace {

constexpr std::array zoomFactors{1.0, 1.25, 1.5, 2.0, 2.5, 3.0};

} // namespace

SlideView::SlideView(Lecture& lecture, MakeExperiment makeExperiment)
    : m_lecture(lecture), m_makeExperiment(std::move(makeExperiment)), m_page(new QWidget(this)),
      m_arithmetic(new PictureView(lecture.player(), arithmeticFigure, m_page)), m_spotlight(new QWidget(this)),
      m_answer(spoken(new QLineEdit(m_page), qsay("Your answer"), "answer"))
{
    m_answer->setPlaceholderText(qsay("Type it, then Enter"));
    m_answer->setMaxLength(80);
    connect(m_answer, &QLineEdit::returnPressed, this, [this] {
        m_lecture.setQuizState({true, -1, m_answer->text().trimmed()});
    });
    setObjectName("slide");
    setFocusPolicy(Qt::StrongFocus);
    m_arithmetic->setAccessibleName(qsay("Arithmetic"));
    m_spotlight->setObjectName("spotlight");
    m_spotlight->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_spotlight->hide();
    m_page->installEventFilter(this);
    m_spotlight->installEventFilter(this);
    m_mouseWatch.setInterval(16);
    connect(&m_mouseWatch, &QTimer::timeout, this, &SlideView::followMouse);
    connect(&lecture, &Lecture::changed, this, &SlideView::refresh);
    connect(&lecture.player(), &Player::moved, this, &SlideView::refresh);
}

QWidget* SlideView::keyTarget()
{
    if (!m_answer->isHidden())
        return m_answer;
    const auto stage = m_parts.find(FigureId::Steps);
    return stage != m_parts.end() && !stage->second->isHidden() ? stage->second : this;
}

void SlideView::refresh()
{
    followPage();
    if (!isVisible())
        return;
    const QSize pageSize = size() * zoomFactors.at(m_zoomSteps);
    const bool resized = m_page->size() != pageSize;
    const Slide slide = m_lecture.slide();
    const SlideLayout layout(windowStyle(), slide, *m_lecture.player().moment(), pageSize);
    m_page->setProperty(textFloorProperty, layout.style.floor);
    m_page->resize(pageSize);
    placeParts(layout);
    if (const auto wanted = std::pair(slide, layout.style.theme); resized || m_framed != wanted) {
        m_framed = wanted;
        m_frame = slideFrame(slide, layout);
        m_page->update();
        setAccessibleName(slide.title);
        setAccessibleDescription((slide.words.spoken() + "\n" + plainText({slide.caption})).trimmed());
    }
}

/// An experiment lives as long as its page is shown.
void SlideView::followPage()
{
    const Page* page = m_lecture.page();
    const std::pair wanted(m_lecture.pageIndex(), page != nullptr ? page->experiment : Experiment::None);
    if (std::exchange(m_experimentPage, wanted) == wanted)
        return;
    if (ExperimentWindow* old = std::exchange(m_experiment, nullptr)) {
        old->hide();
        old->deleteLater();
    }
    if (wanted.second != Experiment::None) {
        m_experiment = m_makeExperiment(wanted.second, m_page);
        m_experiment->embed();
    }
}

void SlideView::placeParts(const SlideLayout& layout)
{
    const QWidget* focus = window()->focusWidget();
    const bool hadKeys = focus == this || focus == keyTarget();
    std::map<QWidget*, QRect> places;
    if (m_experiment != nullptr) {
        const QString type = QStringLiteral("QWidget { font-size: %1px; }").arg(layout.style.floor);
        if (m_experiment->styleSheet() != type)
            m_experiment->setStyleSheet(type);
        places[m_experiment] = layout.scene;
    } else {
        for (const SlideLayout::Part& part : layout.parts)
            places[partView(*part.kind)] = part.rect;
        if (!layout.arithmetic.isEmpty())
            places[m_arithmetic] = layout.arithmetic;
    }
    const auto& marks = layout.words.picture.marks;
    if (const auto card = std::ranges::find(marks, "words/answer", &Mark::key);
        card != marks.end() && m_lecture.quizIsOpen()) {
        places[m_answer] = card->rect.toAlignedRect().adjusted(-2, -2, 2, 2);
        m_answer->setStyleSheet(QStringLiteral("font-size: %1px").arg(layout.words.pixels));
    } else {
        m_answer->clear();
    }
    for (QWidget* view : m_page->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (places.contains(view))
            view->setGeometry(places[view]);
        view->setVisible(places.contains(view));
    }
    if (hadKeys)
        keyTarget()->setFocus();
}

QWidget* SlideView::partView(const FigureKind& kind)
{
    QWidget*& view = m_parts[kind.id];
    if (view == nullptr) {
        Player& player = m_lecture.player();
        view = kind.id == FigureId::Steps     ? stageView(player)
               : kind.id == FigureId::Heatmap ? new HeatmapView(player)
                                              : sideFigureView(player, kind);
        view->setObjectName("slide " + view->objectName());
        view->setParent(m_page);
    }
    return view;
}

void SlideView::zoom(int steps)
{
    m_zoomSteps = steps == 0 ? 0 : std::clamp(m_zoomSteps + steps, 0, sizeOf(zoomFactors) - 1);
    refresh();
    followMouse();
}

void SlideView::setSpotlight(bool on)
{
    m_spotlight->setVisible(on);
    followMouse();
}

void SlideView::followMouse()
{
    const QPoint mouse = mapFromGlobal(QCursor::pos());
    const bool moved = std::exchange(m_mouse, mouse) != mouse && rect().contains(mouse);
    if (moved || sender() != &m_mouseWatch)
        pointAt(moved ? mouse : m_pointer);
    if (!isZoomed() && !hasSpotlight())
        m_mouseWatch.stop();
    else if (!m_mouseWatch.isActive())
        m_mouseWatch.start();
}

/// What is under the pointer stays there at every zoom, so that every part of the slide can be reached.
void SlideView::pointAt(QPoint point)
{
    m_pointer = {std::clamp(point.x(), 0, width()), std::clamp(point.y(), 0, height())};
    m_page->move(m_pointer * (1 - zoomFactors.at(m_zoomSteps)));
    m_spotlight->update();
}

void SlideView::paintSpotlight()
{
    QPainterPath shade;
    shade.addRect(rect());
    shade.addEllipse(QPointF(m_pointer), height() / 7.0, height() / 7.0);
    QPainter painter(m_spotlight);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillPath(shade, QColor(0, 0, 0, 150));
    painter.setPen(QPen(windowStyle().highlighter, 3));
    painter.drawEllipse(QPointF(m_pointer), height() / 7.0, height() / 7.0);
}

bool SlideView::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == m_page && event->type() == QEvent::MouseButtonPress)
        if (const Mark* choice = m_frame.markAt(static_cast<QMouseEvent*>(event)->position())) {
            m_lecture.setQuizState({true, choice->target.as<int>()});
            return true;
        }
    if (event->type() != QEvent::Paint)
        return false;
    if (watched == m_spotlight) {
        paintSpotlight();
    } else {
        QPainter painter(m_page);
        painter.fillRect(m_page->rect(), windowStyle().paper);
        paintPicture(painter, m_frame);
    }
    return true;
}

void SlideView::resizeEvent(QResizeEvent* /*event*/)
{
    m_spotlight->setGeometry(rect());
    refresh();
    pointAt(rect().center());
}

} // namespace attnlab
