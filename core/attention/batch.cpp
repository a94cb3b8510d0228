#include "core/attention/batch.h"

#include "core/kernels/row_blocks.h"

#include <fmt/ranges.h>

namespace attnlab {
namespace {

template <class T>
void checkTensor(const char* name, const Tensor<T>& tensor, int leastRank, int batch)
{
    const auto shape = [&] { return fmt::join(tensor.shape, ", "); };
    if (sizeOf(tensor.shape) < leastRank || sizeOf(tensor.shape) > 3)
        refuse("{} have the shape ({}), but need {} axes", name, shape(), leastRank == 2 ? "2 or 3" : "3");
    double count = 1;
    for (const int size : tensor.shape)
        count *= size;
    if (*std::min_element(tensor.shape.begin(), tensor.shape.end()) < 0 || tensor.shape.back() == 0 ||
        count != static_cast<double>(tensor.values.size()))
        refuse("{} have the shape ({}), but hold {} numbers", name, shape(), tensor.values.size());
    if (tensor.shape[0] != batch)
        refuse("{} have a batch of {}, but the queries one of {}", name, tensor.shape[0], batch);
}

template <class T>
MatrixSpan<const T> itemOf(const Tensor<T>& tensor, int item)
{
    const int rows = tensor.shape.size() == 3 ? tensor.shape[1] : 1;
    const int cols = tensor.shape.back();
    return {tensor.values.data() + static_cast<std::ptrdiff_t>(item) * rows * cols, rows, cols, cols};
}

Mask bothMasks(const Mask& shared, const Mask& own, int queryCount, int keyCount)
{
    shared.check(keyCount);
    own.check(keyCount);
    Mask both{.blocked = FlagMatrix(queryCount, keyCount)};
    for (int query = 0; query < queryCount; ++query) {
        shared.mark(query, both.blocked.row(query));
        own.mark(query, both.blocked.row(query));
    }
    return both;
}

} // namespace

template <class T>
BatchResult<T> attendBatch(const Tensor<T>& queries, const Tensor<T>& keys, const Tensor<T>& values,
                           const AttentionOptions& options, const std::vector<Mask>& masks)
{
    const int batch = queries.shape.empty() ? 0 : queries.shape[0];
    checkTensor("the queries", queries, 2, batch);
    checkTensor("the keys", keys, 3, batch);
    checkTensor("the values", values, 3, batch);
    if (!masks.empty() && sizeOf(masks) != batch)
        refuse("there are {} masks for a batch of {}", masks.size(), batch);
    const int queryCount = itemOf(queries, 0).rows;
    const int keyCount = keys.shape[1];
    if (const int rows = options.mask.blocked.rows(); rows > queryCount)
        refuse("mask.blocked has {} rows for {} queries; give each item its own mask", rows, queryCount);

    if (batch == 0)
        return {{{0, queryCount, values.shape[2]}, {}}, {{0, queryCount, keyCount}, {}}};

    BlockedResult<T> contexts(batch, queryCount, values.shape[2]);
    BlockedResult<T> weights(batch, queryCount, keyCount);
    const auto attentionTo = [&](int item) {
        AttentionOptions own = options;
        if (!masks.empty())
            own.mask = bothMasks(options.mask, masks[item], queryCount, keyCount);
        return Attention<T>(std::move(own), queries.shape.back(), itemOf(keys, item), itemOf(values, item));
    };
    const auto attendBlock = [&](const Attention<T>& attention, RowBlock block) {
        const MatrixSpan<const T> rows = block.of(itemOf(queries, block.item));
        const MatrixSpan<T> numbers = weights[block]; // first the scores, and then the weights
        attention.score(rows, block.first, numbers);
        attention.normalize(numbers, attention.mask(rows, block.first, numbers).centres, {});
        attention.mix(numbers, contexts[block]);
    };

    const Attention<T> first = attentionTo(0);
    const double perRow = keyCount * (keys.shape[2] + values.shape[2] + 16.0);
    const bool inOrder = options.normalizer.kind == Normalizer::Kind::Monotonic;
    forEachRowBlock({batch, queryCount, perRow, inOrder}, [&](RowBlock block) {
        if (block.item == 0)
            attendBlock(first, block);
        else if (masks.empty())
            attendBlock(first.over(itemOf(keys, block.item), itemOf(values, block.item)), block);
        else
            attendBlock(attentionTo(block.item), block);
    });
    return {{{batch, queryCount, values.shape[2]}, contexts.take()}, {{batch, queryCount, keyCount}, weights.take()}};
}

template BatchResult<float> attendBatch(const Tensor<float>&, const Tensor<float>&, const Tensor<float>&,
                                        const AttentionOptions&, const std::vector<Mask>&);
template BatchResult<double> attendBatch(const Tensor<double>&, const Tensor<double>&, const Tensor<double>&,
                                         const AttentionOptions&, const std::vector<Mask>&);

} // namespace attnlab
