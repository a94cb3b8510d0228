#pragma once

#include "ui/figures/slide/slide_words.h"

// Words as HTML, in which a user's text is only ever text.

namespace attnlab {

/// MathML, in rows between which a line may break.
QString mathHtml(const DrawingStyle& style, const QString& tex);
QString captionHtml(const Paragraph& caption, const DrawingStyle& style);
QString textHtml(const MarkedText& text, const DrawingStyle& style);
/// `heading` is the tag of its headings.
QString wordsHtml(const Page& page, const SlideWords& words, const DrawingStyle& style, const QString& heading);

/// For Moodle and Canvas, which set standard TeX between \( and \), and may give braces a meaning of their own.
QString platformText(const QString& text);
QString platformFormula(QString tex);
QString platformHtml(const MarkedText& text);

} // namespace attnlab
