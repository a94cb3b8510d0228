#include "core/files/text_file.h"
#include "core/formats/import/matrix_text.h"
#include "core/formats/scene_file.h"
#include "core/scene/scene_model.h"
#include "tests/fuzz/fuzz_target.h"

namespace attnlab::fuzz {
namespace {

void useScene(std::string_view bytes)
{
    const Scene scene = parseScene(utf8Text(bytes));
    const std::string saved = sceneText(scene);
    require(sceneText(parseScene(saved)) == saved, "a saved scene reads back the same");
    if (scene.setting("max_steps", 0) <= 64)
        evaluate(scene).sheet({});
}

void useNumberBlock(std::string_view bytes)
{
    const Matrix numbers = parseNumberBlock(utf8Text(bytes)).numbers;
    require(parseNumberBlock(numberBlockText(numbers)).numbers == numbers, "copied numbers paste back the same");
}

const bool sceneAdded = add({"scene", {"resources/examples/", "tests/fixtures/saved/scene"}, useScene});
const bool numberBlockAdded = add({"number-block", {"tests/fixtures/imports/table"}, useNumberBlock});

} // namespace
} // namespace attnlab::fuzz
