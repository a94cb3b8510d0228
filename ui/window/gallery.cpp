#include "core/models/model_library.h"
#include "ui/document/examples.h"
#include "ui/editors/dialogs.h"
#include "ui/figures/picture.h"
#include "ui/figures/style.h"
#include "ui/figures/widget_style.h"
#include "ui/window/window_dialogs.h"

#include <QtWidgets>

namespace attnlab {
namespace {

/// An example as one picture: its first heatmap, its title and where its numbers are from.
QPixmap exampleCard(const std::string& name, const Trace& trace, const QSize& size, double em, double density)
{
    const DrawingStyle style = windowStyle();
    Picture picture{style};
    const Matrix weights = trace.sites.empty() ? Matrix() : trace.sites.front().numbers.weights();
    const double side = size.height();
    const double cell = side / std::max({weights.rows(), weights.cols(), 2});
    const QPointF corner((side - cell * weights.cols()) / 2, (side - cell * weights.rows()) / 2);
    for (int r = 0; r < weights.rows(); ++r)
        for (int c = 0; c < weights.cols(); ++c)
            picture.box({}, {corner + QPointF(c, r) * cell, QSizeF(cell - 0.6, cell - 0.6)},
                        style.weightColour(ColourMap::Cividis, weights(r, c)));
    if (weights.empty())
        picture.box({}, {0, 0, side, side}, style.panel, style.rule);
    QRectF line(side + 0.8 * em, 0, size.width() - side - 0.8 * em, 1.4 * em);
    picture.text({}, line, displayText(trace.title), em, style.ink, Qt::AlignLeft, Face::Bold);
    const std::string credit = trace.model.empty() ? trace.source : trace.model;
    const QStringList lines = style.wrapped(
        displayText(name + " · " + trace.origin + (credit.empty() ? "" : ", " + credit)), line.width(), 0.9 * em);
    for (const QString& text : {lines.value(0), lines.mid(1).join(' ')}) {
        line.translate(0, 1.2 * em);
        picture.text({}, line, text, 0.9 * em, style.muted, Qt::AlignLeft);
    }
    QPixmap card(size * density);
    card.setDevicePixelRatio(density);
    card.fill(Qt::transparent);
    QPainter painter(&card);
    paintPicture(painter, picture);
    return card;
}

/// A model is not downloaded for the sake of a card.
Work<Trace> cardTrace(std::shared_ptr<const Scene> scene, Environment environment)
{
    if (const auto name = scene->setting<std::string>("weights"); !name.empty() && environment.models != nullptr)
        if (environment.models->describe(name).served) {
            Trace trace;
            trace.title = scene->title;
            trace.origin = "trained";
            trace.model = name + ", which is downloaded when you open it";
            co_return trace;
        }
    co_return co_await evaluation(scene, environment);
}

using NamedScenes = std::vector<std::pair<std::string, Scene>>;

/// One example after another, from `row` on.
void addCards(QListWidget* list, Job* job, const std::shared_ptr<const NamedScenes>& scenes,
              const Environment& environment, int row)
{
    if (row == list->count())
        return;
    const auto addCard = [=](const Trace& trace) {
        const QPixmap card = exampleCard((*scenes)[row].first, trace, list->iconSize(), list->fontInfo().pixelSize(),
                                         list->devicePixelRatioF());
        QIcon icon(card);
        icon.addPixmap(card, QIcon::Selected);
        list->item(row)->setIcon(icon);
        addCards(list, job, scenes, environment, row + 1);
    };
    const auto addCause = [=](const QString& cause) {
        list->item(row)->setIcon({});
        list->item(row)->setText(cause);
        addCards(list, job, scenes, environment, row + 1);
    };
    job->start([=] { return cardTrace({scenes, &(*scenes)[row].second}, environment); }, addCard, addCause, {});
}

} // namespace

void chooseExample(QWidget* parent, const Environment& environment, const std::function<void(const Scene&)>& chosen)
{
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle("Examples");
    dialog->setObjectName("gallery");
    dialog->resize(parent->width() * 9 / 10, parent->height() * 5 / 6);
    auto* list = new QListWidget(dialog);
    list->ensurePolished();
    const double em = list->fontInfo().pixelSize();
    const QSize cell((dialog->width() - 50) / 2, qRound(5 * em));
    list->setViewMode(QListView::IconMode);
    list->setMovement(QListView::Static);
    list->setResizeMode(QListView::Adjust);
    list->setGridSize(cell);
    list->setIconSize(cell - QSize(qRound(1.4 * em), qRound(1.2 * em)));

    NamedScenes scenes;
    for (const std::string& name : exampleNames())
        scenes.emplace_back(name, exampleScene(name));
    // Our own first and the published ones after them, each kind of scene together.
    std::ranges::stable_sort(std::span(scenes).subspan(1), {}, [](const auto& named) {
        return std::pair(!named.second.source.empty(), indexOf(sceneModels(), named.second.model.operator->()));
    });
    QPixmap blank(list->iconSize()); // it keeps each card's place
    blank.fill(Qt::transparent);
    for (const auto& [name, scene] : scenes)
        (new QListWidgetItem(blank, {}, list))->setData(Qt::AccessibleTextRole, displayText(scene.title));
    auto* job = new Job;
    job->setParent(dialog);
    addCards(list, job, std::make_shared<const NamedScenes>(scenes), environment, 0);
    list->setCurrentRow(0);
    QObject::connect(list, &QListWidget::itemClicked, dialog, &QDialog::accept);
    QObject::connect(list, &QListWidget::itemActivated, dialog, &QDialog::accept);
    (new QVBoxLayout(dialog))->addWidget(list);
    showDialog(dialog, [=] { chosen(scenes[list->currentRow()].second); });
}

} // namespace attnlab
