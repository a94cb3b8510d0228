#include "ui/window/home/home.h"

namespace attnlab {
namespace {

class HomeDialog : public QDialog {
public:
    HomeDialog(Panes& panes, SceneFiles& files, QMenu& menu, const QList<QAction*>& buttons, const QString& tab)
        : QDialog(&panes.window), m_environment(panes.document.environment()), m_shelves(homeShelves(panes, files)),
          m_gather([&panes, &files, &menu] { return searchableEntries(panes, files, menu); }),
          m_resume(continueEntry(files))
    {
        setWindowTitle(qsay("Home"));
        setObjectName("home");
        resize(std::min(panes.window.width(), panes.window.height() * 7 / 5), panes.window.height() * 19 / 20);
        QBoxLayout* tabs = hbox({}, 4, {});
        for (const HomeShelf& shelf : m_shelves)
            if (!m_tabs.contains(shelf.tab)) {
                QToolButton* button = m_tabs[shelf.tab] =
                    spoken(toolButton(shelf.tab, [this, name = shelf.tab] { showTab(name); }), shelf.tab, shelf.tab);
                button->setCheckable(true);
                button->setProperty("look", "tab");
                tabs->addWidget(button);
            }
        tabs->addStretch();
        for (QAction* action : buttons)
            tabs->addWidget(toolButton(action->text(), [this, action] { choose([action] { action->trigger(); }); }));
        setUpSearch();
        QBoxLayout* top = hbox({{m_search, 1}}, 8, {});
        if (m_resume) {
            QToolButton* resume =
                spoken(toolButton(m_resume->title + "  ↵", [this, open = m_resume->open] { choose(open); }),
                       m_resume->title, "continue");
            resume->setProperty("look", "main");
            top->addWidget(resume);
        }
        setLayout(vbox({top, tabs, {m_pages, 1}}, 8, {margin, margin, margin, margin / 2}));
        ensurePolished();
        showTab(tab);
    }

    const std::function<void()>& chosen() const { return m_chosen; }

protected:
    /// The arrows lead from the search into what is under it.
    void keyPressEvent(QKeyEvent* event) override
    {
        const bool arrow = event->key() == Qt::Key_Down || event->key() == Qt::Key_Up;
        if (auto* cards = m_pages->currentWidget()->findChild<QListWidget*>();
            arrow && m_search->hasFocus() && cards != nullptr) {
            cards->setFocus();
            cards->setCurrentRow(0);
        } else if (arrow && m_search->hasFocus()) {
            QTreeWidgetItem* next =
                m_results->topLevelItem(m_results->currentIndex().row() + (event->key() == Qt::Key_Down ? 1 : -1));
            m_results->setCurrentItem(next != nullptr ? next : m_results->currentItem());
        } else {
            QDialog::keyPressEvent(event);
        }
    }

private:
    static constexpr int margin = 16;

    void choose(const std::function<void()>& open)
    {
        m_chosen = open;
        accept();
    }

    void setUpSearch()
    {
        m_search->setPlaceholderText(
            qsay("Search lessons, examples and commands: “causal mask”, “KV cache”, “homework”"));
        m_results->setColumnCount(2);
        m_results->setRootIsDecorated(false);
        m_results->setHeaderHidden(true);
        m_results->header()->setSectionResizeMode(QHeaderView::Stretch);
        m_pages->addWidget(m_results);
        const auto take = [this] {
            if (const int row = m_results->currentIndex().row();
                m_pages->currentWidget() == m_results && row >= 0 && row < sizeOf(m_found))
                choose(m_found[row].open);
            else if (m_resume && m_search->text().isEmpty())
                choose(m_resume->open);
        };
        connect(m_search, &QLineEdit::returnPressed, this, take);
        connect(m_results, &QTreeWidget::itemClicked, this, take);
        connect(m_results, &QTreeWidget::itemActivated, this, take);
        connect(m_search, &QLineEdit::textEdited, this,
                [this](const QString& text) { text.trimmed().isEmpty() ? showTab(m_tab) : search(text); });
    }

    void search(const QString& text)
    {
        if (m_searchable.empty())
            m_searchable = m_gather();
        m_found = matchingEntries(m_searchable, text);
        m_results->clear();
        for (const HomeEntry& entry : m_found)
            (new QTreeWidgetItem(m_results, {entry.title, entry.detail}))
                ->setForeground(1, palette().placeholderText());
        if (m_found.empty())
            (new QTreeWidgetItem(m_results, {qsay("Nothing here has all of those words.")}))->setDisabled(true);
        m_results->setCurrentItem(m_results->topLevelItem(0));
        m_pages->setCurrentWidget(m_results);
        for (QToolButton* button : std::as_const(m_tabs))
            button->setChecked(false);
    }

    /// A tab's cards are made when it is first shown.
    void showTab(const QString& name)
    {
        m_tab = name;
        m_search->clear();
        m_search->setFocus();
        for (QToolButton* button : std::as_const(m_tabs))
            button->setChecked(button->text() == name);
        if (!m_made.contains(name))
            m_pages->addWidget(m_made[name] = tabPage(name));
        m_pages->setCurrentWidget(m_made[name]);
    }

    QWidget* tabPage(const QString& name)
    {
        QBoxLayout* column = vbox({}, 2, {});
        for (const HomeShelf& shelf : m_shelves) {
            if (shelf.tab != name)
                continue;
            QListWidget* cards =
                spoken(cardList(shelf, m_environment, width() - 2 * margin - 24, fontInfo().pixelSize()),
                       name + " " + shelf.heading);
            for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
                connect(cards, signal, this,
                        [this, cards, &shelf](QListWidgetItem* item) { choose(shelf.entries[cards->row(item)].open); });
            if (!shelf.heading.isEmpty())
                column->addLayout(
                    hbox({plainLabel(shelf.heading, "title"), {paragraph(shelf.detail, "muted"), 1}}, 14, {}));
            column->addWidget(cards, 100);
            column->addStretch(shelf.heading.isEmpty() ? 0 : 1);
        }
        auto* area = new QScrollArea;
        area->setFrameShape(QFrame::NoFrame);
        area->setWidgetResizable(true);
        area->setWidget(holding(column, "page"));
        return area;
    }

    Environment m_environment;
    std::vector<HomeShelf> m_shelves;
    std::function<std::vector<HomeEntry>()> m_gather;
    std::optional<HomeEntry> m_resume;
    std::vector<HomeEntry> m_searchable;
    std::vector<HomeEntry> m_found;
    std::function<void()> m_chosen;
    QString m_tab;
    QHash<QString, QToolButton*> m_tabs;
    QHash<QString, QWidget*> m_made;
    QLineEdit* m_search = spoken(new QLineEdit, qsay("Search"), "search");
    QTreeWidget* m_results = spoken(new QTreeWidget, qsay("Found"), "found");
    QStackedWidget* m_pages = new QStackedWidget;
};

} // namespace

void showHome(Panes& panes, SceneFiles& files, QMenu& menu, const QList<QAction*>& buttons, const QString& tab)
{
    auto* dialog = new HomeDialog(panes, files, menu, buttons, tab);
    // What was chosen may open a dialog of its own, so this one goes first.
    showDialog(dialog, [dialog, &panes] { QTimer::singleShot(0, &panes, dialog->chosen()); });
}

} // namespace attnlab
