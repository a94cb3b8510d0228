#pragma once

#include <cstdint>

namespace attnlab::limits {

constexpr int words = 2048; ///< queries, keys and decoder steps in a scene
constexpr int dimensions = 1024;
constexpr int heads = 64;
constexpr int handSizedKeys = 64; ///< nobody works out a longer row by hand
constexpr int jsonDepth = 64;
constexpr int pixelsPerSide = 16384;
constexpr std::uintmax_t fileBytes = std::uintmax_t{512} << 20U;
constexpr std::uintmax_t traceBytes = std::uintmax_t{4} << 30U; ///< what a scene's sizes may multiply to

constexpr int importedSide = 4096;
constexpr int importedAxes = 5;
constexpr int importedMatrices = 10000;
constexpr int importedNumbers = 1 << 27; ///< as many 32-bit numbers as the largest file holds
constexpr int jsonValues = 40'000'000;

} // namespace attnlab::limits
