#pragma once

#include <cstddef>

namespace attnlab {

enum class Scratch { Panels, LeftPairs, RightPairs, Widened };

/// Memory of the calling thread's own, aligned to 64 bytes. It lasts until that thread asks for the same use again.
void* threadScratch(Scratch use, std::size_t bytes);

} // namespace attnlab
