#pragma once

#include "core/files/replace_file.h"
#include "core/models/model_library.h"
#include "core/models/trained_transformer.h"
#include "tests/support/model_checks.h"

#include <fstream>

namespace attnlab::test {

inline std::filesystem::path transformerFixture(const std::string& name)
{
    return sourcePath("tests/fixtures/pretrained/" + name);
}

inline std::shared_ptr<const TrainedTransformer> tinyTransformer(const std::string& name)
{
    return TrainedTransformer::load(transformerFixture(name)).finish();
}

/// Whether ATTNLAB_TEST_MODELS names this real model.
inline bool isFetchedForTests(const std::string& model)
{
    const char* fetched = std::getenv("ATTNLAB_TEST_MODELS");
    return fetched != nullptr && std::string_view(fetched).find(model) != std::string_view::npos;
}

inline std::string modelTestName(const testing::TestParamInfo<std::string>& info)
{
    std::string name = std::filesystem::path(info.param).filename().string();
    std::replace(name.begin(), name.end(), '-', '_');
    return name;
}

/// The same formula as in record_transformers.py.
inline Pixels testPicture()
{
    Pixels picture{300, 200};
    for (int y = 0; y < picture.height; ++y)
        for (int x = 0; x < picture.width; ++x)
            for (int colour = 0; colour < 3; ++colour)
                picture.bytes.push_back((7 * x + 13 * y + 50 * colour + x * y % 31) % 256);
    return picture;
}

/// A copy of a tiny model, to damage.
struct CopiedModel : ModelFolder {
    const std::filesystem::path weights = path / "model.safetensors";

    explicit CopiedModel(const std::string& name) { std::filesystem::copy(transformerFixture(name), path); }

    void replace(const std::string& file, const std::string& from, const std::string& to) const
    {
        std::string bytes = readBytes(path / file);
        replaceFile(path / file, bytes.replace(bytes.find(from), from.size(), to));
    }

    /// The same file, with the same size, as an editor of bytes would leave it.
    void zeroTheWeightsInPlace() const
    {
        const auto time = std::filesystem::last_write_time(weights);
        const std::string zeros(std::filesystem::file_size(weights) / 2, '\0');
        std::fstream(weights, std::ios::in | std::ios::out | std::ios::binary).seekp(-std::ssize(zeros), std::ios::end)
            << zeros;
        std::filesystem::last_write_time(weights, time + std::chrono::seconds(2)); // whatever the clock's grain
    }

    std::shared_ptr<const TrainedTransformer> load() const { return TrainedTransformer::load(path).finish(); }

    std::string refusalToLoad() const
    {
        return refusal([&] { ModelLibrary().load(path.string()); });
    }
};

} // namespace attnlab::test
