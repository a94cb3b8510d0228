#pragma once

#include "core/base/error.h"
#include "core/base/matrix.h"
#include "core/base/shape.h"

#include <functional>
#include <map>
#include <string>

namespace attnlab {

/// A score function with its parameters. A vector is one row, and a single number is 1 × 1.
struct Score {
    std::string kind = "dot";
    std::map<std::string, Matrix> parameters;
    bool random = false; ///< the parameters are seeded noise

    bool has(const std::string& name) const { return parameters.contains(name); }
    /// Empty if it is absent.
    template <class T = double>
    BasicMatrix<T> get(const std::string& name) const
    {
        return has(name) ? BasicMatrix<T>(parameters.at(name).span()) : BasicMatrix<T>();
    }
    bool operator==(const Score&) const = default;
};

struct ParameterSpec {
    std::string name;
    Shape shape;
    double (*initial)(const Sizes&) = nullptr; ///< only an optional parameter has one
};

/// Scores queries (n × d_q) against the keys it was made for, into `out` (n × keys).
template <class T>
using Scorer = std::function<void(MatrixSpan<const T> queries, MatrixSpan<T> out)>;

/// One kind of score. Each is a file in scores/ and a line in scoreFunctions().
struct ScoreFunction {
    std::string kind;
    bool comparesDirectly = false; ///< place by place, as q·k does, so the widths must be equal
    std::vector<ParameterSpec> parameters;
    /// Work that depends only on the keys is done here, once. The keys must outlive the scorer.
    Scorer<float> (*floatScorer)(const Score&, MatrixSpan<const float> keys) = nullptr;
    Scorer<double> (*doubleScorer)(const Score&, MatrixSpan<const double> keys) = nullptr;
    /// First parameters for these widths, perhaps taken from the scores already in use.
    Score (*defaults)(int queryWidth, int keyWidth, const std::vector<Score>& others) = nullptr;
};

const std::vector<ScoreFunction>& scoreFunctions();
/// Refuses an unknown kind.
const ScoreFunction& scoreFunction(const std::string& kind);

Score defaultScore(const std::string& kind, int queryWidth, int keyWidth, const std::vector<Score>& others = {});

/// A score that cannot compare these widths; the `remedy` score can.
class WidthMismatch : public Error {
public:
    using Error::Error;
    static constexpr const char* remedy = "general";
};

/// Refuses missing, unknown or ill-shaped parameters. Returns the widths, the hidden one included.
Sizes checkParameters(const Score& score, int queryWidth, int keyWidth);
/// checkParameters, and WidthMismatch if the score needs equal widths.
void checkScore(const Score& score, int queryWidth, int keyWidth);

} // namespace attnlab
