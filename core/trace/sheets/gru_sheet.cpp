#include "core/trace/sheets/gru_sheet.h"

#include "core/trace/explained/linear.h"

namespace attnlab {
namespace {

/// The next state, from z, n and the state before.
constexpr const char* blend = "(1 − {0}) × {1} + {0} × {2}";

/// Adds the two sums that go into gate number `third`, as "gru/p" and "gru/q" with the gate's letter.
void addGateInputs(Sheet& sheet, const Gru<float>& gru, const Gru<float>::Opened& opened, int third,
                   const std::string& letter)
{
    const int width = opened.next.cols();
    for (const bool ofState : {false, true}) {
        const ShownMap<float> map{ofState ? &gru.stateMap() : &gru.inputMap(), "gru"};
        const std::string from = ofState ? "gru/state" : "gru/input";
        const auto derive = [=](Working& working, int, int col) {
            const Block& x = working.sheet().block(from);
            return Derivation{fmt::format("{0} = ({1}\\,{2}_{4} + {3}_{4})_{{{5}}}", working.ownTex(), x.tex(),
                                          ofState ? "U" : "W", ofState ? "c" : "b", letter, col + 1),
                              map.terms(working, x.numbers.row(0), third * width + col, {from})};
        };
        sheet.add(
            {.id = (ofState ? "gru/q" : "gru/p") + letter,
             .caption = ofState ? say("from the old state") : say("from the input"),
             .symbol = ofState ? "q" : "p",
             .index = letter,
             .numbers = Matrix((ofState ? opened.ofState : opened.ofInput).value.middleCols(third * width, width)),
             .stage = sizeOf(sheet.stages),
             .from = from,
             .derive = derive});
    }
}

/// In the `pattern`, {0} to {2} stand for the same column of these blocks.
Derive columnDerivation(const char* pattern, const std::vector<std::string>& blocks)
{
    return [=](Working& working, int, int col) {
        std::array<std::string, 3> symbols;
        std::array<std::string, 3> numbers;
        for (int i = 0; i < sizeOf(blocks); ++i) {
            symbols.at(i) = working.cellTex({blocks[i], 0, col});
            numbers.at(i) = working.factor({blocks[i], 0, col});
        }
        const auto written = [&](const auto& x) { return fmt::format(fmt::runtime(pattern), x[0], x[1], x[2]); };
        return Derivation{working.ownTex() + " = " + written(symbols), written(numbers)};
    };
}

} // namespace

StagePlan gateStages()
{
    StagePlan plan{StageKind::Reset, StageKind::Update, StageKind::Candidate, StageKind::State};
    for (Stage& stage : plan)
        stage.group = StageGroup::Gru;
    return plan;
}

void addGates(Sheet& sheet, const Gru<float>& gru, const FloatMatrix& x, const FloatMatrix& state, int number,
              const std::string& inputCaption)
{
    Tape<float> tape;
    const Gru<float>::Opened opened = gru.open(tape, {x}, {state});
    sheet.add({.id = "gru/input", .caption = inputCaption, .symbol = "x", .numbers = widened(x)});
    sheet.add({.id = "gru/state",
               .caption = say("old state"),
               .symbol = "s",
               .index = std::to_string(number - 1),
               .role = Role::Query,
               .numbers = widened(state)});
    constexpr std::array letters{"r", "z", "n"};
    const std::array captions{say("reset gate"), say("update gate"), say("candidate")};
    const std::array sentences{
        say("The reset gate, from 0 to 1, says how much of the old state the candidate may see."),
        say("The update gate, from 0 to 1, says how much of the old state to keep."),
        say("The candidate is a new state, made from the input and what the reset gate lets through.")};
    for (int third = 0; third < 3; ++third) {
        const std::string letter = letters.at(third);
        addGateInputs(sheet, gru, opened, third, letter);
        sheet.add({.id = "gru/" + letter,
                   .caption = captions.at(third),
                   .symbol = letter,
                   .role = third < 2 ? Role::Weight : Role::Value,
                   .numbers = Matrix(opened.gates.middleCols(third * state.cols(), state.cols())),
                   .stage = sizeOf(sheet.stages),
                   .derive = third < 2
                                 ? columnDerivation("\\op{{sigmoid}}({0} + {1})", {"gru/p" + letter, "gru/q" + letter})
                                 : columnDerivation("\\op{{tanh}}({0} + {1} × {2})", {"gru/pn", "gru/r", "gru/qn"})});
        const Board board = third < 2
                                ? Board{"gru/input",       "gru/state",    "→", "gru/p" + letter, "+", "gru/q" + letter,
                                        "\\op{sigmoid} →", "gru/" + letter}
                                : Board{"gru/pn", "+", "gru/r", "⊙", "gru/qn", "\\op{tanh} →", "gru/n"};
        sheet.addStage({gateStages()[third], sentences.at(third), {"gru/" + letter}, board});
    }
    sheet.add({.id = "gru/next",
               .caption = say("new state"),
               .symbol = "s",
               .index = std::to_string(number),
               .role = Role::Query,
               .numbers = Matrix(opened.next.value),
               .stage = sizeOf(sheet.stages),
               .from = "gru/state",
               .derive = columnDerivation(blend, {"gru/z", "gru/n", "gru/state"})});
    sheet.addStage({StageKind::State,
                    say("Where z is near 1, the old state stays. Where it is near 0, the candidate takes its place."),
                    {"gru/next"},
                    {"gru/z", "gru/state", "gru/n", "→", "gru/next"}});
}

std::string gatedTerms(Working& working, const Gru<float>& gru, const FloatMatrix& x, const FloatMatrix& state, int col)
{
    Tape<float> tape;
    const MatrixSpan<const float> gates = gru.open(tape, {x}, {state}).gates;
    const std::string z = working.constant(gates(0, state.cols() + col));
    const std::string n = working.constant(gates(0, 2 * state.cols() + col));
    return fmt::format(blend, z, n, working.constant(state(0, col)));
}

} // namespace attnlab
