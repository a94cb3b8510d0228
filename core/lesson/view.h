#pragma once

#include "core/base/lists.h"

#include <string>

namespace attnlab {

enum class FigureId {
    Compare,
    Text,
    Picture,
    Rollout,
    Heatmap,
    Arcs,
    Steps,
    Loss,
    Likeliest,
    Beam,
    Sampling,
    Network,
    Block,
    Cache,
    Lens,
    Wiring,
    Heads,
    Layers,
    Overview,
    Geometry
};
/// For files and flags, in the order of FigureId.
inline const std::vector<std::string> figureNames{
    "compare",  "text",    "picture", "rollout", "heatmap", "arcs",   "steps", "loss",   "likeliest", "beam",
    "sampling", "network", "block",   "cache",   "lens",    "wiring", "heads", "layers", "overview",  "geometry"};

/// Figures that are shown together.
struct View {
    static constexpr int mostFigures = 3;

    std::vector<FigureId> figures;

    View() = default;
    View(FigureId figure) : figures{figure} {}
    View(std::initializer_list<FigureId> several) : figures(several) {}
    /// From names joined by "+". Refuses an unknown one, or too many.
    static View parse(std::string_view text);
    std::string text(std::string_view between = "+") const;

    bool empty() const { return figures.empty(); }
    bool isSingle() const { return figures.size() == 1; }
    bool has(FigureId figure) const { return isAmong(figure, figures); }
    bool operator==(const View&) const = default;
};

} // namespace attnlab
