#pragma once

#include "core/lesson/worksheet.h"
#include "ui/figures/picture.h"

namespace attnlab {

/// A4, in points.
constexpr QSize worksheetPaper(595, 842);

/// `label` is such as "Variant 3". A long sheet takes more than one page.
std::vector<Picture> exercisePages(const DrawingStyle& style, const Worksheet& worksheet, const QString& label);
std::vector<Picture> answerPages(const DrawingStyle& style, const Worksheet& worksheet, const QString& label);

} // namespace attnlab
