#pragma once

#include "core/base/matrix.h"

#include <functional>

namespace attnlab {

/// How many threads share tasks: 1 without OpenMP.
int threadCount();

/// Calls work(0) … work(count − 1), on OpenMP's threads if `shared`. Throws what the lowest failing task threw.
void forEachTask(int count, bool shared, const std::function<void(int)>& work);

struct BatchSize {
    int items;
    int queries;
    int keys;
    int keyWidth;
    int valueWidth;
    bool inOrder = false; ///< each query needs the weights of the one before it
};

/// Neighbouring queries of one item, and their rows of the results.
template <class T>
struct QueryBlock {
    int item;
    int first;
    MatrixSpan<T> weights;
    MatrixSpan<T> contexts;
};

/// Has `work` fill two empty results, in blocks that stay in the cache, on several threads if that pays. The blocks do
/// not depend on the number of threads, so neither does the rounding.
template <class T>
void fillInBlocks(const BatchSize& size, std::vector<T>& weights, std::vector<T>& contexts,
                  const std::type_identity_t<std::function<void(const QueryBlock<T>&)>>& work);

} // namespace attnlab
