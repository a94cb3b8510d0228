#pragma once

#include "ui/figures/figures.h"

namespace attnlab {

/// A figure that can be exported, and perhaps shown beside the stage.
struct FigureKind {
    enum class Place { Stage, Upper, Lower };

    std::string name; ///< for --view
    QString title;
    QString description;
    Place place = Place::Stage;
    Figure draw = nullptr;
    QSize (*size)(const Moment&) = nullptr; ///< at which it looks as designed
    std::function<bool(const Moment&)> applies;
    LabelledMatrix (*numbers)(const Moment&) = nullptr; ///< null unless it shows one table of them
    double leastScale = 0; ///< in less room than that leaves, it is laid out smaller rather than shrunk
};

/// In each place, the first that applies is shown until the user picks another.
const std::vector<FigureKind>& figureKinds();
/// Refuses an unknown name.
const FigureKind& figureKind(const std::string& name);

} // namespace attnlab
