#pragma once

#include "core/attention/attention.h"

namespace attnlab {

/// A hand-sized scene's own numbers, as its sheets show them. It keeps the scene alive.
struct GivenInputs {
    std::shared_ptr<const AttentionOptions> options;
    /// By the key in the file; null if the scene has no such input.
    std::function<const Matrix*(const std::string& key)> find;

    bool has(const std::string& key) const { return find(key) != nullptr; }
    /// Empty if there is none.
    const Matrix& operator[](const std::string& key) const
    {
        static const Matrix none;
        return has(key) ? *find(key) : none;
    }
};

} // namespace attnlab
