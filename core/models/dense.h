#pragma once

#include "core/base/matrix.h"

namespace attnlab {

/// y = x·W + b, made ready for use on one row after another. W's and b's numbers must outlive it.
///
/// One row takes as long as reading W does. So if float16 holds every weight exactly, as it does for a saved model,
/// this keeps a copy in float16 and reads that. The sums are still in float.
class Dense {
public:
    Dense(MatrixSpan<const float> weights, MatrixSpan<const float> bias);

    int inputs() const { return m_weights.rows; }
    FloatMatrix operator()(MatrixSpan<const float> x) const;

private:
    MatrixSpan<const float> m_weights;
    MatrixSpan<const float> m_bias;
    std::vector<std::uint16_t> m_halves; ///< laid out as HalfPanels, or empty
};

} // namespace attnlab
