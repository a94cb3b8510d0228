#pragma once

#include "core/attention/online_softmax.h"
#include "core/base/matrix.h"

#include <functional>
#include <limits>
#include <memory>

namespace attnlab {

/// The excess from which a trained model's first or special token is called a sink. With less, it may be
/// looked at for what it says.
constexpr double sinkExcess = 0.3;

/// What is worked out again for some rows of a site.
struct DerivedRows {
    Matrix scores; ///< after scaling and bias, before temperature; blocked keys have one too
    Matrix contexts;
};

/// A site's numbers, one row per query. It keeps the weights as the model computed them, in float or in double, and
/// derives the rest when it is asked for. Any number of threads may read it.
class SiteNumbers {
public:
    using Derive = std::function<DerivedRows(int first, int count)>;

    SiteNumbers() : SiteNumbers(std::make_shared<const Matrix>()) {}
    /// Weights that came from elsewhere have nothing to `derive`.
    explicit SiteNumbers(std::shared_ptr<const Matrix> weights, Derive derive = {});
    SiteNumbers(std::shared_ptr<const FloatMatrix> weights, Derive derive);

    /// 1 where a key is blocked; null if none is. Heads with one mask share it.
    std::shared_ptr<const FlagMatrix> flags;
    std::vector<double> centres; ///< of the window, if there is one
    bool sparse = false;         ///< a visible key's weight can be exactly 0; otherwise a 0 there is an underflow

    std::optional<double> sink;
    /// Only with tiles: a row's running results.
    std::function<std::vector<TileResult>(int row)> tiles;
    /// Only in linear attention: it visits the state after each token.
    std::function<void(const std::function<void(const Matrix&)>&)> forEachState;

    int rows() const { return m_floats ? m_floats->rows() : m_doubles->rows(); }
    int cols() const { return std::min(m_floats ? m_floats->cols() : m_doubles->cols(), m_mostKeys); }
    bool empty() const { return rows() == 0 || cols() == 0; }

    double weight(int row, int col) const { return m_floats ? (*m_floats)(row, col) : (*m_doubles)(row, col); }
    std::vector<double> weightsOf(int row) const;
    Matrix weights(int first, int count) const;
    Matrix weights() const { return weights(0, rows()); }

    bool blocked(int row, int col) const { return flags && (*flags)(row, col) != 0; }
    FlagMatrix blockedRows(int first, int count) const;
    int visibleKeys(int row) const;
    /// How much more than an even share of the row's weight a key takes.
    double excess(int row, int col) const { return weight(row, col) - 1.0 / std::max(visibleKeys(row), 1); }

    bool hasScores() const { return m_derive != nullptr; }
    /// Empty without hasScores().
    DerivedRows derived(int first, int count) const;
    /// Every row. This takes as long as attending did, unless an earlier result is still held somewhere.
    std::shared_ptr<const DerivedRows> derived() const;

    /// The same without the later keys, for rows that give those no weight.
    SiteNumbers firstKeys(int count) const;

private:
    struct Latest;

    std::shared_ptr<const Matrix> m_doubles;
    std::shared_ptr<const FloatMatrix> m_floats;
    int m_mostKeys = std::numeric_limits<int>::max();
    Derive m_derive;
    std::shared_ptr<Latest> m_latest;
};

/// The value of SiteNumbers::flags for these flags; `like` itself if it has the same.
std::shared_ptr<const FlagMatrix> sharedFlags(const FlagMatrix& blocked, std::shared_ptr<const FlagMatrix> like = {});

/// A site of pieces as a site of words, given the word of each row and each column, counted from 0 in order.
/// Weights are summed over a word's columns and averaged over its rows, so each row still sums to 1 (Clark et al.
/// 2019). Contexts are averaged likewise. A score is the mean of the visible ones, and no longer gives the weight.
/// `neighbour` is another head, whose mask may be the same.
SiteNumbers mergedWords(const SiteNumbers& pieces, const std::vector<int>& rowWords, const std::vector<int>& colWords,
                        const SiteNumbers* neighbour);

} // namespace attnlab
