#include "ui/window/lesson_panel.h"

#include "ui/editors/controls.h"

#include <QtWidgets>

namespace attnlab {
namespace {

QString placeName(const Walk& walk, int position)
{
    if (position == 0)
        return "the start";
    const Playhead playhead = playheadAt(walk, position);
    const Step& step = walk.steps[playhead.step];
    return displayText((step.number > 0 ? fmt::format("step {}, ", step.number) : "") +
                       step.stages[playhead.stage].name());
}

QHBoxLayout* buttonLine(const std::vector<QWidget*>& buttons)
{
    auto* line = new QHBoxLayout;
    line->setSpacing(4);
    for (QWidget* button : buttons) {
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        line->addWidget(button);
    }
    return line;
}

} // namespace

LessonPanel::LessonPanel(Lecture& lecture, const std::function<void()>& save)
    : m_lecture(lecture),
      m_title(lineEdit({}, [&lecture](const QString& text) { lecture.setTitle(text.toStdString()); })),
      m_pages(new QListWidget), m_pageTitle(new QLineEdit), m_caption(pageText("Caption", &Page::caption)),
      m_notes(pageText("Speaker’s notes", &Page::notes)), m_range(plainLabel({}, "muted")),
      m_undo(toolButton("Undo", [&lecture] { lecture.undo(); }))
{
    setObjectName("page");
    for (const auto& [field, name] : {std::pair(m_title, "Lesson title"), std::pair(m_pageTitle, "Page title")}) {
        field->setObjectName(name);
        field->setAccessibleName(name);
        field->setPlaceholderText(name);
    }
    connect(m_pageTitle, &QLineEdit::textEdited, this, [&lecture](const QString& text) {
        lecture.editPage([&](Page& page) { page.title = text.toStdString(); });
    });
    m_caption->setPlaceholderText(
        "Caption. A field such as {weight #1 #2} or {output} takes its value from the scene.");
    m_pages->setAccessibleName("Pages");
    m_pages->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_pages->setFocusPolicy(Qt::TabFocus);
    connect(
        m_pages, &QListWidget::currentRowChanged, &lecture, [&lecture](int row) { lecture.turnTo(row); },
        Qt::QueuedConnection);
    m_range->setWordWrap(true);

    const auto here = [&lecture] { return bookmarkAt(lecture.player().moment()->walk(), lecture.player().position()); };
    const auto mark = [&lecture, here](bool start) {
        if (!lecture.player().moment()->hasSteps())
            return;
        lecture.editPage([&](Page& page) {
            page.matrices = lecture.player().moment()->view.walk == 1;
            (start ? page.from : page.to.emplace()) = here();
        });
    };
    const std::vector<QWidget*> order{toolButton("Move up", [&lecture] { lecture.movePage(-1); }),
                                      toolButton("Move down", [&lecture] { lecture.movePage(1); }),
                                      toolButton("Remove", [&lecture] { lecture.removePage(); }), m_undo};
    const std::vector<QWidget*> range{toolButton("Start here", [mark] { mark(true); }),
                                      toolButton("End here", [mark] { mark(false); }),
                                      toolButton("Keep this view", [&lecture] { lecture.updatePage(); })};
    range[2]->setToolTip("The page takes the numbers and figures that are on screen");
    m_needPage = {order[0], order[1], order[2], range[0], range[1], range[2], m_pageTitle, m_caption, m_notes};

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(10, 8, 10, 8);
    column->setSpacing(6);
    column->addWidget(m_title);
    column->addWidget(m_pages, 3);
    column->addLayout(buttonLine(order));
    column->addSpacing(6);
    column->addWidget(m_pageTitle);
    column->addWidget(m_caption, 3);
    column->addWidget(m_notes, 2);
    column->addWidget(m_range);
    column->addLayout(buttonLine(range));
    column->addLayout(buttonLine(
        {toolButton("Add this view as a page", [&lecture] { lecture.addPage(); }), toolButton("Save lesson", save)}));
    connect(&lecture, &Lecture::changed, this, &LessonPanel::refresh);
}

QPlainTextEdit* LessonPanel::pageText(const QString& name, std::string Page::*member)
{
    auto* field = new QPlainTextEdit;
    field->setObjectName(name);
    field->setAccessibleName(name);
    field->setPlaceholderText(name);
    field->setTabChangesFocus(true);
    field->setMinimumHeight(40);
    connect(field, &QPlainTextEdit::textChanged, this, [this, field, member] {
        m_lecture.editPage([&](Page& page) { page.*member = field->toPlainText().toStdString(); });
    });
    return field;
}

void LessonPanel::refresh()
{
    const Page* page = m_lecture.page();
    const QSignalBlocker quiet(m_pages);
    m_pages->clear();
    for (const Page& listed : m_lecture.lesson().pages)
        m_pages->addItem(QString::number(m_pages->count() + 1) + ". " +
                         displayText(listed.title.empty() ? listed.scene.title : listed.title));
    m_pages->setCurrentRow(m_lecture.pageIndex());

    // A field that holds its text already keeps its cursor.
    const auto wordsOf = [&](std::string Page::*member) {
        return page != nullptr ? QString::fromStdString(page->*member) : QString();
    };
    for (const auto& [field, text] : {std::pair(m_title, QString::fromStdString(m_lecture.lesson().title)),
                                      std::pair(m_pageTitle, wordsOf(&Page::title))})
        if (field->text() != text) {
            field->setText(text);
            field->setCursorPosition(0);
        }
    for (const auto& [field, text] :
         {std::pair(m_caption, wordsOf(&Page::caption)), std::pair(m_notes, wordsOf(&Page::notes))})
        if (field->toPlainText() != text) {
            const QSignalBlocker quietField(field);
            field->setPlainText(text);
        }
    for (QWidget* widget : m_needPage)
        widget->setEnabled(page != nullptr);
    m_undo->setEnabled(m_lecture.canUndo());

    const Moment& moment = *m_lecture.player().moment();
    m_range->setText(page == nullptr ? "The open scene is not a page yet." : "");
    if (page != nullptr && moment.hasSteps()) {
        const auto [first, last] = page->range(moment.walk());
        m_range->setText(first == last ? "It shows " + placeName(moment.walk(), first) + "."
                                       : "It runs from " + placeName(moment.walk(), first) + " to " +
                                             placeName(moment.walk(), last) + ".");
    }
}

} // namespace attnlab
