#pragma once

#include "core/formats/scene_file.h"
#include "core/formats/trace_output.h"
#include "core/scene/edits.h"
#include "tests/support/checks.h"

#include <fmt/ranges.h>

#include <sstream>

namespace attnlab::test {

inline Scene example(const std::string& name)
{
    return readScene(sourcePath("resources/examples/" + name + ".json"));
}

/// The stems of a folder's files, sorted.
inline std::vector<std::string> namesIn(const std::string& folder)
{
    std::vector<std::string> names;
    for (const auto& file : std::filesystem::directory_iterator(sourcePath(folder)))
        names.push_back(file.path().stem().stem().string());
    std::sort(names.begin(), names.end());
    return names;
}

inline std::string outputOf(const Scene& scene)
{
    return fmt::format("{}", fmt::join(evaluate(scene).output.value(), " "));
}

inline std::string traceJson(const Trace& trace, const std::vector<int>& sites)
{
    std::ostringstream text;
    writeTraceJson(text, trace, sites);
    return text.str();
}

inline Matrix weightsOf(const Scene& scene, int site = 0)
{
    return evaluate(scene).sites.at(site).numbers.weights();
}

} // namespace attnlab::test
