#include "ui/figures/text/typesetter.h"

#include <algorithm>

namespace attnlab {
namespace {

constexpr double tableGap = 22;
constexpr double tableHeading = 18;

struct TableShape {
    QSizeF cell;
    double labels = 0; ///< the width of the row labels
    double top = 0;    ///< the height of the heading and the column labels
    QSizeF size;

    TableShape(const DrawingStyle& style, const WorksheetTable& table, bool blank)
        : cell(blank ? 44 : 26, blank ? 23 : 17), top(tableHeading + (table.colLabels.empty() ? 0 : 14))
    {
        if (!table.rowLabels.empty())
            labels = std::min(style.widest(table.rowLabels, printEm) + 8, 80.0);
        for (const std::vector<std::string>& row : table.cells)
            if (!blank)
                cell.rwidth() = std::max(cell.width(), style.widest(row, printEm) + 10);
        cell.rwidth() = std::max(cell.width(), std::min(style.widest(table.colLabels, 0.9 * printEm) + 4, 60.0));
        const double heading = style.textWidth(displayText(table.caption), 0.9 * printEm) +
                               style.formulaEms(table.symbol) * (printEm + 1) + 8;
        size = {labels + std::max(sizeOf(table.cells[0]) * cell.width(), heading),
                top + sizeOf(table.cells) * cell.height()};
    }
};

} // namespace

Typesetter::Typesetter(const DrawingStyle& style, const QString& title, const QString& label)
    : pages{{style}}, m_style(style), m_label(label)
{
    const double room = printWidth - style.textWidth(label, printEm + 1) - 12;
    const bool fits = style.textWidth(title, style.leastWhole(), Face::Bold) <= room;
    QRectF line;
    for (const QString& part : fits ? QStringList(title) : style.wrapped(title, 0.9 * room, 15)) {
        line = take(24);
        page().whole({}, {line.topLeft(), QSizeF(room, line.height())}, part, 15, style.ink, Qt::AlignLeft, Face::Bold);
    }
    page().text({}, line, label, printEm + 1, style.ink, Qt::AlignRight);
    page().line({}, line.bottomLeft(), line.bottomRight(), style.ink, 0.8);
    skip(8);
}

void Typesetter::words(const QString& text, Face face, double following)
{
    for (const QString& part : m_style.wrapped(text, printWidth * 0.92, printEm)) {
        const QRectF line = take(17, following);
        page().text({}, line, part, printEm, m_style.ink, Qt::AlignLeft, face);
    }
}

void Typesetter::task(const QString& sentence, const std::vector<std::string>& lines, double following)
{
    words(sentence, Face::Bold, following);
    const double left = m_style.textWidth(sentence, printEm, Face::Bold) + tableGap;
    if (lines.size() == 1 && left + m_style.formulaEms(lines[0]) * 12 < printWidth)
        page().math({}, {paperMargin + left, m_y - 25, printWidth - left, 33}, lines[0], 12, m_style.ink,
                    Qt::AlignRight);
    else
        formulas(lines, 12);
}

void Typesetter::formulas(const std::vector<std::string>& lines, int pixels)
{
    const auto narrow = [&](int i) {
        return i < sizeOf(lines) && m_style.formulaEms(lines[i]) * pixels + 8 < printWidth / 2;
    };
    for (int first = 0, end = 0; first < sizeOf(lines); first = end) {
        end = first + (narrow(first) && narrow(first + 1) ? 2 : 1);
        double height = 1.4 * pixels;
        for (int i = first; i < end; ++i)
            height =
                std::max(height, m_style.typeset(QString::fromStdString(lines[i]), pixels)->height() + 0.5 * pixels);
        const QRectF line = take(height);
        for (int i = first; i < end; ++i)
            page().math({}, line.adjusted((i - first) * printWidth / 2, 0, 0, 0), lines[i], pixels, m_style.ink,
                        Qt::AlignLeft);
    }
}

void Typesetter::tables(const std::vector<WorksheetTable>& all, bool blank)
{
    for (auto first = all.begin(); first != all.end();) {
        auto end = first;
        double height = 0;
        for (double width = 0; end != all.end(); ++end) {
            const QSizeF size = TableShape(m_style, *end, blank).size;
            if (end != first && width + size.width() > printWidth)
                break;
            width += size.width() + tableGap;
            height = std::max(height, size.height());
        }
        for (QPointF corner = take(height + 6).topLeft(); first != end; ++first)
            corner.rx() += table(*first, blank, corner) + tableGap;
    }
}

void Typesetter::block(const Picture& picture, double height)
{
    if (height > worksheetPaper.height() - 2 * paperMargin)
        refuse("its words are too many for one sheet of paper");
    const QPointF corner = take(height).topLeft();
    page().place(picture, corner);
}

QRectF Typesetter::take(double height, double following)
{
    if (!hasRoomFor(height + following)) {
        pages.push_back({m_style});
        page().text({}, {paperMargin, paperMargin - 22, printWidth, 18}, m_label, printEm + 1, m_style.ink,
                    Qt::AlignRight);
        m_y = paperMargin;
    }
    m_y += height;
    return {paperMargin, m_y - height, printWidth, height};
}

double Typesetter::table(const WorksheetTable& table, bool blank, QPointF corner)
{
    const TableShape shape(m_style, table, blank);
    const QString caption = displayText(table.caption);
    const int captionPixels = static_cast<int>(0.9 * printEm);
    const QRectF heading(corner + QPointF(shape.labels, 0), QSizeF(shape.size.width() - shape.labels, tableHeading));
    page().text({}, heading, caption, captionPixels, m_style.muted, Qt::AlignLeft);
    page().math({}, heading.adjusted(m_style.textWidth(caption, captionPixels) + 3, 0, 0, 0), table.symbol, printEm + 1,
                m_style.ink, Qt::AlignLeft);
    for (int row = 0; row < sizeOf(table.cells); ++row) {
        QRectF cell(corner + QPointF(shape.labels, shape.top + row * shape.cell.height()), shape.cell);
        if (row < sizeOf(table.rowLabels))
            page().text({}, {corner.x(), cell.top(), shape.labels - 5, cell.height()},
                        displayText(table.rowLabels[row]), printEm, m_style.ink, Qt::AlignRight);
        for (int col = 0; col < sizeOf(table.cells[row]); ++col, cell.translate(cell.width(), 0)) {
            if (row == 0 && col < sizeOf(table.colLabels))
                page().text({}, {cell.left(), cell.top() - 14, cell.width(), 14}, displayText(table.colLabels[col]),
                            0.9 * printEm, m_style.ink);
            page().box({}, cell, blank ? noColour : m_style.panel, blank ? m_style.ink : m_style.ghost).pen = 0.6;
            if (!blank)
                page().text({}, cell, displayText(table.cells[row][col]), printEm, m_style.ink);
        }
    }
    return shape.size.width();
}

double Typesetter::heightOf(const WorksheetTable& table, bool blank) const
{
    return TableShape(m_style, table, blank).size.height();
}

} // namespace attnlab
