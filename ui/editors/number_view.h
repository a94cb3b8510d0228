#pragma once

#include "ui/editors/controls.h"
#include "ui/editors/picture_view.h"

namespace attnlab {

struct CellHooks {
    /// Returns why the text is refused, or nothing. Called on Enter and, if `live`, on every key.
    std::function<QString(const QString&)> apply;
    /// Puts back what was there before.
    std::function<void()> revert = [] {};
    /// Told why, when a refused text is left behind.
    std::function<void(const QString&)> abandoned = [](const QString&) {};
    bool live = false;
};

/// A field over a number or a word. It deletes itself when it is done.
QLineEdit* cellEditor(QWidget* view, const QRectF& cell, int pixels, const QString& text, CellHooks hooks);

/// A picture whose numbers can be selected, typed over, dragged, scrolled and pasted into.
class NumberView : public PictureView {
public:
    NumberView(Player& player, Figure figure);

protected:
    virtual void select(const std::optional<Cell>& cell) = 0;
    /// The selection as this view's marks name it.
    virtual std::optional<Cell> selected() const = 0;
    /// Both 0 means the next number in reading order, in the direction of `onward`.
    virtual void moveSelection(int down, int right, int onward) = 0;
    /// A click on anything but a number.
    virtual void activate(const Target& target, QPoint globalPoint) = 0;
    /// False if there is nothing to scroll.
    virtual bool scrollRows(int rows) = 0;

    /// Rename, insert, move and remove, for a row of one of the scene's tables.
    void addWordActions(QMenu& menu, const std::string& key, int row, const QRectF& place);

    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* /*event*/) override { m_drag.reset(); }
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    struct Drag {
        NumberHandle number;
        QPointF start;
        std::optional<QRectF> track; ///< of a bar, whose length is the value
        int gesture = 0;
        bool moving = false;
    };

    std::optional<NumberHandle> selectedNumber() const;
    void setNumber(const NumberHandle& number, double value, int gesture);
    /// With `typed` in place of the number, if that is not empty.
    void editSelection(const QString& typed = {});
    /// Whether a key starts to replace the selected number, as in a spreadsheet.
    bool typesOver(const QKeyEvent& event) const;
    void renameWord(const std::string& key, int row, const QRectF& place);

    std::optional<Drag> m_drag;
    bool m_justSelected = false; ///< and not changed since; after that, the digits choose a score again
    int m_wheelAngle = 0;
    std::optional<std::pair<Cell, int>> m_wheelGesture;
};

} // namespace attnlab
