#include "core/lesson/caption.h"
#include "core/lesson/lesson_file.h"
#include "tests/support/imports.h"

#include <nlohmann/json.hpp>

namespace attnlab::test {
namespace {

TEST(SavedFiles, ScenesAndLessonsAreReadWholeAndSavedTheSame)
{
    int count = 0;
    for (const auto& file : std::filesystem::recursive_directory_iterator(sourcePath("tests/fixtures/saved"))) {
        if (file.path().extension() != ".json" || file.path().stem() == "autosave" ||
            file.path().parent_path().filename() == "results")
            continue;
        const std::string text = readText(file.path());
        const SceneOrLesson content = parseSceneOrLesson(text);
        const Lesson* lesson = std::get_if<Lesson>(&content);
        const std::string again = lesson != nullptr ? lessonText(*lesson) : sceneText(std::get<Scene>(content));
        EXPECT_EQ(nlohmann::json::parse(again), nlohmann::json::parse(text)) << file.path();
        // A key that is no longer known would be saved back too, as the user's own.
        EXPECT_EQ((lesson != nullptr ? lesson->ownKeys : std::get<Scene>(content).ownKeys).empty(),
                  file.path().stem() != "own-keys");
        for (const Page& page : lesson != nullptr ? lesson->pages : std::vector<Page>())
            EXPECT_TRUE(page.ownKeys.empty() && page.scene.ownKeys.empty()) << file.path();
        ++count;
    }
    EXPECT_EQ(count, 28);
}

TEST(SavedFiles, ALessonKeepsItsComparisonsAndClaims)
{
    const Lesson lesson = parseLesson(readText(sourcePath("tests/fixtures/saved/lesson-every-key.json")));
    const Page& page = lesson.pages.at(0);
    const Trace trace = evaluate(page.scene);
    const Trace pinned = evaluate(page.pinned.value());
    ASSERT_EQ(page.claims.size(), 3);
    for (const std::string& claim : page.claims) // both scores give 0 and 1, and e / (1 + e) is 0.73
        EXPECT_TRUE(claimHolds(claim, {&trace, &pinned})) << claim;
    EXPECT_TRUE(lesson.pages.at(1).allScores);
}

} // namespace
} // namespace attnlab::test
