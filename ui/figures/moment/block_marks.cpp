#include "ui/figures/moment/block_marks.h"

#include "core/base/number_text.h"
#include "core/kernels/algebra.h"

namespace attnlab {
namespace {

QRectF cellIn(const QRectF& row, int col, int cols)
{
    const double width = row.width() / cols;
    const double gap = cols > 1 && width > 24 ? 1 : 0;
    return QRectF(QPointF(std::round(row.left() + col * width), std::round(row.top())),
                  QPointF(std::round(row.left() + (col + 1) * width) - gap, std::round(row.bottom())));
}

void showNumber(const DrawingStyle& style, Mark& mark, const Block& block, int row, int col, double pixels)
{
    mark.text = QString::fromStdString(block.text(row, col));
    mark.pixels = static_cast<int>(
        style.legible(std::min(pixels, pixels * (mark.rect.width() - 3) / style.textWidth(mark.text, pixels))));
    mark.value = block.numbers(row, col);
    mark.decimals = block.decimals;
    mark.target = {Target::Kind::Number, {block.id, row, col}};
}

/// Positive numbers take the role's colour, and negative ones grey.
QColor stripColour(const DrawingStyle& style, Role role, double fraction)
{
    const QColor ochre =
        style.theme == Theme::Grey ? style.ink : QColor(0xb0, 0x82, 0x00); // for the roles that have no colour
    const QColor positive =
        role == Role::Plain || role == Role::Parameter || role == Role::Score ? ochre : style.colourOf(role);
    return style.tint(fraction < 0 ? style.muted : positive, std::min(1.0, std::abs(fraction)));
}

} // namespace

double cellEms(const DrawingStyle& style, const Block& block)
{
    const std::span<const double> values = block.numbers.values();
    double largest = 1;
    double sign = block.role == Role::Weight ? 1 : -1;
    for (const double value : values) {
        largest = std::isfinite(value) ? std::max(largest, std::abs(value)) : largest;
        sign = value >= 0 ? sign : -1;
    }
    return style.textWidth(QString::fromStdString(numberText(sign * largest, block.decimals)), 1) + 0.6;
}

Mark& addNumberCell(Picture& picture, std::string key, const QRectF& rect, const Block& block, int row, int col,
                    double pixels, double largest)
{
    const DrawingStyle& style = picture.style;
    const bool grey = block.role == Role::Plain || block.role == Role::Score || block.role == Role::Parameter;
    const QColor tone = grey ? mixed(style.muted, style.paper, 0.3) : style.colourOf(block.role);
    const double share = std::abs(block.numbers(row, col)) / largest;
    const double size = std::isfinite(share) ? std::min(share, 1.0) : 0;
    Mark& mark = picture.box(std::move(key), rect, style.tint(tone, 0.05 + 0.27 * size), style.tint(tone, 0.55));
    showNumber(style, mark, block, row, col, pixels);
    return mark;
}

void addSelectionFrame(Picture& picture, const QRectF& rect, double pixels)
{
    const double pen = std::max(2.0, std::round(pixels / 10));
    picture.box("selection", rect.adjusted(-pen, -pen, pen, pen), noColour, picture.style.ink).pen = pen;
}

void addOperandFrame(Picture& picture, const std::string& key, const QRectF& rect, double pixels)
{
    const double pen = std::max(2.0, std::round(pixels / 8));
    picture.box("operand/" + key, rect.adjusted(-1, -1, 1, 1), noColour, picture.style.highlighter).pen = pen;
}

void addRemedy(Picture& picture, const QRectF& rect, const QString& name, double pixels)
{
    Mark& button = picture.text("remedy", rect, name, pixels, picture.style.paper);
    button.boxed(picture.style.ink, noColour, 0.3 * pixels);
    button.target = {Target::Kind::Remedy};
}

void addPlusSign(Picture& picture, std::string key, QPointF centre, double em, double pixels, bool active)
{
    const DrawingStyle& style = picture.style;
    Mark& plus = picture.text(std::move(key), {centre - QPointF(0.6, 0.6) * em, QSizeF(1.2, 1.2) * em}, "+", pixels,
                              active ? style.paper : style.ink, Qt::AlignHCenter, Face::Bold);
    plus.boxed(active ? style.ink : style.paper, style.ink, 0.6 * em);
}

std::string BlockMarks::keyOf(const Block& block, const std::string& part) const
{
    return fmt::format("{}/{}/{}", block.stage < 0 ? -1 : m_moment.view.playhead.step, block.id, part);
}

double BlockMarks::largestOf(const Block& block)
{
    const auto [entry, added] = m_largest.try_emplace(&block);
    if (added)
        entry->second = largestMagnitude(block.numbers.values());
    return entry->second;
}

void BlockMarks::shareScale(const std::vector<const Block*>& blocks)
{
    std::map<std::pair<int, Role>, std::vector<const Block*>> alike;
    for (const Block* block : blocks)
        if (block != nullptr && !block->numbers.empty())
            alike[{block->numbers.cols(), block->role}].push_back(block);
    for (const auto& [kind, group] : alike) {
        const double scale = std::ranges::max(collect(group, [](const Block* block) {
            const std::span<const double> values = block->numbers.values();
            return std::min(largestMagnitude(values), 3 * norm(values) / std::sqrt(values.size()));
        }));
        for (const Block* block : group)
            m_largest[block] = scale;
    }
}

void BlockMarks::addRow(const Block& block, int row, const RowLook& look)
{
    if (!m_moment.knows(block, row)) {
        Mark& ghost = m_picture.box(fmt::format("ghost/{}/{}", block.id, row), look.rect.toRect(), noColour,
                                    m_picture.style.rule);
        ghost.dashed = true;
    } else if (look.strip) {
        addStrip(block, row, look);
    } else {
        addCells(block, row, look);
    }
}

void BlockMarks::addPassingRow(const Block& block, int row, const RowLook& look)
{
    const std::size_t first = m_picture.marks.size();
    BlockMarks(m_picture, m_moment).addRow(block, row, look);
    for (std::size_t i = first; i < m_picture.marks.size(); ++i) {
        Mark& mark = m_picture.marks[i];
        mark.key += "/passing";
        mark.passing = true;
        mark.target = {};
    }
}

void BlockMarks::addMatrix(const Block& block, const RowLook& look)
{
    const int rows = block.numbers.rows();
    const int shown = look.strip ? std::min(rows, std::max(1, static_cast<int>(look.rect.height() / 3))) : rows;
    const double pitch = look.rect.height() / std::max(shown, 1);
    const auto rowRect = [&](const QRectF& whole, int i) {
        const double height = whole.height() / shown;
        return QRectF(whole.left(), whole.top() + i * height, whole.width(), height - (look.strip ? 0 : 1));
    };
    const std::optional<Cell>& focus = m_moment.focus;
    for (int i = 0; i < shown; ++i) {
        const bool holdsFocus = focus && focus->block == block.id && focus->row * shown / rows == i;
        RowLook line{rowRect(look.rect, i), look.pixels, look.strip};
        if (look.entry)
            line.entry = rowRect(*look.entry, i);
        const std::size_t first = m_picture.marks.size();
        addRow(block, holdsFocus ? focus->row : i * rows / shown, line);
        if (pitch < 10)
            m_picture.marks[first].stroke = noColour;
    }
    if (pitch < 10)
        m_picture.box(keyOf(block, "edge"), look.rect, noColour, m_picture.style.rule);
}

void BlockMarks::addCells(const Block& block, int row, const RowLook& look)
{
    const int cols = block.numbers.cols();
    for (int col = 0; col < cols; ++col) {
        const QRectF rect = cellIn(look.rect, col, cols);
        if (block.style == Style::Bars) {
            addBar(block, row, col, rect, look);
            continue;
        }
        const std::string key = keyOf(block, fmt::format("{}/{}", row, col));
        Mark& mark = addNumberCell(m_picture, key, rect, block, row, col, look.pixels, largestOf(block));
        if (block.style == Style::Number)
            mark.fill = mark.stroke = noColour;
        if (block.maskedAt(m_moment.stage(), row, col)) {
            mark.text = block.role == Role::Score ? QStringLiteral("−∞") : mark.text;
            mark.value.reset();
            mark.ink = m_picture.style.muted;
            mark.hatched = block.style == Style::Cells;
            mark.fill = mark.hatched ? m_picture.style.paper : noColour;
        }
        if (look.entry)
            mark.entry = rect.translated(look.entry->center() - look.rect.center());
        noteCell({block.id, row, col}, rect, look.pixels);
    }
}

/// In a column the number stands after its bar; in a row of bars it stands on it.
void BlockMarks::addBar(const Block& block, int row, int col, const QRectF& rect, const RowLook& look)
{
    const DrawingStyle& style = m_picture.style;
    const bool beside = block.numbers.cols() == 1 && block.lane == Lane::Column;
    const QRectF label =
        beside ? QRectF(rect.topRight() - QPointF(cellEms(style, block) * look.pixels, 0), rect.bottomRight()) : rect;
    const QRectF track = beside
                             ? QRectF(QPointF(rect.left(), rect.top() + 0.12 * rect.height()),
                                      QPointF(label.left() - 0.2 * look.pixels, rect.bottom() - 0.12 * rect.height()))
                             : rect.adjusted(2, 0, -2, 0);
    const std::string key = keyOf(block, fmt::format("{}/{}", row, col));
    const Cell cell{block.id, row, col};
    Mark& back = m_picture.box(key + "/track", track, style.panel);
    back.hatched = block.maskedAt(m_moment.stage(), row, col);
    back.target = {Target::Kind::Bar, cell};

    const QSizeF length(track.width() * std::clamp(block.numbers(row, col), 0.0, 1.0), track.height());
    m_picture.box(key + "/bar", {track.topLeft(), length}, style.tint(style.colourOf(block.role), beside ? 1 : 0.4))
        .entry = QRectF(track.topLeft(), QSizeF(0, track.height()));
    Mark& number = m_picture.box(key, label, noColour);
    showNumber(style, number, block, row, col, look.pixels);
    if (look.entry && beside)
        number.entry = label.translated(look.entry->center() - label.center());
    noteCell(cell, label, look.pixels);
}

void BlockMarks::addStrip(const Block& block, int row, const RowLook& look)
{
    const int cols = block.numbers.cols();
    const int bins = std::clamp(static_cast<int>(look.rect.width()), 1, cols);
    const double largest = largestOf(block);
    Mark& mark = m_picture.box(keyOf(block, fmt::format("{}/strip", row)), look.rect.toRect(), noColour,
                               m_picture.style.tint(m_picture.style.colourOf(block.role), 0.55));
    mark.shape = Mark::Shape::Strip;
    mark.entry = look.entry;
    mark.target = {Target::Kind::Strip, {block.id, row}, cols};
    for (int bin = 0; bin < bins; ++bin) {
        const auto part =
            block.numbers.row(row).subspan(bin * cols / bins, (bin + 1) * cols / bins - bin * cols / bins);
        const double strongest =
            *std::max_element(part.begin(), part.end(), [](double a, double b) { return std::abs(a) < std::abs(b); });
        mark.colours.push_back(stripColour(m_picture.style, block.role, largest > 0 ? strongest / largest : 0));
    }

    // Operands come as whole rows or columns; one frame around a run of them reads better than many.
    std::vector<int> used;
    for (const Cell& operand : m_moment.operands)
        if (operand.row == row && operand.block == block.id)
            used.push_back(operand.col);
    if (!used.empty())
        noteCell({block.id, row, used[0]}, used.size() > 1 ? mark.rect : cellIn(mark.rect, used[0], cols),
                 look.pixels / 2);
    if (const auto& focus = m_moment.focus; focus && focus->block == block.id && focus->row == row) {
        noteCell(*focus, cellIn(mark.rect, focus->col, cols), look.pixels);
        if (m_moment.view.selection)
            m_selectedStrip = mark.rect;
    }
}

void BlockMarks::noteCell(const Cell& cell, const QRectF& rect, double pixels)
{
    if (cell == m_moment.focus || m_moment.isOperand(cell))
        m_frames.push_back({cell, rect, pixels});
}

void BlockMarks::addFrames()
{
    for (const Frame& frame : m_frames)
        if (frame.cell != m_moment.focus)
            addOperandFrame(m_picture, fmt::format("{}/{}/{}", frame.cell.block, frame.cell.row, frame.cell.col),
                            frame.rect, frame.pixels);
    for (const Frame& frame : m_frames)
        if (frame.cell == m_moment.focus)
            addSelectionFrame(m_picture, frame.rect, frame.pixels);
    m_frames.clear();
}

void BlockMarks::addLens(const QRectF& bounds, double pixels)
{
    const DrawingStyle& style = m_picture.style;
    if (!m_selectedStrip || !m_moment.focus)
        return;
    const Cell focus = *m_moment.focus;
    const Block& block = m_moment.sheet.block(focus.block);
    const QSizeF cell(std::round(cellEms(style, block) * pixels), std::round(1.45 * pixels));
    const double pad = 0.5 * pixels;
    const int across = std::min(block.numbers.cols(), 16 * cell.width() + 2 * pad < bounds.width() ? 16 : 8);
    const int page = across * (across == 16 ? 8 : 4);
    const int first = focus.col / page * page;
    const int count = std::min(page, block.numbers.cols() - first);
    const int lines = (count + across - 1) / across;

    QRectF card(0, m_selectedStrip->bottom() + pad, across * cell.width() + 2 * pad,
                (lines + 1) * cell.height() + 1.5 * pad);
    card.moveLeft(std::max(bounds.left(), std::min(m_selectedStrip->left() - pad, bounds.right() - card.width())));
    if (card.bottom() > bounds.bottom())
        card.moveTop(std::max(bounds.top(), m_selectedStrip->top() - pad - card.height()));
    m_picture.box("lens", card, style.paper, style.muted, pad).target = {Target::Kind::Cover};
    m_picture.text("lens/title", {card.left() + pad, card.top() + pad / 2, card.width() - 2 * pad, cell.height()},
                   displayText(say("{caption}: numbers {first} to {last} of {all}", block.caption, first + 1,
                                   first + count, block.numbers.cols())),
                   0.9 * pixels, style.muted, Qt::AlignLeft);
    for (int i = 0; i < count; ++i) {
        const int line = i / across + 1;
        const QPointF corner =
            card.topLeft() + QPointF(pad + i % across * cell.width(), pad / 2 + line * cell.height());
        const QRectF rect = QRectF(corner, cell - QSizeF(1, 1)).toRect();
        addNumberCell(m_picture, fmt::format("lens/{}", i), rect, block, focus.row, first + i, pixels,
                      largestOf(block));
        if (first + i == focus.col)
            noteCell(focus, rect, pixels);
    }
    addFrames();
    m_picture.marks.back().key = "lens/selection";
}

} // namespace attnlab
