#include "core/scene/edits.h"
#include "core/trace/score_text.h"
#include "ui/editors/setting_controls.h"
#include "ui/window/bars/bars.h"

namespace attnlab {
namespace {

class TopBar : public QFrame {
public:
    TopBar(Lecture& lecture, const BarCommands& commands)
        : m_lecture(lecture), m_document(lecture.player().document()), m_allScores(actionButton(commands.allScores))
    {
        setObjectName("bar");
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        buttonMenu(m_title, commands.menu);
        setUpNormalizerMenu(buttonMenu(m_normalizer), m_document);
        fillOnShow(buttonMenu(m_scoreMenu), [this](QMenu& menu) {
            for (int i = 0; i < sizeOf(m_scores); ++i)
                addChecked(menu, scoreLabels()[i] + '\t' + QString::number(i + 1), m_scores[i]->isChecked(),
                           [this, i] { chooseScoreAt(m_document, i); });
            menu.addAction(m_allScores->defaultAction());
            if (m_normalizes)
                setUpNormalizerMenu(*menu.addMenu(qsay("Normalizer")), m_document);
        });
        QBoxLayout* line = hbox({m_title, 4, m_origin, spring, m_scoreCaption, 4}, 4, {10, 8, 10, 8});
        setLayout(line);
        for (const QString& label : scoreLabels()) {
            m_scores.push_back(toolButton(label, [this, index = sizeOf(m_scores)] {
                chooseScoreAt(m_document, index);
                refresh();
            }));
            m_scores.back()->setCheckable(true);
            line->addWidget(m_scores.back());
        }
        line->addWidget(m_allScores);
        line->addStretch();
        line->addWidget(m_scoreMenu);
        line->addWidget(m_normalizer);
        for (QAction* action : commands.top)
            line->addWidget(actionButton(action));
        connect(&m_document, &Document::stateChanged, this, &TopBar::refresh);
        connect(&lecture, &Lecture::changed, this, &TopBar::refresh);
    }

protected:
    void resizeEvent(QResizeEvent* /*event*/) override { refresh(); }

private:
    void refresh()
    {
        const Scene& scene = m_document.scene();
        const auto& trace = m_document.trace();
        // An experiment has numbers and controls of its own.
        const bool live =
            m_document.hasScene() && (m_lecture.page() == nullptr || m_lecture.page()->experiment == Experiment::None);
        const std::vector<ScoreChoice> choices =
            live ? scene.model->scoreChoices(scene, m_document.environment()) : std::vector<ScoreChoice>();
        const bool buttons = !choices.empty() && scene.model->comparesScores() && m_lecture.page() == nullptr;
        m_scoreCaption->setVisible(buttons && width() > 1200);
        m_allScores->setVisible(buttons);
        m_scoreMenu->setVisible(!choices.empty() && !buttons);
        for (int i = 0; i < sizeOf(m_scores); ++i) {
            QToolButton* button = m_scores[i];
            button->setVisible(buttons);
            if (choices.empty())
                continue;
            const QString obstacle = displayText(choices[i].obstacle);
            button->setChecked(choices[i].chosen);
            if (choices[i].chosen)
                m_scoreMenu->setText(qsay("Score: {score}", button->text()) + " ▾");
            button->setToolTip(literalTip(obstacle.isEmpty() ? qsay("Key {number}", i + 1) : obstacle));
            // It looks disabled but still takes a click, which says why: a tooltip needs hovering.
            if (const char* look = obstacle.isEmpty() ? "" : "unavailable";
                button->property("look").toString() != look) {
                button->setProperty("look", look);
                style()->polish(button);
            }
        }
        m_normalizes = live && (!trace || trace->normalizable);
        m_normalizer->setVisible(m_normalizes && m_scoreMenu->isHidden());
        m_origin->setVisible(live && m_lecture.page() == nullptr); // a slide says it itself
        const bool terse = width() < 1200 && scene.attention.normalizer.temperature == 1;
        m_normalizer->setText((terse ? displayText(normalizerLabel(scene.attention.normalizer))
                                     : normalizerSummary(scene.attention.normalizer)) +
                              " ▾");
        m_origin->setText(displayText((trace ? trace->origin : termOf(scene.origin)).label()));

        // The title takes the room that the rest leaves.
        const std::string& title = trace ? trace->title : scene.title;
        const QString whole = !live || m_lecture.page() != nullptr ? qsay("Menu")
                              : title.empty()                      ? qsay("Untitled")
                                                                   : displayText(title);
        int room = width() - 48 - m_title->fontMetrics().horizontalAdvance("MM ▾");
        for (const QWidget* child : findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
            room -= child != m_title && !child->isHidden() ? child->sizeHint().width() + 4 : 0;
        const QString fitted = m_title->fontMetrics().elidedText(whole, Qt::ElideRight, room);
        m_title->setText(
            "☰ " + (room < 6 * m_title->fontMetrics().height() ? qsay("Menu") : QString(fitted).replace("&", "&&")));
        m_title->setToolTip(literalTip(whole));
    }

    Lecture& m_lecture;
    Document& m_document;
    bool m_normalizes = false;
    QToolButton* m_scoreMenu = spoken(toolButton({}), qsay("Score"), "score menu");
    QToolButton* m_title = spoken(toolButton("scene"), qsay("Menu"));
    QLabel* m_origin = spoken(plainLabel({}, "muted"), {}, "origin");
    QLabel* m_scoreCaption = plainLabel(qsay("Score"), "muted");
    std::vector<QToolButton*> m_scores;
    QToolButton* m_normalizer = spoken(toolButton("normalizer"), qsay("Normalizer"));
    QToolButton* m_allScores;
};

} // namespace

QWidget* topBar(Lecture& lecture, const BarCommands& commands)
{
    return new TopBar(lecture, commands);
}

void chooseScoreAt(Document& document, int index)
{
    document.edit(qsay("choose a score"),
                  [&](Scene& scene) { chooseScore(scene, scoreFunctions()[index], document.environment()); });
}

} // namespace attnlab
