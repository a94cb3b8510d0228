#include "core/base/number_text.h"
#include "tests/support/scenes.h"

#include <regex>

namespace attnlab::test {
namespace {

/// Works out the arithmetic line as a student would, from the digits that it shows.
class HandCalculator {
public:
    explicit HandCalculator(std::string tex) : m_text(std::move(tex))
    {
        for (const auto& [pattern, plain] :
             {std::pair(R"(\\(plain|query|key|value|score|weight|context|parameter|op)(?=\{))", ""),
              {"\\{×\\}", "*"},
              {"×", "*"},
              {"−", "-"},
              {R"(\\,)", "*"},
              {" ", ""},
              {R"(\{(exp|tanh|max|min|sigmoid|sin|cos)\})", "$1"}})
            m_text = std::regex_replace(m_text, std::regex(pattern), plain);
    }

    double sum()
    {
        double value = product();
        for (;;) {
            if (take("+"))
                value += product();
            else if (take("-"))
                value -= product();
            else
                return value;
        }
    }

private:
    bool take(const std::string& token)
    {
        const bool found = m_text.compare(m_at, token.size(), token) == 0;
        m_at += found ? token.size() : 0;
        return found;
    }

    double product()
    {
        double value = power();
        for (;;) {
            if (take("*"))
                value *= power();
            else if (take("/"))
                value /= power();
            else
                return value;
        }
    }

    double power()
    {
        const double base = atom();
        return take("^") ? std::pow(base, atom()) : base;
    }

    double atom()
    {
        if (take("-"))
            return -power();
        if (take("(") || take("{")) {
            const double value = sum();
            ++m_at;
            return value;
        }
        for (const bool largest : {true, false})
            if (take(largest ? "max(" : "min(")) {
                const double first = sum();
                take(",");
                const double second = sum();
                ++m_at;
                return largest ? std::max(first, second) : std::min(first, second);
            }
        if (take("\\frac")) {
            const double above = atom();
            return above / atom();
        }
        if (take("\\sqrt"))
            return std::sqrt(atom());
        if (take("exp"))
            return std::exp(atom());
        if (take("sin"))
            return std::sin(atom());
        if (take("cos"))
            return std::cos(atom());
        if (take("tanh"))
            return std::tanh(atom());
        if (take("sigmoid"))
            return 1 / (1 + std::exp(-atom()));
        std::size_t length = 0;
        const double value = std::stod(m_text.substr(m_at), &length);
        m_at += length;
        return value;
    }

    std::string m_text;
    std::size_t m_at = 0;
};

/// Every form on every arithmetic line must give the number that it explains. Returns how many were worked out.
int checkArithmetic(const Sheet& sheet)
{
    static const std::regex relation("= |≈ ");
    int checked = 0;
    for (const Block& block : sheet.blocks)
        for (int i = 0; i < sizeOf(block.numbers.values()) && block.derive; i += 1 + i / 2) {
            const Cell cell{block.id, i / block.numbers.cols(), i % block.numbers.cols()};
            const Explanation explanation = sheet.explain(cell, 1000);
            const std::string& worked = explanation.worked;
            for (const Cell& operand : explanation.operands)
                EXPECT_TRUE(sheet.contains(operand)) << operand.block;
            for (std::sregex_token_iterator form(worked.begin(), worked.end(), relation, -1), end; form != end; ++form)
                if (form->length() > 0 && form->str().find("\\text") == std::string::npos) {
                    EXPECT_NEAR(HandCalculator(form->str()).sum(), sheet.value(cell),
                                2e-3 * (1 + std::abs(sheet.value(cell))))
                        << block.id << ": " << worked;
                    ++checked;
                }
        }
    return checked;
}

void checkWalks(const Scene& scene)
{
    const Trace trace = evaluate(scene);
    int checked = 0;
    for (int walk = 0; walk < sizeOf(trace.walks); ++walk) {
        const std::vector<Step>& steps = trace.walks[walk].steps;
        for (const int step : std::set{0, std::min(1, sizeOf(steps) - 1), sizeOf(steps) - 1}) {
            const Sheet sheet = trace.sheet({.walk = walk, .step = step, .site = 1, .decimals = 4});
            ASSERT_EQ(sheet.stages.size(), steps[step].stages.size());
            for (int stage = 0; stage < sizeOf(sheet.stages); ++stage)
                EXPECT_EQ(sheet.stages[stage].name, steps[step].stages[stage]);
            checked += checkArithmetic(sheet);
        }
    }
    EXPECT_GT(checked, 0);
}

TEST(Arithmetic, CanBeCheckedByHandInEveryExample)
{
    for (const std::string& name : namesIn("resources/examples"))
        if (const Scene scene = example(name); scene.model != "trained") {
            SCOPED_TRACE(name);
            checkWalks(scene);
        }
}

TEST(Arithmetic, CanBeCheckedByHandForEveryScoreNormalizerAndWindow)
{
    for (int i = 0; i < 12; ++i) {
        SCOPED_TRACE(i);
        Scene scene = example("black-cat");
        chooseScore(scene, scoreFunctions()[i % 6].kind);
        scene.attention.normalizer = {static_cast<Normalizer::Kind>(i % 4), i % 3 == 0 ? 1 : 0.5};
        setWindow(scene, static_cast<Window::Kind>(i / 4));
        scene.attention.bias = {{0.5, -1, 0, 0.25}};
        if (i == 5)
            setPresent(scene, "score.g", true);
        if (i == 7)
            setPresent(scene, "score.scale", true);
        checkWalks(scene);
    }
}

TEST(Arithmetic, WritesEqualsOnlyWhenNothingWasRounded)
{
    const Sheet sheet = evaluate(example("black-cat")).sheet({.step = 1});
    EXPECT_EQ(sheet.explain({slot::scores, 2}).worked,
              "= (\\query{−1.0}) × (\\key{−2.0}) + \\query{0.2} × (\\key{−0.5}) = \\score{1.90}");
    EXPECT_THAT(sheet.explain({slot::context}).worked,
                testing::AllOf(testing::StartsWith("≈"), testing::EndsWith("≈ \\context{−1.45}")));
    EXPECT_THAT(sheet.explain({slot::context}, 2).worked,
                testing::HasSubstr("\\weight{0.69} × (\\key{−2.0}) + \\text{3 smaller terms}"));
}

TEST(Playhead, PositionsNumberEveryStageOnce)
{
    const Trace trace = evaluate(example("black-cat"));
    const Walk& walk = trace.walks[0];
    ASSERT_EQ(lastPosition(walk), 24);
    for (int position = 0; position <= 24; ++position)
        EXPECT_EQ(positionOf(walk, playheadAt(walk, position)), position);
    const std::vector<RowProgress> rows = rowProgress(trace, walk, 0, {1, 0});
    EXPECT_EQ(rows[0], (RowProgress{true, true, true, true}));
    EXPECT_TRUE(rows[1].scored && !rows[1].weighted && !rows[1].labelled);
    EXPECT_EQ(rows[2], RowProgress());
}

} // namespace
} // namespace attnlab::test
