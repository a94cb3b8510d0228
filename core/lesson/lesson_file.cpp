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
    const std::optional<JsonNode> example = named ? node : node.find("example");
    const std::optional<JsonNode> choice = named ? std::nullopt : node.find("choose");
    const std::string name = example ? example->text() : "";
    const std::string score = choice ? choice->text() : "";
    return node.checking([&] {
        if (example && !examples)
            refuse("there are no examples to take {} from", inQuotes(name));
        Json json = example ? parseJson(examples(name)) : Json{{"attnlab", sceneFormatVersion}};
        Json changes = Json::object();
        if (!named)
            for (const auto& [key, value] : node.value().items())
                if (!sameName(key, "example") && !sameName(key, "choose"))
                    changes[sameName(key, "attnlab") ? "attnlab" : key] = value;
        json.merge_patch(changes);
        Scene scene = parseScene(json.dump());
        if (choice)
            chooseScore(scene, score);
        return scene;
    });
}

Bookmark readBookmark(const JsonNode& node)
{
    if (node.value().is_string()) {
        const std::string word = node.text();
        return {node.checking([&] {
            return choiceIndex("place", word, {"start", "end"});
        }) == 0
                    ? Bookmark::start
                    : Bookmark::end};
    }
    node.allowOnly({"step", "stage", "skip"});
    Bookmark bookmark{0};
    for (const auto& [key, number] : {std::pair("step", &bookmark.step), std::pair("skip", &bookmark.skip)})
        if (const auto found = node.find(key); found && (*number = found->integer()) < 0)
            found->checking([] { refuse("it counts from 0, so it cannot be negative"); });
    if (const auto stage = node.find("stage"))
        bookmark.stage = stage->text();
    return bookmark;
}

Json bookmarkJson(const Bookmark& bookmark)
{
    if (bookmark.step == Bookmark::start || bookmark.step == Bookmark::end)
        return bookmark.step == Bookmark::start ? "start" : "end";
    Json json{{"step", bookmark.step}};
    if (!bookmark.stage.empty())
        json["stage"] = bookmark.stage;
    if (bookmark.skip > 0)
        json["skip"] = bookmark.skip;
    return json;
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
    node.allowOnly(keys);
    page.scene = readPageScene(node.member("scene"), examples);
    if (const auto found = node.find("pinned"))
        page.pinned = readPageScene(*found, examples);
    if (const auto found = node.find("from"))
        page.from = readBookmark(*found);
    if (const auto found = node.find("to"))
        page.to = readBookmark(*found);
    if (const auto found = node.find("claims"))
        for (const JsonNode& claim : found->items())
            page.claims.push_back(claim.text());
    if (const auto found = node.find("experiment")) {
        const std::string name = found->text();
        page.experiment = static_cast<Experiment>(
            found->checking([&] { return choiceIndex("experiment", name, experimentNames()); }));
    }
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
    json["from"] = bookmarkJson(page.from);
    if (page.to)
        json["to"] = bookmarkJson(*page.to);
    if (!page.claims.empty())
        json["claims"] = page.claims;
    if (page.experiment != Experiment::None)
        json["experiment"] = experimentNames()[static_cast<int>(page.experiment)];
    json["scene"] = Json::parse(sceneText(page.scene));
    if (page.pinned)
        json["pinned"] = Json::parse(sceneText(*page.pinned));
    return json;
}

void checkPageCount(std::size_t count)
{
    if (count == 0 || count > mostLessonPages)
        refuse("pages: there are {}, but a lesson has from 1 to the limit of {}", count, mostLessonPages);
}

} // namespace

bool isLessonText(std::string_view text)
{
    // Most files never say the word, and need not be parsed twice.
    constexpr std::string_view word = "\"pages\"";
    const auto sameLetter = [](unsigned char a, char b) { return std::tolower(a) == b; };
    if (std::search(text.begin(), text.end(), word.begin(), word.end(), sameLetter) == text.end())
        return false;
    const Json document = parseJson(text);
    return document.is_object() && JsonNode(document, "").find("pages");
}

Lesson parseLesson(std::string_view json, const ExampleTexts& examples)
{
    const Json document = parseJson(json);
    const JsonNode root(document, "");
    if (!root.find("attnlab"))
        refuse("not a lesson: it has no \"attnlab\" format version");
    if (const int version = root.member("attnlab").integer(); version != lessonFormatVersion)
        refuse("attnlab: the format version is {}, but this program reads version {}", version, lessonFormatVersion);
    root.allowOnly({"attnlab", "title", "pages"});
    Lesson lesson;
    if (const auto title = root.find("title"))
        lesson.title = title->label();
    const std::vector<JsonNode> pages = root.member("pages").items();
    checkPageCount(pages.size());
    for (const JsonNode& page : pages)
        lesson.pages.push_back(readPage(page, examples));
    return lesson;
}

std::string lessonText(const Lesson& lesson)
{
    checkPageCount(lesson.pages.size());
    Json json{{"attnlab", lessonFormatVersion}, {"title", lesson.title}};
    for (const Page& page : lesson.pages)
        json["pages"].push_back(pageJson(page));
    return readableJson(json);
}

} // namespace attnlab
