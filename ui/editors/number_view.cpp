#include "ui/editors/number_view.h"

#include "core/base/number_text.h"
#include "core/scene/edits.h"
#include "ui/editors/setting_controls.h"

namespace attnlab {
namespace {

constexpr int wheelNotch = 120;
constexpr double pixelsPerNudge = 7;

/// Steps of 0.1, or of a hundredth of a large number's order, with no binary dust left over.
double nudged(double value, int count)
{
    const double step = std::abs(value) < 100 ? 0.1 : std::pow(10, std::floor(std::log10(std::abs(value))) - 2);
    const double result = value + count * step;
    return std::abs(result) < 1e6 ? std::round(result * 1e9) / 1e9 + 0.0 : result;
}

/// Runs an edit, and returns why it was refused.
QString refusalOfEdit(Document& document, const std::function<void()>& work)
{
    QString cause;
    const QObject listener;
    QObject::connect(&document, &Document::refused, &listener, [&](const QString& message) { cause = message; });
    const std::string thrown = refusalOf(work);
    return thrown.empty() ? cause : QString::fromStdString(thrown);
}

} // namespace

NumberView::NumberView(Player& player, Figure figure) : PictureView(player, figure)
{
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
}

std::optional<NumberHandle> NumberView::selectedNumber() const
{
    const std::optional<Cell>& selection = moment().view.selection;
    return selection ? numberHandle(moment(), document().scene(), *selection) : std::nullopt;
}

void NumberView::setNumber(const NumberHandle& number, double value, int gesture)
{
    m_justSelected = false;
    document().edit(
        qsay("change a number"), [&](Scene& scene) { number.set(scene, value); }, gesture);
}

bool NumberView::typesOver(const QKeyEvent& event) const
{
    const bool command = (event.modifiers() & (Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier)) != 0;
    return m_justSelected && !command && event.text().size() == 1 &&
           QStringView(u"0123456789-−.,").contains(event.text()[0]) && selected() && selectedNumber();
}

void NumberView::editSelection(const QString& typed)
{
    m_justSelected = false;
    const std::optional<Cell> cell = selected();
    const Mark* mark = cell ? picture().find({Target::Kind::Number, *cell}) : nullptr;
    const std::optional<NumberHandle> number = selectedNumber();
    if (mark == nullptr)
        return;
    if (!number) {
        emit document().refused(qsay("This number is computed. Change one of the numbers that it comes from."));
        return;
    }
    const int gesture = document().newGesture();
    const QString original = QString::fromStdString(withDecimalMark(fmt::format("{:.10g}", number->value)));
    const auto apply = [this, number = *number, gesture, original](const QString& text) {
        if (text == original) {
            document().cancelGesture(gesture);
            return QString();
        }
        return refusalOfEdit(document(), [&] { setNumber(number, parseNumber(text.toStdString()), gesture); });
    };
    const auto revert = [this, gesture] { document().cancelGesture(gesture); };
    const auto abandoned = [this](const QString& cause) {
        emit document().refused(qsay("{cause}; the old value is kept", cause));
    };
    QLineEdit* editor = cellEditor(this, mark->rect, mark->pixels, original, {apply, revert, abandoned, true});
    if (!typed.isEmpty())
        editor->insert(typed);
}

void NumberView::renameWord(const std::string& key, int row, const QRectF& place)
{
    const Scene& now = document().scene();
    const std::vector<std::string> labels = now.labels(key, layoutOf(now).input(key).labelPrefix);
    if (row >= sizeOf(labels))
        return;
    const auto apply = [this, key, row](const QString& text) {
        const auto rename = [&](Scene& scene) { setLabel(scene, key, row, text.toStdString()); };
        return refusalOfEdit(document(), editAction(document(), qsay("rename a word"), rename));
    };
    cellEditor(this, place, qRound(0.5 * place.height()), QString::fromStdString(labels[row]), {apply});
}

void NumberView::addWordActions(QMenu& menu, const std::string& key, int row, const QRectF& place)
{
    const InputSpec spec = layoutOf(document().scene()).input(key);
    const std::vector<std::string> labels = document().scene().labels(key, spec.labelPrefix);
    menu.addAction(qsay("Rename"), this, [this, key, row, place] { renameWord(key, row, place); });
    if (spec.derivedRows)
        return;
    const auto add = [&](const QString& name, const Document::Edit& edit) {
        const auto byHand = [edit](Scene& scene) {
            edit(scene);
            markHandSet(scene);
        };
        return menu.addAction(name, this, editAction(document(), name.toLower(), byHand));
    };
    const Axis axis = spec.shape.rows[0];
    connect(add(qsay("Add a word below"), [=](Scene& scene) { insertAlong(scene, axis, row + 1); }),
            &QAction::triggered, this, [this, key, row, place] {
                document().whenReady(this, [this, key, row, place] {
                    const Mark* word = picture().find({Target::Kind::Word, {moment().panel().keys, row + 1}});
                    renameWord(key, row + 1, word != nullptr ? word->rect : place.translated(0, place.height()));
                });
            });
    add(qsay("Move up"), [=](Scene& scene) { moveAlong(scene, axis, row, row - 1); })->setEnabled(row > 0);
    add(qsay("Move down"), [=](Scene& scene) {
        moveAlong(scene, axis, row, row + 1);
    })->setEnabled(row + 1 < sizeOf(labels));
    add(qsay("Shuffle the words"),
        [axis, seed = document().newGesture()](Scene& scene) { shuffleAxis(scene, axis, seed); });
    add(qsay("Remove"), [=](Scene& scene) { removeAlong(scene, axis, row); });
}

bool NumberView::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride && typesOver(*static_cast<QKeyEvent*>(event))) {
        event->accept();
        return true;
    }
    if (event->type() == QEvent::KeyPress)
        if (const int key = static_cast<QKeyEvent*>(event)->key(); key == Qt::Key_Tab || key == Qt::Key_Backtab) {
            moveSelection(0, 0, key == Qt::Key_Tab ? 1 : -1);
            m_justSelected = true;
            return true;
        }
    return PictureView::event(event);
}

void NumberView::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    const int down = key == Qt::Key_Down ? 1 : key == Qt::Key_Up ? -1 : 0;
    const int right = key == Qt::Key_Right ? 1 : key == Qt::Key_Left ? -1 : 0;
    if (key == Qt::Key_Return || key == Qt::Key_Enter || (key == Qt::Key_F2 && selectedNumber()))
        return editSelection();
    if (typesOver(*event))
        return editSelection(event->text());
    if (event->modifiers().testFlag(Qt::ControlModifier) && down + right != 0) {
        moveSelection(down, right, 0);
        m_justSelected = true;
    } else if (down == 0 || !scrollRows(down)) {
        PictureView::keyPressEvent(event);
    }
}

void NumberView::mousePressEvent(QMouseEvent* event)
{
    const Mark* found = picture().markAt(event->position());
    const Mark mark = found != nullptr ? *found : Mark();
    Cell cell = mark.target.cell;
    if (mark.target.kind == Target::Kind::Strip) {
        const int count = mark.target.as<int>();
        cell.col = std::min(count - 1,
                            static_cast<int>(count * (event->position().x() - mark.rect.left()) / mark.rect.width()));
    } else if (mark.target.kind != Target::Kind::Number && mark.target.kind != Target::Kind::Bar) {
        if (mark.target.kind == Target::Kind::None)
            select(std::nullopt);
        else
            activate(mark.target, event->globalPosition().toPoint());
        return;
    }
    select(cell);
    m_justSelected = true;
    if (const auto number = selectedNumber(); number && event->button() == Qt::LeftButton) {
        m_drag = Drag{*number, event->position(), std::nullopt, document().newGesture()};
        if (const Mark* bar = picture().find({Target::Kind::Bar, cell});
            bar != nullptr && mark.target.kind == Target::Kind::Bar)
            m_drag->track = bar->rect;
    }
}

void NumberView::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_drag) {
        const Target::Kind kind = targetAt(event->position()).kind;
        setCursor(kind == Target::Kind::None || kind == Target::Kind::Cover ? Qt::ArrowCursor : Qt::PointingHandCursor);
        return;
    }
    const QPointF moved = event->position() - m_drag->start;
    m_drag->moving = m_drag->moving || moved.manhattanLength() > 5;
    if (!m_drag->moving)
        return;
    const std::optional<QRectF>& track = m_drag->track;
    const double value = track ? std::round(100 * (event->position().x() - track->left()) / track->width()) / 100
                               : nudged(m_drag->number.value, qRound((moved.x() - moved.y()) / pixelsPerNudge));
    setNumber(m_drag->number, m_drag->number.isShare ? std::clamp(value, 0.0, 1.0) : value, m_drag->gesture);
}

void NumberView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (const Target::Kind kind = targetAt(event->position()).kind;
        kind == Target::Kind::Number || kind == Target::Kind::Strip)
        editSelection();
}

void NumberView::wheelEvent(QWheelEvent* event)
{
    m_wheelAngle += event->angleDelta().y();
    const int notches = m_wheelAngle / wheelNotch;
    m_wheelAngle %= wheelNotch;
    const Target target = targetAt(event->position());
    const std::optional<NumberHandle> number = selectedNumber();
    if (!number || target.kind != Target::Kind::Number || target.cell != selected()) {
        event->setAccepted(scrollRows(-notches));
        return;
    }
    if (!m_wheelGesture || m_wheelGesture->first != target.cell)
        m_wheelGesture = {target.cell, document().newGesture()};
    const double value = nudged(number->value, notches);
    setNumber(*number, number->isShare ? std::clamp(value, 0.0, 1.0) : value, m_wheelGesture->second);
}

} // namespace attnlab
