#pragma once

#include <QLineEdit>

#include <functional>

class QLabel;

namespace attnlab {

/// A field over a number or a word. It deletes itself when it is done.
class CellEditor : public QLineEdit {
public:
    struct Hooks {
        /// Returns why the text is refused, or nothing. Called on Enter and, if `live`, on every key.
        std::function<QString(const QString&)> apply;
        /// Puts back what was there before.
        std::function<void()> revert;
        /// Told why, when a refused text is left behind.
        std::function<void(const QString&)> abandoned;
        bool live = false;
    };

    CellEditor(QWidget* view, const QRectF& cell, int pixels, const QString& text, Hooks hooks);

protected:
    bool event(QEvent* event) override;

private:
    /// Shows the cause in place if the text is refused.
    bool confirm();
    void finish();

    Hooks m_hooks;
    QLabel* m_cause;
    bool m_finished = false;
};

} // namespace attnlab
