#pragma once

#include "ui/figures/style.h"

#include <QPolygonF>

namespace attnlab {

/// A typeset formula with its baseline starting at the origin. Plain parts take the surrounding ink.
struct Formula {
    struct Run {
        QString text;
        QPointF origin;
        int pixels = 0;
        Role role = Role::Plain;
    };
    /// A fraction bar or a radical sign.
    struct Stroke {
        QPolygonF points;
        double width = 1;
        Role role = Role::Plain;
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

} // namespace attnlab
