#pragma once

#include "core/base/error.h"
#include "core/base/matrix.h"
#include "core/base/random.h"

#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <optional>

namespace attnlab::test {

/// For EXPECT_TRUE: checks the sizes, fails on NaN, and names the worst cell.
template <class A, class B>
testing::AssertionResult near(const BasicMatrix<A>& actual, const BasicMatrix<B>& expected, double tolerance)
{
    if (actual.rows() != expected.rows() || actual.cols() != expected.cols())
        return testing::AssertionFailure() << fmt::format("size {} × {}, expected {} × {}", actual.rows(),
                                                          actual.cols(), expected.rows(), expected.cols());
    double worst = tolerance;
    std::string message;
    for (int r = 0; r < actual.rows(); ++r)
        for (int c = 0; c < actual.cols(); ++c) {
            const double gap = std::abs(static_cast<double>(actual(r, c)) - expected(r, c));
            if (std::isnan(gap) || gap > worst) {
                worst = gap;
                message = fmt::format("cell ({}, {}) is {}, expected {}", r, c, actual(r, c), expected(r, c));
            }
        }
    return message.empty() ? testing::AssertionSuccess() : testing::AssertionFailure() << message;
}

/// The message of the Error that `work` throws, or a text that matches no expectation.
template <class Work>
std::string refusal(Work&& work)
{
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "(not refused)";
}

template <class T = double>
BasicMatrix<T> randomMatrix(int rows, int cols, Random& random)
{
    BasicMatrix<T> matrix(rows, cols);
    for (T& value : matrix.values())
        value = static_cast<T>(random.normal());
    return matrix;
}

inline std::filesystem::path sourcePath(const std::string& relative)
{
    return std::filesystem::path(ATTNLAB_SOURCE_DIR) / relative;
}

/// A file or folder below ATTNLAB_TEST_DATA, the data that is not part of the project. Tests skip without it.
inline std::optional<std::filesystem::path> outsideData(const std::string& relative)
{
    const char* root = std::getenv("ATTNLAB_TEST_DATA");
    if (root == nullptr || *root == '\0')
        return std::nullopt;
    return std::filesystem::path(root) / relative;
}

} // namespace attnlab::test
