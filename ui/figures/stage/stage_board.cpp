#include "core/base/names.h"
#include "ui/figures/canvas/axis_labels.h"
#include "ui/figures/stage/stage_layout.h"

namespace attnlab {
namespace {

constexpr double boardRowEms = 1.55;
constexpr double boardHeadingEms = 3.0;
constexpr double boardGapEms = 0.55;
constexpr int mostStackedCells = 8;

struct BoardItem {
    const Block* block = nullptr;
    std::string tex; ///< if it is no block
    bool strip = false;
    bool repeatsColumns = false; ///< of the block above it, which has their labels
    double labelEms = 0;         ///< left of the numbers
    double cellEms = 0;
    double numbersEms = 0;
    double captionEms = 0; ///< that its neighbours leave to its caption

    int rows() const { return block != nullptr ? block->numbers.rows() : 0; }
    double slotEms() const { return std::max(numbersEms, captionEms); }
    double ems() const { return labelEms + slotEms() + boardGapEms; }
};

/// A vocabulary can have a piece longer than any word, such as a row of dashes. Its two ends stand for it.
QString columnWord(const std::string& label)
{
    const QString word = displayText(label);
    return word.size() > 18 ? word.first(6) + "…" + word.last(4) : word;
}

double rowLabelEms(const DrawingStyle& style, const Block& block)
{
    return 0.9 * std::min(style.widest(block.rowLabels, 1), longestWordEms) + 0.5;
}

/// Only the first block with words for its rows shows them, unless a later one has other words.
std::vector<BoardItem> boardItems(const DrawingStyle& style, const Sheet& sheet, const std::vector<std::string>& line)
{
    std::vector<BoardItem> items;
    const std::vector<std::string>* labelled = nullptr;
    for (const std::string& name : line) {
        BoardItem& item = items.emplace_back(BoardItem{sheet.find(name), name});
        if (item.block == nullptr) {
            item.numbersEms = 1.2 * style.formulaEms("{" + name + "}");
            continue;
        }
        const Block& block = *item.block;
        if (!block.rowLabels.empty() && (labelled == nullptr || *labelled != block.rowLabels)) {
            item.labelEms = rowLabelEms(style, block);
            labelled = &block.rowLabels;
        }
        if (sheet.spine || sheet.plan[0].kind == StageKind::Loss) // their captions are long
            item.captionEms = (sheet.spine ? 0.8 : 1) * style.textWidth(displayText(block.caption), 1);
        item.cellEms = std::max(cellEms(style, block), 0.75 * std::min(style.widest(block.colLabels, 1), 8.0) + 0.2);
        item.numbersEms = std::max(item.cellEms * block.numbers.cols(), 1.0);
    }
    return items;
}

double lineEms(const std::vector<BoardItem>& items)
{
    double ems = 0;
    for (const BoardItem& item : items)
        ems += item.ems();
    return ems;
}

/// Turns the widest matrix into colours, keeping the numbers of the stage's own result longest.
bool narrowOne(std::vector<BoardItem>& items, int stage)
{
    const auto stripEms = [](const BoardItem& item) { return std::clamp(1.1 * item.block->numbers.cols(), 2.5, 11.0); };
    const auto gain = [&](const BoardItem& item) {
        if (item.block == nullptr || item.strip)
            return 0.0;
        return (item.numbersEms - stripEms(item)) * (item.block->stage == stage ? 0.001 : 1);
    };
    BoardItem& best = *std::ranges::max_element(items, {}, gain);
    if (gain(best) <= 0)
        return false;
    best.strip = true;
    best.numbersEms = stripEms(best);
    return true;
}

void addBoardLabels(Picture& picture, const BoardItem& item, const QRectF& rect, double em)
{
    const Block& block = *item.block;
    const double pitch = rect.height() / std::max(item.rows(), 1);
    const double roomy = std::max(0.8 * pitch, std::min(pitch, picture.style.legible(11)));
    const double pixels = std::max<double>(std::min(roomy, picture.style.legible(0.9 * em)), picture.style.leastWord());
    const bool worded = holdsWords(pitch, std::floor(pixels));
    if (item.labelEms > 0 && !worded)
        picture.counted |= Qt::Vertical;
    for (const int row : labelledPlaces(worded, 0, item.labelEms > 0 ? item.rows() : 0, pitch, 1.6 * pixels))
        picture.word(
            fmt::format("board/{}/row/{}", block.id, row),
            {rect.left() - item.labelEms * em - em, rect.top() + row * pitch, item.labelEms * em + 0.6 * em, pitch},
            worded ? displayText(block.rowLabels[row]) : QString::number(block.firstRow + row + 1), pixels,
            picture.style.ink, Qt::AlignRight);
    const double width = rect.width() / std::max(block.numbers.cols(), 1);
    for (int col = 0; col < sizeOf(block.colLabels) && !item.strip && !item.repeatsColumns; ++col)
        addColumnLabel(picture, fmt::format("board/{}/col/{}", block.id, col),
                       {rect.left() + col * width, rect.top() - 1.15 * em, width, 1.1 * em},
                       columnWord(block.colLabels[col]), std::max(0.75 * em, std::min(11.0, em)), block, col);
}

/// Under each other, blocks are joined only by the signs of a sum on paper. Any other step is named by its formula.
bool isOperator(const std::string& tex)
{
    return tex == "+" || tex == "·" || tex == "=" || tex == "×" || tex == "≈";
}

std::string stepFormula(const Block& block)
{
    return block.formula.find('=') != std::string::npos ? block.formula : block.tex() + " = " + block.formula;
}

/// The blocks one under the other as in a sum on paper, so that their columns line up. Sizes are in ems.
struct StackedBoard {
    std::vector<BoardItem> items;
    double height = 0;
    double signs = 1;
    double labels = 0;
    double numbers = 0;

    StackedBoard(const DrawingStyle& style, std::vector<BoardItem> given) : items(std::move(given))
    {
        double cells = 0;
        for (const BoardItem& item : items)
            if (item.block != nullptr && !item.block->colLabels.empty())
                cells = std::max(cells, item.cellEms);
        std::vector<std::string> columns;
        for (BoardItem& item : items) {
            if (item.block == nullptr)
                continue;
            const Block& block = *item.block;
            const double cell = 1.15 * std::max(item.cellEms, block.colLabels.empty() ? 0 : cells);
            item.repeatsColumns = std::exchange(columns, block.colLabels) == block.colLabels;
            item.strip = block.numbers.cols() > mostStackedCells;
            item.numbersEms = item.strip ? 18 : block.numbers.cols() * cell;
            item.labelEms = item.rows() > 1 && !block.rowLabels.empty() ? rowLabelEms(style, block) : 0;
            labels = std::max(labels, item.labelEms);
            numbers = std::max({numbers, item.numbersEms, item.captionEms});
            height += (block.colLabels.empty() || item.repeatsColumns ? 1.6 : 2.6) + boardRowEms * item.rows();
        }
    }

    double width() const { return signs + 3.4 + labels + numbers + 0.5; }
    double emIn(const QRectF& area) const
    {
        return std::floor(std::min(area.height() / std::max(height, 12.0), area.width() / std::max(width(), 20.0)));
    }

    void add(Picture& picture, BlockMarks& blocks, const Moment& moment, const QRectF& area) const
    {
        const DrawingStyle& style = picture.style;
        const double em = emIn(area);
        picture.style.floor = std::min(style.floor, em);
        const bool stretches = std::ranges::any_of(items, &BoardItem::strip);
        const double start = stretches ? area.left() : area.center().x() - width() * em / 2;
        const double left = start + (signs + 3.4 + labels) * em;
        const double room = area.right() - left - 0.5 * em;
        double y = area.center().y() - height * em / 2;
        for (int i = 0; i < sizeOf(items); ++i) {
            const BoardItem& item = items[i];
            if (item.block == nullptr)
                continue;
            const Block& block = *item.block;
            const bool known = moment.knows(block);
            const QRectF rect = QRectF(left, y + (block.colLabels.empty() || item.repeatsColumns ? 1.3 : 2.3) * em,
                                       item.strip ? room : item.numbersEms * em, boardRowEms * item.rows() * em)
                                    .toRect();
            std::string caption = item.strip
                                      ? say("{caption}, {dimensions} dimensions", block.caption, block.numbers.cols())
                                      : block.caption;
            if (i == 0 && block.rowLabels.size() == 1)
                caption.insert(0, inQuotes(block.rowLabels[0]) + ": ");
            picture.whole("board/caption/" + block.id, {left, y + 0.05 * em, room, 1.2 * em}, displayText(caption),
                          0.8 * em, known ? style.muted : style.ghost, Qt::AlignLeft);
            picture.mathOrGhost("board/symbol/" + block.id,
                                {start + (signs + 0.2) * em, rect.top(), 2.8 * em, rect.height()}, block.tex(),
                                1.1 * em, known, Qt::AlignRight);
            const bool follows = i > 0 && items[i - 1].block == nullptr;
            if (const double after =
                    left + style.textWidth(displayText(caption), picture.style.legible(0.8 * em)) + 0.6 * em;
                follows && !isOperator(items[i - 1].tex) && !block.formula.empty() &&
                after + style.formulaEms(stepFormula(block)) * picture.style.legible(0.7 * em) < area.right())
                picture.mathOrGhost("board/formula/" + block.id,
                                    {QPointF(after, y + 0.05 * em), QPointF(area.right(), y + 1.25 * em)},
                                    stepFormula(block), 0.85 * em, known, Qt::AlignLeft);
            if (follows && isOperator(items[i - 1].tex))
                picture.math("board/sign/" + block.id, {start, rect.top(), (signs + 0.2) * em, rect.height()},
                             "{" + items[i - 1].tex + "}", em, {}, Qt::AlignRight);
            addBoardLabels(picture, item, rect, 1.1 * em);
            blocks.addMatrix(block, {rect, em, item.strip});
            y = rect.bottom() + 0.3 * em;
        }
    }
};

} // namespace

void addBoard(Picture& picture, BlockMarks& blocks, const Moment& moment, const QRectF& area, double smallestEm)
{
    const DrawingStyle& style = picture.style;
    std::vector<BoardItem> items = boardItems(style, moment.sheet, *moment.board());
    if (moment.sheet.spine || moment.sheet.diagram) {
        blocks.shareScale(collect(items, &BoardItem::block));
        const StackedBoard stacked(style, items);
        const bool singleRows = std::ranges::all_of(items, [](const BoardItem& item) { return item.rows() <= 1; });
        if (singleRows || stacked.emIn(area) > std::max(smallestEm - 1, area.width() / lineEms(items)))
            return stacked.add(picture, blocks, moment, area);
    }
    int rows = 1;
    double headingEms = boardHeadingEms;
    for (const BoardItem& item : items) {
        rows = std::max(rows, item.rows());
        headingEms = item.block != nullptr && !item.block->colLabels.empty() ? boardHeadingEms + 1.1 : headingEms;
    }
    const double least = style.legible(0.85 * smallestEm);
    const bool tooTall = area.height() / (headingEms + 0.85 * boardRowEms * rows) < least;
    while ((tooTall || area.width() / lineEms(items) < least) &&
           narrowOne(items, std::max(moment.view.playhead.stage, 0))) {
    }
    const double em = std::floor(
        std::min({area.width() / lineEms(items), area.height() / (style.onSlide ? 13 : 15),
                  std::max(area.height() / (headingEms + 0.85 * boardRowEms * rows), tooTall ? 1.3 * smallestEm : 0)}));
    picture.style.floor = std::min(style.floor, em);
    const double pitch = std::min((area.height() - (headingEms + 0.3) * em) / rows, std::round(1.2 * boardRowEms * em));
    const double middle =
        area.center().y() + (headingEms - 1) * em / 2 + (pitch * rows > 0.7 * area.height() ? 0.4 * em : 0);

    std::map<std::string, QRectF> places;
    double x = area.center().x() - (lineEms(items) - boardGapEms) * em / 2;
    for (int i = 0; const BoardItem& item : items) {
        const QRectF rect(std::round(x + (item.labelEms + (item.slotEms() - item.numbersEms) / 2) * em),
                          std::round(middle - pitch * item.rows() / 2), std::round(item.numbersEms * em),
                          pitch * item.rows());
        x += item.ems() * em;
        if (item.block == nullptr) {
            picture.math(fmt::format("board/sign/{}/{}", i++, item.tex), rect.adjusted(-2, -em, 2, em),
                         "{" + item.tex + "}", 1.2 * em);
            continue;
        }
        const Block& block = *item.block;
        const bool known = moment.knows(block);
        const double top = rect.top() - (boardHeadingEms + (block.colLabels.empty() || item.strip ? 0 : 1.1)) * em;
        const QRectF caption(rect.center().x() - (item.slotEms() / 2 + 2) * em, top, (item.slotEms() + 4) * em,
                             1.2 * em);
        picture.text("board/caption/" + block.id, caption, displayText(block.caption),
                     std::max(0.75 * em, std::min(12.0, em)), known ? style.muted : style.ghost);
        picture.mathOrGhost("board/symbol/" + block.id, {caption.bottomLeft(), QSizeF(caption.width(), 1.6 * em)},
                            block.tex(), 1.15 * em, known);
        addBoardLabels(picture, item, rect, em);
        RowLook look{rect, std::min(em, pitch / 1.25), item.strip || tooTall};
        if (const auto origin = places.find(block.from); origin != places.end())
            look.entry = rect.translated(origin->second.center() - rect.center());
        blocks.addMatrix(block, look);
        places[block.id] = rect;
    }
}

} // namespace attnlab
