#pragma once

#include "core/base/matrix.h"
#include "core/trace/model_map.h"
#include "core/trace/stage.h"
#include "core/trace/tokenizing.h"

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

// A sheet is one step worked out in full: blocks of numbers that know their role, when they appear and where
// they came from. Views draw sheets without knowing which model made them.

namespace attnlab {

struct Scene;
class Working;

enum class Role { Plain, Query, Key, Value, Score, Weight, Context, Parameter };

/// Where a block stands on the stage.
enum class Lane {
    None,   ///< only an operand, or placed by a board
    Head,   ///< one vector above the keys
    Column, ///< one row per key
    Total,  ///< one vector under the column that it is `from`
    Opened, ///< a line of the opened score
    Foot    ///< what follows attention
};

enum class Style { Cells, Number, Bars };

/// One number of a block or of a scene's input. `all` in place of an index takes the whole row or column.
struct Cell {
    static constexpr int all = -1;

    std::string block;
    int row = 0;
    int col = 0;

    bool operator==(const Cell&) const = default;
};

/// TeX for a number's formula, with its left side, and for the right side with the operands filled in.
struct Derivation {
    std::string formula;
    std::string substituted;
    bool complete = false; ///< the formula says it all; no result follows
};

using Derive = std::function<Derivation(Working&, int row, int col)>;

struct Block {
    static constexpr int whole = -1; ///< as `decimals`: none

    std::string id;
    std::string caption; ///< plain words; Sheet::add puts the name of the role if it is empty
    std::string symbol;  ///< TeX, such as "s"
    std::string index;   ///< the symbol's own subscript, such as "2"
    Role role = Role::Plain;
    Lane lane = Lane::None;
    Style style = Style::Cells;
    Matrix numbers;
    int stage = -1;      ///< the first stage that knows these numbers; −1 if they are given
    std::string formula; ///< TeX heading; the symbol if empty
    std::string from;    ///< the block that these numbers glide out of
    Derive derive;

    std::string note; ///< plain words beside the block
    std::vector<std::string> rowLabels;
    int firstRow = 0; ///< the first row's place in the text, if earlier rows are not shown
    std::vector<std::string> colLabels;
    std::vector<int> rowStages; ///< for rows that arrive one by one
    int maskStage = -1;         ///< from this stage on, `masked` cells are drawn as blocked
    FlagMatrix masked;
    bool sparse = false; ///< as in Attended
    int decimals = 0;    ///< chosen by Sheet::add if left at 0
    int chosen = -1;     ///< the column that won, or in a column the row
    int panel = 0;       ///< set by Sheet::add

    std::optional<Cell> input; ///< the scene's input whose numbers these are, from that cell on
    std::function<void(Scene&, int row, int col, double value)> force; ///< overrides a computed number
    std::function<void(Scene&, int col)> choose;                       ///< picks a column as the outcome

    bool knownAt(int atStage, int row) const { return atStage >= (rowStages.empty() ? stage : rowStages[row]); }
    bool maskedAt(int atStage, int row, int col) const;
    std::string text(int row, int col) const;
    /// The symbol in its role's colour, with further subscripts.
    std::string tex(const std::string& subscript = {}) const;
    std::string cellTex(int row, int col) const;
    /// The first of the largest magnitude.
    Cell largestCell() const;
};

/// Whole matrices set out as an equation. Each item is a block's id, or else TeX such as "=".
using Board = std::vector<std::string>;

/// What a sheet says at one stage of its plan.
struct StageNote {
    Stage stage;
    std::string sentence;
    Cell focus;  ///< the number explained until the user selects another
    Board board; ///< shown in place of the lanes, if there is one
    /// What a worksheet must state, because on screen only the arithmetic line shows it.
    std::string conventions;
    int panel = 0; ///< set by Sheet::addStage
};

/// A window of keys around a centre, perhaps with a Gaussian of σ = radius/2.
struct WindowNote {
    double centre = 0;
    int radius = 0;
    bool gaussian = false;
    int stage = 0; ///< that reveals it
};

/// Rotary positions, as they turn a head's first pair of columns: by one radian for each position.
struct Turn {
    std::pair<int, int> columns;
    int firstKey = 0; ///< its position
    int query = 0;
};

/// Online softmax. Its blocks' ids start with "tiles/", and most have a row for each tile.
struct Tiling {
    struct Tile {
        int first = 0;
        int count = 0;
        std::array<int, 4> stages{-1, -1, -1, -1}; ///< score, maximum, rescale and add
    };
    int size = 0;
    int firstStage = 0;
    int lastStage = 0;
    std::vector<Tile> tiles; ///< those with a visible key
};

/// How the block "cost" is shown.
struct CostTable {
    std::vector<std::string> details;              ///< of each row
    std::vector<std::array<std::string, 3>> texts; ///< TeX
    int published = -1;                            ///< the row that the model uses
    std::string model;
};

/// The stages of one attention or other operation, which share their lanes. A sheet has one or more in turn.
struct Panel {
    std::string prefix; ///< sets the ids of its blocks apart from those of other panels
    std::string id(const std::string& name) const { return prefix + name; }

    // The blocks that play the parts of attention, where the sheet has them.
    std::string query = id("query");
    std::string keys = id("keys");
    std::string values = id("values");
    std::string scores = id("scores");
    std::string sink = id("sink");
    std::string weights = id("weights");
    std::string weighted = id("weighted");
    std::string context = id("context");
    std::string queryGradient = id("query/gradient");
    std::string keyGradients = id("keys/gradient");

    std::vector<std::string> keyLabels; ///< of the rows of its columns
    std::set<int> rareKeys;             ///< as in SiteAxis
    int key = -1;                       ///< the one in focus, whose score is opened; −1 if there is none
    std::string contextIndex;           ///< the subscript of c
    std::optional<WindowNote> window;
    bool scoresAreAngles = false; ///< each score is a multiple of cos θ
    bool scoresIgnoreLength = false;
    std::optional<Turn> turn;
    std::optional<Tiling> tiling;
    bool attends = true;  ///< false if its rows are not keys
    bool maskable = true; ///< if the trace is
};

/// Boxes on a grid and arrows between them: how a model is wired.
struct Diagram {
    struct Node {
        std::string tex;
        double x = 0;
        double y = 0;
        Role role = Role::Plain;
        std::vector<StageKind> stages; ///< where this box is at work
    };
    std::string title;
    std::vector<Node> nodes;
    std::vector<std::pair<int, int>> arrows;
    // The same, for drawing the network unrolled in time:
    bool attends = true;
    bool oldStateAsks = false; ///< and the context goes into the GRU
    bool feedsCombined = false;
};

/// An edit that a model offers at one click.
struct SceneAction {
    std::string name;
    std::function<void(Scene&)> edit;
};

/// A transformer's layer: the residual stream, and the sublayers that branch off it and add to it.
struct Spine {
    struct Branch {
        Term name;
        int firstStage = 0;
        int lastStage = 0;
        bool normed = false;
        bool off = false;
        std::string stream; ///< the block that holds it afterwards
        bool attends = true;
    };
    bool normFirst = true;
    int layer = 0;
    int layers = 1;
    std::string input; ///< the block that holds the stream at first
    std::vector<Branch> branches;
};

/// The cache that the blocks "cache/k" and "cache/v" are one head's share of.
struct CacheNote {
    int stage = 0; ///< at which it grows
    int layers = 1;
    int heads = 1;
    int keyHeads = 1;
    int head = 0;
    int prompt = 1; ///< the words that were read at once
    int tokens = 1; ///< so far; a sliding window has dropped those that the blocks lack
    int keyWidth = 0;
    int valueWidth = 0;
    int latentWidth = 0; ///< above 0, "cache/k" is the latent vectors, and there is no "cache/v"
    int bytes = 0;       ///< of a number, in a trained model
};

/// The likeliest words or labels at one place.
struct Guesses {
    std::string place;                                ///< such as "after “of”"
    std::vector<std::pair<std::string, double>> best; ///< with their probabilities
};

/// The residual stream of one word, read through the output layer at each depth (the logit lens).
struct Lens {
    std::vector<Guesses> layers; ///< the first is before any layer
    std::vector<double> answer;  ///< at each depth, the probability of the word that leads at the top
};

/// It takes as long as choosing a word once for each layer, so it is read on demand.
struct LensNote {
    int row = 0;
    std::function<Lens()> read;
};

struct OutputWord {
    std::string text;
    int stage = -1;
    bool forced = false;
};

struct Explanation {
    std::string caption;
    std::string formula; ///< TeX
    std::string worked;  ///< TeX that continues the formula: "= 2 × 3 = 6"
    std::vector<Cell> operands;
};

/// Trained models compute in float, and sheets hold double.
inline Matrix widened(const FloatMatrix& numbers)
{
    return Matrix(numbers.span());
}

struct Sheet {
    StagePlan plan;
    int decimals = 2;
    std::string title;
    std::string opening;           ///< the sentence before any stage
    std::vector<StageNote> stages; ///< one for each stage of the plan
    std::deque<Panel> panels = std::deque<Panel>(1);
    std::deque<Block> blocks;
    std::optional<std::vector<OutputWord>> output;
    std::optional<Diagram> diagram;
    std::optional<Spine> spine;
    std::optional<CacheNote> cache;
    std::optional<LensNote> lens;
    // Each of these is drawn in place of the lanes:
    std::optional<ModelMap> map;
    std::optional<CostTable> cost;
    std::vector<Tokenizing> tokenizing;         ///< for each stage
    std::map<std::string, SceneAction> actions; ///< that figures offer: by the name of a branch, "draw" and "repeat"

    /// The latest, which the blocks and stages that are added join.
    Panel& panel() { return panels.back(); }
    Block& add(Block block);
    /// Adds a block that the coming stage computes from another, row for row.
    Block& addFrom(const std::string& from, Block result);
    /// Adds a number that the user cannot change, as an operand.
    Block& addFixed(const std::string& id, const std::string& symbol, const std::string& index, Matrix numbers);
    /// Adds one of the scene's inputs as an operand, or on `lane`.
    Block& addInput(const std::string& input, const std::string& symbol, const std::string& index, Matrix numbers,
                    Lane lane = Lane::None);
    /// Whether the plan's first stage without a note is of this kind.
    bool comesNext(StageKind kind) const { return stages.size() < plan.size() && plan[stages.size()].kind == kind; }
    /// Returns its index. It must come next.
    int addStage(StageNote note);

    const Block* find(const std::string& id) const;
    bool has(const std::string& id) const { return find(id) != nullptr; }
    const Block& block(const std::string& id) const;
    Block& block(const std::string& id) { return const_cast<Block&>(std::as_const(*this).block(id)); }
    /// What its weights multiply: its values, or else its keys.
    const Block& valuesOf(const Panel& of) const { return block(has(of.values) ? of.values : of.keys); }
    /// The first panel before any stage.
    const Panel& panelAt(int stage) const { return panels[stage < 0 ? 0 : stages[stage].panel]; }
    std::vector<const Block*> lane(const Panel& of, Lane lane) const;
    const std::vector<std::string>& rowLabelsOf(const Block& b) const
    {
        return b.lane == Lane::Column ? panels[b.panel].keyLabels : b.rowLabels;
    }
    bool contains(const Cell& cell) const;
    double value(const Cell& cell) const { return block(cell.block).numbers(cell.row, cell.col); }

    /// The scene's number that a cell shows, if it shows one.
    std::optional<Cell> inputOf(const Cell& cell) const;
    /// Long sums keep their `maxTerms` largest terms.
    Explanation explain(const Cell& cell, int maxTerms = 6) const;
};

} // namespace attnlab
