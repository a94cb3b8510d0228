#include "ui/window/bars/bars.h"
#include "ui/window/bars/page_list.h"

namespace attnlab {
namespace {

QString placeName(const Walk& walk, int position)
{
    if (position == 0)
        return qsay("the start");
    const Playhead playhead = playheadAt(walk, position);
    const Step& step = walk.steps[playhead.step];
    const std::string stage = step.stages[playhead.stage].label();
    return displayText(step.number > 0 ? say("step {step}, {stage}", step.number, stage) : stage);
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
    LessonPanel(Lecture& lecture, const BarCommands& commands) : m_lecture(lecture)
    {
        setObjectName("page");
        spoken(m_title, qsay("Lesson title"), "Lesson title")->setPlaceholderText(qsay("Lesson title"));
        setUpList();
        QToolButton* add = spoken(toolButton(qsay("Add ▾")), qsay("Add a page"), "Add a page");
        fillAddMenu(buttonMenu(add));
        fillPageMenu(buttonMenu(m_pageMenu));
        m_scene->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        m_range->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        QLayout* top = hbox({{m_title, 1}, actionButton(commands.undo), actionButton(commands.redo)}, 4);
        QLayout* pageButtons = buttonLine({add, m_pageMenu, m_figures});
        QWidget* form = pageForm(lecture);
        QLayout* foot =
            buttonLine({toolButton(qsay("Save lesson"), commands.saveLesson), actionButton(commands.exportLesson)});
        setLayout(vbox({top, m_pages, pageButtons, 4, {form, 5}, m_scene, m_range, foot}, 5, {10, 8, 10, 8}));
        connect(&lecture, &Lecture::changed, this, &LessonPanel::refresh);
    }

protected:
    /// The list is as high on a page with a timeline as on one without, so that the controls under it stay put.
    void resizeEvent(QResizeEvent* /*event*/) override { m_pages->setFixedHeight(window()->height() * 3 / 10); }

private:
    void setUpList()
    {
        m_pages->setFocusPolicy(Qt::TabFocus);
        m_pages->setDragDropMode(QAbstractItemView::InternalMove);
        m_pages->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(
            m_pages, &QListWidget::currentRowChanged, this,
            [this](int row) { row != m_lecture.pageIndex() ? m_lecture.turnTo(row) : void(); }, Qt::QueuedConnection);
        connect(
            m_pages->model(), &QAbstractItemModel::rowsMoved, this,
            [this](const QModelIndex&, int from, int, const QModelIndex&, int to) {
                m_lecture.turnTo(from);
                m_lecture.movePage((to > from ? to - 1 : to) - from);
            },
            Qt::QueuedConnection);
        connect(m_pages, &QWidget::customContextMenuRequested, this,
                [this] { m_pageMenu->findChild<QMenu*>()->popup(QCursor::pos()); });
    }

    void fillAddMenu(QMenu& menu)
    {
        m_addView = menu.addAction(qsay("This view of the scene") + withKeyNames("\tCtrl+M"), this,
                                   [this] { m_lecture.addPage(); });
        menu.addAction(qsay("Text, a picture or a quiz, without a scene"), this,
                       [this] { m_lecture.addPages({Page()}); });
        menu.addAction(qsay("A title page"), this, [this] { m_lecture.addPages({{.cover = true}}); });
        menu.addAction(qsay("Pages from another lesson…"), this, [this] {
            askForPages(window(), environment(), [this](const std::vector<Page>& pages) { m_lecture.addPages(pages); });
        });
    }

    void fillPageMenu(QMenu& menu)
    {
        menu.addAction(qsay("Duplicate"), this,
                       [this] { m_lecture.addPages({m_lecture.withLiveEdits().pages[m_lecture.pageIndex()]}); });
        menu.addAction(qsay("Move up"), this, [this] { m_lecture.movePage(-1); });
        menu.addAction(qsay("Move down"), this, [this] { m_lecture.movePage(1); });
        menu.addAction(qsay("Delete"), this, [this] { m_lecture.removePage(); });
        menu.addSeparator();
        const auto marking = [&](const QString& name, const std::function<void(Page&, const Bookmark&)>& set) {
            return menu.addAction(name, this, [this, set] {
                Player& player = m_lecture.player();
                const MomentPtr moment = player.moment();
                if (!moment->hasSteps())
                    return;
                m_lecture.editPage([&](Page& page) {
                    page.matrices = moment->view.walk == 1;
                    set(page, bookmarkAt(moment->walk(), player.position()));
                });
                player.adjust([&](Viewpoint& view) { view.pageEnd = m_lecture.page()->end(moment->walk()); }, false);
            });
        };
        m_needScene = {marking(qsay("Start at this stage"), [](Page& page, const Bookmark& here) { page.from = here; }),
                       marking(qsay("End at this stage"), [](Page& page, const Bookmark& here) { page.to = here; }),
                       marking(qsay("Let this stage stand for the page"),
                               [](Page& page, const Bookmark& here) { page.keyStage = here; }),
                       menu.addAction(qsay("Keep the numbers and figures that are on screen"), this,
                                      [this] { m_lecture.updatePage(); })};
    }

    void chooseFigures()
    {
        const Page page = m_lecture.withLiveEdits().pages[m_lecture.pageIndex()];
        const Moment& moment = *m_lecture.player().moment();
        const MomentPtr atKey = seenFrom(moment, moment.view.at(moment.walk(), page.keyPosition(moment.walk())));
        askForView(window(), environment(), page, suitableViews(*atKey), [this](const View& view) {
            m_lecture.editPage([&](Page& edited) { edited.view = view; });
            m_lecture.setView(view);
        });
    }

    Environment environment() const { return m_lecture.player().document().environment(); }

    /// Each other scene is offered once, by the first page that has it.
    void listScenes(const Page& page)
    {
        const std::vector<Page>& pages = m_lecture.lesson().pages;
        m_scene->clear();
        m_scene->addItem(page.hasScene() ? qsay("A scene of its own") : qsay("No scene"), Lecture::noPage);
        std::set<std::string> listedNames;
        for (int i = 0; i < sizeOf(pages); ++i)
            if (&pages[i] != &page && pages[i].hasScene() &&
                (pages[i].shared.empty() || listedNames.insert(pages[i].shared).second)) {
                m_scene->addItem(qsay("The scene of {page}", displayText(m_lecture.lesson().pageName(i))), i);
                if (!page.shared.empty() && pages[i].shared == page.shared)
                    m_scene->setCurrentIndex(m_scene->count() - 1);
            }
    }

    void refresh()
    {
        const Page* page = m_lecture.page();
        const QSignalBlocker quiet(m_pages);
        m_pages->showLesson(m_lecture.lesson());
        m_pages->setCurrentRow(m_lecture.pageIndex());

        if (!m_title->isModified())
            showText(*m_title, QString::fromStdString(m_lecture.lesson().title));
        if (page != nullptr)
            listScenes(*page);
        m_scene->setEnabled(page != nullptr && m_scene->count() > 1);
        m_pageMenu->setEnabled(page != nullptr);
        m_figures->setEnabled(page != nullptr && m_lecture.player().moment()->hasSteps());
        for (QAction* action : m_needScene)
            action->setEnabled(page != nullptr && page->hasScene());
        m_addView->setEnabled(page == nullptr || page->hasScene());

        const Moment& moment = *m_lecture.player().moment();
        m_range->setText(page == nullptr ? qsay("The open scene is not a page yet.") : "");
        if (page != nullptr && moment.hasSteps()) {
            const auto [first, last] = page->range(moment.walk());
            const QString to = placeName(moment.walk(), last);
            const QString from = placeName(moment.walk(), first);
            m_range->setText(first == last     ? qsay("It shows {from}.", from)
                             : page->hasQuiz() ? qsay("It asks at {from}, and answers at {to}.", from, to)
                                               : qsay("It runs from {from} to {to}.", from, to));
        }
    }

    Lecture& m_lecture;
    QLineEdit* m_title = lineEdit({}, [this](const QString& text) { m_lecture.setTitle(text.toStdString()); });
    PageList* m_pages = spoken(new PageList(environment(), 3.2), qsay("Pages"), "page list");
    QToolButton* m_pageMenu = spoken(toolButton(qsay("Page ▾")), qsay("This page"), "This page");
    QToolButton* m_figures = toolButton(qsay("Figures…"), [this] { chooseFigures(); });
    QComboBox* m_scene =
        comboBox(qsay("Scene"), {}, 0, [this] { m_lecture.shareSceneWith(m_scene->currentData().toInt()); });
    QAction* m_addView = nullptr;
    QLabel* m_range = plainLabel({}, "muted");
    std::vector<QAction*> m_needScene;
};

} // namespace

QWidget* lessonPanel(Lecture& lecture, const BarCommands& commands)
{
    return new LessonPanel(lecture, commands);
}

} // namespace attnlab
