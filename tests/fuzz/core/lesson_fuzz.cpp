#include "core/files/text_file.h"
#include "core/formats/scene_file.h"
#include "core/lesson/caption.h"
#include "core/lesson/lesson_file.h"
#include "tests/fuzz/fuzz_target.h"

namespace attnlab::fuzz {
namespace {

std::string blackCatText(const std::string& /*name*/ = {})
{
    static const std::string text = readText(ATTNLAB_SOURCE_DIR "/resources/examples/black-cat.json");
    return text;
}

void useLesson(std::string_view bytes)
{
    const std::string saved = lessonText(parseLesson(utf8Text(bytes), blackCatText));
    require(lessonText(parseLesson(saved)) == saved, "a saved lesson reads back the same");
}

void useCaption(std::string_view bytes)
{
    static const Trace trace = evaluate(parseScene(blackCatText()));
    filledCaption(utf8Text(bytes), {&trace, &trace});
    claimHolds(bytes, {&trace, &trace});
}

const bool lessonAdded = add({"lesson", {"resources/lessons/"}, useLesson});
const bool captionAdded = add({"caption", {"resources/lessons/2"}, useCaption});

} // namespace
} // namespace attnlab::fuzz
