#pragma once

#include "core/base/matrix.h"
#include "core/base/pixels.h"
#include "core/files/model_config.h"

#include <array>

namespace attnlab {

/// From config.json.
PatchGrid patchGridOf(const ModelConfig& config);

/// What a vision model does to a picture before it reads it, in place of a tokenizer.
struct PictureReader {
    PatchGrid grid{14, 14, 16};
    bool bicubic = false; ///< or else bilinear
    double scale = 1 / 255.0;
    std::array<double, 3> mean{0.5, 0.5, 0.5};
    std::array<double, 3> deviation{0.5, 0.5, 0.5};

    /// From processor_config.json or preprocessor_config.json. Refuses any step but resizing and scaling.
    static PictureReader of(const std::filesystem::path& folder);

    /// Stretched to the grid, with the same bytes as Pillow gives.
    Pixels resized(const Pixels& picture) const;
    /// A row for each patch of a resized picture: (byte·scale − mean)/deviation, by colour, row and column.
    FloatMatrix patches(const Pixels& picture) const;
    /// "[CLS]", then each patch as "row,column", from 1.
    std::vector<std::string> rowNames() const;
};

} // namespace attnlab
