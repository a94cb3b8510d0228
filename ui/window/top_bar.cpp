#include "ui/window/top_bar.h"

#include "core/scene/edits.h"
#include "core/trace/score_text.h"
#include "ui/editors/attention_menus.h"
#include "ui/editors/controls.h"
#include "ui/figures/style.h"

#include <QtWidgets>

namespace attnlab {

TopBar::TopBar(Document& document, QMenu* sceneMenu, QAction* allScores, const QList<QAction*>& actions)
    : m_document(document), m_title(toolButton("scene")), m_origin(plainLabel({}, "muted")),
      m_scoreCaption(plainLabel("Score", "muted")), m_normalizer(toolButton("normalizer")),
      m_allScores(actionButton(allScores))
{
    setObjectName("bar");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* line = new QHBoxLayout(this);
    line->setContentsMargins(10, 8, 10, 8);
    line->setSpacing(4);
    buttonMenu(m_title, sceneMenu);
    m_origin->setObjectName("origin");
    line->addWidget(m_title);
    line->addSpacing(4);
    line->addWidget(m_origin);
    line->addStretch();
    line->addWidget(m_scoreCaption);
    line->addSpacing(4);
    for (const ScoreFunction& function : scoreFunctions()) {
        QToolButton* button = toolButton(displayText(scoreText(function.kind).label), [this, index = sizeOf(m_scores)] {
            chooseScoreAt(m_document, index);
            refresh();
        });
        button->setCheckable(true);
        line->addWidget(m_scores.emplace_back(button));
    }
    line->addWidget(m_allScores);
    line->addStretch();
    m_title->setAccessibleName("Menu");
    m_normalizer->setAccessibleName("Normalizer");
    setUpNormalizerMenu(buttonMenu(m_normalizer), document);
    line->addWidget(m_normalizer);
    for (QAction* action : actions)
        line->addWidget(actionButton(action));
    connect(&document, &Document::stateChanged, this, &TopBar::refresh);
}

void TopBar::resizeEvent(QResizeEvent* /*event*/)
{
    refresh();
}

void TopBar::refresh()
{
    const Scene& scene = m_document.scene();
    const auto& trace = m_document.trace();
    const std::vector<ScoreChoice> choices = scene.model->scoreChoices(scene, m_document.environment());
    m_scoreCaption->setVisible(!choices.empty() && width() > 1200);
    m_allScores->setVisible(!choices.empty());
    for (int i = 0; i < sizeOf(m_scores); ++i) {
        QToolButton* button = m_scores[i];
        button->setVisible(!choices.empty());
        if (choices.empty())
            continue;
        const QString obstacle = displayText(choices[i].obstacle);
        button->setChecked(choices[i].chosen);
        button->setToolTip(literalTip(obstacle.isEmpty() ? QStringLiteral("Key %1").arg(i + 1) : obstacle));
        // It looks disabled but still takes a click, which says why: a tooltip needs hovering.
        if (const char* look = obstacle.isEmpty() ? "" : "unavailable"; button->property("look").toString() != look) {
            button->setProperty("look", look);
            style()->polish(button);
        }
    }
    m_normalizer->setVisible(!trace || trace->normalizable);
    const bool terse = width() < 1200 && scene.attention.normalizer.temperature == 1;
    m_normalizer->setText(
        (terse ? displayText(scene.attention.normalizer.name()) : normalizerSummary(scene.attention.normalizer)) +
        " ▾");
    m_origin->setText(displayText(trace ? trace->origin : originNames()[static_cast<int>(scene.origin)]));

    // The title takes the room that the rest leaves.
    const std::string& title = trace ? trace->title : scene.title;
    const QString whole = title.empty() ? "Untitled" : displayText(title);
    int room = width() - 48 - m_title->fontMetrics().horizontalAdvance("MM ▾");
    for (const QWidget* child : findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
        room -= child != m_title && !child->isHidden() ? child->sizeHint().width() + 4 : 0;
    const QString fitted = m_title->fontMetrics().elidedText(whole, Qt::ElideRight, room);
    m_title->setText("☰ " + (room < 6 * m_title->fontMetrics().height() ? "Menu" : QString(fitted).replace("&", "&&")));
    m_title->setToolTip(literalTip(whole));
}

void chooseScoreAt(Document& document, int index)
{
    document.edit("choose a score",
                  [&](Scene& scene) { chooseScore(scene, scoreFunctions()[index].kind, document.environment()); });
}

} // namespace attnlab
