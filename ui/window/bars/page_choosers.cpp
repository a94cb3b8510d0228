#include "ui/document/examples.h"
#include "ui/document/opened_file.h"
#include "ui/editors/controls.h"
#include "ui/editors/dialogs.h"
#include "ui/window/bars/page_list.h"

namespace attnlab {
namespace {

class PagesDialog : public QDialog {
public:
    PagesDialog(QWidget* parent, const Environment& environment) : QDialog(parent), m_list(new PageList(environment, 7))
    {
        setWindowTitle(qsay("Insert pages"));
        spoken(m_list, qsay("Pages"), "offered pages")->showAsGrid();
        m_list->setSelectionMode(QAbstractItemView::MultiSelection);
        for (const std::string& name : lessonNames())
            add(bundledLesson(name));
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        QPushButton* insert = buttons->addButton(qsay("Insert"), QDialogButtonBox::AcceptRole);
        insert->setEnabled(false);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(m_list, &QListWidget::itemSelectionChanged, this,
                [=, this] { insert->setEnabled(!m_list->selectedItems().isEmpty()); });
        QToolButton* file = toolButton(qsay("From a file…"), [this] { chooseFile(); });
        QLayout* top = hbox({plainLabel(qsay("From the lesson"), "muted"), {m_source, 1}, file});
        QLabel* hint = plainLabel(qsay("Click the pages that you want. They go after the page that is open."), "muted");
        setLayout(vbox({top, {m_list, 1}, hbox({{hint, 1}, buttons})}));
        insert->setDefault(true);
        resize(parent->size() * 0.85);
        showLesson();
    }

    std::vector<Page> chosen() const
    {
        std::vector<Page> pages;
        for (int i = 0; i < m_list->count(); ++i)
            if (m_list->item(i)->isSelected())
                pages.push_back(m_lessons[m_source->currentIndex()].pages[i]);
        return pages;
    }

private:
    void add(Lesson lesson)
    {
        m_source->addItem(lesson.title.empty() ? qsay("Untitled lesson") : displayText(lesson.title));
        m_lessons.push_back(std::move(lesson));
    }

    void showLesson()
    {
        m_list->clear();
        m_list->showLesson(m_lessons[m_source->currentIndex()]);
    }

    void chooseFile()
    {
        const auto take = [this](const OpenedFile& file) {
            const auto* carried = std::get_if<CarriedLesson>(&file);
            const Lesson* lesson = carried != nullptr ? &carried->lesson : std::get_if<Lesson>(&file);
            if (lesson == nullptr)
                refuse("this file holds no lesson");
            add(*lesson);
            m_source->setCurrentIndex(m_source->count() - 1);
            showLesson();
        };
        askOpenPath(this, qsay("Open"), filesOf(qsay("Lessons"), "*.json *.html"), [=, this](const QString& path) {
            m_reader.start([path]() -> Work<OpenedFile> { co_return openFile(path); }, take,
                           reporter(this, qsay("The file was not opened.")), Job::forABlink);
        });
    }

    std::vector<Lesson> m_lessons;
    QComboBox* m_source = comboBox(qsay("Lesson"), {}, 0, [this] { showLesson(); });
    PageList* m_list;
    Job m_reader;
};

} // namespace

void askForView(QWidget* parent, const Environment& environment, const Page& page, const std::vector<View>& views,
                const std::function<void(const View&)>& chosen)
{
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(qsay("Figures"));
    PageList* list = spoken(new PageList(environment, 9), qsay("Figures"), "offered figures");
    list->showAsGrid();
    std::vector<Page> pages(views.size(), page);
    for (int i = 0; i < sizeOf(views); ++i)
        pages[i].view = views[i];
    list->showPages(std::move(pages), textList(collect(views, &View::label)));
    list->setCurrentRow(std::max(indexOf(views, page.view), 0));
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated})
        QObject::connect(list, signal, dialog, [dialog] { dialog->isVisible() ? dialog->accept() : void(); });
    dialog->setLayout(vbox({plainLabel(qsay("Click the figures that this page should show."), "muted"), {list, 1}}));
    dialog->resize(parent->size() * 0.85);
    showDialog(dialog, [=] { chosen(views[list->currentRow()]); });
}

void askForPages(QWidget* parent, const Environment& environment, const std::function<void(std::vector<Page>)>& chosen)
{
    auto* dialog = new PagesDialog(parent, environment);
    showDialog(dialog, [=] { chosen(dialog->chosen()); });
}

} // namespace attnlab
