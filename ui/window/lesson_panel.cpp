#include "ui/window/bars.h"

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

QLayout* buttonLine(const std::vector<QWidget*>& buttons)
{
    QLayout* line = hbox({}, 4);
    for (QWidget* button : buttons) {
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        line->addWidget(button);
    }
    return line;
}

class LessonPanel : public QFrame {
public:
    LessonPanel(Lecture& lecture, const std::function<void()>& save) : m_lecture(lecture)
    {
        setObjectName("page");
        for (const auto& [field, name] : {std::pair(m_title, "Lesson title"), std::pair(m_pageTitle, "Page title")})
            spoken(field, name, name)->setPlaceholderText(name);
        connect(m_pageTitle, &QLineEdit::textEdited, this, [&lecture](const QString& text) {
            lecture.editPage([&](Page& page) { page.title = text.toStdString(); });
        });
        m_caption->setPlaceholderText(
            "Caption. A field such as {weight #1 #2} or {output} takes its value from the scene.");
        m_pages->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        m_pages->setFocusPolicy(Qt::TabFocus);
        connect(
            m_pages, &QListWidget::currentRowChanged, &lecture, [&lecture](int row) { lecture.turnTo(row); },
            Qt::QueuedConnection);

        const auto mark = [&lecture](bool start) {
            if (const Moment& moment = *lecture.player().moment(); moment.hasSteps())
                lecture.editPage([&](Page& page) {
                    page.matrices = moment.view.walk == 1;
                    (start ? page.from : page.to.emplace()) = bookmarkAt(moment.walk(), lecture.player().position());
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

        QLayout* last = buttonLine({toolButton("Add this view as a page", [&lecture] { lecture.addPage(); }),
                                    toolButton("Save lesson", save)});
        setLayout(vbox({m_title,
                        {m_pages, 3},
                        buttonLine(order),
                        6,
                        m_pageTitle,
                        {m_caption, 3},
                        {m_notes, 2},
                        m_range,
                        buttonLine(range),
                        last},
                       6, {10, 8, 10, 8}));
        connect(&lecture, &Lecture::changed, this, &LessonPanel::refresh);
    }

private:
    QPlainTextEdit* pageText(const QString& name, std::string Page::*member)
    {
        auto* field = spoken(new QPlainTextEdit, name, name);
        field->setPlaceholderText(name);
        field->setTabChangesFocus(true);
        field->setMinimumHeight(40);
        connect(field, &QPlainTextEdit::textChanged, this, [this, field, member] {
            m_lecture.editPage([&](Page& page) { page.*member = field->toPlainText().toStdString(); });
        });
        return field;
    }

    void refresh()
    {
        const Page* page = m_lecture.page();
        const QSignalBlocker quiet(m_pages);
        m_pages->clear();
        for (int i = 0; i < sizeOf(m_lecture.lesson().pages); ++i)
            m_pages->addItem(displayText(m_lecture.lesson().pageName(i)));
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

    Lecture& m_lecture;
    QLineEdit* m_title = lineEdit({}, [this](const QString& text) { m_lecture.setTitle(text.toStdString()); });
    QListWidget* m_pages = spoken(new QListWidget, "Pages");
    QLineEdit* m_pageTitle = new QLineEdit;
    QPlainTextEdit* m_caption = pageText("Caption", &Page::caption);
    QPlainTextEdit* m_notes = pageText("Speaker’s notes", &Page::notes);
    QLabel* m_range = paragraph({}, "muted");
    QToolButton* m_undo = toolButton("Undo", [this] { m_lecture.undo(); });
    std::vector<QWidget*> m_needPage;
};

} // namespace

QWidget* lessonPanel(Lecture& lecture, const std::function<void()>& save)
{
    return new LessonPanel(lecture, save);
}

} // namespace attnlab
