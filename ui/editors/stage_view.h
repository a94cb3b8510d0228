#pragma once

#include "ui/editors/number_view.h"

namespace attnlab {

class StageView : public NumberView {
public:
    explicit StageView(Player& player);

protected:
    void select(const std::optional<Cell>& cell) override;
    std::optional<Cell> selected() const override { return moment().view.selection; }
    void moveSelection(int down, int right, int onward) override;
    void activate(const Target& target, QPoint globalPoint) override;
    bool scrollRows(int rows) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void showWordMenu(int key, QPoint globalPoint);
};

/// Blocks or unblocks one cell of the shown site.
void toggleBlockedCell(Player& player, SiteCell cell);

} // namespace attnlab
