#include "core/trace/head_measures.h"

#include "core/kernels/kernels.h"

namespace attnlab {

HeadMeasures headMeasures(const Site& site)
{
    const Matrix& weights = site.numbers.weights;
    HeadMeasures sums;
    int rows = 0;
    int rowsWithPrevious = 0;
    for (int r = 0; r < weights.rows(); ++r) {
        const auto blocked =
            r < site.numbers.blocked.rows() ? site.numbers.blocked.row(r) : std::span<const std::uint8_t>();
        if (weights.cols() - std::count(blocked.begin(), blocked.end(), 1) < 2)
            continue;
        ++rows;
        const auto weight = [&](int c) { return std::isfinite(weights(r, c)) ? weights(r, c) : 0; };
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
    std::vector<const Matrix*> active;
    for (const Site& site : trace.sites) {
        if (site.part != part || site.layer != layer)
            continue;
        const Matrix& weights = site.numbers.weights;
        if (mean.empty())
            mean = Matrix(weights.rows(), weights.cols());
        if (!site.switchedOff && weights.rows() == mean.rows() && weights.cols() == mean.cols())
            active.push_back(&weights);
    }
    for (const Matrix* weights : active)
        kernels<double>().addScaled(mean.values().data(), weights->values().data(), sizeOf(mean.values()),
                                    1.0 / sizeOf(active));
    return mean;
}

} // namespace attnlab
