#include "core/base/number_text.h"
#include "core/kernels/algebra.h"
#include "core/scene/axes.h"
#include "ui/editors/number_view.h"
#include "ui/editors/views.h"
#include "ui/figures/moment/block_marks.h"

namespace attnlab {
namespace {

constexpr int mostGridRows = 12;
constexpr int scrollBarSize = 10;

class InputGrid : public NumberView {
public:
    InputGrid(Player& player, InputSpec spec) : NumberView(player, nullptr), m_spec(std::move(spec))
    {
        setObjectName(displayText("grid " + m_spec.key));
        for (QScrollBar* bar : {m_across, m_down})
            connect(bar, &QScrollBar::valueChanged, this, [this] { redraw(); });
        setAccessibleName(displayText(m_spec.asTerm().label()));
        setAccessibleDescription(displayText(m_spec.description));
        connect(&document(), &Document::evaluated, this, &InputGrid::refresh);
        refresh();
    }

protected:
    Picture draw(const Moment& moment) const override
    {
        Picture picture{styleOf(*this)};
        const QRect part(QPoint(m_across->value(), m_down->value()), m_shown);
        const auto rectOf = [&](int row, int col) {
            return QRectF(m_corner +
                              QPointF((col - part.left()) * m_cell.width(), (row - part.top()) * m_cell.height()),
                          m_cell - QSizeF(1, 1));
        };
        const double largest = largestMagnitude(m_block.numbers.values());
        for (int col = part.left(); col <= part.right() && col < sizeOf(m_block.colLabels); ++col)
            picture.text(fmt::format("col/{}", col), rectOf(part.top() - 1, col), displayText(m_block.colLabels[col]),
                         m_em, picture.style.muted);
        for (int row = part.top(); row <= part.bottom(); ++row) {
            if (row < sizeOf(m_block.rowLabels))
                picture
                    .text(fmt::format("row/{}", row),
                          {0, rectOf(row, 0).top(), m_corner.x() - 0.5 * m_em, m_cell.height()},
                          displayText(m_block.rowLabels[row]), m_em, picture.style.ink, Qt::AlignRight)
                    .target = {Target::Kind::Word, {m_spec.key, row}};
            for (int col = part.left(); col <= part.right(); ++col)
                addNumberCell(picture, fmt::format("{}/{}", row, col), rectOf(row, col), m_block, row, col, m_em,
                              largest);
        }
        for (const Cell& operand : moment.operands)
            if (const auto cell = ownCell(moment, operand); cell && part.contains(cell->col, cell->row))
                addOperandFrame(picture, fmt::format("{}/{}", cell->row, cell->col), rectOf(cell->row, cell->col),
                                m_em);
        if (const auto cell = ownCell(moment, moment.view.selection); cell && part.contains(cell->col, cell->row))
            addSelectionFrame(picture, rectOf(cell->row, cell->col), m_em);
        return picture;
    }

    void select(const std::optional<Cell>& cell) override
    {
        if (cell)
            player().selectInput(*cell);
        else
            player().select(std::nullopt);
    }

    std::optional<Cell> selected() const override { return ownCell(moment(), moment().view.selection); }

    void moveSelection(int down, int right, int onward) override
    {
        const int rows = m_block.numbers.rows();
        const int cols = m_block.numbers.cols();
        Cell cell{m_spec.key};
        if (const std::optional<Cell> now = selected()) {
            const int index =
                std::clamp(now->row + down, 0, rows - 1) * cols + std::clamp(now->col + right, 0, cols - 1) + onward;
            cell = {m_spec.key, index < 0 ? rows : index / cols, index % cols};
        }
        if (cell.row >= rows || cols == 0) {
            focusNextPrevChild(onward >= 0);
            return;
        }
        m_across->setValue(std::clamp(m_across->value(), cell.col - m_shown.width() + 1, cell.col));
        m_down->setValue(std::clamp(m_down->value(), cell.row - m_shown.height() + 1, cell.row));
        select(cell);
    }

    void activate(const Target& target, QPoint globalPoint) override
    {
        const SceneLayout layout = layoutOf(document().scene());
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        addWordActions(*menu, labelOwner(layout, m_spec.shape.rows[0])->key, target.cell.row,
                       picture().find(target)->rect);
        menu->popup(globalPoint);
    }

    bool scrollRows(int rows) override
    {
        const int before = m_down->value();
        m_down->setValue(before + rows);
        return m_down->value() != before;
    }

    void resizeEvent(QResizeEvent* /*event*/) override { refresh(); }

    void changeEvent(QEvent* event) override
    {
        if (event->type() == QEvent::FontChange)
            refresh();
    }

private:
    /// Takes the scene's numbers, and fits the cells and scroll bars to them.
    void refresh()
    {
        const Scene& scene = document().scene();
        m_block = {.id = m_spec.key, .role = m_spec.role, .numbers = scene.numbers(m_spec.key)};
        m_block.decimals = decimalsAsTyped(m_block.numbers, 3);
        const SceneLayout layout = layoutOf(scene);
        const auto labelsAlong = [&](const Extent& extent) {
            const InputSpec* owner = extent.size() == 1 ? labelOwner(layout, extent[0]) : nullptr;
            return owner != nullptr && scene.find(owner->key) != nullptr ? scene.labels(owner->key, owner->labelPrefix)
                                                                         : std::vector<std::string>();
        };
        m_block.rowLabels = labelsAlong(m_spec.shape.rows);
        m_block.colLabels = labelsAlong(m_spec.shape.cols);

        m_em = fontInfo().pixelSize();
        double labelEms = 0;
        for (const std::string& label : m_block.rowLabels)
            labelEms = std::clamp(windowStyle().textWidth(displayText(label), 1) + 0.7, std::max(labelEms, 3.6), 7.0);
        m_cell = QSizeF(std::round(std::max(cellEms(windowStyle(), m_block), 3.0) * m_em), std::round(1.6 * m_em));
        m_corner = QPointF(std::round(labelEms * m_em) + 3, (m_block.colLabels.empty() ? 0 : m_cell.height()) + 3);
        const int rows = m_block.numbers.rows();
        const int cols = m_block.numbers.cols();
        const int fitting = static_cast<int>((width() - m_corner.x() - scrollBarSize - 4) / m_cell.width());
        m_shown = QSize(std::min(cols, std::max(fitting, 1)), std::min(rows, mostGridRows));
        const QRect cells =
            QRectF(m_corner, QSizeF(m_shown.width() * m_cell.width(), m_shown.height() * m_cell.height())).toRect();
        m_across->setRange(0, cols - m_shown.width());
        m_across->setPageStep(m_shown.width());
        m_across->setGeometry(cells.left(), cells.bottom() + 4, cells.width(), scrollBarSize);
        m_across->setVisible(cols > m_shown.width());
        m_down->setRange(0, rows - m_shown.height());
        m_down->setPageStep(m_shown.height());
        m_down->setGeometry(cells.right() + 4, cells.top(), scrollBarSize, cells.height());
        m_down->setVisible(rows > m_shown.height());
        setFixedHeight(cells.bottom() + 5 + (cols > m_shown.width() ? scrollBarSize : 0));
        redraw();
    }

    std::optional<Cell> ownCell(const Moment& moment, const std::optional<Cell>& cell) const
    {
        const std::optional<Cell> input = cell ? inputBehind(moment, document().scene(), *cell) : std::nullopt;
        return input && input->block == m_spec.key ? input : std::nullopt;
    }

    InputSpec m_spec;
    Block m_block;
    int m_em = 13;
    QPointF m_corner; ///< of the first cell
    QSizeF m_cell;
    QSize m_shown; ///< columns and rows
    QScrollBar* m_across = new QScrollBar(Qt::Horizontal, this);
    QScrollBar* m_down = new QScrollBar(Qt::Vertical, this);
};

} // namespace

QWidget* inputGrid(Player& player, const InputSpec& spec)
{
    return new InputGrid(player, spec);
}

} // namespace attnlab
