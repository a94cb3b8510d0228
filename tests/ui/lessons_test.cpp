#include "core/lesson/caption.h"
#include "core/models/model_library.h"
#include "tests/support/scenes.h"
#include "ui/document/examples.h"
#include "ui/export/build.h"
#include "ui/figures/heatmap_layout.h"

namespace attnlab::test {
namespace {

/// Pretrained models are there only when `./run test models` names their cache.
Environment lessonEnvironment()
{
    static ModelLibrary library({sourcePath("resources/models")}, qgetenv("ATTNLAB_TEST_HUB").toStdString());
    return {&library};
}

bool lacksItsModel(const Frame& frame)
{
    return frame.moment->problem && frame.moment->problem->message.contains("hf download");
}

void expectBackRowReads(const Picture& picture, int floor)
{
    for (const Mark& mark : picture.marks)
        if (!mark.text.isEmpty() && !mark.passing) {
            EXPECT_GE(mark.pixels, floor) << mark.key << ": " << mark.text.toStdString();
            EXPECT_FALSE(mark.face != Face::Math && mark.text.endsWith("…") && !mark.text.endsWith(" …"))
                << mark.key << ": " << mark.text.toStdString();
        }
}

class BundledLesson : public testing::TestWithParam<std::string> {
protected:
    Lesson lesson = bundledLesson(GetParam());
};

TEST_P(BundledLesson, EveryClaimHoldsAndEveryFieldIsFilled)
{
    const Build build = lessonBuild(lesson, lessonEnvironment(), {}, true).finish();
    for (int i = 0; i < sizeOf(lesson.pages); ++i) {
        const Page& page = lesson.pages[i];
        const Frame frame = build.entries.at(i).frame();
        SCOPED_TRACE(page.title);
        EXPECT_FALSE(page.caption.empty() || page.notes.empty());
        const bool trains = page.experiment == Experiment::Train || page.experiment == Experiment::Race;
        if (trains || (lacksItsModel(frame) && qEnvironmentVariableIsEmpty("ATTNLAB_TEST_HUB")))
            continue;
        if (frame.moment->problem) {
            EXPECT_THROW(evaluate(page.scene, lessonEnvironment()), WidthMismatch); // the page is about that
            continue;
        }
        EXPECT_EQ(page.problemIn(*frame.moment->trace, frame.moment->walk()), "");
        EXPECT_EQ(Page{.site = "head-99"}.problemIn(*frame.moment->trace, frame.moment->walk()),
                  "this scene has no site “head-99”");
        const CaptionSource source =
            captionSource(page, frame.moment->trace.get(), frame.moment->view.comparison.get());
        EXPECT_THAT(filledCaption(page.caption, source), testing::Not(testing::ContainsRegex("\\{|–")));
        EXPECT_TRUE(!page.claims.empty() || page.caption.find('{') == std::string::npos);
        for (const std::string& claim : page.claims)
            EXPECT_TRUE(claimHolds(claim, source)) << claim << " is " << filledCaption(claim, source);
    }
}

TEST_P(BundledLesson, NoTextIsCutOrBelowAFortiethOfTheScreen)
{
    for (const Build::Entry& entry : lessonBuild(lesson, lessonEnvironment(), {}, false).finish().entries)
        for (const QSize& screen : {QSize(1024, 768), QSize(1920, 1080)}) {
            const Frame frame = entry.frame();
            const Slide slide = frame.slide.value_or(Slide());
            SCOPED_TRACE(fmt::format("{} at {}", slide.title.toStdString(), screen.height()));
            const int floor = (screen.height() + 39) / 40;
            const SlideLayout layout(Theme::Light, slide, *frame.moment, screen);
            expectBackRowReads(slideFrame(slide, layout), floor);
            for (const SlideLayout::Part& part : layout.parts)
                if (part.kind->name != "heatmap") {
                    expectBackRowReads(partFigure(*part.kind)(layout.style, *frame.moment, part.rect.size()), floor);
                } else {
                    const HeatmapLayout cells(layout.style, Heatmap(*frame.moment), part.rect.size());
                    EXPECT_GE(cells.labelPixels, floor);
                    EXPECT_TRUE(cells.numberPixels == 0 || cells.numberPixels >= floor);
                }
            if (!layout.arithmetic.isEmpty())
                expectBackRowReads(arithmeticFigure(layout.style, *frame.moment, layout.arithmetic.size()), floor);
        }
}

INSTANTIATE_TEST_SUITE_P(Lessons, BundledLesson, testing::ValuesIn(namesIn("resources/lessons")));

/// WCAG 2.1, success criterion 1.4.3.
double contrastOf(const QColor& a, const QColor& b)
{
    const auto luminance = [](const QColor& colour) {
        const auto linear = [](double c) { return c <= 0.04045 ? c / 12.92 : std::pow((c + 0.055) / 1.055, 2.4); };
        return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) + 0.0722 * linear(colour.blueF());
    };
    return (std::max(luminance(a), luminance(b)) + 0.05) / (std::min(luminance(a), luminance(b)) + 0.05);
}

TEST(Contrast, TextOnEveryCellColourReachesFourAndAHalf)
{
    for (const Theme theme : {Theme::Light, Theme::Dark, Theme::HighContrast, Theme::Grey}) {
        const DrawingStyle style(theme);
        for (int i = 0; i <= 200; ++i)
            for (const QColor& cell :
                 {style.weightColour(ColourMap::Cividis, i / 200.0), style.weightColour(ColourMap::Viridis, i / 200.0),
                  style.weightColour(ColourMap::Grey, i / 200.0), style.scoreColour(i / 100.0 - 1)})
                EXPECT_GE(contrastOf(inkOn(cell), cell), 4.5);
        const auto trace = std::make_shared<const Trace>(evaluate(example("black-cat")));
        for (const Mark& mark : stageFigure(style, Moment(trace, {.playhead = {1, 5}}), {1280, 800}).marks)
            if (mark.target.kind == Target::Kind::Number && !mark.text.isEmpty()) {
                QColor opaque = mark.fill;
                opaque.setAlpha(255);
                EXPECT_GE(contrastOf(mark.ink, mixed(style.paper, opaque, mark.fill.alphaF())), 4.5) << mark.key;
            }
    }
}

} // namespace
} // namespace attnlab::test
