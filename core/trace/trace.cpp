#include "core/trace/trace.h"

#include "core/base/names.h"

#include <array>

namespace attnlab {

int Step::stageIndex(StageKind kind, int site) const
{
    for (int i = 0; i < sizeOf(stages) && involves(site); ++i)
        if (stages[i].kind == kind && stages[i].concerns(site))
            return i;
    return -1;
}

int Step::weightStage(int site) const
{
    return std::max(stageIndex(StageKind::Normalize, site), stageIndex(StageKind::GivenWeights, site));
}

Sheet Trace::sheet(SheetRequest request) const
{
    const std::vector<Step>& steps = walks.at(request.walk).steps;
    if (steps.empty())
        return {};
    request.step = std::clamp(request.step, 0, sizeOf(steps) - 1);
    const Step& step = steps[request.step];
    request.site = std::clamp(request.site, step.firstSite, step.firstSite + std::max(step.siteCount - 1, 0));
    Sheet sheet{step.stages, request.decimals};
    walks[request.walk].fillSheet(sheet, *this, request);
    return sheet;
}

int Trace::siteIndex(const std::string& name) const
{
    if (sites.empty())
        refuse("this model has no attention, so it has no site {}", inQuotes(name));
    return choiceIndex("site", name, collect(sites, &Site::name));
}

int lastPosition(const Walk& walk)
{
    return positionOf(walk, {sizeOf(walk.steps), 0});
}

int positionOf(const Walk& walk, Playhead playhead)
{
    int position = 0;
    for (int i = 0; i < sizeOf(walk.steps); ++i) {
        const int count = sizeOf(walk.steps[i].stages);
        if (i == playhead.step)
            return position + std::min(playhead.stage + 1, count);
        position += count;
    }
    return position;
}

Playhead playheadAt(const Walk& walk, int position)
{
    Playhead playhead;
    for (int i = 0; i < sizeOf(walk.steps) && position > 0; ++i) {
        const int count = sizeOf(walk.steps[i].stages);
        playhead = {i, std::min(position, count) - 1};
        position -= count;
    }
    return playhead;
}

std::vector<RowProgress> rowProgress(const Trace& trace, const Walk& walk, int site, Playhead playhead)
{
    std::vector<RowProgress> rows(trace.sites[site].numbers.rows());
    for (int i = 0; i < sizeOf(walk.steps); ++i) {
        const Step& step = walk.steps[i];
        const int weighted = step.weightStage(site);
        if (weighted < 0)
            continue;
        const auto reached = [&](int stage) { return Playhead{i, stage} <= playhead; };
        const RowProgress progress{reached(step.stageIndex(StageKind::Score, site)), reached(weighted - 1),
                                   reached(weighted), step.labelStage < 0 || reached(step.labelStage)};
        if (step.row == Cell::all)
            std::ranges::fill(rows, progress);
        else
            rows[step.row] = progress;
    }
    return rows;
}

std::string Stage::name() const
{
    constexpr std::array names{"read",  "backward", "keys",    "position", "query",   "key",         "value",
                               "split", "project",  "score",   "scale",    "mask",    "normalize",   "weights",
                               "weigh", "sum",      "context", "combine",  "predict", "concatenate", "collect"};
    static_assert(names.size() == static_cast<std::size_t>(StageKind::Collect) + 1);
    return kind == StageKind::Read ? inQuotes(word) : names[static_cast<std::size_t>(kind)];
}

StagePlan joined(StagePlan first, const StagePlan& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

} // namespace attnlab
