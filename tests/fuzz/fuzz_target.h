#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace attnlab::fuzz {

/// A parser under test. It may refuse its input with Error; anything else that it throws is a finding.
struct Target {
    std::string name;
    std::vector<std::string> seeds; ///< the beginnings of paths in the source tree, such as "resources/examples/"
    std::function<void(std::string_view)> parse;
};

/// Call it to initialize a constant of the target's file.
bool add(Target target);

/// Ends the run with a finding unless the condition holds.
void require(bool condition, std::string_view claim);

} // namespace attnlab::fuzz
