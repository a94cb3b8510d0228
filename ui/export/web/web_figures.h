#pragma once

#include "ui/export/frame.h"

#include <QJsonArray>

namespace attnlab {

/// zlib in base64, which a browser inflates by itself.
QString deflated(const QByteArray& bytes);

/// The figures of a web page. Each is a "piece": our own SVG, with the places of its numbers and their arithmetic,
/// compressed, and kept once however many stages show it.
class WebFigures {
public:
    /// The index of a piece that holds this HTML.
    int add(const QString& html, const QJsonArray& spots = {});
    /// The same for a picture.
    int add(Picture picture, const QSize& size, const QJsonArray& spots);
    /// For each number: x, y, width, height, its name and its explanation. −1 for both on what covers others.
    QJsonArray spotsOf(const Picture& picture, const Moment& moment);

    /// The name and the explanation of a cell of the sheet, or of the heatmap.
    QJsonArray numberOf(const DrawingStyle& style, const Moment& moment, const Cell& cell);
    QJsonArray numberOf(const DrawingStyle& style, const Moment& moment, SiteCell cell);

    QJsonArray pieces;       ///< deflated
    QJsonArray explanations; ///< for each: its piece, and its operands' names

private:
    int explained(const DrawingStyle& style, const Moment& moment, const Viewpoint& view, const std::string& key);
    int nameOf(int step, const Cell& cell);

    QHash<QByteArray, int> m_pieces; ///< by their digests
    std::map<std::pair<const Trace*, std::string>, int> m_explained;
    std::map<std::string, int> m_names;
};

/// The hand-sized blocks and heatmaps of a figure as HTML tables with headers, for those who cannot see it. Each number
/// is a button for its arithmetic.
QString numberTables(const Picture& picture, FigureId figure, const Moment& moment, WebFigures& figures);

} // namespace attnlab
