#include "ui/figures/slide/slide.h"

#include "core/base/names.h"
#include "core/lesson/caption.h"
#include "ui/figures/stage/stage_layout.h"
#include "ui/figures/text/text_flow.h"

#include <filesystem>

namespace attnlab {
namespace {

// Least widths, in units of the text floor.
constexpr double headingFloors = 3.1; ///< its height
constexpr double stageFloors = 37;
constexpr double samplingFloors = 46;
constexpr double mapFloors = 53;
constexpr double blockFloors = 48;       ///< of a hand-sized block's stage, if its diagram still fits beside it
constexpr double weightsOnlyFloors = 24; ///< of a stage that has no scores
constexpr double roomySideFloors = 22;   ///< of a figure beside the stage, if the stage can spare it
constexpr double blockSideFloors = 21;   ///< of that diagram
constexpr double sideFloors = 12.5;      ///< the same, in any case
constexpr double wordFloors = 15;        ///< of the words beside a scene

/// 1/40 of the height, or of a 4:3 screen of that width if the slide is narrower than 5:4.
int slideTextFloor(const QSize& size)
{
    return ((4 * size.width() >= 5 * size.height() ? size.height() : size.width() * 3 / 4) + 39) / 40;
}

/// Where the numbers are from.
QString slideStatus(const Scene& scene, const Moment& moment)
{
    const std::string model = std::filesystem::path(scene.setting<std::string>("weights")).filename().string();
    const std::string origin = (moment.trace ? moment.trace->origin : termOf(scene.origin)).label();
    return displayText(model.empty() || moment.view.comparison ? origin : origin + " · " + model);
}

/// How many lines it takes, where a tall formula counts as more than one.
double captionLines(const DrawingStyle& style, const Paragraph& caption, double width, int pixels)
{
    Picture scratch{style};
    return addParagraph(scratch, {}, caption, {0, 0, width, 0}, pixels, {}).height() / (flowLeading * pixels);
}

/// In units of the floor. It is measured on the first step that scores, so that it holds still while stepping.
double stageNeed(const DrawingStyle& style, const Moment& moment)
{
    const std::vector<Step>& steps = moment.walk().steps;
    const auto first =
        std::ranges::find_if(steps, [](const Step& step) { return step.stageIndex(StageKind::Score) >= 0; });
    if (moment.fillsWindow())
        return moment.isOnMap() ? mapFloors : stageFloors;
    if (moment.view.overview || moment.panel().tiling || (moment.sheet.spine && moment.board() != nullptr))
        return stageFloors;
    if (moment.step().stageIndex(StageKind::Draw) >= 0)
        return samplingFloors;
    if (first == steps.end())
        return moment.hasSite() ? weightsOnlyFloors : stageFloors;
    const Sheet sheet = moment.trace->sheet(
        {.walk = moment.view.walk, .step = static_cast<int>(first - steps.begin()), .onlyAttention = true});
    return std::max(stageFloors, leastStageEms(style, sheet, sheet.panelAt(-1)) + 1);
}

bool claimsHold(const Page& page, const CaptionSource& source)
{
    return std::ranges::all_of(page.claims, [&](const std::string& claim) { return claimHolds(claim, source); });
}

QString resultSentence(const Moment& moment)
{
    if (!moment.hasSteps() || !moment.trace->output || moment.trace->output->empty())
        return qsay("These are your numbers. R puts the page back.");
    const Trace& trace = *moment.trace;
    return qsay(
        "The output is now {output}. R puts the page back.",
        displayText(inQuotes(trace.text.empty() ? listed(*trace.output, " ") : std::string(trimmed(trace.text)))));
}

std::vector<const FigureKind*> shownFigures(const Slide& slide, const Moment& moment)
{
    std::vector<const FigureKind*> kinds = figuresOfView(slide.view);
    std::erase_if(kinds, [&](const FigureKind* kind) { return !moment.hasSteps() || !kind->applies(moment); });
    if (kinds.empty() || slide.view.has(FigureId::Model) || (moment.fillsWindow() && slide.view.has(FigureId::Steps)))
        kinds = {&figureKind(FigureId::Steps)};
    return kinds;
}

} // namespace

std::vector<View> suitableViews(const Moment& moment)
{
    using enum FigureId;
    static const std::vector<View> all{Compare,
                                       Model,
                                       {Steps, Heatmap},
                                       Steps,
                                       Heatmap,
                                       {Geometry, Heatmap},
                                       {Steps, Geometry},
                                       {Steps, Block},
                                       {Steps, Cache},
                                       {Steps, Memory},
                                       {Steps, Sampling},
                                       Network,
                                       {Wiring, Heatmap},
                                       Heads,
                                       {Overview, Heatmap},
                                       {Geometry, Heatmap, Loss},
                                       {Picture, Likeliest},
                                       {Steps, Picture},
                                       Rollout,
                                       Lens,
                                       Arcs,
                                       Text,
                                       Beam};
    std::vector<View> views;
    for (const View& view : all) {
        const std::vector<const FigureKind*> kinds = figuresOfView(view);
        // The map is the steps of its own walk.
        if (view.has(moment.isOnMap() ? Steps : Model))
            continue;
        if (moment.hasSteps() &&
            std::ranges::all_of(kinds, [&](const FigureKind* kind) { return kind->applies(moment); }))
            views.emplace_back(view);
    }
    return views;
}

void narrate(Slide& slide, const Moment& moment)
{
    slide.narrates = moment.hasSteps() && slide.view.hasStage() && !moment.view.overview;
    if (slide.narrates)
        slide.caption = {{{displayText(moment.sheet.title), Face::Bold}, {"   " + displayText(moment.sentence())}}};
}

Slide sceneSlide(const Scene& scene, const Moment& moment, const View& view)
{
    Slide slide{view, displayText(moment.trace ? moment.trace->title : scene.title), slideStatus(scene, moment)};
    narrate(slide, moment);
    // Without the stage, nothing else would show that some presses did anything.
    if (moment.hasSteps() && moment.stageNote() != nullptr && !slide.narrates && !moment.view.exported)
        slide.status.prepend(displayText(moment.stageNote()->stage.label() + " · "));
    return slide;
}

Slide pageSlide(const Page& page, const Scene& scene, const Moment& moment, const View& view, const QString& place,
                const QuizState& quiz)
{
    const auto [first, last] = moment.hasSteps() ? page.range(moment.walk()) : std::pair(0, 0);
    const bool resting = first == last && (!moment.hasSteps() || moment.position() == last);
    Slide slide = page.hasScene() ? sceneSlide(scene, moment, view) : Slide{.hasScene = false};
    if (resting && page.hasScene())
        slide.status = slideStatus(scene, moment);
    if (!page.title.empty())
        slide.title = displayText(page.title);
    CaptionSource told = captionSource(page, moment.trace.get(), moment.view.comparison.get());
    told.decimals = moment.view.decimals;
    CaptionSource soFar = told;
    if (moment.hasSteps() && positionOf(moment.walk(), moment.reached()) < page.keyPosition(moment.walk()))
        soFar.progress = moment.hasSite() ? moment.progress() : std::vector<RowProgress>();
    slide.words = wordsOfPage(page, told, soFar, quiz);
    if (!page.caption.empty())
        slide.captions.push_back(parseCaption(page.caption, told));
    for (const auto& [stage, caption] : page.stageCaptions)
        slide.captions.push_back(parseCaption(caption, told));
    slide.narrates = slide.narrates && (page.caption.empty() || page.ownSentences);
    // The caption of a quiz or a challenge would give its answer away.
    const bool open = (page.hasQuiz() && !quiz.answered) || (page.hasChallenge() && !slide.words.solved());
    const std::optional<std::string> caption =
        moment.hasSteps() ? page.captionAt(moment.walk(), moment.position()) : page.caption;
    const bool edited = page.hasScene() && scene != page.scene;
    // A caption that an edit has made false gives way to what the figures now show.
    if (const bool holds = !edited || claimsHold(page, told); caption && !open && holds)
        slide.caption = parseCaption(*caption, soFar);
    else if (!open && !holds && slide.caption.spans.empty())
        slide.caption = {{{resultSentence(moment)}}};
    if (open && page.hasQuiz())
        slide.caption = {};
    const Paragraph verdict = slide.words.verdict();
    slide.caption.spans.insert(slide.caption.spans.begin(), verdict.spans.begin(), verdict.spans.end());
    if (edited) {
        slide.status += " · " + qsay("edited");
    } else if (const std::string problem = pageProblem(page, moment); !problem.empty()) {
        slide.warns = true;
        slide.status = displayText(problem);
    }
    QStringList status{page.experiment == Experiment::None ? slide.status
                       : moment.view.exported              ? qsay("result of a live run")
                                                           : qsay("computed live"),
                       place};
    status.removeAll(QString());
    slide.status = status.join(" · ");
    if (!slide.words.coverTitle.isEmpty())
        slide.title = slide.status = "";
    return slide;
}

std::string pageProblem(const Page& page, const Moment& moment)
{
    MarkedText words = parseMarkdown(page.markdown + "\n" + page.quiz.question + "\n" +
                                         listed(page.quiz.choices, "\n") + "\n" + page.challenge.task,
                                     {});
    words.push_back(parseCaption(page.caption + " " + listed(page.quiz.reasons, " "), {}));
    std::ranges::move(parseMarkdown(page.explanation, {}), std::back_inserter(words));
    for (const auto& [stage, caption] : page.stageCaptions)
        words.push_back(parseCaption(caption, {}));
    if (std::string problem = formulaProblem(words); !problem.empty())
        return problem;
    if (moment.problem && page.hasScene())
        return {}; // the stage says what it is
    std::string problem = moment.hasSteps() ? page.problemIn(*moment.trace, moment.walk()) : "";
    const CaptionSource source = captionSource(page, moment.trace.get(), moment.view.comparison.get());
    if (problem.empty() && page.hasQuiz())
        problem = answerOf(page.quiz, source).problem;
    const bool isAsSaved = page.compareWith().any() == (moment.view.comparison != nullptr);
    if (problem.empty() && isAsSaved && page.experiment == Experiment::None && !claimsHold(page, source))
        problem = say("the caption does not hold for these numbers");
    if (problem.empty() && page.hasChallenge() && (page.challenge.until.empty() || !page.hasScene()))
        problem = page.hasScene() ? say("the challenge has no claim to reach") : say("a challenge needs a scene");
    return problem;
}

void lookAsPage(Viewpoint& view, const Page& page, const Trace* trace)
{
    view.scores = page.scores;
    view.sort = HeadSort::parse(page.sort);
    view.thumbnails = static_cast<Thumbnails>(
        page.thumbnails.empty() ? 0 : choiceIndex(say("thumbnails"), page.thumbnails, namesOf(thumbnailTerms)));
    view.overview = false;
    view.pageEnd.reset();
    if (trace == nullptr)
        return;
    view.walk = page.walkIn(*trace);
    if (const Walk& walk = trace->walks[view.walk]; !page.isBareScene())
        view.pageEnd = page.end(walk);
    view.site = isAmong(page.site, trace->sites, &Site::name) ? indexOf(trace->sites, page.site, &Site::name)
                : view.walk == trace->map.walk                ? trace->map.site
                                                              : trace->mainSite;
}

void noteLook(Page& page, const Viewpoint& view)
{
    page.scores = view.scores;
    page.sort = view.sort.text();
    page.thumbnails =
        view.thumbnails == Thumbnails::Fixed ? "" : thumbnailTerms[static_cast<int>(view.thumbnails)].name;
}

SlideLayout::SlideLayout(const DrawingStyle& device, const Slide& slide, const Moment& moment, const QSize& size)
    : style(device), body({}, size)
{
    const int floor = slideTextFloor(size);
    style.floor = floor;
    style.onSlide = true;
    const int margin = floor * 4 / 5;
    const int width = size.width() - 2 * margin;
    if (!slide.title.isEmpty() || !slide.status.isEmpty()) {
        // The status goes under a title that needs the whole line.
        const bool twoLines = style.textWidth(slide.title, slide_type::sentence * floor, Face::Bold) +
                                  style.textWidth(slide.status, floor) + floor >
                              width;
        heading = {margin, 0, width, qRound((headingFloors + (twoLines ? 1.1 : 0)) * floor)};
        body.setTop(heading.bottom() + 1);
    }
    const int pixels = qCeil(slide_type::sentence * floor);
    double lines = std::max(slide.narrates ? 2.0 : 0, captionLines(style, slide.caption, width, pixels));
    for (const Paragraph& each : slide.captions)
        lines = std::max(lines, captionLines(style, each, width, pixels));
    if (lines > 0) {
        captionFits = lines < mostCaptionLines + 0.5;
        const int height = qRound((std::min(lines, mostCaptionLines + 0.5) * flowLeading + 0.5) * pixels);
        caption = {margin, size.height() - height, width, height};
        body.setBottom(caption.top() - 1);
    }

    if (!slide.hasScene) {
        const double side =
            slide.words.text.empty() && slide.words.question.empty() ? 0.4 : 2.4; // a picture alone takes all
        words = {style, slide.words,
                 QRectF(body).adjusted(side * floor, 0.5 * side * floor, -side * floor, -0.4 * side * floor), false};
        return;
    }
    std::vector<const FigureKind*> kinds = shownFigures(slide, moment);
    const auto isSteps = [](const FigureKind* kind) { return kind->id == FigureId::Steps; };
    const bool hasStage = std::ranges::any_of(kinds, isSteps) && moment.hasSteps();
    const double need = hasStage && (kinds.size() > 1 || !slide.words.empty()) ? stageNeed(style, moment) : 0;
    scene = body;
    if (hasStage) {
        arithmetic = body;
        arithmetic.setTop(body.bottom() + 1 - qRound(3.7 * floor));
        scene.setBottom(arithmetic.top() - 1);
    }
    if (!slide.words.empty()) {
        const int column =
            qRound(std::max(wordFloors * floor, std::min(0.3 * size.width(), size.width() - need * floor)));
        words = {style, slide.words,
                 QRectF(margin, scene.top() + 0.8 * floor, column - 1.4 * margin, scene.height() - 1.2 * floor), true};
        scene.setLeft(column);
    }
    const int room = scene.width();
    const int share =
        moment.hasSteps() && moment.sheet.spine && moment.sheet.spine->layers == 1
            ? std::min(qRound(blockFloors * floor), room - qRound(blockSideFloors * floor))
            : std::min(room * (need < stageFloors ? 40 : 66) / 100, room - qRound(roomySideFloors * floor));
    const int stageWidth = hasStage ? std::max(share, qRound(need * floor)) : 0;
    if (hasStage && room - stageWidth < sideFloors * floor)
        kinds = {&figureKind(FigureId::Steps)};
    // The first figure stands on the left, and the others above each other on the right.
    const bool wide = kinds[0]->place == FigureKind::Place::Stage || kinds[0]->id == FigureId::Compare ||
                      kinds[0]->id == FigureId::Geometry;
    const int first = kinds.size() == 1   ? room
                      : isSteps(kinds[0]) ? stageWidth
                      : isSteps(kinds[1]) ? room - stageWidth
                                          : room * (wide ? 60 : 50) / 100;
    parts.push_back({kinds[0], {scene.topLeft(), QSize(first, scene.height())}});
    for (int i = 1; i < sizeOf(kinds); ++i) {
        const int height = scene.height() / (sizeOf(kinds) - 1);
        parts.push_back(
            {kinds[i], {scene.left() + first, scene.top() + (i - 1) * height, room - first - floor / 4, height}});
    }
}

Picture slideFrame(const Slide& slide, const SlideLayout& layout)
{
    const DrawingStyle& style = layout.style;
    Picture picture{style};
    const double floor = style.floor;
    picture.place(layout.words.picture, {});
    if (const QRectF area = layout.heading; !area.isEmpty()) {
        const QString status = layout.words.fits ? slide.status : qsay("the page has no room for all its words");
        const double lineHeight = headingFloors * floor;
        const bool twoLines = area.height() > lineHeight + 1;
        const double statusWidth =
            twoLines ? area.width() : std::min(style.textWidth(status, floor) + floor, 0.7 * area.width());
        const QRectF title(area.topLeft(), QSizeF(area.width() - (twoLines ? 0 : statusWidth), lineHeight));
        picture.whole("title", title, slide.title, slide_type::title * floor, style.ink, Qt::AlignLeft, Face::Bold);
        picture.text(
            "status",
            QRectF(QPointF(area.right() - statusWidth, twoLines ? area.bottom() - 1.8 * floor : 0), area.bottomRight()),
            status, floor, slide.warns || !layout.words.fits ? style.warning : style.muted, Qt::AlignRight);
        picture.box("rule", {area.left(), area.bottom() - 1, area.width(), 1}, style.rule);
    }
    if (const QRectF area = layout.caption; !area.isEmpty() && !slide.caption.spans.empty()) {
        picture.box("band", area.adjusted(-area.left(), 0, area.left(), 0), style.panel);
        // One that is too long for any slide is refused by an export. On screen it shrinks, so that none of it is lost.
        int pixels = qCeil(slide_type::sentence * floor);
        const auto height = [&] {
            return captionLines(style, slide.caption, area.width(), pixels) * flowLeading * pixels;
        };
        while (height() > area.height() && pixels > 8)
            --pixels;
        addParagraph(picture, "caption", slide.caption, area.translated(0, (area.height() - height()) / 2), pixels,
                     style.ink);
    }
    return picture;
}

Figure partFigure(const FigureKind& kind)
{
    return kind.id == FigureId::Steps ? stageFigure : kind.draw;
}

} // namespace attnlab
