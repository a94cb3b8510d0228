#include "core/trace/trace.h"

#include <cmath>

namespace attnlab {

HeadMeasures headMeasures(const Site& site)
{
    const SiteNumbers& weights = site.numbers;
    HeadMeasures sums;
    int rows = 0;
    int rowsWithPrevious = 0;
    for (int r = 0; r < weights.rows(); ++r) {
        if (weights.visibleKeys(r) < 2)
            continue;
        ++rows;
        const auto weight = [&](int c) { return std::isfinite(weights.weight(r, c)) ? weights.weight(r, c) : 0; };
        double largest = weight(0);
        for (int c = 1; c < weights.cols(); ++c)
            largest = std::max(largest, weight(c));
        sums.firstToken += weight(0);
        sums.sharpness += largest;
        if (r > 0 && r <= weights.cols()) {
            ++rowsWithPrevious;
            sums.previousWord += weight(r - 1);
        }
    }
    return {sums.previousWord / std::max(rowsWithPrevious, 1), sums.firstToken / std::max(rows, 1),
            sums.sharpness / std::max(rows, 1)};
}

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

} // namespace attnlab
