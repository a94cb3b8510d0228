#pragma once

#include "ui/figures/text/markdown.h"

#include <QRectF>

namespace attnlab {

/// PowerPoint's unit, of which 9,525 make a pixel.
QString inEmus(double pixels);

/// Text that stays text on a slide.
struct SlideText {
    enum class Place { Box, Title, Body }; ///< the last two are the layout's placeholders

    QString name;
    QRectF rect;
    MarkedText text; ///< without formulas
    int pixels = 0;
    QString colour = "tx1"; ///< of the theme
    QString align = "l";
    bool middle = true; ///< otherwise it starts at the top
    double inset = 0;
    QString fill; ///< a colour of the theme, if it has any
    Place place = Place::Box;
};

/// The shapes of one PowerPoint slide, as DrawingML. The later lie on top.
class SlideShapes {
public:
    void addText(const SlideText& text);
    /// The links are numbered as in OfficePackage. Readers that know SVG take `svgLink`, unless it is 0.
    void addPicture(const QString& name, const QRectF& rect, const QString& alt, int link, int svgLink = 0);

    QString xml;

private:
    int m_lastId = 1;
};

/// A paragraph for each line.
QString notesXml(const std::string& notes);

} // namespace attnlab
