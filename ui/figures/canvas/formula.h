#pragma once

#include "core/trace/sheet.h"

#include <QPolygonF>
#include <QString>

namespace attnlab {

struct DrawingStyle;

/// A typeset formula with its baseline starting at the origin. Plain parts take the surrounding ink.
struct Formula {
    struct Run {
        QString text;
        QPointF origin;
        int pixels = 0;
        Role role = Role::Plain;
    };
    /// A rule, an accent or a tall delimiter.
    struct Stroke {
        QPolygonF points;
        double width = 1;
        Role role = Role::Plain;
        bool filled = false; ///< the points are its outline
    };
    std::vector<Run> runs;
    std::vector<Stroke> strokes;
    double width = 0;
    double ascent = 0;
    double descent = 0;
    QString unknown;         ///< the first command that could not be set
    bool unbalanced = false; ///< a brace, \left or \begin lacks its partner
    QString mathml;          ///< the same for a web page: elements in a row, with a line feed where a line may break

    double height() const { return ascent + descent; }
    /// Adds another formula with its origin at `at`, and grows to hold it.
    void place(const Formula& other, QPointF at);
    void append(const Formula& other) { place(other, {width, 0}); }
};

/// Reads the part of LaTeX that docs/lessons.md lists, and the roles' colour commands of core/trace/working.h.
Formula parseFormula(const DrawingStyle& style, const QString& tex, double em);

} // namespace attnlab
