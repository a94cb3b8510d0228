#include "core/attention/batch.h"

#include <fmt/ranges.h>

#include <exception>

namespace attnlab {
namespace {

template <class T>
void checkTensor(const char* name, const Tensor<T>& tensor, int leastRank, int batch)
{
    const std::string shape = fmt::format("({})", fmt::join(tensor.shape, ", "));
    if (sizeOf(tensor.shape) < leastRank || sizeOf(tensor.shape) > 3)
        refuse("{} have the shape {}, but need {} axes", name, shape, leastRank == 2 ? "2 or 3" : "3");
    double count = 1;
    for (const int size : tensor.shape)
        count *= size;
    if (*std::min_element(tensor.shape.begin(), tensor.shape.end()) < 0 || tensor.shape.back() == 0 ||
        count != static_cast<double>(tensor.values.size()))
        refuse("{} have the shape {}, but hold {} numbers", name, shape, tensor.values.size());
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

template <class T>
Tensor<T> zeroTensor(int batch, int rows, int cols)
{
    return {{batch, rows, cols}, std::vector<T>(static_cast<std::size_t>(batch) * rows * cols)};
}

template <class T>
void storeItem(const BasicMatrix<T>& matrix, int item, Tensor<T>& tensor)
{
    std::copy(matrix.values().begin(), matrix.values().end(), tensor.values.data() + item * matrix.values().size());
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

    BatchResult<T> result{zeroTensor<T>(batch, queryCount, values.shape[2]),
                          zeroTensor<T>(batch, queryCount, keyCount)};
    std::vector<std::exception_ptr> failures(batch);
    const auto attendItem = [&](int item) {
        try {
            AttentionOptions own = options;
            if (!masks.empty())
                own.mask = bothMasks(options.mask, masks[item], queryCount, keyCount);
            const Attention<T> attention(std::move(own), queries.shape.back(), itemOf(keys, item),
                                         itemOf(values, item));
            const Attended<T> attended = attention.attend(itemOf(queries, item));
            storeItem(attended.context, item, result.contexts);
            storeItem(attended.weights, item, result.weights);
        } catch (...) {
            failures[item] = std::current_exception(); // nothing may be thrown out of an OpenMP loop
        }
    };
    const bool parallel = batch > 1 && keys.values.size() * queryCount > 20000;
#pragma omp parallel for schedule(dynamic) if (parallel)
    for (int item = 0; item < batch; ++item)
        attendItem(item);
    for (const std::exception_ptr& failure : failures)
        if (failure)
            std::rethrow_exception(failure);
    return result;
}

template BatchResult<float> attendBatch(const Tensor<float>&, const Tensor<float>&, const Tensor<float>&,
                                        const AttentionOptions&, const std::vector<Mask>&);
template BatchResult<double> attendBatch(const Tensor<double>&, const Tensor<double>&, const Tensor<double>&,
                                         const AttentionOptions&, const std::vector<Mask>&);

} // namespace attnlab
