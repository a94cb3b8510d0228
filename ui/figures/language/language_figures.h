#pragma once

#include "ui/figures/moment/figures.h"

// The stages that are about tokens, rather than about the keys of one query. Each fills the area under the title.

namespace attnlab {

/// The text, a map of the whole model, and what it predicts.
void addModelMap(Picture& picture, const Moment& moment, const QRectF& area);
/// Words as their tokens, the commonest pairs, and the merges so far.
void addTokenizing(Picture& picture, const Moment& moment, const QRectF& area);

// Their parts. `em` is the size of ordinary type.

/// The tokens, shaded by the weights of the one that is read, or with their ids or probabilities.
void addMapText(Picture& picture, const Moment& moment, const QRectF& area, double em);
/// From the embedding to the logits, with one layer open.
void addMapLayers(Picture& picture, const Moment& moment, const QRectF& area, double em);

struct BarList {
    const Block* block = nullptr; ///< one row, with a label for each column
    QString title;
    double full = 1; ///< the number that fills a bar; 0 for no bars
    Role role = Role::Value;
    std::string marked; ///< the label that stands out
};
/// A bar and a number for each column. With a negative number, the bars go either way from a zero in the middle.
void addBarList(Picture& picture, const Moment& moment, const BarList& list, const QRectF& area, double em);

/// A cell's number, which can be clicked, and is framed while it is explained.
Mark& addMapNumber(Picture& picture, const Moment& moment, const Cell& cell, const QRectF& rect, double pixels,
                   const QColor& ink, Face face = Face::Sans);

/// The stage that the map shows. The start looks like the first.
inline StageKind mapStage(const Moment& moment)
{
    return moment.sheet.plan[std::max(moment.stage(), 0)].kind;
}

} // namespace attnlab
