#include "core/files/text_file.h"
#include "core/lesson/lesson_file.h"
#include "core/scene/edits.h"
#include "tests/support/scenes.h"

#include <nlohmann/json.hpp>

namespace attnlab::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using namespace std::string_literals;

std::string textOfExample(const std::string& name)
{
    return readText(sourcePath("resources/examples/" + name + ".json"));
}

json exampleWith(const std::string& name, const std::string& pointer, const json& value = 1)
{
    json scene = json::parse(textOfExample(name));
    scene[json::json_pointer(pointer)] = value;
    return scene;
}

std::string lessonRefusal(const std::string& pages)
{
    return refusal([&] { parseSceneOrLesson(R"({"attnlab": 1, )" + pages + "}", textOfExample); });
}

TEST(OwnKeys, ANearMissIsRefusedWithBothNamesAndThePlace)
{
    for (const auto& [name, pointer, message] : std::vector<std::array<std::string, 3>>{
             {"black-cat", "/maks", "top level: unknown key “maks”: did you mean “mask”?"},
             {"black-cat", "/masked", "“mask”"},
             {"black-cat", "/Normaliser", "“normalizer”"},
             {"black-cat", "/max_step", "“max_steps”"},
             {"black-cat", "/mask/casual", "mask: unknown key “casual”: did you mean “causal”?"},
             {"black-cat", "/mask/block", "“blocked”"},
             {"black-cat", "/normalizer/tempratur", "“temperature”"},
             {"black-cat", "/keys/lables", "keys: unknown key “lables”: did you mean “labels”?"},
             {"two-heads", "/W0", "“Wo”"},
             {"two-heads", "/bqq", "“bq”"},
             {"two-heads", "/position", "“positions”"},
             {"translator", "/bean", "“beam”"}})
        EXPECT_THAT(refusal([text = exampleWith(name, pointer).dump()] { parseScene(text); }), HasSubstr(message));

    EXPECT_THAT(lessonRefusal(R"("pagse": [])"), HasSubstr("“pagse”: did you mean “pages”?"));
    EXPECT_THAT(lessonRefusal(R"("pages": [{"scene": "pooling", "captoin": ""}])"),
                HasSubstr("pages[0]: unknown key “captoin”: did you mean “caption”?"));
    EXPECT_THAT(lessonRefusal(R"("pages": [{"scene": {"example": "pooling", "maks": {}}}])"),
                testing::AllOf(HasSubstr("pages[0].scene"), HasSubstr("“maks”: did you mean “mask”?")));
    EXPECT_THAT(lessonRefusal(R"("pages": [{"scene": {"example": "pooling", "chose": "dot"}}])"),
                HasSubstr("“choose”"));
}

TEST(OwnKeys, HonestNamesAreNoNearMisses)
{
    for (const char* key :
         {"id",   "by",   "no",      "x",        "notes", "author", "date",    "task",    "tags",   "url",  "comment",
          "todo", "name", "version", "original", "week",  "course", "$schema", "example", "choose", "pages"})
        for (const char* name : {"black-cat", "two-heads", "pooling", "translator"}) {
            const Scene scene = std::get<Scene>(parseSceneOrLesson(exampleWith(name, "/"s + key, "mine").dump()));
            EXPECT_EQ(json::parse(sceneText(scene))[key], "mine");
            EXPECT_TRUE(parseLesson(lessonText({{}, {{.scene = scene}}})).pages[0].scene == scene) << key;
        }
}

TEST(OwnKeys, OfASceneSurviveEditsAtEveryLevel)
{
    const json mine =
        json::parse(R"({"a, b": [1, 2.5, null, {"고양이": true}], "big": 9007199254740993, "none": null})");
    json file = json::parse(R"({"attnlab": 1, "model": "vectors", "queries": {"rows": [[1, 0]]},
        "keys": {"rows": [[1, 2], [3, 4]]}, "score": {"kind": "dot"}, "window": {"kind": "none"}})");
    const std::array places{"", "/keys", "/score", "/mask", "/normalizer", "/window"};
    for (const char* place : places)
        file[json::json_pointer(place)]["remarks"] = mine;
    Scene scene = parseScene(file.dump());
    togglePadding(scene, 1);
    chooseScore(scene, "general");
    EXPECT_TRUE(parseScene(sceneText(scene)) == scene);
    scene = parseScene(sceneText(scene));
    chooseScore(scene, "dot");
    json saved = json::parse(sceneText(scene));
    for (const char* place : places)
        EXPECT_EQ(saved[json::json_pointer(place)]["remarks"], mine) << place;
    EXPECT_EQ(saved["mask"]["padding"], json::array({1}));

    for (const auto& [text, pointer] :
         {std::pair(R"("model": "imported", "parts": [{"weights": [[1]], "id": 7}])", "/parts/0/id"),
          std::pair(R"("model": "trained", "weights": "m", "text": "a", "forced": [{"step": 1, "word": "a", "id": 7}])",
                    "/forced/0/id")})
        EXPECT_EQ(json::parse(sceneText(parseScene(R"({"attnlab": 1, )"s + text + "}")))[json::json_pointer(pointer)],
                  7);
}

TEST(OwnKeys, OfALessonSurviveAtEveryLevel)
{
    Lesson lesson = std::get<Lesson>(parseSceneOrLesson(R"({"attnlab": 1, "model": "GPT-2", "pages": [
        {"remarks": "checked", "from": {"step": 1, "why": "here"}, "scene": {"example": "black-cat", "id": 7}}]})",
                                                        textOfExample));
    lesson.pages[0].from = {};
    json saved = json::parse(lessonText(lesson));
    EXPECT_EQ(saved["model"], "GPT-2");
    EXPECT_EQ(saved["pages"][0]["remarks"], "checked");
    EXPECT_EQ(saved["pages"][0]["from"]["why"], "here");
    EXPECT_EQ(saved["pages"][0]["scene"]["id"], 7);
    EXPECT_TRUE(parseLesson(saved.dump()) == lesson);
}

} // namespace
} // namespace attnlab::test
