#include "core/base/error.h"
#include "tests/fuzz/fuzz_target.h"

#include <filesystem>
#include <map>

// fuzz_parsers TARGET [libFuzzer's flags] [CORPUS]. Without a target, it lists them.

namespace attnlab::fuzz {
namespace {

const Target* chosenTarget = nullptr;

std::map<std::string, Target>& targets()
{
    static std::map<std::string, Target> all;
    return all;
}

std::string seedFlag(const Target& target)
{
    std::string paths;
    for (const std::string& seed : target.seeds) {
        const std::filesystem::path start = std::filesystem::path(ATTNLAB_SOURCE_DIR) / seed;
        for (const auto& file : std::filesystem::recursive_directory_iterator(start.parent_path()))
            if (file.is_regular_file() && file.path().string().starts_with(start.string()))
                paths += (paths.empty() ? "" : ",") + file.path().string();
    }
    return "-seed_inputs=" + paths;
}

} // namespace

bool add(Target target)
{
    const std::string name = target.name;
    return targets().emplace(name, std::move(target)).second;
}

void require(bool condition, std::string_view claim)
{
    if (condition)
        return;
    fmt::print(stderr, "It is not true that {}.\n", claim);
    std::abort();
}

} // namespace attnlab::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names these
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments)
{
    using namespace attnlab::fuzz;
    if (*count < 2 || !targets().contains((*arguments)[1])) {
        for (const auto& entry : targets())
            fmt::print("{}\n", entry.first);
        std::exit(*count < 2 ? 0 : 2);
    }
    chosenTarget = &targets().at((*arguments)[1]);
    static std::string seeds = seedFlag(*chosenTarget);
    (*arguments)[1] = seeds.data();
    return 0;
}

/// Fontconfig keeps its caches to the end.
extern "C" const char* __lsan_default_suppressions()
{
    return "leak:libfontconfig";
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    try {
        attnlab::fuzz::chosenTarget->parse({reinterpret_cast<const char*>(data), size});
    } catch (const attnlab::Error& error) {
        attnlab::fuzz::require(*error.what() != '\0', "a refusal gives a cause");
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming)
