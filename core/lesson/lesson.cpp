#include "core/lesson/lesson.h"

#include "core/base/names.h"

namespace attnlab {

Bookmark bookmarkAt(const Walk& walk, int position)
{
    if (position <= 0)
        return {};
    if (position >= lastPosition(walk))
        return {Bookmark::end};
    const Playhead playhead = playheadAt(walk, position);
    const std::vector<std::string> stages = collect(walk.steps[playhead.step].stages, &Stage::name);
    const std::string& name = stages[playhead.stage];
    return {playhead.step, name, static_cast<int>(std::count(stages.begin(), stages.begin() + playhead.stage, name))};
}

int bookmarkedPosition(const Walk& walk, const Bookmark& bookmark)
{
    if (bookmark.step < 0 || walk.steps.empty())
        return 0;
    if (bookmark.step >= sizeOf(walk.steps))
        return lastPosition(walk);
    const std::vector<std::string> stages = collect(walk.steps[bookmark.step].stages, &Stage::name);
    int skip = bookmark.skip;
    const auto found = std::find_if(stages.begin(), stages.end() - 1,
                                    [&](const std::string& name) { return name == bookmark.stage && skip-- == 0; });
    return positionOf(walk, Playhead{bookmark.step, static_cast<int>(found - stages.begin())});
}

std::pair<int, int> Page::range(const Walk& walk) const
{
    const int first = bookmarkedPosition(walk, from);
    return {first, std::max(first, bookmarkedPosition(walk, to.value_or(Bookmark{std::max(from.step, 0)})))};
}

std::string Page::problemIn(const Trace& trace, const Walk& walk) const
{
    if (!site.empty() && !isAmong(site, trace.sites, &Site::name))
        return "this scene has no site " + inQuotes(site);
    for (const Bookmark& place : {from, to.value_or(Bookmark())}) {
        if (place.step == Bookmark::start || place.step == Bookmark::end)
            continue;
        if (place.step >= sizeOf(walk.steps))
            return fmt::format("this scene has no step {}", place.step);
        if (!place.stage.empty() && walk.steps[place.step].stageNamed(place.stage) < 0)
            return fmt::format("step {} has no stage {}", place.step, inQuotes(place.stage));
    }
    return {};
}

CompareWith Page::compareWith() const
{
    return {pinned ? std::make_shared<const Scene>(*pinned) : nullptr, nullptr, allScores};
}

std::vector<Scene*> Lesson::scenes()
{
    std::vector<Scene*> all;
    for (Page& page : pages) {
        all.push_back(&page.scene);
        if (page.pinned)
            all.push_back(&*page.pinned);
    }
    return all;
}

} // namespace attnlab
