#pragma once

#include "core/files/safetensors.h"
#include "core/files/text_file.h"
#include "core/models/recurrent/translator.h"
#include "tests/support/checks.h"

#include <random>

namespace attnlab::test {

/// A tiny model with the values that PyTorch computes from it, written by tests/fixtures/record_pytorch.py.
inline TensorFile recordedModel(const std::string& name)
{
    return decodeSafetensors(readBytes(sourcePath("tests/fixtures/pytorch/" + name + ".safetensors")));
}

inline Translator recordedTranslator(const std::string& name)
{
    return Translator(TranslatorParts::from(recordedModel(name)));
}

inline BasicWeights<double> inDouble(const Weights& weights)
{
    BasicWeights<double> converted;
    for (const auto& [name, matrix] : weights)
        converted[name] = Matrix(matrix.span());
    return converted;
}

inline std::vector<int> idsOfPieces(const std::vector<Piece>& pieces)
{
    std::vector<int> ids(pieces.size());
    std::transform(pieces.begin(), pieces.end(), ids.begin(), [](const Piece& piece) { return piece.id; });
    return ids;
}

/// One row from each step.
template <class Part>
FloatMatrix rowsOfSteps(const Translation& translation, Part part)
{
    FloatMatrix rows;
    for (const DecoderStep& step : translation.steps)
        rows.appendRows(std::invoke(part, step));
    return rows;
}

inline FloatMatrix attentionWeights(const Translation& translation)
{
    return rowsOfSteps(translation, [](const DecoderStep& step) { return step.attended.weights; });
}

/// An empty folder for model files, removed afterwards. Its name is in no one code page.
struct ModelFolder {
    const std::filesystem::path path =
        std::filesystem::temp_directory_path() / fmt::format("attnlab 模型 {:08x}", std::random_device()());

    ModelFolder() { std::filesystem::create_directory(path); }
    ModelFolder(const ModelFolder&) = delete;
    ~ModelFolder()
    {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }
};

} // namespace attnlab::test
