#pragma once

#include "core/formats/import/weight_file.h"

namespace attnlab {

/// The names of the leading axes: the file's, else those `given`, else what the number of label lists proves.
/// Throws an OpenQuestion where two readings remain.
std::string settledAxes(const WeightArray& array, const std::string& given);

/// Single rows with a label for each place of the first axis are the steps of generate(), and become one matrix.
/// Refuses them if that axis could also count something else.
void joinStepAxis(WeightArray& array);

/// One stack for each sentence, with its labels, and with the layers before the heads.
std::vector<WeightStack> bySentence(WeightArray array, const std::string& axes);

/// From `begin` up to `end`, which is not included.
struct UsedRange {
    int begin = 0;
    int end = 0;

    int size() const { return end - begin; }
    bool operator==(const UsedRange&) const = default;
};

/// The rows and the columns between the padding, as far as the numbers show it. Empty if all are 0 or NaN.
std::pair<UsedRange, UsedRange> usedRanges(std::span<const Matrix> matrices);

struct Dropped {
    int labels = 0; ///< that had no row or column, the array being cut short
    int rows = 0;   ///< with weights, where only the number of labels says that they are padding
};

/// Drops the padding on either side. Refuses labels that leave out a column with weight.
Dropped trimPadding(WeightStack& stack);

} // namespace attnlab
