#include "core/base/names.h"
#include "ui/figures/moment/figures.h"

namespace attnlab {

Picture arithmeticFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    Picture picture{style};
    const double em = style.legible(size.height() / (style.onSlide ? 2.7 : 3.5));
    const QRectF area = QRectF({}, size).adjusted(0.6 * em, 0.1 * em, -0.6 * em, -0.1 * em);
    if (!moment.hasSteps())
        return picture;

    if (moment.view.asking && !moment.view.selection) {
        const std::string stage = moment.sheet.plan[moment.view.playhead.stage].label();
        picture.text("question", area, displayText(say("What will the next stage, {stage}, give?", inQuotes(stage))),
                     1.1 * em, style.colourOf(Role::Query), Qt::AlignHCenter, Face::Bold);
        return picture;
    }

    // Whole sums matter more than large type, down to two thirds of its size.
    Explanation explanation;
    std::string tex;
    for (const int maxTerms : {12, 8, 6, 5, 4, 3, 2}) {
        explanation = moment.explain(maxTerms);
        tex = explanation.formula + " " + explanation.worked;
        if (style.formulaEms(tex) * style.legible(0.7 * em) <= area.width())
            break;
    }
    if (explanation.formula.empty() && (moment.view.exported || (style.floor > 0 && !moment.view.selection)))
        return picture;
    if (style.formulaEms(tex) * style.floor > area.width())
        tex = style.formulaEms(explanation.formula) * style.floor > area.width() ? explanation.worked
                                                                                 : explanation.formula;
    if (explanation.formula.empty()) {
        picture.text("hint", area,
                     moment.view.selection
                         ? qsay("This number plays no part in this step. Press Enter to change it.")
                         : qsay("Press → to step, or Ctrl+K for a lesson. Click a number to see its arithmetic."),
                     0.8 * em, style.muted);
        return picture;
    }

    if (style.onSlide) { // the number is framed in the figure, which names it
        picture.math("formula", area.adjusted(0, 0.2 * em, 0, -0.2 * em), tex, em);
        return picture;
    }
    const QString caption = displayText(explanation.caption);
    const double captionPixels = std::max(style.legible(12), 0.55 * em);
    picture.text("caption", topLine(area, 1.3 * captionPixels), caption, captionPixels, style.muted, Qt::AlignLeft);
    const double slack = style.floor > 0 ? 0.2 * captionPixels : 0; // a formula may overhang its rectangle
    picture.math("formula", area.adjusted(0, (style.floor > 0 ? 1.25 : 0.9) * captionPixels + slack, 0, -slack), tex,
                 em);
    return picture;
}

} // namespace attnlab
