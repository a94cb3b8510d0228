#pragma once

#include "core/scene/imported_weights.h"

#include <optional>

namespace attnlab {

/// Settles what a file leaves open. Whatever is not set is judged from the file.
struct ReadOptions {
    std::string array;             ///< of an `.npz`
    std::optional<bool> header;    ///< a table's first row holds labels
    std::optional<bool> rowLabels; ///< and so does its first column

    bool operator==(const ReadOptions&) const = default;
};

/// Another tool's file, as it lies: nothing is transposed, trimmed or normalized.
struct WeightFile {
    std::string format;              ///< how it was read, in words
    std::vector<WeightStack> stacks; ///< one with up to three leading axes, or several with up to two
    std::string title;
    std::vector<std::string> arrays; ///< those of an `.npz` that hold numbers
    ReadOptions choices;             ///< as they were settled, where the format has them
};

/// Tells the format by the content. Refusals name the place and the cause.
WeightFile parseWeightFile(std::string_view bytes, const ReadOptions& options = {});

/// Whether these bytes have an "attnlab" key, and so are meant as this program's own JSON, even if it is broken.
bool isAttnlabJson(std::string_view bytes);

} // namespace attnlab
