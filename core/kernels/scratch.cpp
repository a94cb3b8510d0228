#include "core/kernels/scratch.h"

#include <pthread.h>

#include <array>
#include <vector>

namespace attnlab {
namespace {

struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
};
using ScratchByUse = std::array<std::vector<CacheLine>, 4>;

/// Not thread_local: MinGW frees such a variable before it runs its destructor.
ScratchByUse& ownScratch()
{
    static const pthread_key_t key = [] {
        pthread_key_t made{};
        pthread_key_create(&made, [](void* scratch) { delete static_cast<ScratchByUse*>(scratch); });
        return made;
    }();
    auto* scratch = static_cast<ScratchByUse*>(pthread_getspecific(key));
    if (scratch == nullptr) {
        scratch = new ScratchByUse;
        pthread_setspecific(key, scratch);
    }
    return *scratch;
}

} // namespace

void* threadScratch(Scratch use, std::size_t bytes)
{
    std::vector<CacheLine>& lines = ownScratch()[static_cast<std::size_t>(use)];
    if (lines.size() * sizeof(CacheLine) < bytes)
        lines.resize((bytes + sizeof(CacheLine) - 1) / sizeof(CacheLine));
    return lines.data();
}

} // namespace attnlab
