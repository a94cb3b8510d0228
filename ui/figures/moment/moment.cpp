#include "ui/figures/moment/moment.h"

#include "core/scene/comparison.h"
#include "core/scene/edits.h"
#include "core/scene/scene_model.h"

namespace attnlab {
namespace {

/// A sheet holds one query's scores and weights as a column, or every query's as a matrix.
/// A column of merged pieces stands for the first of them.
Cell sheetCell(const Panel& panel, const Step& step, const Site& site, bool scores, SiteCell cell)
{
    if (const std::vector<int>& words = site.keys.wordOfPiece; !words.empty())
        cell.key = indexOf(words, cell.key);
    const std::string& block = scores ? panel.scores : panel.weights;
    return step.row == Cell::all ? Cell{block, cell.query, cell.key} : Cell{block, cell.key, 0};
}

/// The last stage of its step that a moment's page reaches.
int lastStageShown(const Moment& moment)
{
    const std::optional<Playhead>& end = moment.view.pageEnd;
    return end && end->step == moment.view.playhead.step && moment.view.playhead <= *end ? end->stage
                                                                                         : sizeOf(moment.sheet.stages);
}

} // namespace

Problem problemOf(const Error& error, const Scene& scene)
{
    if (const auto* model = dynamic_cast<const ModelUnavailable*>(&error); model != nullptr && model->isAnother)
        return {error.what(), SceneAction{say("Use this model"), [](Scene& edited) {
                                              useModel(edited, edited.setting<std::string>("weights"));
                                          }}};
    if (dynamic_cast<const WidthMismatch*>(&error) == nullptr)
        return {error.what()};
    const auto firstRow = [](const Matrix& numbers) { return numbers.rows() > 0 ? numbers.middleRows(0, 1) : numbers; };
    return {error.what(),
            SceneAction{say("Use {remedy}", WidthMismatch::remedy),
                        [](Scene& edited) { chooseScore(edited, WidthMismatch::remedy); }},
            true, firstRow(scene.numbers(scene.find("states") != nullptr ? "states" : "queries")),
            firstRow(scene.numbers("keys"))};
}

Viewpoint Viewpoint::at(const Walk& in, int position) const
{
    Viewpoint view = *this;
    view.playhead = playheadAt(in, position);
    view.selection.reset();
    view.pinned.reset();
    view.arcWord.reset();
    view.key = view.firstRow = -1;
    view.overview = view.asking = view.impartial = false;
    return view;
}

Moment::Moment(std::shared_ptr<const Trace> shownTrace, Viewpoint viewpoint)
    : trace(std::move(shownTrace)), view(std::move(viewpoint))
{
    view.walk = std::clamp(view.walk, 0, sizeOf(trace->walks) - 1);
    view.site = std::clamp(view.site, 0, std::max(sizeOf(trace->sites) - 1, 0));
    if (!hasSteps()) {
        view.playhead = {};
        return;
    }
    Playhead& playhead = view.playhead;
    playhead.step = std::clamp(playhead.step, 0, sizeOf(walk().steps) - 1);
    playhead.stage = std::clamp(playhead.stage, playhead.step == 0 ? -1 : 0, sizeOf(step().stages) - 1);
    view.asking = view.asking && playhead.stage >= 0;
    view.site = trace->siteIn(step(), view.site);
    const Stage& now = step().stages[std::max(playhead.stage, 0)];
    if (now.layer >= 0)
        view.site = trace->siteInLayer(view.site, now.layer);
    if (trace->siteFollowsStage && !now.concerns(view.site) && !view.finished)
        view.site = now.firstSite;
    view.scores = view.scores && (!hasSite() || site().numbers.hasScores());
    sheet = trace->sheet({view.walk, playhead.step, view.site, view.impartial ? std::max(view.key, 0) : view.key,
                          view.decimals, -1, false, stage()});

    // While rows arrive one by one, the newest is the one in focus.
    if (const Block* block = stageNote() != nullptr ? sheet.find(stageNote()->focus.block) : nullptr;
        block != nullptr && panel().key < 0 && block->lane == Lane::Column)
        sheet.panels[block->panel].key = std::min(stageNote()->focus.row, sizeOf(panel().keyLabels) - 1);

    if (view.pinned) {
        const int detailed = isOnMap() ? 0 : view.walk;
        const std::vector<Step>& steps = trace->walks[detailed].steps;
        const int row = view.pinned->query;
        const auto owner = std::ranges::find_if(steps, [&](const Step& s) {
            return row <= s.row && row >= s.row - s.earlierRows && s.weightStage(view.site) >= 0;
        });
        if (owner != steps.end() && view.pinned->key < site().numbers.cols()) {
            pinnedStage = owner->weightStage(view.site);
            pinnedSheet = trace->sheet({detailed, static_cast<int>(owner - steps.begin()), view.site, view.pinned->key,
                                        view.decimals, owner->earlierRows > 0 ? row : -1, true});
            return;
        }
        view.pinned.reset();
    }
    if (view.selection && sheet.find(view.selection->block) != nullptr && !sheet.contains(*view.selection))
        view.selection.reset();
    focus = view.selection;
    if (!focus && !view.impartial && stageNote() != nullptr && sheet.contains(stageNote()->focus))
        focus = stageNote()->focus;
    if (focus && (view.selection || board() != nullptr))
        operands = sheet.explain(*focus, 64).operands;
}

std::vector<const Block*> Moment::lane(Lane lane) const
{
    std::vector<const Block*> blocks = sheet.lane(panel(), lane);
    if (lane == Lane::Foot && !blocks.empty() && blocks[0]->stage > lastStageShown(*this))
        blocks.clear();
    return blocks;
}

bool Moment::showsOutput() const
{
    return sheet.output &&
           (!view.pageEnd || (!sheet.output->empty() && sheet.output->front().stage <= lastStageShown(*this)));
}

std::string Moment::sentence() const
{
    return stageNote() != nullptr ? stageNote()->sentence : view.asking ? say("Over to you.") : sheet.opening;
}

const Board* Moment::board() const
{
    const Board& shown = sheet.stages[std::max(view.playhead.stage, 0)].board;
    return shown.empty() ? nullptr : &shown;
}

std::vector<RowProgress> Moment::progress(int ofSite) const
{
    const Walk& through = trace->walks[isOnMap() ? 0 : view.walk];
    return rowProgress(*trace, through, ofSite,
                       view.finished || isOnMap() ? playheadAt(through, lastPosition(through)) : reached());
}

int Moment::knownKeys() const
{
    const SiteAxis& keys = site().keys;
    return view.finished || isOnMap() || keys.given < 0 ? site().numbers.cols()
                                                        : keys.knownAfter(wordsWritten(walk(), reached()));
}

MomentPtr seenFrom(const Moment& moment, const Viewpoint& view)
{
    const auto seen = moment.trace ? std::make_shared<Moment>(moment.trace, view) : std::make_shared<Moment>(moment);
    seen->view.exported = view.exported;
    return seen;
}

MomentPtr withFinished(const MomentPtr& moment, bool finished)
{
    Viewpoint view = moment->view;
    view.finished = finished;
    return seenFrom(*moment, view);
}

Moment twinOf(const Moment& moment, const std::shared_ptr<const Trace>& other)
{
    Viewpoint view = moment.view;
    view.selection.reset();
    view.pinned.reset();
    view.key = -1;
    view.comparison.reset();
    view.walk = moment.isOnMap() ? std::max(other->map.walk, 0) : std::min(view.walk, sizeOf(other->walks) - 1);
    if (other->sites.size() != moment.trace->sites.size())
        view.site = other->mainSite;
    view.playhead = matchingPlayhead(moment.walk(), view.playhead, other->walks[view.walk]);
    return {other, view};
}

bool Moment::scoreIsOpen() const
{
    const std::vector<const Block*> lines = lane(Lane::Opened);
    if (lines.empty() || view.asking || panel().key < 0 || !knows(*lines.back()))
        return false;
    if (const Block* selected = view.selection ? sheet.find(view.selection->block) : nullptr)
        if (selected->lane == Lane::Opened || selected->id == panel().scores)
            return true;
    return stage() == lines.back()->stage;
}

std::optional<SiteCell> Moment::siteCellOf(const Cell& cell) const
{
    if (cell.block != (view.scores ? sitePanel().scores : sitePanel().weights))
        return std::nullopt;
    const std::vector<int>& words = site().keys.wordOfPiece;
    return step().row == Cell::all ? SiteCell{cell.row, cell.col}
                                   : SiteCell{step().row, words.empty() ? cell.row : words[cell.row]};
}

std::optional<SiteCell> Moment::selectedSiteCell() const
{
    return view.pinned || !view.selection || !hasSteps() ? view.pinned : siteCellOf(*view.selection);
}

Cell Moment::cellOf(SiteCell cell) const
{
    return sheetCell(sitePanel(), step(), site(), view.scores, cell);
}

Explanation Moment::explain(int maxTerms) const
{
    if (!pinnedSheet || !view.pinned)
        return focus ? sheet.explain(*focus, maxTerms) : Explanation{};
    Explanation explanation = pinnedSheet->explain(
        sheetCell(pinnedSheet->panelAt(pinnedStage), {}, site(), view.scores, *view.pinned), maxTerms);
    explanation.caption = pinnedSheet->title + ": " + explanation.caption;
    return explanation;
}

} // namespace attnlab
