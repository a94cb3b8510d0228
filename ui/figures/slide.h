#pragma once

#include "core/lesson/lesson.h"
#include "ui/figures/figure_kinds.h"

// A slide is a heading, up to three figures and a caption. The projector and the files share its layout.

namespace attnlab {

constexpr int mostSlideFigures = 3;

struct Slide {
    std::string view = "steps+heatmap"; ///< names of figures, joined by "+"
    QString title;
    QString status; ///< right of the title
    QString caption;
    QString fullCaption; ///< with every field told: it sets the room, so that nothing moves
    bool warns = false;  ///< the status is a warning

    bool operator==(const Slide&) const = default;
};

/// Refuses an unknown name, or too many.
std::vector<const FigureKind*> figuresOfView(const std::string& view);
/// The views that suit a moment, in the order in which a key goes through them.
std::vector<std::string> suitableViews(const Moment& moment);

/// A scene on its own, or with its page of a lesson. `place` is such as "2 / 7".
Slide sceneSlide(const Scene& scene, const Moment& moment, const std::string& view);
Slide pageSlide(const Page& page, const Scene& scene, const Moment& moment, const std::string& view,
                const QString& place);
/// The page's way of looking, with the playhead left alone. Refuses an unknown sort.
void lookAsPage(Viewpoint& view, const Page& page, const Trace* trace);

struct SlideLayout {
    struct Part {
        const FigureKind* kind = nullptr;
        QRect rect;
    };

    /// Figures that the moment lacks give their room to the others, and all give way to a stage that needs the whole
    /// width. The text floor is that of the size.
    SlideLayout(Theme theme, const Slide& slide, const Moment& moment, const QSize& size);

    DrawingStyle style;
    QRect heading;
    QRect body;
    std::vector<Part> parts;
    QRect arithmetic; ///< empty without the steps
    QRect caption;
    double captionPixels = 0;
};

/// The heading, the caption and the rules between the parts.
Picture slideFrame(const Slide& slide, const SlideLayout& layout);
/// What draws a part: the stage without its arithmetic line.
Figure partFigure(const FigureKind& kind);

} // namespace attnlab
