#include "core/attention/attention.h"
#include "core/files/text_file.h"
#include "tests/support/checks.h"

#include <nlohmann/json.hpp>

// The conformance cases of ONNX's Attention operator.

namespace attnlab::test {
namespace {

/// One head of one batch item from (batch, head, row, col), (batch, row, head × col), or a (row, col) mask.
/// An axis of length 1 is broadcast.
Matrix onnxSlice(const nlohmann::json& tensor, int item, int head, int heads)
{
    const auto shape = tensor["shape"].get<std::vector<int>>();
    const auto data = tensor["data"].get<std::vector<double>>();
    const int rows = shape[shape.size() - 2];
    const int cols = shape.back();
    const int index = shape.size() == 4 ? item % shape[0] * shape[1] + head % shape[1] : shape.size() == 3 ? item : 0;
    const Matrix all(MatrixSpan<const double>{data.data() + index * rows * cols, rows, cols, cols});
    return shape.size() == 3 ? all.middleCols(head * cols / heads, cols / heads) : all;
}

void checkOnnxHead(const nlohmann::json& test, int item, int head, int heads)
{
    const auto& inputs = test["inputs"];
    const auto& attributes = test["attributes"];
    const auto slice = [&](const nlohmann::json& tensor) { return onnxSlice(tensor, item, head, heads); };
    AttentionOptions options{{"scaled-dot"}, {}, {.causal = attributes.value("is_causal", 0) == 1}};
    if (attributes.contains("scale"))
        options.score.parameters["scale"] = {{attributes["scale"].get<double>()}};
    if (inputs.contains("attn_mask") && inputs["attn_mask"]["dtype"] == "bool") {
        options.mask.blocked = FlagMatrix(slice(inputs["attn_mask"]).span());
        for (std::uint8_t& flag : options.mask.blocked.values())
            flag ^= 1U; // there, 1 means visible
    } else if (inputs.contains("attn_mask")) {
        options.bias = slice(inputs["attn_mask"]);
    }
    const Matrix queries = slice(inputs["Q"]);
    const Matrix keys = slice(inputs["K"]);
    const Matrix values = slice(inputs["V"]);
    const Attended<double> result = Attention<double>(options, queries.cols(), keys, values).attend(queries);
    EXPECT_TRUE(near(result.context, slice(test["outputs"]["Y"]), 1e-6));
    if (test["outputs"].contains("qk_matmul_output")) {
        const bool afterSoftmax = attributes.value("qk_matmul_output_mode", 0) == 3;
        EXPECT_TRUE(
            near(afterSoftmax ? result.weights : result.scores, slice(test["outputs"]["qk_matmul_output"]), 1e-6));
    }
}

TEST(Onnx, EveryAttentionCaseAgrees)
{
    const auto folder = outsideData("data/onnx");
    if (!folder)
        GTEST_SKIP() << "ATTNLAB_TEST_DATA is not set";
    int cases = 0;
    for (const auto& file : std::filesystem::directory_iterator(*folder)) {
        if (file.path().extension() != ".json")
            continue;
        SCOPED_TRACE(file.path().filename());
        const auto test = nlohmann::json::parse(readText(file.path()));
        const auto& shape = test["inputs"]["Q"]["shape"];
        const int heads = test["attributes"].value("q_num_heads", shape[1].get<int>());
        for (int item = 0; item < shape[0]; ++item)
            for (int head = 0; head < heads; ++head)
                checkOnnxHead(test, item, head, heads);
        ++cases;
    }
    EXPECT_GE(cases, 30);
}

} // namespace
} // namespace attnlab::test
