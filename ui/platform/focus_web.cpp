#include "ui/platform/page_web.h"

#include <QApplication>
#include <QPointer>
#include <QTimer>
#include <QWidget>
#include <QWindow>

namespace attnlab {
namespace {

class FocusKeeper : public QObject {
public:
    FocusKeeper() : QObject(qApp)
    {
        qApp->installEventFilter(this);
        connect(qApp, &QGuiApplication::focusObjectChanged, this, takeKeys);
    }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        auto* window = qobject_cast<QWidget*>(watched);
        if (window == nullptr || !window->isWindow() || window->windowType() == Qt::ToolTip)
            return false;
        // Qt activates a window before its children are visible, and so passes over the one that has its focus.
        if (event->type() == QEvent::WindowActivate && !window->isVisible())
            m_passedOver = window->focusWidget();
        if (event->type() == QEvent::Show && m_passedOver != nullptr && m_passedOver->window() == window)
            std::exchange(m_passedOver, nullptr)->setFocus();
        if (event->type() == QEvent::Show || event->type() == QEvent::Hide) {
            m_shown.removeAll(window);
            QTimer::singleShot(0, this, [this] { activateLatest(); });
        }
        if (event->type() == QEvent::Show && window->windowType() != Qt::Popup)
            m_shown.append(window);
        return false;
    }

private:
    static void takeKeys()
    {
        const auto* focus = qobject_cast<QWidget*>(QGuiApplication::focusObject());
        webPage().call<void>("takeKeys", focus != nullptr && focus->testAttribute(Qt::WA_InputMethodEnabled));
    }

    void activateLatest()
    {
        m_shown.removeAll(nullptr);
        if (QApplication::activePopupWidget() == nullptr && !m_shown.isEmpty())
            m_shown.back()->activateWindow();
        takeKeys();
    }

    QList<QPointer<QWidget>> m_shown; ///< in the order in which they were shown
    QPointer<QWidget> m_passedOver;
};

} // namespace

void keepFocusInPage()
{
    new FocusKeeper;
}

} // namespace attnlab
