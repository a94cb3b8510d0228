#pragma once

#include "ui/figures/moment/block_marks.h"

namespace attnlab {

/// Heights in ems.
namespace stage_ems {
constexpr double head = 2.2;
constexpr double caption = 1.1;
constexpr double heading = 1.8;
constexpr double total = 2.3;
constexpr double foot = 6.0;
constexpr double output = 2.0;
} // namespace stage_ems

struct ColumnPlace {
    const Block* block = nullptr;
    bool strip = false;
    double left = 0;
    double width = 0;
    double headingWidth = 0;
    bool headingFits = true; ///< otherwise the formula goes beside the query

    double right() const { return left + width; }
};

/// Where the lanes of a sheet go: the largest type that fits, then colour strips, then scrolling.
struct StageLayout {
    StageLayout(const DrawingStyle& style, const Moment& moment, const QRectF& room, double smallestEm);

    double em = 0;
    QRectF area;
    double labelLeft = 0;
    double labelRight = 0;
    std::vector<ColumnPlace> columns;
    double headTop = 0;
    double headingTop = 0;
    double rowsTop = 0;
    double pitch = 0;
    double cellHeight = 0;
    double totalTop = 0;
    double footTop = 0;
    double outputTop = 0;
    int firstRow = 0;
    int rowCount = 0;

    /// Null if that block is not a column.
    const ColumnPlace* column(const std::string& id) const;
    QRectF rowRect(const ColumnPlace& column, int row) const;
    bool shows(int row) const { return row >= firstRow && row < firstRow + rowCount; }

private:
    void placeColumns(const DrawingStyle& style, double labelEms);
    void placeRows(const Moment& moment, double fixedEms);
};

/// The least width of a sheet's lanes, with long vectors as strips.
double leastStageEms(const DrawingStyle& style, const Sheet& sheet, const Panel& panel);

/// A column's TeX heading.
std::string headingOf(const Block& block);

struct StageCanvas {
    Picture& picture;
    BlockMarks& blocks;
    const Moment& moment;
    const StageLayout& layout;
    const DrawingStyle& style = picture.style;
    double em = layout.em;
};

/// The query, one row per key, and the totals under them.
void addKeyRows(const StageCanvas& canvas);
/// A card for each stage after attention, and the words written so far.
void addFoot(const StageCanvas& canvas);
/// It stands out if its column is the chosen one, and can be clicked if the block has a choice.
void addColumnLabel(Picture& picture, std::string key, const QRectF& rect, const QString& label, double pixels,
                    const Block& block, int col);
/// The words written so far, on `line`, after their caption. A new one glides in from `entryTop`.
void addOutputWords(Picture& picture, const Moment& moment, const QRectF& line, double em, double entryTop);
/// One key's score opened into its parts, on a card right of the scores.
void addOpenedScore(const StageCanvas& canvas);
/// Whole matrices as an equation, in place of all the above.
void addBoard(Picture& picture, BlockMarks& blocks, const Moment& moment, const QRectF& area, double smallestEm);

} // namespace attnlab
