#include "ui/window/bars/bars.h"

namespace attnlab {

QWidget* lessonBar(Lecture& lecture, const QList<QAction*>& actions)
{
    QLabel* title = plainLabel({}, "heading");
    title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    QToolButton* pages = spoken(toolButton("pages"), qsay("Pages"));
    QLabel* hint = plainLabel({}, "muted");
    Document& document = lecture.player().document();
    QToolButton* fetch =
        spoken(toolButton(qsay("Fetch the model to try it live…"), [&document] { document.fetchModel(); }),
               qsay("Fetch the model"), "fetch");
    QObject::connect(&document, &Document::stateChanged, fetch, [=, &document] {
        const bool offered = document.trace() && document.trace()->remedy && !document.trace()->missingModel.empty();
        fetch->setVisible(offered);
        hint->setVisible(!offered);
    });
    fillOnShow(buttonMenu(pages), [&lecture](QMenu& menu) {
        for (int i = 0; i < sizeOf(lecture.lesson().pages); ++i)
            addChecked(menu, literalLabel(lecture.lesson().pageName(i)), i == lecture.pageIndex(),
                       [&lecture, i] { lecture.turnTo(i); });
    });

    QWidget* bar = holding(hbox({pages, 8, {title, 1}, hint, fetch, 8}, 4, {10, 5, 10, 3}), "settings");
    bar->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    for (QAction* action : actions)
        bar->layout()->addWidget(actionButton(action));

    QObject::connect(&lecture, &Lecture::changed, bar, [=, &lecture] {
        const int index = lecture.pageIndex();
        const int count = sizeOf(lecture.lesson().pages);
        title->setText(displayText(lecture.lesson().title.empty() ? say("Untitled lesson") : lecture.lesson().title));
        pages->setText(index == Lecture::noPage ? qsay("Back to a page ▾")
                                                : qsay("Page {page} of {pages} ▾", index + 1, count));
        hint->setText(!lecture.quizIsOpen()                  ? qsay("Press → to go on")
                      : lecture.page()->quiz.choices.empty() ? qsay("Type your answer, or press → to see it")
                                                             : qsay("Press a letter, or → to see the answer"));
    });
    return bar;
}

} // namespace attnlab
