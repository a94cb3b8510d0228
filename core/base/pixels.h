#pragma once

#include <cstdint>
#include <vector>

namespace attnlab {

/// A picture, row by row from the top: red, green and blue for each pixel.
struct Pixels {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> bytes;

    bool operator==(const Pixels&) const = default;
};

/// Square patches, numbered row by row.
struct PatchGrid {
    int across = 0;
    int down = 0;
    int side = 0; ///< in pixels

    int count() const { return across * down; }
};

} // namespace attnlab
