#include "core/lesson/view.h"

#include "core/base/names.h"
#include "core/base/split.h"

namespace attnlab {

View View::parse(std::string_view text)
{
    View view;
    for (const std::string_view name : firstFields(text, "+", sizeOf(figureNames)))
        if (const auto figure = static_cast<FigureId>(choiceIndex("view", std::string(trimmed(name)), figureNames));
            !view.has(figure))
            view.figures.push_back(figure);
    if (view.empty() || sizeOf(view.figures) > mostFigures)
        refuse("a view has at least 1 and at most {} figures, not {}", mostFigures, view.figures.size());
    return view;
}

std::string View::text(std::string_view between) const
{
    return listed(collect(figures, [](FigureId figure) { return figureNames[static_cast<std::size_t>(figure)]; }),
                  between);
}

} // namespace attnlab
