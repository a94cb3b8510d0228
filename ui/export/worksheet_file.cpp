#include "core/lesson/worksheet.h"
#include "ui/export/render.h"
#include "ui/figures/picture.h"
#include "ui/figures/worksheet_pages.h"

namespace attnlab {

Work<QByteArray> renderWorksheets(WorksheetRequest request, Environment environment)
{
    if (request.scene) { // a scene that is too large is refused before any variant is drawn
        Work<Trace> work = evaluation(std::make_shared<const Scene>(*request.scene), environment);
        exerciseStep(co_await work, request.step);
    }
    const std::vector<Scene> scenes = !request.scene ? seededExercises(request.score, request.seed, request.variants)
                                      : request.variants == 1
                                          ? std::vector{*request.scene}
                                          : variedExercises(*request.scene, request.seed, request.variants);
    const DrawingStyle style(Theme::Grey);
    std::vector<Picture> pages;
    std::vector<Picture> answers;
    for (int i = 0; i < sizeOf(scenes); ++i) {
        co_yield Progress{};
        const Worksheet worksheet = makeWorksheet(evaluate(scenes[i], environment), request.step, request.blanks);
        const QString label = scenes.size() > 1 ? QStringLiteral("Variant %1").arg(i + 1) : QString();
        std::ranges::move(exercisePages(style, worksheet, label), std::back_inserter(pages));
        std::ranges::move(answerPages(style, worksheet, label), std::back_inserter(answers));
    }
    std::ranges::move(answers, std::back_inserter(pages));
    const PaintPage paintPage = [&](QPainter& painter, int page) { paintPicture(painter, pages[page]); };
    Work<QByteArray> pdf = renderPdf(worksheetPaper, "Attention worksheet", sizeOf(pages), paintPage);
    co_return co_await pdf;
}

} // namespace attnlab
