#include "core/attention/attention.h"
#include "core/attention/notation.h"
#include "core/base/names.h"
#include "core/kernels/algebra.h"
#include "core/models/recurrent/sequence_attention.h"
#include "tests/support/checks.h"

namespace attnlab::test {
namespace {

constexpr int keysPerQuery = 4;

/// Queries, keys, values and every parameter that the score can take, the optional ones too.
BasicWeights<double> everyInput(const ScoreFunction& function, Random& random)
{
    Sizes sizes;
    sizes.set(axis::queryWidth, function.comparesDirectly ? 3 : 2);
    sizes.set(axis::keyWidth, 3);
    sizes.set(axis::hiddenWidth, 5);
    BasicWeights<double> inputs;
    inputs["queries"] = randomMatrix(2, sizes.of(axis::queryWidth), random);
    inputs["keys"] = randomMatrix(keysPerQuery, 3, random);
    inputs["values"] = randomMatrix(keysPerQuery, 2, random);
    for (const ParameterSpec& spec : function.parameters)
        inputs[spec.name] = randomMatrix(sizes.total(spec.shape.rows), sizes.total(spec.shape.cols), random);
    return inputs;
}

/// Σ context ⊙ factors, computed as a scene does.
double weightedContexts(const ScoreFunction& function, const Normalizer& normalizer, const BasicWeights<double>& inputs,
                        const Matrix& factors)
{
    AttentionOptions options{{function.name}, normalizer};
    for (const ParameterSpec& spec : function.parameters)
        options.score.parameters[spec.name] = inputs.at(spec.name);
    const Matrix& queries = inputs.at("queries");
    const Matrix context =
        Attention<double>(options, queries.cols(), inputs.at("keys"), inputs.at("values")).attend(queries).context;
    return dot(context.values(), factors.values());
}

} // namespace

TEST(Backward, MatchesFiniteDifferencesOfAttendForEveryScoreAndParameter)
{
    Random random(1);
    for (const ScoreFunction& function : scoreFunctions())
        for (const Normalizer::Kind kind : {Normalizer::Kind::Softmax, Normalizer::Kind::Sparsemax}) {
            const Normalizer normalizer{kind, 2.5};
            BasicWeights<double> inputs = everyInput(function, random);
            const Matrix factors = randomMatrix(2, 2, random);

            Tape<double> tape(inputs);
            const Parameters<double> variables = tape.parameters();
            const auto scorer = scorerOf<double>(function.name, {variables, 3});
            const SequenceAttention<double> attention(tape, *scorer, variables.at("keys"), variables.at("values"),
                                                      Packing({keysPerQuery}));
            for (int row = 0; row < 2; ++row) {
                const auto attended = attention.attend(variables.at("queries").middleRows(row, 1), normalizer);
                std::copy_n(factors.row(row).begin(), 2, attended.context.gradient.data);
            }
            tape.backward();

            for (auto& [name, matrix] : inputs) {
                constexpr double h = 1e-6;
                Matrix differences(matrix.rows(), matrix.cols());
                for (std::size_t i = 0; i < matrix.values().size(); ++i)
                    for (const double nudge : {h, -h}) {
                        matrix.values()[i] += nudge;
                        differences.values()[i] +=
                            weightedContexts(function, normalizer, inputs, factors) / (2 * nudge);
                        matrix.values()[i] -= nudge;
                    }
                SCOPED_TRACE(function.name + " " + normalizer.name() + " " + name);
                EXPECT_TRUE(near(tape.gradients().at(name), differences, 1e-7));
                EXPECT_GT(largestMagnitude(differences.values()), 1e-5);
            }
        }
}

// The test above takes the queries one by one, as training does. A scene scores them together.
TEST(Backward, OfSeveralQueriesIsTheSumOfEachAlone)
{
    Random random(2);
    for (const ScoreFunction& function : scoreFunctions()) {
        BasicWeights<double> inputs = everyInput(function, random);
        const int width =
            std::max(scorerOf<double>(function.name, {parametersOf(inputs), 3})->preparedWidth(Side::Keys), 3);
        inputs["queries"] = randomMatrix(2, width, random);
        inputs["keys"] = randomMatrix(keysPerQuery, width, random);
        const Matrix dScores = randomMatrix(2, keysPerQuery, random);
        const auto gradients = [&](int rows) {
            Tape<double> tape(inputs);
            const Parameters<double> variables = tape.parameters();
            for (int first = 0; first < 2; first += rows)
                scorerOf<double>(function.name, {variables, 3})
                    ->compareBackward(variables.at("queries").middleRows(first, rows), variables.at("keys"),
                                      dScores.span().middleRows(first, rows));
            return tape.gradients();
        };
        for (const auto& [name, together] : gradients(2))
            EXPECT_TRUE(near(together, gradients(1).at(name), 1e-12)) << function.name << ' ' << name;
    }
}

TEST(Backward, GivesBlockedKeysAndRowsExactlyZero)
{
    const Matrix weights{{0.25, 0, 0.75}, {0, 0, 0}};
    const Matrix dWeights{{4, 9, 0}, {1, 2, 3}};
    const auto dScores = [&](Normalizer::Kind kind) {
        Matrix result(2, 3);
        normalizeBackward({kind}, weights, dWeights, result.span());
        return result;
    };
    EXPECT_EQ(dScores(Normalizer::Kind::Softmax), (Matrix{{0.75, 0, -0.75}, {0, 0, 0}}));
    EXPECT_EQ(dScores(Normalizer::Kind::Sparsemax), (Matrix{{2, 0, -2}, {0, 0, 0}}));
    EXPECT_THAT(refusal([&] { dScores(Normalizer::Kind::Hard); }), testing::HasSubstr("hard"));
}

TEST(Backward, TheTapeListsItsOperationsWithTheirInputsAndOutputs)
{
    Random random(3);
    const BasicWeights<double> inputs = everyInput(itemNamed("score", "general", scoreFunctions()), random);
    Tape<double> tape(inputs);
    const Parameters<double> variables = tape.parameters();
    const auto scorer = scorerOf<double>("general", {variables, 3});
    SequenceAttention<double>(tape, *scorer, variables.at("keys"), variables.at("values"), Packing({keysPerQuery}))
        .attend(variables.at("queries").topRows(1));

    ASSERT_EQ(tape.operations().size(), 4); // prepare the keys, score, normalize, mix
    EXPECT_EQ(tape.operations()[3].inputs[0].value.data, tape.operations()[2].output.value.data);
    EXPECT_EQ(Matrix(tape.operations()[3].inputs[1].value), inputs.at("values"));
}

} // namespace attnlab::test
