#include "core/scene/made_example.h"

#include "core/base/names.h"
#include "core/base/number_text.h"
#include "core/base/random.h"
#include "core/base/split.h"
#include "core/scene/goal.h"

#include <charconv>
#include <cmath>

namespace attnlab {
namespace {

constexpr double leastLinkedWeight = 0.7;
constexpr double largestFitted = 4;
constexpr int fittingSteps = 400;
constexpr int stepsBetweenChecks = 20;

const std::vector<std::string>& lookingWords(const ExampleOrder& order)
{
    return order.target.empty() ? order.source : order.target;
}

void checkOrder(const ExampleOrder& order)
{
    for (const auto& [words, name] : {std::pair(&order.source, "source"), std::pair(&order.target, "target")})
        if (sizeOf(*words) > ExampleOrder::mostWords)
            refuse("the {} has {} words, past the limit of {} for an example to check by hand", name, words->size(),
                   ExampleOrder::mostWords);
    if (order.source.empty() || order.looks.empty())
        refuse("an example needs a sentence, and at least one link between words");
    if (isAmong("<s>", order.target))
        refuse("the target cannot have the word <s>, which starts every sentence");
    if (order.dimensions < 0 || order.dimensions > ExampleOrder::mostDimensions)
        refuse("an example has from 1 to {} dimensions, not {}", ExampleOrder::mostDimensions, order.dimensions);
    for (const auto& [query, key] : order.looks)
        for (const auto& [place, words] : {std::pair(key, &order.source), std::pair(query, &lookingWords(order))})
            if (place < 0 || place >= sizeOf(*words))
                refuse("a link names word {} of {}, whose words are 0 to {}", place, inQuotes(listed(*words, " ")),
                       words->size() - 1);
}

std::vector<std::string> distinct(const std::vector<std::string>& words)
{
    std::vector<std::string> once;
    for (const std::string& word : words)
        if (!isAmong(word, once))
            once.push_back(word);
    return once;
}

/// With zeros for numbers. Repeated words need something more that tells their places apart: a decoder's state is the
/// same after the same word, so those steps get a bias, and self-attention gets positions.
Scene blankExample(const ExampleOrder& order, int width)
{
    const auto table = [width](const std::vector<std::string>& labels) {
        return Table{labels, Matrix(sizeOf(labels), width)};
    };
    Scene scene{.title = listed(order.source, " "),
                .source = "a fit to the links that were asked for, not learned from language",
                .origin = Origin::Fitted,
                .goal = {.looks = order.looks, .words = order.target}};
    if (order.target.empty()) {
        scene.model = "self-attention";
        scene.attention.score.kind = scene.model->defaultScore();
        scene.inputs = {{"inputs", table(order.source)},
                        {"Wq", {{}, Matrix(width, width)}},
                        {"Wk", {{}, Matrix(width, width)}},
                        {"Wv", {{}, Matrix(width, width)}}};
        if (distinct(order.source) != order.source)
            scene.settings["positions"] = true;
        return scene;
    }
    std::vector<std::string> before{"<s>"};
    before.insert(before.end(), order.target.begin(), order.target.end() - 1);
    const std::vector<std::string> words = distinct(order.target);
    scene.model = "decoder";
    scene.title += " → " + listed(order.target, " ");
    scene.inputs = {{"keys", table(order.source)},
                    {"states", table(distinct(before))},
                    {"Wc", {{}, Matrix(2 * width, width)}},
                    {"words", {words, Matrix(sizeOf(words), 0)}},
                    {"Wout", {{}, Matrix(width, sizeOf(words))}}};
    if (isAmong(order.target.back(), before))
        scene.settings["max_steps"] = sizeOf(order.target);
    else
        scene.settings["stop"] = order.target.back();
    if (distinct(before) != before)
        scene.attention.bias = Matrix(sizeOf(before), sizeOf(order.source));
    return scene;
}

/// The row of an input that this one must equal: a word has one vector. −1 for a row that stays 0.
int leadingRow(const ExampleOrder& order, const std::string& key, int row)
{
    if (key == "bias")
        return row > 0 && indexOf(order.target, order.target[row - 1]) < row - 1 ? row : -1;
    return key == "inputs" ? indexOf(order.source, order.source[row]) : row;
}

struct Shortfall {
    double size = 0; ///< 0 if the scene does all that was asked
    std::string words;
};

Shortfall shortfallOf(const ExampleOrder& order, const Graph& graph)
{
    Shortfall worst;
    const auto note = [&](double size, const auto& words) {
        worst = size > worst.size ? Shortfall{size, words()} : worst;
    };
    const MatrixSpan<const double> weights = graph.heads[0].weights.value;
    for (const auto& [row, key] : order.looks) {
        double linked = 0;
        double rival = 0;
        for (int other = 0; other < weights.cols; ++other)
            if (isAmong(std::pair(row, other), order.looks))
                linked += weights(row, other);
            else
                rival = std::max(rival, weights(row, other));
        note(std::max(leastLinkedWeight - linked, 1.3 * rival - weights(row, key)), [&, row = row, key = key] {
            return fmt::format("the link {}-{} fails: {} gives {} only {}", order.target.empty() ? row : key,
                               order.target.empty() ? key : row, inQuotes(lookingWords(order)[row]),
                               inQuotes(order.source[key]), numberText(weights(row, key), 2));
        });
    }
    for (int step = 0; step < sizeOf(graph.words); ++step) {
        const int right = graph.words[step];
        const double probability = graph.logits.gradient(step, right) + 1;
        note(0.55 - probability, [&] {
            return fmt::format("word {} of the target, {}, gets a probability of only {}", step,
                               inQuotes(order.target[step]), numberText(probability, 2));
        });
    }
    return worst;
}

/// Adam from one random start, on numbers that are kept small.
class Fitting {
public:
    Fitting(const ExampleOrder& order, Scene blank, Graph& graph, Random& random)
        : m_order(order), m_scene(std::move(blank)), m_graph(graph), m_means(graph.shapes), m_squares(graph.shapes)
    {
        for (const auto& entry : graph.shapes)
            for (double& value : m_scene.find(entry.first)->values())
                value = entry.first == "bias" ? 0 : random.uniform(-1, 1);
        tieRows();
    }

    void step()
    {
        differentiate(m_scene, m_graph);
        ++m_steps;
        for (const auto& [key, gradient] : m_graph.tape.gradients())
            for (int i = 0; i < sizeOf(gradient.values()); ++i) {
                const double slope = gradient.values()[i];
                const double mean = m_means[key].values()[i] = std::lerp(slope, m_means[key].values()[i], 0.9);
                const double square = m_squares[key].values()[i] =
                    std::lerp(slope * slope, m_squares[key].values()[i], 0.99);
                double& value = m_scene.find(key)->values()[i];
                value = std::clamp(value - 0.08 * mean / (1 - std::pow(0.9, m_steps)) /
                                               (std::sqrt(square / (1 - std::pow(0.99, m_steps))) + 1e-8),
                                   -largestFitted, largestFitted);
            }
        tieRows();
    }

    Scene rounded() const
    {
        Scene scene = m_scene;
        for (const auto& entry : m_graph.shapes)
            for (double& value : scene.find(entry.first)->values())
                value = std::round(10 * value) / 10 + 0.0;
        return scene;
    }

private:
    void tieRows()
    {
        for (const char* key : {"inputs", "bias"})
            if (Matrix* numbers = m_scene.find(key))
                for (int col = 0; col < numbers->cols(); ++col) {
                    std::map<int, std::pair<double, int>> totals;
                    for (int row = 0; row < numbers->rows(); ++row) {
                        auto& [sum, count] = totals[leadingRow(m_order, key, row)];
                        std::tie(sum, count) = std::pair(sum + (*numbers)(row, col), count + 1);
                    }
                    totals[-1] = {0, 1};
                    for (int row = 0; row < numbers->rows(); ++row)
                        (*numbers)(row, col) =
                            totals[leadingRow(m_order, key, row)].first / totals[leadingRow(m_order, key, row)].second;
                }
    }

    const ExampleOrder& m_order;
    Scene m_scene;
    Graph& m_graph;
    BasicWeights<double> m_means;
    BasicWeights<double> m_squares;
    int m_steps = 0;
};

} // namespace

std::vector<std::string> orderedWords(std::string_view sentence)
{
    return splitAtAny(sentence, " \t\r\n");
}

std::vector<std::pair<int, int>> parseLinks(std::string_view text)
{
    std::vector<std::pair<int, int>> links;
    for (const std::string& item : splitAtAny(text, " \t\r\n,;")) {
        std::pair link(-1, -1);
        const char* end = item.data() + item.size();
        const char* dash = std::from_chars(item.data(), end, link.first).ptr;
        if (dash == end || *dash != '-' || std::from_chars(dash + 1, end, link.second).ptr != end || link.first < 0 ||
            link.second < 0)
            refuse("{} is not a link such as 1-2, of two places counted from 0", inQuotes(item));
        if (!isAmong(link, links))
            links.push_back(link);
    }
    return links;
}

Work<Scene> makeExample(ExampleOrder order)
{
    checkOrder(order);
    // Each width gets its number of fresh starts.
    using Tries = std::vector<std::pair<int, int>>;
    const Tries tries = order.dimensions > 0
                            ? Tries{{order.dimensions, 40}}
                            : Tries{{2, 12}, {3, 12}, {4, 6}, {6, 4}, {ExampleOrder::mostDimensions, 4}};
    Random random(order.seed, "example");
    Shortfall nearest{HUGE_VAL};
    for (const auto& [width, starts] : tries) {
        const Scene blank = blankExample(order, width);
        const std::unique_ptr<Graph> graph = graphFor(blank);
        for (int start = 0; start < starts; ++start) {
            Fitting fitting(order, blank, *graph, random);
            for (int step = 1; step <= fittingSteps; ++step) {
                fitting.step();
                if (step % stepsBetweenChecks != 0)
                    continue;
                Scene scene = fitting.rounded();
                differentiate(scene, *graph);
                const Shortfall shortfall = shortfallOf(order, *graph);
                nearest = shortfall.size < nearest.size ? shortfall : nearest;
                scene.goal = {};
                if (shortfall.size == 0 && evaluate(scene).output.value_or(std::vector<std::string>()) == order.target)
                    co_return scene;
                co_yield Progress{};
            }
        }
    }
    refuse("no fit was found in {}. At best, {}. {}", counted(tries.back().first, "dimension"), nearest.words,
           tries.back().first < ExampleOrder::mostDimensions ? "Allow more dimensions, or change that link"
                                                             : "Change or remove that link, or try another seed");
}

} // namespace attnlab
