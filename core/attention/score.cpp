#include "core/attention/score.h"

#include "core/base/names.h"
#include "core/base/random.h"

namespace attnlab {

ScoreFunction dotScore();
ScoreFunction scaledDotScore();
ScoreFunction cosineScore();
ScoreFunction generalScore();
ScoreFunction concatScore();
ScoreFunction additiveScore();

const std::vector<ScoreFunction>& scoreFunctions()
{
    static const std::vector<ScoreFunction> functions{
        dotScore(), scaledDotScore(), cosineScore(), generalScore(), concatScore(), additiveScore(),
    };
    return functions;
}

std::vector<std::string> scoreKinds()
{
    std::vector<std::string> kinds;
    for (const ScoreFunction& function : scoreFunctions())
        kinds.push_back(function.kind);
    return kinds;
}

const ScoreFunction& scoreFunction(const std::string& kind)
{
    for (const ScoreFunction& function : scoreFunctions())
        if (function.kind == kind)
            return function;
    return scoreFunctions()[choiceIndex("score", kind, scoreKinds())];
}

Score defaultScore(const std::string& kind, int queryWidth, int keyWidth, const std::vector<Score>& others)
{
    const ScoreFunction& function = scoreFunction(kind);
    return function.defaults != nullptr ? function.defaults(queryWidth, keyWidth, others) : Score{function.kind};
}

Matrix seededParameter(const std::string& name, int rows, int cols)
{
    Random random(1, name);
    Matrix result(rows, cols);
    for (double& value : result.values())
        while (value == 0)
            value = random.tenths(rows > 8 ? 0.3 : 0.9);
    return result;
}

Sizes checkParameters(const Score& score, int queryWidth, int keyWidth)
{
    const ScoreFunction& function = scoreFunction(score.kind);
    Sizes sizes;
    sizes.set(axis::queryWidth, queryWidth);
    sizes.set(axis::keyWidth, keyWidth);
    for (const ParameterSpec& spec : function.parameters) {
        if (const auto found = score.parameters.find(spec.name); found != score.parameters.end())
            sizes.fit(spec.name, found->second.rows(), found->second.cols(), spec.shape);
        else if (spec.initial == nullptr)
            refuse("{} needs the parameter {}", score.kind, spec.name);
    }
    for (const auto& parameter : score.parameters)
        if (std::none_of(function.parameters.begin(), function.parameters.end(),
                         [&](const ParameterSpec& spec) { return spec.name == parameter.first; }))
            refuse("{} has no parameter {}", score.kind, parameter.first);
    return sizes;
}

void checkScore(const Score& score, int queryWidth, int keyWidth)
{
    if (scoreFunction(score.kind).comparesDirectly && queryWidth != keyWidth)
        throw WidthMismatch(fmt::format("{} needs equal sizes, {} and {}: use {}", score.kind, queryWidth, keyWidth,
                                        WidthMismatch::remedy));
    checkParameters(score, queryWidth, keyWidth);
}

} // namespace attnlab
