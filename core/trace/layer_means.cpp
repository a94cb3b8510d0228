#include "core/trace/head_ranking.h"

#include <numeric>

namespace attnlab {

Matrix meanOverHeads(const Trace& trace, const std::string& part, int layer)
{
    Matrix mean;
    std::vector<const SiteNumbers*> active;
    for (const Site& site : trace.sites) {
        if (site.part != part || site.layer != layer)
            continue;
        const SiteNumbers& weights = site.numbers;
        if (mean.empty())
            mean = Matrix(weights.rows(), weights.cols());
        if (!site.switchedOff && weights.rows() == mean.rows() && weights.cols() == mean.cols())
            active.push_back(&weights);
    }
    for (const SiteNumbers* head : active)
        for (int r = 0; r < mean.rows(); ++r)
            for (int c = 0; c < mean.cols(); ++c)
                mean(r, c) += head->weight(r, c) * (1.0 / sizeOf(active));
    return mean;
}

std::vector<double> rollout(const Trace& trace, const std::string& part, int row)
{
    std::vector<double> shares;
    for (auto site = trace.sites.rbegin(); site != trace.sites.rend(); ++site) {
        if (site->part != part || site->head > 0)
            continue;
        const Matrix mean = meanOverHeads(trace, part, site->layer);
        if (shares.empty()) {
            shares.resize(mean.rows());
            shares[row] = 1;
        }
        std::vector<double> below = shares;
        for (int r = 0; r < mean.rows(); ++r)
            for (int c = 0; c < mean.cols(); ++c)
                below[c] += shares[r] * mean(r, c);
        const double total = std::accumulate(below.begin(), below.end(), 0.0);
        shares = collect(below, [total](double share) { return share / total; });
    }
    return shares;
}

} // namespace attnlab
