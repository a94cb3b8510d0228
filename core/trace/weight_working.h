#pragma once

#include "core/attention/attention.h"
#include "core/trace/site_numbers.h"
#include "core/trace/working.h"

namespace attnlab {

/// TeX that says in brackets why a key is blocked for a query.
std::string blockedBecause(const Mask& mask, int query, int key);

/// A score, divided by any temperature but 1.
std::string temperedFactor(Working& working, const Cell& score, double temperature);

/// exp(x_own/T) over the sum of those of `all`, with numbers. `hidden` more terms add `hiddenShare` of the total.
std::string softmaxTerms(Working& working, const Cell& own, const std::vector<Cell>& all, double temperature,
                         int hidden = 0, double hiddenShare = 0);

/// Adds the score of the site's sink, if it has one. WeightWorking reads it.
void addSink(Sheet& sheet, const SiteNumbers& numbers);

/// How one row's weights are written down, for each normalizer.
class WeightWorking {
public:
    WeightWorking(const AttentionOptions& options, const SiteNumbers& numbers, int row);

    std::string sentence() const;
    std::string heading() const;
    /// One row: the weights that feed a monotonic step.
    const Matrix& previousWeights() const { return m_previous; }
    /// `scores` is the row or column of the sheet that holds this query's scores.
    Derivation derive(Working& working, const Cell& scores, int key) const;

private:
    Derivation softmax(Working& working, const Cell& own, std::vector<Cell> visible, int key) const;
    Derivation sparsemax(Working& working, const Cell& own, const std::vector<Cell>& visible, int key) const;
    Derivation monotonic(Working& working, const std::vector<Cell>& scores, int key) const;

    Normalizer m_normalizer;
    Mask m_mask;
    Window m_window;
    int m_row;
    FlagMatrix m_blocked;
    Matrix m_previous;
    double m_centre = 0;
    bool m_hasSink;
};

} // namespace attnlab
