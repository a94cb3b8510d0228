#include "ui/document/examples.h"

#include "core/base/names.h"
#include "core/formats/scene_file.h"
#include "ui/document/courses.h"
#include "ui/figures/canvas/illustration.h"
#include "ui/figures/slide/slide.h"
#include "ui/platform/languages.h"
#include "ui/platform/places.h"

#include <QDir>

namespace attnlab {
namespace {

std::string bundledText(const std::string& kind, const std::string& name, const std::vector<std::string>& names)
{
    const std::string path = fmt::format(":/{}s/{}.json", kind, names[choiceIndex(kind, name, names)]);
    return bundledFile(QString::fromStdString(path)).toStdString();
}

std::string exampleText(const std::string& name)
{
    return bundledText("example", name, exampleNames());
}

void checkPageViews(const Lesson& lesson)
{
    for (int i = 0; i < sizeOf(lesson.pages); ++i)
        within(fmt::format("pages[{}]", i), [&page = lesson.pages[i]] {
            Viewpoint view;
            lookAsPage(view, page, nullptr);
            within("picture", [&] { imageOf(page.picture); });
        });
}

} // namespace

std::vector<std::string> exampleNames()
{
    std::vector<std::string> names = collect(QDir(":/examples").entryInfoList(),
                                             [](const QFileInfo& file) { return file.baseName().toStdString(); });
    std::stable_partition(names.begin(), names.end(), [](const std::string& name) { return name == firstExample; });
    return names;
}

Scene exampleScene(const std::string& name)
{
    Scene scene = parseScene(exampleText(name));
    scene.title = bundledWords(scene.title);
    return scene;
}

std::vector<std::string> lessonNames()
{
    std::vector<std::string> names;
    for (const Course& course : courses())
        for (const std::string& name : course.lessons)
            if (!isAmong(name, names))
                names.push_back(name);
    return names;
}

Lesson bundledLesson(const std::string& name)
{
    Lesson lesson = lessonFromText(bundledText("lesson", name, lessonNames()));
    for (std::string* text : lesson.texts())
        if (std::string words = bundledWords(*text); words != *text) {
            *text = std::move(words);
            lesson.language = chosenLanguage().toStdString();
        }
    return lesson;
}

Lesson lessonFromText(std::string_view json)
{
    Lesson lesson = parseLesson(json, exampleText);
    checkPageViews(lesson);
    return lesson;
}

SceneOrLesson sceneOrLessonFromText(std::string_view json)
{
    SceneOrLesson content = parseSceneOrLesson(json, exampleText);
    if (const Lesson* lesson = std::get_if<Lesson>(&content))
        checkPageViews(*lesson);
    return content;
}

std::vector<Scene> newScenes()
{
    std::vector<Scene> scenes;
    for (const SceneModel* model : sceneModels())
        std::ranges::move(model->starters(), std::back_inserter(scenes));
    return scenes;
}

Scene newScene()
{
    return sceneModels().front()->starters().front();
}

} // namespace attnlab
