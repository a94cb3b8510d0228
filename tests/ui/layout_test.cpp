#include "core/scene/edits.h"
#include "tests/support/scenes.h"
#include "tests/ui/layout_faults.h"
#include "ui/document/examples.h"
#include "ui/document/models.h"
#include "ui/export/build.h"
#include "ui/figures/heatmap/heatmap_layout.h"
#include "ui/figures/language/language_figures.h"

#include <gmock/gmock.h>

namespace attnlab::test {
namespace {

// The first is Bahdanau et al.'s (2015) example.
constexpr const char* agreement = "The agreement on the European Economic Area was signed in August 1992.";
constexpr const char* longSentence =
    "My grandmother, who unfortunately never learned to drive, walked to the station every morning "
    "and bought the same newspaper from the same man.";

int presetNamed(const char* name)
{
    return indexOf(presets(), name, &Preset::name);
}

/// Self-attention over this many different words of everyday length.
Scene sceneOfWords(int count)
{
    Scene scene = example("self-attention");
    std::string words;
    for (int i = 0; i < count; ++i)
        words += fmt::format("{}{} ", std::array{"the", "agreement", "of", "European"}.at(i % 4), i);
    setSentence(scene, words, 1);
    return scene;
}

MomentPtr momentOf(const Scene& scene, const Viewpoint& view = {.finished = true})
{
    return std::make_shared<const Moment>(std::make_shared<const Trace>(evaluate(scene, programEnvironment())), view);
}

Picture filePicture(const Frame& frame, const ExportOptions& options)
{
    return framePicture(frame, options, checkedSize(frame, options, FileFormat::Png)).picture;
}

/// The texts of the marks whose keys start so.
QStringList textsOf(const Picture& picture, const std::string& prefix)
{
    QStringList texts;
    for (const Mark& mark : picture.marks)
        if (mark.key.starts_with(prefix) && !mark.text.isEmpty())
            texts << mark.text;
    return texts;
}

TEST(LayoutFaults, AreFound)
{
    Picture picture;
    picture.text("a", {0, 0, 100, 20}, "combine", 16, Qt::black, Qt::AlignLeft);
    EXPECT_TRUE(isWellLaidOut(picture, {100, 20}));
    EXPECT_THAT(layoutFaults(picture, {40, 20}), testing::ElementsAre(testing::StartsWith("clipped")));
    picture.math("b", {30, 0, 70, 20}, "h = x", 16, {}, Qt::AlignLeft);
    picture.text("c", {0, 30, 40, 20}, "normalize", 16, Qt::black);
    EXPECT_THAT(layoutFaults(picture, {100, 60}),
                testing::UnorderedElementsAre(testing::StartsWith("overlap"), testing::StartsWith("cut short")));
}

Scene realScene(const std::string& name)
{
    if (name == "self" || name == "heads") {
        Scene scene = example(name == "self" ? "self-attention" : "two-heads");
        setSentence(scene, name == "self" ? longSentence : "the unfortunately small dog barks", 1);
        return scene;
    }
    if (name == "block" || name == "counts" || name == "rotary" || name == "sampling") {
        Scene scene = exampleScene(name == "block" ? "transformer" : name == "counts" ? "transformer-counts" : name);
        if (name == "sampling") {
            setSetting(scene, "sampling.top_k", 6);
            setSetting(scene, "sampling.top_p", 0.9);
        }
        return scene;
    }
    if (isAmong(name, std::array{"bpe", "cost", "tiles", "window", "sinks", "latent", "linear", "experts"}))
        return exampleScene(name);
    if (name == "gpt")
        return trainedScene("en-gpt", longSentence);
    if (name == "learning" || name == "saturation" || name == "patches")
        return exampleScene(name);
    if (name == "backward") {
        Scene scene = exampleScene("transformer");
        scene.goal.words = {scene.inputs.at("embeddings").labels.back()};
        return scene;
    }
    if (name == "transformer")
        return trainedScene("en-fr-transformer", agreement);
    if (name == "toy" || name == "review" || name == "translator")
        return exampleScene(name == "toy" ? "black-cat" : name);
    Scene scene =
        trainedScene(name == "pieces" ? "en-fr-general" : "en-fr-additive", name == "long" ? longSentence : agreement);
    scene.settings["merge_words"] = name == "words";
    scene.settings["beam"] = name == "long" ? 3 : 1;
    return scene;
}

class RealSentences : public testing::TestWithParam<std::string> {};

TEST_P(RealSentences, EveryViewIsWellLaidOut)
{
    const auto scene = std::make_shared<const Scene>(realScene(GetParam()));
    const auto trace = std::make_shared<const Trace>(evaluate(*scene, programEnvironment()));
    const auto comparison =
        std::make_shared<const Comparison>(comparing({scene}, scene, trace, programEnvironment()).finish());
    const QString title = displayText(trace->title);
    for (int walk = 0; walk < sizeOf(trace->walks); ++walk)
        for (int last = lastPosition(trace->walks[walk]), position = 0; position <= last;
             position += position < 2 || position >= last - 7 ? 1
                                                              : std::min(last < 70    ? 3
                                                                         : last < 200 ? 13
                                                                                      : 29,
                                                                         last - 7 - position)) {
            const MomentPtr moment =
                std::make_shared<const Moment>(trace, Viewpoint{.walk = walk,
                                                                .playhead = playheadAt(trace->walks[walk], position),
                                                                .comparison = position == last ? comparison : nullptr});
            for (const View& view : suitableViews(*moment)) {
                const Frame slide{.moment = moment, .slide = sceneSlide(*scene, *moment, view)};
                const std::vector<std::pair<Frame, ExportOptions>> files{
                    {slide, {view, {1024, 768}}},
                    {slide, {view, {1920, 1080}}},
                    {{moment}, {.view = view, .heatmap = {title}, .preset = presetNamed("column")}},
                    {{moment}, {.view = view, .heatmap = {title}}}};
                for (const auto& [frame, options] : files) {
                    const FramePicture drawn =
                        framePicture(frame, options, checkedSize(frame, options, FileFormat::Png));
                    EXPECT_TRUE(isWellLaidOut(drawn.picture, drawn.area, title))
                        << " @ " << view.text() << " in " << drawn.area.width() << ", walk " << walk << ", position "
                        << position;
                }
            }
        }
}

INSTANTIATE_TEST_SUITE_P(Layout, RealSentences,
                         testing::Values("toy", "translator", "pieces", "words", "long", "self", "heads", "review",
                                         "block", "counts", "rotary", "sampling", "transformer", "learning",
                                         "saturation", "patches", "backward", "gpt", "bpe", "cost", "tiles", "window",
                                         "sinks", "latent", "linear", "experts"));

TEST(AxisWords, AFigureGrowsUntilAllFit)
{
    for (const int count : {12, 90, 300}) {
        const MomentPtr moment = momentOf(sceneOfWords(count));
        EXPECT_EQ(textsOf(filePicture({moment}, {FigureId::Heatmap}), "key/").filter(QRegularExpression("^\\D")).size(),
                  count);
        EXPECT_EQ(
            textsOf(filePicture({moment}, {FigureId::Heatmap}), "query/").filter(QRegularExpression("^\\D")).size(),
            count);
        EXPECT_EQ(textsOf(filePicture({moment}, {FigureId::Arcs}), "word/").size(), 2 * count);
    }
}

TEST(AxisWords, ASlideHoldsFortyASide)
{
    const Scene scene = sceneOfWords(40);
    const MomentPtr moment = momentOf(scene);
    const ExportOptions options{.heatmap = {"A title"}, .preset = presetNamed("16:9")};
    EXPECT_EQ(textsOf(filePicture({moment}, options), "query/").size(), 40);
    EXPECT_EQ(textsOf(filePicture({moment}, options), "key/").size(), 40);
    EXPECT_FALSE(countedAxes({.moment = moment, .slide = sceneSlide(scene, *moment, FigureId::Heatmap)}, options,
                             FileFormat::Png));
}

TEST(AxisWords, WithoutRoomAnAxisCountsAndPagesHaveThemAll)
{
    const Scene scene = sceneOfWords(100);
    const MomentPtr moment = momentOf(scene);
    const ExportOptions options{.size = {900, 700}};
    const Picture whole = filePicture({moment}, options);
    EXPECT_TRUE(textsOf(whole, "key/").contains("50") && textsOf(whole, "query/").contains("100"));
    EXPECT_TRUE(textsOf(whole, "key/").filter(QRegularExpression("\\D")).isEmpty());
    EXPECT_TRUE(textsOf(whole, "queries")[0].endsWith("by position"));
    std::set<std::pair<QString, QString>> cells;
    for (const Build::Entry& entry : tiledBuild(moment, options, FileFormat::Png).entries) {
        const Picture page = filePicture(entry.frame(), options);
        for (const QString& query : textsOf(page, "query/"))
            for (const QString& key : textsOf(page, "key/"))
                EXPECT_TRUE(cells.emplace(query, key).second);
    }
    EXPECT_EQ(cells.size(), 100 * 100);
    EXPECT_TRUE(cells.contains({"European99", "the0"}));
}

TEST(HeatmapOptions, CropTitlesScaleAndRowsReached)
{
    // Keras's weights for this example: 1; 0.4403, 0.5597; 0.3140, 0.2869, 0.3991.
    const MomentPtr moment = momentOf(example("keras-causal"));
    EXPECT_EQ(textsOf(filePicture({moment}, {}), "note/"), QStringList({"each row sums to 1", "blocked"}));
    const Picture cropped =
        filePicture({moment}, {.heatmap = {.rowTitle = "Q", .columnTitle = "", .crop = {0, 1, 2, 9}, .fitted = true}});
    EXPECT_EQ(textsOf(cropped, "query/") + textsOf(cropped, "key/"), QStringList({"q2", "q3", "k1", "k2"}));
    EXPECT_EQ(textsOf(cropped, "queries") + textsOf(cropped, "keys/"), QStringList("Q, 2–3"));
    EXPECT_EQ(textsOf(cropped, "note/").first(2),
              QStringList({"each whole row sums to 1", "scale fitted: 0.28 to 0.56"}));
    const MomentPtr early = momentOf(example("keras-causal"), {.playhead = {1, 3}});
    EXPECT_EQ(textsOf(filePicture({early}, {.heatmap = {.reachedOnly = true}}), "query/"), QStringList({"q1", "q2"}));

    Scene turned{.model = "imported"};
    turned.imported = ImportedWeights({{.matrices = {Matrix{{0.9, 0.3}, {0.1, 0.7}}}}});
    EXPECT_EQ(textsOf(filePicture({momentOf(turned)}, {}), "note/"), QStringList("each column sums to 1"));
}

TEST(GeometryFigure, NamesAKeyBesideTheQueryThatRunsThroughIt)
{
    const Picture picture = geometryFigure(exportStyle({}), *momentOf(exampleScene("sinks"), {.playhead = {4, 3}}),
                                           {340, 280}); // q = (3, 0) and k = (2, 0)
    const QRectF name = markOf(picture, "label/key/0").rect;
    const double line = markOf(picture, "query/0").rect.top();
    EXPECT_TRUE(name.bottom() < line || name.top() > line);
}

TEST(ModelMap, FoldsARunOfOneTokenUntilItIsRead)
{
    Scene scene = trainedScene(sourcePath("tests/fixtures/pretrained/tiny-gpt2"), "The cat");
    setSetting(scene, "max_steps", 12);
    const auto trace = std::make_shared<const Trace>(evaluate(scene));
    const auto chipsAt = [&](int step) {
        const Moment moment(trace, {.walk = trace->map.walk, .playhead = {step, 0}});
        const Picture picture = stageFigure(exportStyle({}), moment, {1900, 800});
        QStringList chips;
        for (const Mark& mark : picture.marks)
            if (mark.key.starts_with("token/")) // without the sign that a piece goes on a word
                chips << QString(mark.text).remove(u'‑');
        return chips;
    };
    const QStringList all = chipsAt(sizeOf(trace->walks[trace->map.walk].steps) - 1);
    const QStringList folded = chipsAt(trace->map.step);
    const qsizetype run = all.size() - folded.size() + 1;
    ASSERT_GE(run, 4);
    EXPECT_EQ(all.last(run), QStringList(run, all.back()));
    EXPECT_EQ(folded.back(), all.back() + QStringLiteral(" × %1").arg(run));
}

TEST(BarList, PointsANegativeNumberTheOtherWay)
{
    const auto barsOf = [](const Matrix& numbers) {
        Moment moment(Problem{});
        moment.sheet.add({.id = "units", .numbers = numbers, .colLabels = {"a", "b"}});
        Picture picture{exportStyle({})};
        addBarList(picture, moment, {&moment.sheet.block("units"), "units", 4}, {0, 0, 400, 200}, 16);
        return collect(std::array{"0/track", "0/bar", "1/bar"},
                       [&](const std::string& key) { return markOf(picture, "ranking/units/" + key).rect; });
    };
    const std::vector<QRectF> positive = barsOf(Matrix{{4, 2}});
    EXPECT_EQ(positive[1], positive[0]);
    const std::vector<QRectF> mixed = barsOf(Matrix{{4, -2}});
    EXPECT_NEAR(mixed[1].left(), mixed[0].center().x(), 1e-9);
    EXPECT_NEAR(mixed[2].right(), mixed[1].left(), 1e-9);
    EXPECT_NEAR(mixed[2].width(), mixed[1].width() / 2, 1e-9);
}

TEST(HeadsFigure, ColoursItsCellsByTheScaleThatItShows)
{
    Scene scene{.model = "imported"};
    scene.imported = ImportedWeights({{.matrices = {Matrix{{4, 2}}, Matrix{{0, 1}}}}});
    const MomentPtr moment = momentOf(scene);
    const Picture picture = headsFigure(exportStyle({}), *moment, {760, 440});
    const auto colourAt = [&](double share) { return picture.style.weightColour(moment->view.colours, share); };
    EXPECT_THAT(markOf(picture, "0/0").colours, testing::ElementsAre(colourAt(1), colourAt(0.5)));
}

} // namespace
} // namespace attnlab::test
