#pragma once

#include "core/files/text_file.h"
#include "core/formats/import/import.h"
#include "tests/support/scenes.h"

namespace attnlab::test {

using Labels = std::vector<std::string>;

/// What tests/fixtures/record_imports.py gave to NumPy and pandas.
namespace recorded {
inline const Matrix weights{{0.5, 0.25, 0.25, 0}, {0.125, 0.75, 0, 0.125}, {0, 0.0625, 0.4375, 0.5}};
inline const Labels queries{"NA", "1", "="};
inline const Labels keys{",", "\"", "le chat", "고양이"};
} // namespace recorded

inline std::filesystem::path importFixture(const std::string& name)
{
    return sourcePath("tests/fixtures/imports/" + name);
}

inline Scene importedScene(std::string_view bytes, const ImportOptions& options = {}, const ReadOptions& read = {})
{
    return importWeights(parseWeightFile(bytes, read), options, "file").scene;
}

inline WeightStack firstStack(std::string_view bytes, const ReadOptions& read = {})
{
    WeightArray array = parseWeightFile(bytes, read).parts.at(0);
    array.stack.queries = array.queries.empty() ? Labels() : array.queries[0];
    array.stack.keys = array.keys.empty() ? Labels() : array.keys[0];
    return array.stack;
}

inline std::string importRefusal(std::string_view bytes, const ImportOptions& options = {})
{
    return refusal([&] { importedScene(bytes, options); });
}

inline std::string reported(const std::string& name)
{
    return readBytes(importFixture("reported/" + name));
}

inline Site siteOf(std::string_view bytes, const std::string& name = {}, const ImportOptions& options = {},
                   const ReadOptions& read = {})
{
    const Trace trace = evaluate(importedScene(bytes, options, read));
    return trace.sites.at(name.empty() ? 0 : trace.siteIndex(name));
}

inline std::string summaryOf(std::string_view bytes, const ImportOptions& options = {})
{
    return importWeights(parseWeightFile(bytes), options, "file").summary;
}

/// The start of an .npy file, as NumPy's specification lays it out.
inline std::string npyStart(const std::string& type, const std::string& shape)
{
    const std::string dictionary = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': {}}}\n", type, shape);
    return std::string("\x93NUMPY\1") + '\0' + static_cast<char>(dictionary.size()) + '\0' + dictionary;
}

inline std::string repeatedText(std::string_view piece, int times)
{
    std::string text;
    for (int i = 0; i < times; ++i)
        text += piece;
    return text;
}

} // namespace attnlab::test
