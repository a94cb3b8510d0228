#pragma once

#include "core/base/error.h"
#include "core/files/text_file.h"

#include <nlohmann/json.hpp>

// For the readers in this folder; not part of the core's public interface.

namespace attnlab {

/// Returns read(the file's JSON object). Refusals name the file. Unlike parseJson, it takes a vocabulary's long lists.
template <class Read>
auto readModelJson(const std::filesystem::path& path, const Read& read)
{
    const std::string text = readBytes(path);
    return within(path.string(), [&] {
        const nlohmann::json json = nlohmann::json::parse(text, nullptr, false);
        if (!json.is_object())
            refuse("is damaged: it is not a JSON object");
        try {
            return read(json);
        } catch (const nlohmann::json::exception& error) {
            refuse("is damaged: {}", error.what());
        }
    });
}

} // namespace attnlab
