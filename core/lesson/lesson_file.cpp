#include "core/lesson/lesson_file.h"

#include "core/base/names.h"
#include "core/formats/json_node.h"
#include "core/formats/scene_file.h"
#include "core/scene/edits.h"

namespace attnlab {
namespace {

/// An example's name, a whole scene, or an example with some keys replaced (RFC 7386).
Scene readPageScene(const JsonNode& node, const ExampleTexts& examples)
{
    const bool named = node.value().is_string();
    // A scene as it is saved may have keys of the user's own with any name, "example" too.
    const bool whole = !named && node.find("attnlab") && node.find("model");
    if (!named && !whole)
        node.refuseMisspelt({"example", "choose"});
    const std::optional<JsonNode> example = named ? node : whole ? std::nullopt : node.find("example");
    std::optional<JsonNode> choice = named ? std::nullopt : node.find("choose");
    if (whole && choice && std::ranges::none_of(scoreFunctions(), [&](const ScoreFunction& function) {
            return choice->value().is_string() && sameName(choice->text(), function.name);
        }))
        choice.reset();
    const std::string name = example ? example->text() : "";
    const std::string score = choice ? choice->text() : "";
    return node.checking([&] {
        Json json = example ? Json::object() : Json{{"attnlab", sceneFormatVersion}};
        if (!named)
            for (const auto& [key, value] : node.value().items())
                if (!(example && sameName(key, "example")) && !(choice && sameName(key, "choose")))
                    json[sameName(key, "attnlab") ? "attnlab" : key] = value;
        if (example) {
            if (!examples)
                refuse("there are no examples to take {} from", inQuotes(name));
            const Json changes = std::exchange(json, parseJson(examples(name)));
            json.merge_patch(changes);
        }
        Scene scene = sceneFromJson(json);
        if (choice)
            chooseScore(scene, score);
        return scene;
    });
}

Bookmark readBookmark(const JsonNode& node, OwnKeys& own, const std::string& part)
{
    const auto namedEnd = [](const JsonNode& word) {
        return Bookmark{word.choice("place", {"start", "end"}) == 0 ? Bookmark::start : Bookmark::end};
    };
    if (node.value().is_string())
        return namedEnd(node);
    node.keepOwnKeys({"step", "stage", "skip"}, own, part);
    if (const auto step = node.find("step"); step && (step->value() == "start" || step->value() == "end"))
        return namedEnd(*step);
    Bookmark bookmark{0};
    for (const auto& [key, number] : {std::pair("step", &bookmark.step), std::pair("skip", &bookmark.skip)})
        if (const auto found = node.find(key); found && (*number = found->integer()) < 0)
            found->checking([] { refuse("it counts from 0, so it cannot be negative"); });
    if (const auto stage = node.find("stage"))
        bookmark.stage = stage->text();
    return bookmark;
}

Json bookmarkJson(const Bookmark& bookmark, const OwnKeys& own, const std::string& part)
{
    if (bookmark.step == Bookmark::start || bookmark.step == Bookmark::end) {
        const Json word = bookmark.step == Bookmark::start ? "start" : "end";
        return own.contains(part) ? withOwnKeys({{"step", word}}, own, part) : word;
    }
    Json json{{"step", bookmark.step}};
    if (!bookmark.stage.empty())
        json["stage"] = bookmark.stage;
    if (bookmark.skip > 0)
        json["skip"] = bookmark.skip;
    return withOwnKeys(std::move(json), own, part);
}

constexpr std::array pageTexts{std::pair("title", &Page::title), std::pair("caption", &Page::caption),
                               std::pair("notes", &Page::notes), std::pair("view", &Page::view),
                               std::pair("site", &Page::site),   std::pair("sort", &Page::sort)};
constexpr std::array pageFlags{std::pair("matrices", &Page::matrices), std::pair("scores", &Page::scores),
                               std::pair("all_scores", &Page::allScores)};

Page readPage(const JsonNode& node, const ExampleTexts& examples)
{
    Page page;
    std::vector<std::string> keys{"scene", "pinned", "from", "to", "claims", "experiment"};
    for (const auto& [key, member] : pageTexts)
        if (const auto found = node.find(keys.emplace_back(key)))
            page.*member = found->label();
    for (const auto& [key, member] : pageFlags)
        if (const auto found = node.find(keys.emplace_back(key)))
            page.*member = found->flag();
    node.keepOwnKeys(keys, page.ownKeys, "");
    page.scene = readPageScene(node.member("scene"), examples);
    if (const auto found = node.find("pinned"))
        page.pinned = readPageScene(*found, examples);
    if (const auto found = node.find("from"))
        page.from = readBookmark(*found, page.ownKeys, "from");
    if (const auto found = node.find("to"))
        page.to = readBookmark(*found, page.ownKeys, "to");
    if (const auto found = node.find("claims"))
        page.claims = collect(found->items(), &JsonNode::text);
    if (const auto found = node.find("experiment"))
        page.experiment = static_cast<Experiment>(found->choice("experiment", experimentNames));
    return page;
}

Json pageJson(const Page& page)
{
    Json json = Json::object();
    for (const auto& [key, member] : pageTexts)
        if (!(page.*member).empty())
            json[key] = page.*member;
    for (const auto& [key, member] : pageFlags)
        if (page.*member)
            json[key] = true;
    json["from"] = bookmarkJson(page.from, page.ownKeys, "from");
    if (page.to)
        json["to"] = bookmarkJson(*page.to, page.ownKeys, "to");
    if (!page.claims.empty())
        json["claims"] = page.claims;
    if (page.experiment != Experiment::None)
        json["experiment"] = experimentNames[static_cast<int>(page.experiment)];
    json["scene"] = sceneJson(page.scene);
    if (page.pinned)
        json["pinned"] = sceneJson(*page.pinned);
    return withOwnKeys(std::move(json), page.ownKeys, "");
}

void checkPageCount(std::size_t count)
{
    if (count == 0 || count > mostLessonPages)
        refuse("pages: there are {}, but a lesson has from 1 to the limit of {}", count, mostLessonPages);
}

Lesson lessonFromJson(const JsonNode& root, const ExampleTexts& examples)
{
    if (!root.find("attnlab"))
        refuse("not a lesson: it has no \"attnlab\" format version");
    if (const int version = root.member("attnlab").integer(); version != lessonFormatVersion)
        refuse("attnlab: the format version is {}, but this program reads version {}", version, lessonFormatVersion);
    Lesson lesson;
    root.keepOwnKeys({"attnlab", "title", "pages"}, lesson.ownKeys, "");
    if (const auto title = root.find("title"))
        lesson.title = title->label();
    const std::vector<JsonNode> pages = root.member("pages").items();
    checkPageCount(pages.size());
    for (const JsonNode& page : pages)
        lesson.pages.push_back(readPage(page, examples));
    return lesson;
}

} // namespace

Lesson parseLesson(std::string_view json, const ExampleTexts& examples)
{
    const Json document = parseJson(json);
    return lessonFromJson(JsonNode(document, ""), examples);
}

SceneOrLesson parseSceneOrLesson(std::string_view json, const ExampleTexts& examples)
{
    const Json document = parseJson(json);
    const JsonNode root(document, "");
    // Either may have the other's key as one of the user's own: a book's pages, or the model that a lesson is about.
    const std::optional<JsonNode> pages = root.find("pages");
    if (!root.find("model"))
        root.refuseMisspelt({"pages"});
    if (pages && (!root.find("model") ||
                  (pages->value().is_array() && !pages->value().empty() && pages->value()[0].contains("scene"))))
        return lessonFromJson(root, examples);
    return sceneFromJson(document);
}

std::string lessonText(const Lesson& lesson)
{
    checkPageCount(lesson.pages.size());
    Json json{{"attnlab", lessonFormatVersion}, {"title", lesson.title}};
    for (const Page& page : lesson.pages)
        json["pages"].push_back(pageJson(page));
    return readableJson(withOwnKeys(std::move(json), lesson.ownKeys, ""));
}

} // namespace attnlab
