#pragma once

#include "core/base/error.h"
#include "core/base/matrix.h"
#include "core/base/shape.h"

#include <map>
#include <memory>
#include <string>
#include <tuple>

namespace attnlab {

struct ScoreFunction;

/// One of scoreFunctions(), found by its name once. Kinds compare in the order of that list.
class ScoreKind {
public:
    ScoreKind(const ScoreFunction& function) : m_function(&function) {}
    /// Each refuses an unknown name.
    ScoreKind(const std::string& name);
    ScoreKind(const char* name) : ScoreKind(std::string(name)) {}

    const ScoreFunction* operator->() const { return m_function; }
    auto operator<=>(const ScoreKind&) const = default; // NOLINT(modernize-use-nullptr): it misreads the implied 0

private:
    const ScoreFunction* m_function;
};

/// A score function with its parameters. A vector is one row, and a single number is 1 × 1.
struct Score {
    ScoreKind kind = "dot";
    std::map<std::string, Matrix> parameters;
    bool random = false; ///< the parameters are seeded noise

    bool has(const std::string& name) const { return parameters.contains(name); }
    /// Empty if it is absent.
    Matrix get(const std::string& name) const { return has(name) ? parameters.at(name) : Matrix(); }
    bool operator==(const Score&) const = default;
};

/// How training treats a parameter.
struct Learning {
    double spread = 0; ///< the standard deviation of its first values
    double pace = 1;   ///< its share of the learning rate
};

struct ParameterSpec {
    std::string name;
    Shape shape;
    double (*initial)(const Sizes&) = nullptr; ///< only an optional parameter has one
    /// Without this, training leaves an optional parameter out, and starts any other with a spread of 1/√inputs.
    Learning (*learning)(const Sizes&) = nullptr;
};

template <class T>
class Scorer;
template <class T>
struct ScoreParameters;
template <class T>
using ScorerMaker = std::shared_ptr<const Scorer<T>> (*)(const ScoreParameters<T>&);
using ScorerMakers = std::tuple<ScorerMaker<float>, ScorerMaker<double>>;

/// One kind of score. Each is a file in scores/ and a line in scoreFunctions().
struct ScoreFunction {
    std::string name;
    bool comparesDirectly = false; ///< place by place, as q·k does, so the widths must be equal
    std::vector<ParameterSpec> parameters;
    ScorerMakers formula;
    /// First parameters for these widths, perhaps taken from the scores already in use.
    Score (*defaults)(int queryWidth, int keyWidth, const std::vector<Score>& others) = nullptr;
};

const std::vector<ScoreFunction>& scoreFunctions();
std::vector<std::string> scoreKinds();

Score defaultScore(ScoreKind kind, int queryWidth, int keyWidth, const std::vector<Score>& others = {});
/// Small numbers with one decimal, the same on every run.
Matrix seededParameter(const std::string& name, int rows, int cols);

/// Before the name of a score's parameter, among a scene's inputs or a model's weights.
inline const std::string scorePrefix = "score.";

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
