#pragma once

#include "ui/editors/number_view.h"

class QScrollBar;

namespace attnlab {

/// One of the scene's tables or parameters. A large one shows a part at a time.
class InputGrid : public NumberView {
public:
    InputGrid(Player& player, InputSpec spec);

protected:
    Picture draw(const Moment& moment) const override;
    void select(const std::optional<Cell>& cell) override;
    std::optional<Cell> selected() const override;
    void moveSelection(int down, int right, int onward) override;
    void activate(const Target& target, QPoint globalPoint) override;
    bool scrollRows(int rows) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    /// Takes the scene's numbers, and fits the cells and scroll bars to them.
    void refresh();
    std::optional<Cell> ownCell(const Moment& moment, const Cell& cell) const;

    InputSpec m_spec;
    Block m_block;
    int m_em = 13;
    QPointF m_corner; ///< of the first cell
    QSizeF m_cell;
    QSize m_shown; ///< columns and rows
    QScrollBar* m_across;
    QScrollBar* m_down;
};

} // namespace attnlab
