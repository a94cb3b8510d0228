#include "ui/window/main_window.h"

#include "ui/editors/controls.h"
#include "ui/editors/inputs_panel.h"
#include "ui/editors/stage_view.h"
#include "ui/window/look.h"
#include "ui/window/settings_bar.h"
#include "ui/window/side_column.h"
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
    : m_document(std::move(environment)), m_player(m_document), m_files(m_document, this)
{
    setObjectName("paper");
    setAcceptDrops(true);
    setMinimumSize(900, 600);
    buildViews(buildSceneMenu(), buildBarActions());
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
    });
    connect(&m_document, &Document::stateChanged, this, [this] {
        const QString file = QFileInfo(m_document.path()).fileName();
        setWindowTitle((file.isEmpty() ? "Attention Lab" : file + " – Attention Lab") + "[*]");
        setWindowModified(m_document.isModified());
    });
    emit m_document.stateChanged();
}

MainWindow::~MainWindow()
{
    // The views refer to members, so they must go first.
    QCoreApplication::instance()->removeEventFilter(this);
    m_document.blockSignals(true);
    m_player.blockSignals(true);
    while (auto* child = findChild<QWidget*>(QString(), Qt::FindDirectChildrenOnly))
        delete child;
}

void MainWindow::buildViews(QMenu* sceneMenu, const QList<QAction*>& barActions)
{
    m_stage = new StageView(m_player);
    m_side = new SideColumn(m_player);
    m_inputs = new InputsPanel(m_player);
    m_inputsRule = thinRule(Qt::Vertical);
    m_arithmetic = new PictureView(m_player, arithmeticFigure);
    m_transport = new TransportBar(m_player);

    auto* middle = new QHBoxLayout;
    middle->addWidget(m_stage, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{thinRule(Qt::Vertical), m_side, m_inputsRule, m_inputs})
        middle->addWidget(widget);
    auto* column = new QVBoxLayout(this);
    column->setSizeConstraint(QLayout::SetNoConstraint);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(new TopBar(m_document, sceneMenu, barActions));
    column->addWidget(new SettingsBar(m_document));
    column->addLayout(middle, 1);
    for (QWidget* widget : {thinRule(Qt::Horizontal), m_arithmetic, m_transport})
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
    setFocusProxy(m_stage);
    m_stage->setFocus();
}

void MainWindow::arrange()
{
    if (const int em = windowEm(size()); std::exchange(m_em, em) != em)
        setStyleSheet(windowStyleSheet(em));
    const bool inputs = m_showInputs->isChecked();
    const bool three = inputs && width() >= roomForThreeColumns;
    m_side->setFixedWidth(width() * (three ? 25 : 33) / 100);
    m_inputs->setFixedWidth(width() * (three ? 22 : 33) / 100);
    m_side->setVisible(three || !inputs);
    m_inputsRule->setVisible(three);
    m_inputs->setVisible(inputs);
    m_arithmetic->setFixedHeight(std::max(74, 5 * m_em + 2));
    m_transport->setFixedHeight(std::max(56, qRound(3.9 * m_em)));
    m_blank->setGeometry(rect());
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
    m_message->move((this->width() - width) / 2, m_arithmetic->y() - m_message->height() - 8);
    m_message->show();
    m_message->raise();
    m_messageTimer.start(refusal ? 6000 : 2000);
}

bool MainWindow::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() != QEvent::KeyPress || !watched->isWidgetType() || QApplication::activeModalWidget() != nullptr)
        return false;
    const int key = static_cast<QKeyEvent*>(event)->key();
    const QWidget* top = static_cast<QWidget*>(watched)->window();
    while (top->windowType() == Qt::Popup && top->parentWidget() != nullptr)
        top = top->parentWidget()->window();
    if (top != this || (key != Qt::Key_PageDown && key != Qt::Key_PageUp))
        return false;
    while (QWidget* popup = QApplication::activePopupWidget())
        popup->close();
    m_stage->setFocus(); // commits what is being typed
    if (m_blank->isVisible())
        m_blank->hide();
    else
        m_player.stepStage(key == Qt::Key_PageDown ? 1 : -1);
    return true;
}

void MainWindow::resizeEvent(QResizeEvent* /*event*/)
{
    arrange();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    m_stage->setFocus();
    event->setAccepted(m_files.mayDiscard());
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
