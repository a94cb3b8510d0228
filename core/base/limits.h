#pragma once

#include <cstdint>

namespace attnlab::limits {

constexpr int words = 2048; ///< queries, keys and decoder steps in a scene
constexpr int dimensions = 1024;
constexpr int heads = 64;
constexpr int jsonDepth = 64;
constexpr int pixelsPerSide = 16384;
constexpr std::uintmax_t fileBytes = std::uintmax_t{512} << 20U;

} // namespace attnlab::limits
