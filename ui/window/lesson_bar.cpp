#include "ui/window/lesson_bar.h"

#include "ui/editors/controls.h"

#include <QtWidgets>

namespace attnlab {
namespace {

QString pageName(const Lesson& lesson, int index)
{
    const Page& page = lesson.pages[index];
    return QString::number(index + 1) + ". " + literalLabel(page.title.empty() ? page.scene.title : page.title);
}

} // namespace

LessonBar::LessonBar(Lecture& lecture, const QList<QAction*>& actions)
{
    setObjectName("settings");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QLabel* title = plainLabel({}, "heading");
    title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QToolButton* back = toolButton("‹ Page", [&lecture] { lecture.turn(-1); });
    QToolButton* on = toolButton("Page ›", [&lecture] { lecture.turn(1); });
    back->setAccessibleName("Previous page");
    on->setAccessibleName("Next page");
    QToolButton* pages = toolButton("pages");
    pages->setAccessibleName("Pages");
    QMenu* menu = &buttonMenu(pages);
    connect(menu, &QMenu::aboutToShow, this, [&lecture, menu] {
        menu->clear();
        for (int i = 0; i < sizeOf(lecture.lesson().pages); ++i) {
            QAction* action =
                menu->addAction(pageName(lecture.lesson(), i), &lecture, [&lecture, i] { lecture.turnTo(i); });
            action->setCheckable(true);
            action->setChecked(i == lecture.pageIndex());
        }
    });

    auto* line = new QHBoxLayout(this);
    line->setContentsMargins(10, 5, 10, 3);
    line->setSpacing(4);
    for (QToolButton* button : {back, pages, on})
        line->addWidget(button);
    line->addSpacing(8);
    line->addWidget(title, 1);
    line->addWidget(plainLabel("Press → to go on", "muted"));
    line->addSpacing(8);
    for (QAction* action : actions)
        line->addWidget(actionButton(action));

    connect(&lecture, &Lecture::changed, this, [=, &lecture] {
        const int index = lecture.pageIndex();
        const int count = sizeOf(lecture.lesson().pages);
        title->setText(displayText(lecture.lesson().title.empty() ? "Untitled lesson" : lecture.lesson().title));
        pages->setText(index == Lecture::noPage ? QStringLiteral("Back to a page ▾")
                                                : QStringLiteral("%1 of %2 ▾").arg(index + 1).arg(count));
        back->setEnabled(index > 0);
        on->setEnabled(index != Lecture::noPage && index + 1 < count);
    });
}

} // namespace attnlab
