#pragma once

#include "core/base/random.h"
#include "core/scene/goal.h"
#include "core/scene/made_example.h"

namespace attnlab {

/// How far a scene is from what was ordered.
struct Shortfall {
    double size = 0; ///< 0 if it does all of that
    std::string words;
};

/// Adam from one random start, on numbers that are kept small. All the scores share the vectors and the output layer,
/// so that they can be compared, and each has its own parameters.
class ExampleFitting {
public:
    /// The scene has the shapes, and as its goal the links and the words to write.
    ExampleFitting(const ExampleOrder& order, Scene blank, Random& random);

    /// From now on this score is fitted too.
    void add(Score blank, Random& random);
    void step();

    /// Of the numbers as they would be rounded now, with the score that does worst.
    Shortfall shortfall();
    /// In tenths, with the ordered score chosen and the others' parameters at hand.
    Scene result();

private:
    /// What a pass blocks: nothing, each word's links, or every source word.
    enum class Blocked { Nothing, Links, Everything };

    struct Moments {
        Matrix mean;
        Matrix square;
        Matrix slope;
        int steps = 0;
    };
    struct Fit {
        Scene scene;
        std::unique_ptr<Graph> graph;
    };

    void pass(Scene& scene, Graph& graph, Blocked blocked) const;
    void addSlopes(Fit& fit, Blocked blocked);
    Moments& momentsOf(const Scene& scene, const std::string& key);
    void tieRows(Scene& scene) const;
    Shortfall shortfallOf(Scene scene, Graph& graph) const;

    const ExampleOrder& m_order;
    Scene m_start;
    std::vector<Fit> m_fits; ///< one for each score
    std::map<std::string, Moments> m_moments;
};

} // namespace attnlab
