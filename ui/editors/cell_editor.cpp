#include "ui/editors/number_view.h"

namespace attnlab {
namespace {

class CellEditor : public QLineEdit {
public:
    CellEditor(QWidget* view, const QRectF& cell, int pixels, const QString& text, CellHooks hooks)
        : QLineEdit(text, view), m_hooks(std::move(hooks))
    {
        setObjectName("cellEditor");
        setLook(pixels, windowStyle().colourOf(Role::Query));
        setAlignment(Qt::AlignCenter);
        QRectF place(0, 0, std::max({cell.width() + 4, windowStyle().textWidth(text, pixels) + pixels, 3.5 * pixels}),
                     std::max(cell.height() + 4, 1.5 * pixels));
        place.moveCenter(cell.center());
        place.moveLeft(std::max(0.0, std::min(place.left(), view->width() - place.width())));
        setGeometry(place.toRect());
        m_cause->setParent(view->window());
        m_cause->setObjectName("cause");
        m_cause->setMargin(6);
        connect(this, &QObject::destroyed, m_cause, &QObject::deleteLater);
        connect(this, &QLineEdit::textEdited, this, [this, pixels](const QString& typed) {
            m_cause->hide();
            setLook(pixels, windowStyle().colourOf(Role::Query));
            if (m_hooks.live)
                m_hooks.apply(typed);
        });
        selectAll();
        show();
        setFocus();
    }

protected:
    bool event(QEvent* event) override
    {
        if (m_finished)
            return QLineEdit::event(event);
        if (event->type() == QEvent::FocusOut && static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason) {
            if (!confirm())
                m_hooks.abandoned(m_cause->text());
            finish();
        }
        if (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride)
            return QLineEdit::event(event);

        const int key = static_cast<QKeyEvent*>(event)->key();
        const bool tab = key == Qt::Key_Tab || key == Qt::Key_Backtab;
        if (!tab && key != Qt::Key_Escape && key != Qt::Key_Return && key != Qt::Key_Enter)
            return QLineEdit::event(event);
        event->accept();
        if (event->type() == QEvent::ShortcutOverride)
            return true;
        if (key == Qt::Key_Escape)
            m_hooks.revert();
        if (key == Qt::Key_Escape || confirm()) {
            finish();
            if (tab && m_hooks.live) {
                // Tab goes on typing in the next number, if that can be edited.
                QCoreApplication::sendEvent(parentWidget(), event);
                QKeyEvent edit(QEvent::KeyPress, Qt::Key_F2, Qt::NoModifier);
                if (parentWidget()->hasFocus())
                    QCoreApplication::sendEvent(parentWidget(), &edit);
            }
        }
        return true;
    }

private:
    void setLook(int pixels, const QColor& border)
    {
        setStyleSheet(
            QStringLiteral("QLineEdit { font-size: %1px; padding: 0; border: 2px solid %2; border-radius: 0; }")
                .arg(pixels)
                .arg(border.name()));
    }

    /// Shows the cause in place if the text is refused.
    bool confirm()
    {
        const QString cause = m_hooks.apply(text());
        if (cause.isEmpty())
            return true;
        m_hooks.revert();
        setLook(font().pixelSize(), windowStyle().warning);
        m_cause->setText(cause);
        m_cause->adjustSize();
        const QPoint below = mapTo(window(), QPoint(0, height() + 2));
        m_cause->move(std::max(0, std::min(below.x(), window()->width() - m_cause->width())), below.y());
        m_cause->show();
        m_cause->raise();
        selectAll();
        return false;
    }

    void finish()
    {
        m_finished = true;
        m_cause->hide();
        setObjectName({});
        if (hasFocus())
            parentWidget()->setFocus();
        hide();
        deleteLater();
    }

    CellHooks m_hooks;
    QLabel* m_cause = plainLabel({}, "refusal");
    bool m_finished = false;
};

} // namespace

QLineEdit* cellEditor(QWidget* view, const QRectF& cell, int pixels, const QString& text, CellHooks hooks)
{
    return new CellEditor(view, cell, pixels, text, std::move(hooks));
}

} // namespace attnlab
