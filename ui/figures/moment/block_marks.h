#pragma once

#include "ui/figures/canvas/picture.h"
#include "ui/figures/moment/moment.h"

namespace attnlab {

/// The width of one of a block's numbers with its padding, in ems.
double cellEms(const DrawingStyle& style, const Block& block);

/// A number in a box that is tinted by its size.
Mark& addNumberCell(Picture& picture, std::string key, const QRectF& rect, const Block& block, int row, int col,
                    double pixels, double largest);
/// The frame of the selected number, and the highlighter around an operand.
void addSelectionFrame(Picture& picture, const QRectF& rect, double pixels);
void addOperandFrame(Picture& picture, const std::string& key, const QRectF& rect, double pixels);

/// A button that mends what the stage has just said.
void addRemedy(Picture& picture, const QRectF& rect, const QString& name, double pixels);

/// The circle in which a branch is added to the residual stream.
void addPlusSign(Picture& picture, std::string key, QPointF centre, double em, double pixels, bool active);

/// How to draw one row of a block.
struct RowLook {
    QRectF rect;
    double pixels = 0;
    bool strip = false;          ///< colours in place of numbers
    std::optional<QRectF> entry; ///< where the row glides in from
};

/// Draws rows of blocks as they are at a moment: ghosts, numbers, bars or colour strips.
class BlockMarks {
public:
    BlockMarks(Picture& picture, const Moment& moment) : m_picture(picture), m_moment(moment) {}

    /// Marks of computed numbers are new in each step, so that they glide in again.
    std::string keyOf(const Block& block, const std::string& part) const;
    /// Colours these blocks, where they are equally wide and of one role, on one scale. It ends at three times their
    /// root mean square at the latest, so that a model's few huge numbers do not bleach the rest. Nulls are passed
    /// over.
    void shareScale(const std::vector<const Block*>& blocks);
    void addRow(const Block& block, int row, const RowLook& look);
    /// A copy of a row that slides from `look.entry` and vanishes.
    void addPassingRow(const Block& block, int row, const RowLook& look);
    /// All rows in one rectangle. Rows too thin to see are sampled.
    void addMatrix(const Block& block, const RowLook& look);
    /// Frames the focus and its operands among the rows added since the last call.
    void addFrames();
    /// If the selection is in a strip, opens that strip into its numbers, inside `bounds`.
    void addLens(const QRectF& bounds, double pixels);

private:
    struct Frame {
        Cell cell;
        QRectF rect;
        double pixels = 0;
    };
    void addCells(const Block& block, int row, const RowLook& look);
    void addStrip(const Block& block, int row, const RowLook& look);
    void addBar(const Block& block, int row, int col, const QRectF& rect, const RowLook& look);
    void noteCell(const Cell& cell, const QRectF& rect, double pixels);
    double largestOf(const Block& block);

    Picture& m_picture;
    const Moment& m_moment;
    std::vector<Frame> m_frames;
    std::optional<QRectF> m_selectedStrip;
    std::map<const Block*, double> m_largest;
};

} // namespace attnlab
