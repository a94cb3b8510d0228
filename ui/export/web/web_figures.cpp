#include "ui/export/web/web_figures.h"

#include "ui/export/render.h"
#include "ui/export/web/web_words.h"

#include <QCryptographicHash>
#include <QJsonDocument>
#include <QPainter>

namespace attnlab {
namespace {

/// A larger heatmap has no numbers in its cells, and they are too small to point at.
constexpr int mostExplainedCells = 400;

QJsonArray spotAt(const QRectF& place, const QJsonArray& number)
{
    const QRect rect = place.toRect();
    return {rect.x(), rect.y(), rect.width(), rect.height(), number[0], number[1]};
}

} // namespace

QString deflated(const QByteArray& bytes)
{
    return qCompress(bytes).mid(4).toBase64(); // qCompress puts the length first
}

int WebFigures::add(Picture picture, const QSize& size, const QJsonArray& spots)
{
    // The page frames whichever number is chosen.
    std::erase_if(picture.marks,
                  [](const Mark& mark) { return mark.key == "selection" || mark.key.starts_with("operand/"); });
    const QString svg = svgFile(size, [&](QPainter& painter) { paintPicture(painter, picture); });
    return add(svg.mid(svg.indexOf("<svg")), spots);
}

int WebFigures::add(const QString& html, const QJsonArray& spots)
{
    const QByteArray text = QJsonDocument(QJsonArray{html, spots}).toJson(QJsonDocument::Compact);
    const QByteArray digest = QCryptographicHash::hash(text, QCryptographicHash::Md5);
    if (!m_pieces.contains(digest)) {
        m_pieces[digest] = sizeOf(pieces);
        pieces.append(deflated(text));
    }
    return m_pieces[digest];
}

QJsonArray WebFigures::spotsOf(const Picture& picture, const Moment& moment)
{
    QJsonArray spots;
    for (const Mark& mark : picture.marks) {
        const Target& target = mark.target;
        if (target.kind == Target::Kind::Cover)
            spots.append(spotAt(mark.rect, {-1, -1}));
        if (target.kind == Target::Kind::Number)
            spots.append(spotAt(mark.rect, numberOf(picture.style, moment, target.cell)));
        const QRect span = target.kind == Target::Kind::SiteCells ? target.as<QRect>() : QRect();
        if (span.isEmpty() || span.width() * span.height() > mostExplainedCells)
            continue;
        const std::vector<RowProgress> progress = moment.progress();
        const QSizeF cell(mark.rect.width() / span.width(), mark.rect.height() / span.height());
        for (int down = 0; down < span.height(); ++down)
            for (int across = 0, row = span.top() + down;
                 across < span.width() && (moment.view.scores ? progress[row].scored : progress[row].weighted);
                 ++across)
                spots.append(spotAt({mark.rect.topLeft() + QPointF(across * cell.width(), down * cell.height()), cell},
                                    numberOf(picture.style, moment, SiteCell{row, span.left() + across})));
    }
    return spots;
}

int WebFigures::nameOf(int step, const Cell& cell)
{
    return m_names.try_emplace(fmt::format("{} {} {} {}", step, cell.block, cell.row, cell.col), sizeOf(m_names))
        .first->second;
}

QJsonArray WebFigures::numberOf(const DrawingStyle& style, const Moment& moment, const Cell& cell)
{
    const Lane lane = moment.sheet.block(cell.block).lane;
    Viewpoint view = moment.view;
    view.selection = cell;
    view.key = lane == Lane::Column ? cell.row : lane == Lane::Opened ? moment.panel().key : -1;
    const int name = nameOf(view.playhead.step, cell);
    return {name, explained(style, moment, view, fmt::format("{} {}", name, view.key))};
}

QJsonArray WebFigures::numberOf(const DrawingStyle& style, const Moment& moment, SiteCell cell)
{
    if (const int row = moment.step().row;
        (row == cell.query || row == Cell::all) && moment.sheet.contains(moment.cellOf(cell)))
        return numberOf(style, moment, moment.cellOf(cell));
    Viewpoint view = moment.view;
    view.pinned = cell;
    const int name = nameOf(-1, {{}, cell.query, cell.key});
    return {name, explained(style, moment, view, std::to_string(name))};
}

int WebFigures::explained(const DrawingStyle& style, const Moment& moment, const Viewpoint& view,
                          const std::string& key)
{
    const auto [known, isNew] =
        m_explained.try_emplace({moment.trace.get(), fmt::format("{} {}", view.site, key)}, sizeOf(explanations));
    if (!isNew)
        return known->second;
    const Moment selected(moment.trace, view);
    const Explanation words = selected.explain(12);
    const int line = add("<small>" + displayText(words.caption).toHtmlEscaped() + "</small> " +
                         mathHtml(style, QString::fromStdString(words.formula + " " + words.worked)));
    QJsonArray operands;
    for (const Cell& operand : selected.operands)
        operands.append(nameOf(view.playhead.step, operand));
    explanations.append(QJsonArray{line, operands});
    return known->second;
}

} // namespace attnlab
