#pragma once

#include "ui/figures/style.h"

#include <QPolygonF>

#include <memory>

namespace attnlab {

/// A typeset formula with its baseline starting at the origin. An invalid colour is the surrounding ink.
struct Formula {
    struct Run {
        QString text;
        QPointF origin;
        int pixels = 0;
        QColor colour;
    };
    /// A fraction bar or a radical sign.
    struct Stroke {
        QPolygonF points;
        double width = 1;
        QColor colour;
    };
    std::vector<Run> runs;
    std::vector<Stroke> strokes;
    double width = 0;
    double ascent = 0;
    double descent = 0;

    double height() const { return ascent + descent; }
    /// Adds another formula with its origin at `at`, and grows to hold it.
    void place(const Formula& other, QPointF at);
};

/// Sets the part of TeX that core/trace/working.h describes. Results are cached.
std::shared_ptr<const Formula> typeset(const QString& tex, int pixels);

/// In units of the font size.
double formulaEms(const std::string& tex);

} // namespace attnlab
