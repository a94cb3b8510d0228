#include "core/attention/batch.h"
#include "core/files/text_file.h"
#include "tests/bench/core/work.h"

namespace attnlab::bench {
namespace {

Tensor<float> batchOf(const FloatMatrix& rows, int items)
{
    return {{items, rows.rows() / items, rows.cols()}, {rows.values().begin(), rows.values().end()}};
}

FloatMatrix rowsOf(const Tensor<float>& batch)
{
    const int cols = batch.shape[2];
    return FloatMatrix(MatrixSpan<const float>{batch.values.data(), batch.shape[0] * batch.shape[1], cols, cols});
}

/// Times the public batch call, with its checks and the allocation of its results.
Outcome timeBatch(const TensorFile& input, int items, const AttentionOptions& options)
{
    const Tensor<float> queries = batchOf(input.matrices.at("q"), items);
    const Tensor<float> keys = batchOf(input.matrices.at("k"), items);
    const Tensor<float> values = batchOf(input.matrices.at("v"), items);
    const auto attend = [&] { return attendBatch(queries, keys, values, options); };
    const double seconds = medianSeconds(attend);
    const BatchResult<float> result = attend();
    return {{{"seconds", seconds}},
            {.matrices = {{"weights", rowsOf(result.weights)}, {"contexts", rowsOf(result.contexts)}}}};
}

} // namespace

Outcome scaledDotWork(const Arguments& arguments)
{
    return timeBatch(decodeSafetensors(readBytes(arguments.at(0))), std::stoi(arguments.at(1)),
                     {.score = {"scaled-dot"}});
}

Outcome additiveWork(const Arguments& arguments)
{
    const TensorFile input = decodeSafetensors(readBytes(arguments.at(0)));
    const auto parameter = [&](const char* name) { return Matrix(input.matrices.at(name).span()); };
    return timeBatch(
        input, 1, {.score = {"additive", {{"Wq", parameter("Wq")}, {"Wk", parameter("Wk")}, {"v", parameter("va")}}}});
}

} // namespace attnlab::bench
