#include "ui/window/panes/panes.h"

#include "ui/editors/picture_view.h"
#include "ui/editors/views.h"
#include "ui/experiments/experiment_window.h"
#include "ui/platform/languages.h"
#include "ui/platform/places.h"
#include "ui/window/bars/look.h"
#include "ui/window/bars/side_column.h"

namespace attnlab {
namespace {

/// From this width on, the Inputs panel stands beside the heatmap rather than in its place.
constexpr int roomForThreeColumns = 1500;

QWidget* thinRule(Qt::Orientation orientation)
{
    QWidget* rule = holding(new QVBoxLayout, "rule");
    orientation == Qt::Horizontal ? rule->setFixedHeight(1) : rule->setFixedWidth(1);
    return rule;
}

QWidget* firstControlIn(QWidget& group)
{
    for (QWidget* widget : group.findChildren<QWidget*>())
        if (widget->isVisible() && widget->isEnabled() && (widget->focusPolicy() & Qt::TabFocus) != 0 &&
            qobject_cast<QScrollArea*>(widget) == nullptr)
            return widget;
    return nullptr;
}

} // namespace

Panes::Panes(QWidget& parent, Lecture& shown)
    : window(parent), lecture(shown), player(shown.player()), document(player.document()),
      m_sideRule(thinRule(Qt::Vertical)), m_panelRule(thinRule(Qt::Vertical)), m_footRule(thinRule(Qt::Horizontal))
{
    // The two panels share one place.
    const auto inPlaceOf = [this](QAction* other) {
        other->setChecked(false);
        focusLecture();
        arrange();
    };
    showInputs = toggle(qsay("Inputs"), {{"Ctrl+I"}}, [=, this](bool) { inPlaceOf(editLesson); });
    editLesson = toggle(qsay("Edit the lesson"), {}, [=, this](bool) { inPlaceOf(showInputs); });
    showNotes = toggle(qsay("Speaker’s notes"), {}, [this](bool) { arrange(); });
    showControls = toggle(qsay("Show the controls"), {{"C"}}, [this](bool) { arrange(); });
    present = toggle(qsay("Present"), {{"F5"}, {"Shift+F5"}}, [](bool) {});
    watch(document.job(), qsay("Computing"), [this] { document.cancel(); });
}

void Panes::build(const BarCommands& commands)
{
    m_settings = holding(vbox({settingsBar(document), goalBar(document)}, 0, {}));
    m_header = holding(vbox({m_restore, topBar(lecture, commands), m_settings}, 0, {}));
    m_stage = stageView(player);
    m_side = new SideColumn(player);
    m_slide = new SlideView(lecture, commands.makeExperiment);
    m_inputs = inputsPanel(player);
    m_lessonPanel = lessonPanel(lecture, commands);
    m_speaker = speakerView(lecture, *m_slide);
    m_middle =
        hbox({{m_slide, 1}, {m_speaker, 1}, {m_stage, 1}, m_sideRule, m_side, m_panelRule, m_inputs, m_lessonPanel});
    m_arithmetic = spoken(new PictureView(player, arithmeticFigure), qsay("Arithmetic"));
    m_notes = notesBar(lecture);
    m_lessonBar = lessonBar(lecture, commands.lesson);
    m_transport = transportBar(player, commands.advance);
    window.setLayout(vbox(
        {m_header, m_busyBars, {m_middle, 1}, m_footRule, m_arithmetic, m_notes, m_lessonBar, m_transport}, 0, {}));
    window.layout()->setSizeConstraint(QLayout::SetNoConstraint);
    m_message->setParent(&window);
    m_message->hide();
    m_stage->setFocus();

    lecture.defaultView = [this] { return m_side->slideView(m_slide->width() > 1.5 * m_slide->height()); };
    m_messageTimer.setSingleShot(true);
    connect(&m_messageTimer, &QTimer::timeout, m_message, &QWidget::hide);
    connect(&document, &Document::refused, this, [this](const QString& message, bool late) {
        // A cell that is being typed in gives the cause itself, if that is known in time.
        if (late || window.findChild<QWidget*>("cellEditor") == nullptr)
            warn(message);
        m_messageStays = m_messageStays || late;
    });
    connect(&document, &Document::evaluated, this, [this](Document::Change change) {
        if (!m_messageStays)
            m_message->hide();
        if (change != Document::Change::Dragged)
            arrange();
    });
    connect(&lecture, &Lecture::changed, this, [this] {
        arrange();
        if (const QStringList problems = takeCatalogueProblems(); !problems.isEmpty())
            QTimer::singleShot(500, this,
                               [this, problems] { warn(problems.join(' ')); }); // once the window has its size
    });
    connect(&player, &Player::moved, this, [this] {
        if (player.moment()->fillsWindow() != m_stageFills)
            arrange();
    });
}

QAction* Panes::command(const QString& text, const QList<QKeySequence>& keys, const std::function<void()>& run)
{
    QAction* action = toggle(text, keys, [run](bool) { run(); });
    action->setCheckable(false);
    return action;
}

QAction* Panes::toggle(const QString& text, const QList<QKeySequence>& keys, const std::function<void(bool)>& run)
{
    QAction* action = window.addAction(text, this, run);
    action->setShortcuts(keys);
    action->setCheckable(true);
    return action;
}

void Panes::popUp(QMenu& menu) const
{
    menu.popup(window.mapToGlobal(QPoint(m_em, 3 * m_em)));
    if (QAction* first = menu.actions().value(0); first != nullptr && first->menu() == nullptr)
        menu.setActiveAction(first);
}

void Panes::arrange()
{
    if (const int em = windowEm(window.size()); std::exchange(m_em, em) != em)
        restyle();
    const bool speaks = isProjected() && !showControls->isChecked();
    const bool slide = (showsSlide() && !isProjected()) || speaks; // in place of the stage
    const bool controls = showsControls();
    const int width = window.width();
    const bool experiment = lecture.page() != nullptr && lecture.page()->experiment != Experiment::None;
    const bool recorded = lecture.page() != nullptr && document.trace() && !document.trace()->missingModel.empty();
    const bool inputs = showInputs->isChecked() && document.hasScene();
    const bool editing = editLesson->isChecked() && lecture.hasLesson();
    const bool three = (inputs || editing) && width >= roomForThreeColumns;
    m_stageFills = player.moment()->fillsWindow() && !document.compareWith().any();
    const bool side = !slide && !m_stageFills && (three || !(inputs || editing));
    const bool notes = lecture.page() != nullptr && controls && !speaks && (isProjected() || showNotes->isChecked());
    const QWidget* focus = window.focusWidget();
    const bool hadKeys = focus == nullptr || focus == m_stage || focus == m_slide->keyTarget();
    m_side->setFixedWidth(width * (three ? 25 : document.compareWith().any() ? 40 : 33) / 100);
    for (QWidget* panel : {m_inputs, m_lessonPanel})
        panel->setFixedWidth(width * (three ? 22 : 33) / 100);
    for (const auto& [widget, shown] : std::initializer_list<std::pair<QWidget*, bool>>{
             {m_header, controls && !speaks},
             {m_speaker, speaks},
             {m_slide, showsSlide()},
             {m_stage, !slide},
             {m_sideRule, side},
             {m_side, side},
             {m_panelRule, inputs || editing},
             {m_inputs, inputs},
             {m_lessonPanel, editing},
             {m_footRule, controls},
             {m_arithmetic, !slide},
             {m_notes, notes},
             {m_lessonBar, controls && lecture.hasLesson()},
             {m_settings, !experiment && !recorded && (!editing || lecture.page() == nullptr)},
             {m_transport, controls && !experiment && document.hasScene()}})
        widget->setVisible(shown);
    if (hadKeys)
        focusLecture();
    m_arithmetic->setFixedHeight(std::max(74, 5 * m_em + 2));
    m_transport->setFixedHeight(std::max(56, qRound(3.9 * m_em)));
}

void Panes::restyle()
{
    if (m_em > 0)
        window.setStyleSheet(windowStyleSheet(m_em));
}

void Panes::focusLecture()
{
    if (isProjected())
        m_slide->keyTarget()->setFocus(); // each window has a focus of its own
    (m_stage->isHidden() ? m_slide->keyTarget() : m_stage)->setFocus();
}

void Panes::focusNextGroup()
{
    const std::vector<QWidget*> groups{m_header,      m_slide->experiment(), m_side,     m_inputs,
                                       m_lessonPanel, m_lessonBar,           m_transport};
    auto next = std::ranges::find_if(
        groups, [this](const QWidget* group) { return group != nullptr && group->isAncestorOf(window.focusWidget()); });
    for (next = next == groups.end() ? groups.begin() : next + 1; next != groups.end(); ++next)
        if (QWidget* control = *next != nullptr ? firstControlIn(**next) : nullptr) {
            control->setFocus(Qt::TabFocusReason);
            return;
        }
    focusLecture();
}

void Panes::showMessage(const QString& message, const char* look, int milliseconds)
{
    m_message->setProperty("look", look);
    window.style()->unpolish(m_message);
    window.style()->polish(m_message);
    m_message->setMargin(m_em / 2);
    m_message->setText(message);
    m_message->setWordWrap(false);
    const int width = std::min(m_message->sizeHint().width() + 4, window.width() - 40);
    m_message->setWordWrap(true);
    m_message->resize(width, m_message->heightForWidth(width));
    m_message->move((window.width() - width) / 2, m_middle->geometry().bottom() - m_message->height() - 8);
    m_message->show();
    m_message->raise();
    m_messageTimer.start(milliseconds);
    m_messageStays = document.isBusy();
}

void Panes::announceFile(const QString& message)
{
    if (isEmbedded())
        showMessage(qsay("The file was handed to the browser. If no download began, the course page forbids it: open "
                         "the program in a tab of its own."),
                    "notice", 8000);
    else
        announce(message);
}

void Panes::watch(const Job& job, const QString& doing, const std::function<void()>& cancel)
{
    m_busyBars->addWidget(busyBar(job, doing, cancel));
    m_jobs.emplace_back(&job, cancel);
}

bool Panes::cancelJob()
{
    const auto busy = std::ranges::find_if(m_jobs, [](const auto& job) { return job.first->isBusy(); });
    if (busy != m_jobs.end())
        busy->second();
    return busy != m_jobs.end();
}

void Panes::projectSlide(QWidget* projector)
{
    if (projector != nullptr)
        projector->layout()->addWidget(m_slide);
    else
        m_middle->insertWidget(0, m_slide, 1);
    arrange();
}

View Panes::shownView() const
{
    return m_stage->isHidden() ? lecture.view() : View(m_side->upperFigure());
}

} // namespace attnlab
