#include "ui/editors/dialogs.h"
#include "ui/figures/canvas/illustration.h"
#include "ui/window/bars/bars.h"

namespace attnlab {
namespace {

using PageText = std::function<std::string&(Page&)>;
using PageLines = std::function<std::vector<std::string>&(Page&)>;

/// The field of the weight or the score that is selected, such as {weight #2 #3}.
QString selectedField(const Moment& moment)
{
    const std::optional<Cell>& cell = moment.view.selection;
    const bool score = moment.hasSteps() && (cell ? cell->block == moment.panel().scores : moment.view.scores);
    Viewpoint view = moment.view;
    view.scores = score;
    const std::optional<SiteCell> place = moment.hasSite() ? seenFrom(moment, view)->selectedSiteCell() : std::nullopt;
    if (!place)
        refuse("First click a weight or a score, on the stage or in the heatmap.");
    return QStringLiteral("{%1 #%2 #%3}").arg(score ? "score" : "weight").arg(place->query + 1).arg(place->key + 1);
}

class PageForm : public QWidget {
public:
    explicit PageForm(Lecture& lecture) : m_lecture(lecture)
    {
        QLineEdit* title = line(qsay("Page title"), qsay("Page title"), &Page::title);
        addCaptionTab();
        addTextTab();
        addQuizTab();
        addChallengeTab();
        addNotesTab();
        setLayout(vbox({title, m_tabLine, {m_stack, 1}}, 4, {}));
        connect(m_tabs, &QButtonGroup::idToggled, this, [this] { m_stack->setCurrentIndex(m_tabs->checkedId()); });
        connect(&lecture, &Lecture::changed, this, &PageForm::refresh);
        connect(&lecture.player().document(), &Document::evaluated, this, &PageForm::refresh);
    }

private:
    enum Tab { Caption, Text, QuizTab, ChallengeTab };
    enum Reach { EveryStage, KeyStage, ThisStage };

    void addTab(const QString& name, std::initializer_list<BoxItem> items)
    {
        QToolButton* button = spoken(toolButton(name), name, name + " tab");
        button->setProperty("look", "tab");
        button->setCheckable(true);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        m_tabs->addButton(button, m_stack->addWidget(holding(vbox(items, 4, {}))));
        m_tabLine->addWidget(button);
    }

    void addCaptionTab()
    {
        const auto here = [this] {
            const Player& player = m_lecture.player();
            return player.moment()->hasSteps() ? stageKey(player.moment()->walk(), player.position()) : std::string();
        };
        m_reach = comboBox(
            qsay("Caption for"),
            {qsay("at every stage"), qsay("at the stage that stands for the page"), qsay("at this stage alone")}, 0,
            [this] {
                if (m_reach->currentIndex() != ThisStage)
                    m_lecture.editPage([this](Page& page) { page.ownSentences = m_reach->currentIndex() == KeyStage; });
                refresh();
            });
        const PageText caption = [=, this](Page& page) -> std::string& {
            return m_reach->currentIndex() == ThisStage ? page.stageCaptions[here()] : page.caption;
        };
        QPlainTextEdit* text = editor(
            qsay("Caption"),
            qsay("Text under the figures, with $formulas$. A field such as {{weight #1 #2}} or {{output}} takes its "
                 "value from the scene. On a quiz or a challenge, it appears with the answer."),
            [=](Page& page) { return QString::fromStdString(caption(page)); },
            [=](Page& page, const QString& now) {
                caption(page) = now.toStdString();
                std::erase_if(page.stageCaptions, [](const auto& each) { return each.second.empty(); });
            });
        addTab(qsay("Caption"), {{text, 1}, m_reach});
        m_shows.insert(m_shows.begin(), [=, this](Page& page) {
            const QSignalBlocker quiet(m_reach);
            m_reach->setEnabled(!here().empty());
            if (m_reach->currentIndex() != ThisStage || here().empty())
                m_reach->setCurrentIndex(page.ownSentences ? KeyStage : EveryStage);
        });
        connect(&m_lecture.player(), &Player::moved, this,
                [this] { m_reach->currentIndex() == ThisStage ? refresh() : void(); });
    }

    void addTextTab()
    {
        QPlainTextEdit* text =
            area(qsay("Text"), qsay("- a bullet, with *emphasis* or **bold**") + "\n$$c = \\sum_j \\alpha_j v_j$$",
                 &Page::markdown);
        QCheckBox* cover = checkBox(qsay("Title page"), false,
                                    [this](bool on) { m_lecture.editPage([on](Page& page) { page.cover = on; }); });
        QToolButton* choose = toolButton(qsay("Picture…"), [this] { choosePicture(); });
        QToolButton* remove =
            toolButton(qsay("No picture"), [this] { m_lecture.editPage([](Page& page) { page.picture = {}; }); });
        QLineEdit* alt = line(qsay("What the picture shows"), qsay("What it shows, for those who cannot see it"),
                              [](Page& page) -> std::string& { return page.picture.alt; });
        addTab(qsay("Text"), {{text, 1}, hbox({choose, remove, spring, cover}, 4), alt});
        m_shows.emplace_back([=](Page& page) {
            cover->setChecked(page.cover);
            cover->setEnabled(!page.hasScene());
            for (QWidget* widget : std::initializer_list<QWidget*>{remove, alt})
                widget->setEnabled(!page.picture.data.empty());
        });
    }

    void addQuizTab()
    {
        QPlainTextEdit* question =
            area(qsay("Question"), qsay("The question"), [](Page& page) -> std::string& { return page.quiz.question; });
        QPlainTextEdit* choices =
            list(qsay("Choices"), qsay("A choice on each line, or none if the answer is a number"),
                 [](Page& page) -> std::vector<std::string>& { return page.quiz.choices; });
        QPlainTextEdit* reasons = editor(
            qsay("Reasons"), qsay("On the same lines, why each wrong choice is wrong"),
            [](Page& page) { return QString::fromStdString(listed(page.quiz.reasons, "\n")); },
            [](Page& page, const QString& now) {
                page.quiz.reasons = collect(now.isEmpty() ? QStringList() : now.split('\n'), &QString::toStdString);
            });
        QLineEdit* answer = line(qsay("Answer"), qsay("B, 0.5 or {{strongest #1}}"),
                                 [](Page& page) -> std::string& { return page.quiz.answer; });
        QLabel* result = spoken(paragraph({}, "muted"), {}, "quiz result");
        QToolButton* take = fieldButton(qsay("Take the answer"), [answer](const QString& field) {
            answer->selectAll();
            answer->insert(field);
        });
        QLayout* answerLine = hbox({plainLabel(qsay("Answer"), "muted"), {answer, 1}, take}, 4);
        addTab(qsay("Quiz"), {{question, 2}, {choices, 3}, {reasons, 2}, answerLine, result});
        m_shows.emplace_back([this, result, take](Page& page) {
            const Document& document = m_lecture.player().document();
            const QuizAnswer found =
                answerOf(page.quiz, captionSource(page, document.trace().get(), document.comparison().get()));
            result->setText(!page.hasQuiz() ? ""
                            : !found.problem.empty()
                                ? displayText(say("Not ready: {problem}.", found.problem))
                                : displayText(say("→ will show {choice}",
                                                  found.choice >= 0 ? choiceLetter(found.choice) : found.text)));
            take->setEnabled(page.hasScene());
        });
    }

    void addNotesTab()
    {
        QCheckBox* exercise = checkBox(qsay("The worksheet works this page"), false, [this](bool on) {
            m_lecture.editPage([on](Page& page) { page.worksheet = on; });
        });
        addTab(qsay("Notes"),
               {{area(qsay("Speaker’s notes"), qsay("Speaker’s notes"), &Page::notes), 1},
                {area(qsay("Explanation"), qsay("An explanation for readers of the book"), &Page::explanation), 1},
                exercise});
        m_shows.emplace_back([exercise](Page& page) { exercise->setChecked(page.worksheet); });
    }

    void addChallengeTab()
    {
        QPlainTextEdit* task = area(qsay("Task"), qsay("What the class must bring about"),
                                    [](Page& page) -> std::string& { return page.challenge.task; });
        QPlainTextEdit* until =
            list(qsay("Solved when"), qsay("It is solved when each line holds, such as {{weight #1 #2}} > 0.9"),
                 [](Page& page) -> std::vector<std::string>& { return page.challenge.until; });
        QToolButton* take = fieldButton(qsay("Take a claim"),
                                        [until](const QString& field) { until->appendPlainText(field + " > 0.9"); });
        addTab(qsay("Challenge"), {{task, 1}, {until, 1}, hbox({spring, take})});
    }

    QToolButton* fieldButton(const QString& name, const std::function<void(const QString&)>& use)
    {
        const auto take = [this, use] {
            if (const std::string cause = refusalOf([&] { use(selectedField(*m_lecture.player().moment())); });
                !cause.empty())
                emit m_lecture.player().document().refused(displayText(cause));
        };
        return spoken(
            toolButton(qsay("Selected number"), take, qsay("It is computed from the scene, so it follows every edit")),
            name, name);
    }

    void choosePicture()
    {
        const auto take = [this](const std::string& data) {
            m_lecture.editPage([&](Page& page) { page.picture.data = data; });
        };
        const auto read = [this, take](const QString& path) {
            m_reader.start([path]() -> Work<std::string> { co_return illustrationData(path); }, take,
                           reporter(window(), qsay("The picture was not added.")), Job::forABlink);
        };
        askOpenPath(this, qsay("A picture for the page"), filesOf(qsay("Pictures"), "*.png *.jpg *.jpeg *.svg"), read);
    }

    /// A field that is being typed in is left as it is, with its cursor.
    void typed(QWidget* field, const std::function<void(Page&)>& change)
    {
        const QScopedValueRollback typing(m_typedIn, field);
        m_lecture.editPage(change, field);
    }

    QLineEdit* line(const QString& name, const QString& hint, const PageText& text)
    {
        auto* field = spoken(new QLineEdit, name, name);
        field->setPlaceholderText(hint);
        connect(field, &QLineEdit::textEdited, this,
                [=, this](const QString& now) { typed(field, [&](Page& page) { text(page) = now.toStdString(); }); });
        m_shows.emplace_back([field, text](Page& page) { showText(*field, QString::fromStdString(text(page))); });
        return field;
    }

    QPlainTextEdit* editor(const QString& name, const QString& hint, const std::function<QString(Page&)>& get,
                           const std::function<void(Page&, const QString&)>& set)
    {
        auto* field = spoken(new QPlainTextEdit, name, name);
        field->setPlaceholderText(hint);
        field->setTabChangesFocus(true);
        field->setMinimumHeight(36);
        field->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
        connect(field, &QPlainTextEdit::textChanged, this,
                [=, this] { typed(field, [&](Page& page) { set(page, field->toPlainText()); }); });
        m_shows.emplace_back([=, this](Page& page) {
            if (const QSignalBlocker quiet(field); field != m_typedIn && field->toPlainText() != get(page))
                field->setPlainText(get(page));
        });
        return field;
    }

    QPlainTextEdit* area(const QString& name, const QString& hint, const PageText& text)
    {
        return editor(
            name, hint, [text](Page& page) { return QString::fromStdString(text(page)); },
            [text](Page& page, const QString& now) { text(page) = now.toStdString(); });
    }

    QPlainTextEdit* list(const QString& name, const QString& hint, const PageLines& lines)
    {
        const auto set = [lines](Page& page, const QString& now) {
            lines(page).clear();
            for (const QString& item : now.split('\n'))
                if (!item.trimmed().isEmpty())
                    lines(page).push_back(item.toStdString());
        };
        return editor(
            name, hint, [lines](Page& page) { return QString::fromStdString(listed(lines(page), "\n")); }, set);
    }

    void refresh()
    {
        Page page = m_lecture.page() != nullptr ? *m_lecture.page() : Page();
        setEnabled(m_lecture.page() != nullptr);
        for (const auto& show : m_shows)
            show(page);
        m_tabs->button(ChallengeTab)->setEnabled(page.hasScene() || page.hasChallenge());
        // Another page opens on what it is mostly about.
        if (const std::pair place(m_lecture.pageIndex(), sizeOf(m_lecture.lesson().pages));
            std::exchange(m_place, place) != place)
            m_tabs
                ->button(page.hasQuiz()                             ? QuizTab
                         : page.hasChallenge()                      ? ChallengeTab
                         : page.hasScene() && page.markdown.empty() ? Caption
                                                                    : Text)
                ->setChecked(true);
    }

    Lecture& m_lecture;
    QButtonGroup* m_tabs = new QButtonGroup(this);
    QBoxLayout* m_tabLine = hbox({}, 0);
    QStackedWidget* m_stack = new QStackedWidget;
    std::vector<std::function<void(Page&)>> m_shows; ///< each brings some controls up to the page
    QComboBox* m_reach = nullptr;
    QWidget* m_typedIn = nullptr;
    std::pair<int, int> m_place{Lecture::noPage, -1};
    Job m_reader;
};

} // namespace

QWidget* pageForm(Lecture& lecture)
{
    return new PageForm(lecture);
}

} // namespace attnlab
