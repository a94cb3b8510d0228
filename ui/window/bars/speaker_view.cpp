#include "ui/export/build.h"
#include "ui/figures/canvas/widget_style.h"
#include "ui/figures/text/text_flow.h"
#include "ui/window/bars/bars.h"

namespace attnlab {
namespace {

/// What the laptop shows while the slide is on the projector.
class SpeakerView : public QWidget {
public:
    SpeakerView(Lecture& lecture, QWidget& slide) : m_lecture(lecture), m_slide(slide)
    {
        spoken(this, qsay("Speaker’s view"), "speaker");
        m_tick.setInterval(250);
        connect(&m_tick, &QTimer::timeout, this, &SpeakerView::mirror);
        connect(&lecture, &Lecture::changed, this, &SpeakerView::refresh);
        connect(&lecture.player(), &Player::moved, this, &SpeakerView::refresh);
    }

protected:
    void showEvent(QShowEvent* /*event*/) override
    {
        if (!m_start.isValid() || m_hidden.hasExpired(pauseThatEndsALecture))
            m_start.start();
        m_tick.start();
        refresh();
    }

    void hideEvent(QHideEvent* /*event*/) override
    {
        m_tick.stop();
        m_hidden.start();
    }

    /// A click on the clock starts it again, and one on the mirror is a click on the slide.
    void mousePressEvent(QMouseEvent* event) override
    {
        if (m_clock.contains(event->position()))
            m_start.start();
        if (!m_mirror.contains(event->position()))
            return;
        QWidget& screen = *m_slide.window();
        const QPointF place = (event->position() - m_mirror.topLeft()) * screen.width() / m_mirror.width();
        const QPointer<QWidget> under = screen.childAt(place.toPoint());
        for (const QEvent::Type type : {QEvent::MouseButtonPress, QEvent::MouseButtonRelease})
            if (under != nullptr) {
                QMouseEvent click(type, under->mapFrom(&screen, place), screen.mapToGlobal(place), event->button(),
                                  type == QEvent::MouseButtonPress ? event->buttons() : Qt::NoButton,
                                  event->modifiers());
                QCoreApplication::sendEvent(under, &click);
            }
    }

    void paintEvent(QPaintEvent* /*event*/) override
    {
        Picture picture{windowStyle()};
        const DrawingStyle& style = picture.style;
        const double em = std::min(width() / 62.0, height() / 30.0);
        const auto framed = [&](const QString& heading, const QImage& image, QPointF corner, double width) {
            picture.text({}, {corner, QSizeF(width, 1.5 * em)}, heading, em, style.muted, Qt::AlignLeft);
            const QRectF rect(corner + QPointF(0, 1.5 * em), QSizeF(width, width * 9 / 16));
            picture.box({}, rect.adjusted(-1, -1, 1, 1), style.panel, style.ghost);
            QRectF fitted({}, QSizeF(image.size()).scaled(rect.size(), Qt::KeepAspectRatio));
            fitted.moveCenter(rect.center());
            if (!image.isNull())
                picture.image({}, fitted, image, Mark::Shape::Photo);
            return rect;
        };
        const double wide = std::min(0.6 * width(), 1.1 * height());
        const QRectF now = framed(qsay("The class sees"), m_now, {em, 0.3 * em}, wide);
        m_mirror = {{}, QSizeF(m_now.size()).scaled(now.size(), Qt::KeepAspectRatio)};
        m_mirror.moveCenter(now.center());
        const QRectF next =
            framed(m_nextName, m_next, {now.right() + em, 0.3 * em}, std::min(width() - wide - 3 * em, 0.75 * wide));

        m_clock = {next.left(), next.bottom() + 0.5 * em, next.width(), 3 * em};
        picture.text({}, m_clock, QTime(0, 0).addMSecs(static_cast<int>(m_start.elapsed())).toString("H:mm:ss"),
                     2.4 * em, style.ink, Qt::AlignLeft, Face::Bold);
        picture.text({}, m_clock, QLocale().toString(QTime::currentTime(), "HH:mm"), 2.4 * em, style.muted,
                     Qt::AlignRight);
        addParagraph(picture, {}, {{{m_answer, Face::Bold}}}, m_clock.translated(0, 3.2 * em), qRound(1.4 * em),
                     style.colourOf(Role::Context));

        const QRectF room(QPointF(em, now.bottom() + 0.8 * em), QPointF(width() - em, height()));
        Picture notes{style};
        for (int pixels = qRound(1.7 * em); pixels > 0.7 * em; pixels -= 1 + pixels / 12) {
            notes.marks.clear();
            if (addParagraphs(notes, {}, m_notes, room, pixels, style.ink) <= room.bottom())
                break;
        }
        picture.place(notes, {});
        QPainter painter(this);
        painter.fillRect(rect(), style.paper);
        paintPicture(painter, picture);
    }

private:
    static constexpr int pauseThatEndsALecture = 20 * 60 * 1000;

    /// Not during an animation, whose frames come first.
    void mirror()
    {
        if (m_lecture.player().transition().fraction >= 1)
            m_now = m_slide.window()->grab().toImage();
        update();
    }

    void refresh()
    {
        if (!isVisible())
            return;
        const Document& document = m_lecture.player().document();
        const Page page = m_lecture.page() != nullptr ? *m_lecture.page() : Page();
        const CaptionSource source = captionSource(page, document.trace().get(), document.comparison().get());
        m_notes.clear();
        for (const QString& line : QString::fromStdString(page.notes).split('\n', Qt::SkipEmptyParts))
            m_notes.push_back(parseCaption(line.toStdString(), source));
        const QuizAnswer answer = page.hasQuiz() ? answerOf(page.quiz, source) : QuizAnswer();
        m_answer = !page.hasQuiz() ? ""
                                   : qsay("Answer: {answer}",
                                          answer.choice < 0
                                              ? displayText(answer.text)
                                              : displayText(choiceLetter(answer.choice)) + "  " +
                                                    plainText(parseMarkdown(page.quiz.choices[answer.choice], source)));
        drawNext();
        setAccessibleDescription(QStringList{plainText(m_notes), m_answer, m_nextName}.join('\n'));
        update();
    }

    /// What the next key press brings: a stage of this page, or the start of the next.
    void drawNext()
    {
        constexpr QSize size(960, 540);
        const Lesson& lesson = m_lecture.lesson();
        const int following = m_lecture.pageIndex() + 1;
        const auto show = [this](const QImage& image) {
            m_next = image;
            update();
        };
        const auto failed = [show](const QString& /*cause*/) { show({}); };
        if (const std::optional<std::pair<MomentPtr, Slide>> stage = m_lecture.comingStage()) {
            m_nextName = qsay("Next, on this page");
            m_job.start([frame = Frame{.moment = stage->first, .slide = stage->second},
                         size]() -> Work<QImage> { co_return renderImage(frame, {.size = slideDesign}, size); },
                        show, failed, {});
        } else if (m_lecture.page() != nullptr && following < sizeOf(lesson.pages)) {
            m_nextName = qsay("Next: {page}", displayText(lesson.pageName(following), 80));
            m_job.start([page = lesson.pages[following], environment = m_lecture.player().document().environment(),
                         size] { return pageImage(page, environment, size, false); },
                        show, failed, {});
        } else {
            m_nextName = qsay("This is the end.");
            m_job.cancel();
            show({});
        }
    }

    Lecture& m_lecture;
    QWidget& m_slide;
    QImage m_now;
    QImage m_next;
    QString m_nextName;
    MarkedText m_notes;
    QString m_answer;
    QRectF m_clock;
    QRectF m_mirror;
    QElapsedTimer m_start;
    QElapsedTimer m_hidden;
    QTimer m_tick;
    Job m_job;
};

} // namespace

QWidget* speakerView(Lecture& lecture, QWidget& slide)
{
    return new SpeakerView(lecture, slide);
}

} // namespace attnlab
