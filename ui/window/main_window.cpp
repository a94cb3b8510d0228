#include "ui/window/main_window.h"

#include "ui/editors/controls.h"
#include "ui/editors/inputs_panel.h"
#include "ui/editors/stage_view.h"
#include "ui/window/busy_bar.h"
#include "ui/window/lesson_bar.h"
#include "ui/window/lesson_panel.h"
#include "ui/window/look.h"
#include "ui/window/notes_bar.h"
#include "ui/window/restore_bar.h"
#include "ui/window/settings_bar.h"
#include "ui/window/side_column.h"
#include "ui/window/slide_view.h"
#include "ui/window/top_bar.h"
#include "ui/window/transport_bar.h"

#include <QtWidgets>

namespace attnlab {
namespace {

/// From this width on, the Inputs panel stands beside the heatmap rather than in its place.
constexpr int roomForThreeColumns = 1500;

QWidget* thinRule(Qt::Orientation orientation)
{
    auto* rule = new QFrame;
    rule->setObjectName("rule");
    if (orientation == Qt::Horizontal)
        rule->setFixedHeight(1);
    else
        rule->setFixedWidth(1);
    return rule;
}

QString droppedFile(const QMimeData& data)
{
    return data.urls().size() == 1 ? data.urls().front().toLocalFile() : QString();
}

} // namespace

MainWindow::MainWindow(Environment environment)
    : m_document(std::move(environment)), m_player(m_document), m_lecture(m_player), m_files(m_lecture, this)
{
    setObjectName("paper");
    setAcceptDrops(true);
    setMinimumSize(900, 600);
    buildViews(buildSceneMenu());
    m_lecture.mayLeaveScene = [this] { return m_files.mayDiscard(); };
    m_lecture.defaultView = [this] { return m_side->slideView(m_slide->width() > 1.5 * m_slide->height()); };
    addLectureKeys();
    QCoreApplication::instance()->installEventFilter(this);

    m_messageTimer.setSingleShot(true);
    connect(&m_messageTimer, &QTimer::timeout, m_message, &QWidget::hide);
    connect(&m_document, &Document::refused, this, [this](const QString& message) {
        // A cell that is being typed in gives the cause itself.
        if (findChild<QWidget*>("cellEditor") == nullptr)
            announce(message, true);
    });
    connect(&m_document, &Document::evaluated, this, [this](Document::Change change) {
        m_message->hide();
        if (change == Document::Change::Opened)
            m_export.reset();
        if (change != Document::Change::Dragged)
            arrange();
    });
    connect(&m_lecture, &Lecture::changed, this, &MainWindow::arrange);
    connect(&m_lecture, &Lecture::changed, this, &MainWindow::updateTitle);
    connect(&m_document, &Document::stateChanged, this, &MainWindow::updateTitle);
    emit m_document.stateChanged();
    emit m_lecture.changed();
}

MainWindow::~MainWindow()
{
    // The views refer to members, so they must go first.
    QCoreApplication::instance()->removeEventFilter(this);
    m_document.blockSignals(true);
    m_player.blockSignals(true);
    m_lecture.blockSignals(true);
    while (auto* child = findChild<QWidget*>(QString(), Qt::FindDirectChildrenOnly))
        delete child;
}

void MainWindow::showAsLeft()
{
    const QSettings settings;
    m_showInputs->setChecked(settings.value("inputs").toBool());
    m_showNotes->setChecked(settings.value("notes").toBool());
    if (!restoreGeometry(settings.value("geometry").toByteArray())) {
        resize(screen()->availableSize());
        setWindowState(Qt::WindowMaximized);
    }
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, false));
    show();
}

Autosave& MainWindow::startAutosave(const QString& folder)
{
    m_autosave = std::make_unique<Autosave>(m_lecture, folder, [this](const QString& cause) {
        announce("Unsaved work cannot be kept safe. " + cause, true);
    });
    m_restore->offer(m_autosave->abandoned());
    return *m_autosave;
}

bool MainWindow::restore(const WorkFolder& work)
{
    if (!m_files.mayDiscard() || !m_files.mayDiscardLesson() ||
        !m_files.attempt("The work was not restored.", [&] { work.restore(m_lecture); }))
        return false;
    m_autosave->flush(); // before the old copy goes
    focusLecture();
    return true;
}

void MainWindow::buildViews(QMenu* sceneMenu)
{
    m_restore = new RestoreBar([this](const WorkFolder& work) { return restore(work); });
    m_header = new QWidget;
    auto* bars = new QVBoxLayout(m_header);
    bars->setContentsMargins({});
    bars->setSpacing(0);
    bars->addWidget(m_restore);
    bars->addWidget(new TopBar(m_document, sceneMenu, m_allScores, m_topActions));
    m_settings = new QWidget;
    auto* settings = new QVBoxLayout(m_settings);
    settings->setContentsMargins({});
    settings->addWidget(new SettingsBar(m_document));
    bars->addWidget(m_settings);

    m_stage = new StageView(m_player);
    m_sideRule = thinRule(Qt::Vertical);
    m_side = new SideColumn(m_player);
    m_slide =
        new SlideView(m_lecture, [this](Experiment kind, QWidget* parent) { return makeExperiment(kind, parent); });
    m_panelRule = thinRule(Qt::Vertical);
    m_inputs = new InputsPanel(m_player);
    m_lessonPanel = new LessonPanel(m_lecture, [this] {
        focusLecture();
        if (m_files.saveLesson())
            announce("The lesson is saved", false);
    });
    m_middle = new QHBoxLayout;
    m_middle->addWidget(m_slide, 1);
    m_middle->addWidget(m_stage, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_sideRule, m_side, m_panelRule, m_inputs, m_lessonPanel})
        m_middle->addWidget(widget);

    m_footRule = thinRule(Qt::Horizontal);
    m_arithmetic = new PictureView(m_player, arithmeticFigure);
    m_arithmetic->setAccessibleName("Arithmetic");
    m_notes = new NotesBar(m_lecture);
    m_lessonBar = new LessonBar(m_lecture, m_lessonActions);
    m_transport = new TransportBar(m_player, [this](int direction) { advance(direction); });
    auto* column = new QVBoxLayout(this);
    column->setSizeConstraint(QLayout::SetNoConstraint);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_header);
    column->addWidget(new BusyBar(m_document));
    column->addLayout(m_middle, 1);
    for (QWidget* widget : {m_footRule, m_arithmetic, m_notes, m_lessonBar, m_transport})
        column->addWidget(widget);

    m_message = plainLabel({});
    m_message->setObjectName("message");
    m_message->setParent(this);
    m_message->hide();
    m_blank = new QFrame(this);
    m_blank->setObjectName("blank");
    m_blank->setStyleSheet("background: black");
    m_blank->setCursor(Qt::BlankCursor);
    m_blank->hide();
    m_stage->setFocus();
}

void MainWindow::arrange()
{
    if (const int em = windowEm(size()); std::exchange(m_em, em) != em)
        setStyleSheet(windowStyleSheet(em));
    const bool slide = showsSlide() && m_projector == nullptr;
    const bool controls = !m_present->isChecked() || m_projector != nullptr || m_showControls->isChecked();
    const bool experiment = m_lecture.page() != nullptr && m_lecture.page()->experiment != Experiment::None;
    const bool inputs = m_showInputs->isChecked();
    const bool editing = m_editLesson->isChecked() && m_lecture.hasLesson();
    const bool three = (inputs || editing) && width() >= roomForThreeColumns;
    const bool side = !slide && (three || !(inputs || editing));
    const bool notes = m_lecture.page() != nullptr && controls && (m_projector != nullptr || m_showNotes->isChecked());
    const bool hadKeys = focusWidget() == nullptr || focusWidget() == m_stage || focusWidget() == m_slide->keyTarget();
    m_side->setFixedWidth(width() * (three ? 25 : m_document.compareWith().any() ? 40 : 33) / 100);
    for (QWidget* panel : {m_inputs, m_lessonPanel})
        panel->setFixedWidth(width() * (three ? 22 : 33) / 100);
    for (const auto& [widget, shown] :
         std::initializer_list<std::pair<QWidget*, bool>>{{m_header, controls},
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
                                                          {m_lessonBar, controls && m_lecture.hasLesson()},
                                                          {m_settings, !experiment},
                                                          {m_transport, controls && !experiment}})
        widget->setVisible(shown);
    if (hadKeys)
        focusLecture();
    m_arithmetic->setFixedHeight(std::max(74, 5 * m_em + 2));
    m_transport->setFixedHeight(std::max(56, qRound(3.9 * m_em)));
    m_blank->setGeometry(m_blank->parentWidget()->rect());
}

void MainWindow::updateTitle()
{
    const bool onPage = m_lecture.page() != nullptr;
    const QString file = QFileInfo(onPage ? m_lecture.path() : m_document.path()).fileName();
    setWindowTitle((file.isEmpty() ? "Attention Lab" : file + " – Attention Lab") + "[*]");
    setWindowModified(m_lecture.isModified() || (!onPage && m_document.isModified()));
}

void MainWindow::focusLecture()
{
    if (m_projector != nullptr)
        m_slide->keyTarget()->setFocus(); // each window has a focus of its own
    (m_stage->isHidden() ? m_slide->keyTarget() : m_stage)->setFocus();
}

void MainWindow::announce(const QString& message, bool refusal)
{
    m_message->setProperty("look", refusal ? "refusal" : "notice");
    style()->unpolish(m_message);
    style()->polish(m_message);
    m_message->setMargin(m_em / 2);
    m_message->setText(message);
    m_message->setWordWrap(false);
    const int width = std::min(m_message->sizeHint().width() + 4, this->width() - 40);
    m_message->setWordWrap(true);
    m_message->resize(width, m_message->heightForWidth(width));
    m_message->move((this->width() - width) / 2, m_middle->geometry().bottom() - m_message->height() - 8);
    m_message->show();
    m_message->raise();
    m_messageTimer.start(refusal ? 6000 : 2000);
}

void MainWindow::resizeEvent(QResizeEvent* /*event*/)
{
    arrange();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    focusLecture();
    event->setAccepted(m_files.mayDiscard() && m_files.mayDiscardLesson());
    if (!event->isAccepted())
        return;
    showOn(nullptr);
    QSettings settings;
    settings.setValue("geometry", saveGeometry());
    settings.setValue("inputs", m_showInputs->isChecked());
    settings.setValue("notes", m_showNotes->isChecked());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!droppedFile(*event->mimeData()).isEmpty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    // Later, so that a prompt does not hold up the program that the file came from.
    QTimer::singleShot(0, this, [this, path = droppedFile(*event->mimeData())] { m_files.openPath(path); });
    event->acceptProposedAction();
}

} // namespace attnlab
