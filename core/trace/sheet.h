#pragma once

#include "core/base/matrix.h"

#include <deque>
#include <functional>
#include <optional>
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

/// Block names with a fixed meaning.
namespace slot {
constexpr const char* query = "query";
constexpr const char* keys = "keys";
constexpr const char* values = "values";
constexpr const char* scores = "scores";
constexpr const char* weights = "weights";
constexpr const char* weighted = "weighted";
constexpr const char* context = "context";
} // namespace slot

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

struct Block {
    std::string id;
    std::string caption; ///< plain words
    std::string symbol;  ///< TeX, such as "s"
    std::string index;   ///< the symbol's own subscript, such as "2"
    Role role = Role::Plain;
    Lane lane = Lane::None;
    Style style = Style::Cells;
    Matrix numbers;
    int stage = -1;      ///< the first stage that knows these numbers; −1 if they are given
    std::string formula; ///< TeX heading; the symbol if empty
    std::string from;    ///< the block that these numbers glide out of
    std::function<Derivation(Working&, int row, int col)> derive;

    std::string note; ///< plain words beside the block
    std::vector<std::string> rowLabels;
    std::vector<std::string> colLabels;
    std::vector<int> rowStages; ///< for rows that arrive one by one
    int maskStage = -1;         ///< from this stage on, `masked` cells are drawn as blocked
    FlagMatrix masked;
    bool sparse = false; ///< as in Attended
    int decimals = 0;    ///< chosen by Sheet::add if left at 0
    int chosen = -1;     ///< the column that won

    std::optional<Cell> input; ///< the scene's input whose numbers these are, from that cell on
    std::function<void(Scene&, int row, int col, double value)> force; ///< overrides a computed number
    std::function<void(Scene&, int col)> choose;                       ///< picks a column as the outcome

    bool knownAt(int atStage, int row) const { return atStage >= (rowStages.empty() ? stage : rowStages[row]); }
    bool maskedAt(int atStage, int row, int col) const;
    std::string text(int row, int col) const;
    /// The symbol in its role's colour, with further subscripts.
    std::string tex(const std::string& subscript = {}) const;
    std::string cellTex(int row, int col) const;
};

/// Whole matrices set out as an equation. Each item is a block's id, or else TeX such as "=".
using Board = std::vector<std::string>;

struct StageNote {
    std::string name;
    std::string sentence;
    Cell focus;  ///< the number explained until the user selects another
    Board board; ///< shown in place of the lanes, if there is one
};

/// A window of keys around a centre, perhaps with a Gaussian of σ = radius/2.
struct WindowNote {
    double centre = 0;
    int radius = 0;
    bool gaussian = false;
};

/// Boxes on a grid and arrows between them: how a model is wired.
struct Diagram {
    struct Node {
        std::string tex;
        double x = 0;
        double y = 0;
        Role role = Role::Plain;
        std::vector<std::string> stages; ///< where this box is at work
    };
    std::string title;
    std::vector<Node> nodes;
    std::vector<std::pair<int, int>> arrows;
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

struct Sheet {
    std::string title;
    std::string opening; ///< the sentence before any stage
    std::vector<StageNote> stages;
    std::vector<std::string> keyLabels;
    int key = 0; ///< the key in focus, whose score is opened; −1 if there are no keys
    int decimals = 2;
    std::string contextIndex; ///< the subscript of c
    std::deque<Block> blocks;
    std::optional<std::vector<OutputWord>> output;
    std::optional<WindowNote> window;
    std::optional<Diagram> diagram;
    bool scoresAreAngles = false; ///< each score is a multiple of cos θ
    bool scoresIgnoreLength = false;

    Block& add(Block block);
    /// Adds a number that the user cannot change, as an operand.
    Block& addFixed(const std::string& id, const std::string& symbol, const std::string& index, Matrix numbers);
    /// Adds one of the scene's inputs as an operand, or on `lane`.
    Block& addInput(const std::string& input, const std::string& symbol, const std::string& index, Matrix numbers,
                    Lane lane = Lane::None);
    int addStage(StageNote note);

    const Block* find(const std::string& id) const;
    const Block& block(const std::string& id) const;
    Block& block(const std::string& id) { return const_cast<Block&>(std::as_const(*this).block(id)); }
    std::vector<const Block*> lane(Lane lane) const;
    /// −1 if there is no such stage.
    int stageIndex(const std::string& name) const;
    bool contains(const Cell& cell) const;
    double value(const Cell& cell) const { return block(cell.block).numbers(cell.row, cell.col); }

    /// The scene's number that a cell shows, if it shows one.
    std::optional<Cell> inputOf(const Cell& cell) const;
    /// Long sums keep their `maxTerms` largest terms.
    Explanation explain(const Cell& cell, int maxTerms = 6) const;
};

} // namespace attnlab
