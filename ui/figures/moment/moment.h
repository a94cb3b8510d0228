#pragma once

#include "core/base/limits.h"
#include "ui/figures/canvas/style.h"
#include "ui/figures/canvas/target.h"

#include <QRect>
#include <QString>

#include <memory>

namespace attnlab {

struct Comparison;

struct HeatmapOptions {
    QString title;
    bool numbers = true;
    bool legend = true;
    double em = 0;                   ///< the type size; by default it follows the size of the figure
    std::optional<QString> rowTitle; ///< in place of the axis's own; an empty one leaves it out
    std::optional<QString> columnTitle;
    QRect crop{0, 0, limits::importedSide, limits::importedSide}; ///< the columns and rows that are wanted
    QRect tile;               ///< of those, the ones on this page; empty if they are all on one
    bool fitted = false;      ///< the colours run from the least to the largest number in the crop
    bool reachedOnly = false; ///< rows that the playhead has not reached are left out

    bool operator==(const HeatmapOptions&) const = default;
};

/// Where the user is in a trace, and how they look at it.
struct Viewpoint {
    int walk = 0;
    Playhead playhead;
    int site = 0;
    std::optional<Cell> selection;   ///< a cell of the sheet, or of an input that the sheet does not show
    std::optional<SiteCell> pinned;  ///< a selected heatmap cell of another step
    std::optional<SiteCell> arcWord; ///< a word selected in the arcs: a query or a key, and −1 for the other
    int key = -1;                    ///< the key in focus; by default the strongest
    int firstRow = -1;               ///< of the stage; by default the key in focus is kept in view
    double extent = 0;               ///< of the geometry view; by default the vectors fit
    int decimals = 2;
    bool finished = false; ///< the side figures show the end, wherever the playhead is
    bool exported = false; ///< drawn for a file, so without hints and handles
    bool scores = false;   ///< the heatmap shows scores rather than weights
    ColourMap colours = ColourMap::Cividis;
    HeatmapOptions heatmap;

    bool overview = false; ///< every head of a layered model stands in place of the stage
    HeadSort sort;
    Thumbnails thumbnails = Thumbnails::Fixed;

    bool asking = false;             ///< the playhead's stage is put as a question, and its result is hidden
    std::optional<Playhead> pageEnd; ///< of a lesson's page: a slide has no room for what comes after it
    bool impartial = false;          ///< a quiz is open, so the strongest key is not pointed out
    std::shared_ptr<const Comparison> comparison;

    /// With the playhead at a position, which hands the arithmetic line back to the stage.
    Viewpoint at(const Walk& in, int position) const;
    bool operator==(const Viewpoint&) const = default;
};

/// Why a scene has no trace.
struct Problem {
    QString message;
    std::optional<SceneAction> remedy;
    bool ofWidths = false; ///< the queries' and the keys' do not match
    Matrix query;          ///< with `key`, two such vectors, if they are at hand
    Matrix key;
};
Problem problemOf(const Error& error, const Scene& scene);

/// Everything that figures draw from. It never changes, so equal moments give equal pictures.
struct Moment {
    Moment(std::shared_ptr<const Trace> shownTrace, Viewpoint viewpoint);
    explicit Moment(Problem problem) : problem(std::move(problem)) {}

    std::shared_ptr<const Trace> trace; ///< null if there is a problem
    std::optional<Problem> problem;
    Viewpoint view; ///< clamped to the trace
    Sheet sheet;
    std::optional<Sheet> pinnedSheet;
    int pinnedStage = 0;        ///< of that sheet, where the pinned cell is revealed
    std::optional<Cell> focus;  ///< the number that is explained: the selection, or else the stage's own
    std::vector<Cell> operands; ///< of the selection, or of the focus on a board

    bool hasSteps() const { return trace && !walk().steps.empty(); }
    bool hasSite() const { return hasSteps() && step().siteCount > 0; }
    bool isLayered() const { return hasSite() && !site().part.empty(); }
    /// The step's sites, without a router.
    int headCount() const
    {
        if (!hasSite())
            return 0;
        const bool routed = trace->sites.back().name == "router" && step().involves(sizeOf(trace->sites) - 1);
        return step().siteCount - (routed ? 1 : 0);
    }
    bool isOnMap() const { return hasSteps() && view.walk == trace->map.walk; }
    /// Its stage is a figure of its own, which wants no other beside it.
    bool fillsWindow() const { return (isOnMap() && !view.overview) || !sheet.tokenizing.empty() || sheet.cost; }
    const Walk& walk() const { return trace->walks[view.walk]; }
    const Step& step() const { return walk().steps[view.playhead.step]; }
    const Site& site() const { return trace->sites[view.site]; }
    /// The last stage whose results are shown.
    int stage() const { return view.playhead.stage - (view.asking ? 1 : 0); }
    Playhead reached() const { return {view.playhead.step, stage()}; }
    int position() const { return positionOf(walk(), view.playhead); }
    /// Whether the side figures show the end of the walk.
    bool hasEnded() const { return view.finished || position() == lastPosition(walk()); }
    /// Null at the start, and while the stage is a question.
    const StageNote* stageNote() const { return stage() < 0 || view.asking ? nullptr : &sheet.stages[stage()]; }

    /// The attention or other operation that the playhead is in.
    const Panel& panel() const { return sheet.panelAt(std::max(view.playhead.stage, isOnMap() ? 0 : -1)); }
    /// The same, but the attention before it if that has no keys.
    const Panel& keysPanel() const { return panel().attends ? panel() : sheet.panels[sheet.panels.size() - 2]; }
    /// The attention that the heatmap shows.
    const Panel& sitePanel() const { return sheet.panelAt(isOnMap() ? 0 : step().weightStage(view.site)); }
    /// How many of the site's keys exist by now. A word that is still to be written does not.
    int knownKeys() const;
    /// Without a foot that the page never reaches.
    std::vector<const Block*> lane(Lane lane) const;
    /// Whether the output has a word by now, or gets one before the page ends.
    bool showsOutput() const;
    /// What the stage does, or how the step opens.
    std::string sentence() const;
    /// The whole matrices that stand in for the lanes at this stage, or null.
    const Board* board() const;
    std::vector<RowProgress> progress(int ofSite) const;
    std::vector<RowProgress> progress() const { return progress(view.site); }

    bool knows(const Block& block, int row = 0) const { return block.knownAt(stage(), row); }
    bool isOperand(const Cell& cell) const { return isAmong(cell, operands); }
    /// Whether the opened score is on the stage.
    bool scoreIsOpen() const;
    /// Where a cell of the sheet lies in the heatmap as it is shown, if it does.
    std::optional<SiteCell> siteCellOf(const Cell& cell) const;
    /// The heatmap's selected cell.
    std::optional<SiteCell> selectedSiteCell() const;
    /// The reverse of siteCellOf, for a query of the current step.
    Cell cellOf(SiteCell cell) const;

    Explanation explain(int maxTerms) const;
};

using MomentPtr = std::shared_ptr<const Moment>;

/// The same trace, or the same problem, from another viewpoint.
MomentPtr seenFrom(const Moment& moment, const Viewpoint& view);
/// The same moment with the side figures at their end, or at the playhead.
MomentPtr withFinished(const MomentPtr& moment, bool finished);
/// Another trace at the query and stage of this moment.
Moment twinOf(const Moment& moment, const std::shared_ptr<const Trace>& other);

} // namespace attnlab
