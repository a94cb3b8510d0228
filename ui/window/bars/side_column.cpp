#include "ui/window/bars/side_column.h"

#include "ui/editors/heatmap_view.h"
#include "ui/editors/setting_controls.h"
#include "ui/editors/views.h"

namespace attnlab {

SideColumn::SideColumn(Player& player)
    : m_player(player), m_heatmap(new HeatmapView(player)), m_mask(toolButton(qsay("Mask ▾"))),
      m_head(toolButton(qsay("Head ▾")))
{
    setLayout(vbox({m_upper.line, {m_upper.stack, 10}, m_lower.line, {m_lower.stack, 10}}, 0, {0, 6, 0, 2}));
    for (const FigureKind& kind : figureKinds()) {
        if (kind.id == FigureId::Heatmap) {
            addTab(m_upper, kind, qsay("weights"), m_heatmap);
            addTab(m_upper, kind, qsay("scores"), m_heatmap, true);
        } else if (kind.place != FigureKind::Place::Stage) {
            addTab(kind.place == FigureKind::Place::Upper ? m_upper : m_lower, kind, qsay(kind.title),
                   sideFigureView(player, kind));
        }
    }
    m_upper.line->addStretch();
    m_lower.line->addStretch();
    setUpMaskMenu(buttonMenu(m_mask), player.document(), m_heatmap);
    m_upper.line->addWidget(m_mask);
    setUpHeadMenu(buttonMenu(m_head), player);
    m_upper.line->addWidget(m_head);
    connect(&player, &Player::moved, this, qOverload<>(&SideColumn::refresh));
    connect(&player.document(), &Document::evaluated, this, [this](Document::Change change) {
        // A comparison's tab is the first, so it comes to the front when there is one.
        if (const bool now = m_player.document().compareWith().any(); std::exchange(m_comparing, now) != now)
            m_upper.wanted = 0;
        if (change == Document::Change::Opened) {
            m_upper.wanted = m_lower.wanted = 0;
            m_heatmap->setClicksBlock(false);
        }
        refresh();
    });
    refresh();
}

FigureId SideColumn::upperFigure() const
{
    if (m_player.moment()->fillsWindow())
        return m_player.moment()->isOnMap() ? FigureId::Model : FigureId::Steps;
    if (m_player.moment()->view.overview && m_player.moment()->isLayered())
        return FigureId::Overview;
    return m_player.moment()->hasSite() ? m_upper.tabs[m_upper.shown].kind->id : FigureId::Steps;
}

View SideColumn::slideView(bool wide) const
{
    const Moment& moment = *m_player.moment();
    if (!moment.hasSite() || moment.fillsWindow() || upperFigure() == FigureId::Compare)
        return upperFigure();
    View view{FigureId::Steps, m_upper.tabs[m_upper.shown].kind->id};
    if (!m_lower.stack->isHidden() && !moment.view.overview && (wide || m_lower.wanted > 0))
        view.figures.push_back(m_lower.tabs[m_lower.shown].kind->id);
    return view;
}

void SideColumn::addTab(Place& place, const FigureKind& kind, const QString& title, QWidget* view, bool scores)
{
    QToolButton* button = toolButton(title, [this, &place, scores, index = sizeOf(place.tabs)] {
        place.wanted = index;
        m_player.adjust(
            [&](Viewpoint& viewpoint) { viewpoint.scores = &place == &m_upper ? scores : viewpoint.scores; });
    });
    button->setCheckable(true);
    button->setProperty("look", "tab");
    place.line->addWidget(button);
    if (place.stack->indexOf(view) < 0)
        place.stack->addWidget(view);
    place.tabs.push_back({&kind, scores, button, view});
}

void SideColumn::refresh()
{
    refresh(m_upper, 1);
    refresh(m_lower, 2);
    const Moment& moment = *m_player.moment();
    m_mask->setVisible(!moment.trace || moment.trace->maskable);
    m_head->setVisible(moment.isLayered());

    // A tall heatmap takes room from the figure under it, but not while an arrow is dragged there.
    if (moment.view.extent > 0)
        return;
    const int rows = moment.hasSite() ? moment.site().numbers.rows() : 0;
    const bool diagram = moment.sheet.diagram || moment.sheet.spine; // which needs its half
    static_cast<QVBoxLayout*>(layout())->setStretchFactor(m_upper.stack, std::clamp(rows + 4, 8, diagram ? 11 : 19));
}

void SideColumn::refresh(Place& place, int leastTabs)
{
    const Moment& moment = *m_player.moment();
    std::vector<int> offered;
    for (int i = 0; i < sizeOf(place.tabs); ++i)
        if (moment.hasSteps() && place.tabs[i].kind->applies(moment) && !(&place == &m_lower && showsComparison()) &&
            (!place.tabs[i].scores || moment.site().numbers.hasScores()))
            offered.push_back(i);
    place.shown = isAmong(place.wanted, offered) || offered.empty() ? place.wanted : offered.front();
    for (int i = 0; i < sizeOf(place.tabs); ++i) {
        place.tabs[i].button->setVisible(isAmong(i, offered) && sizeOf(offered) >= leastTabs);
        place.tabs[i].button->setChecked(i == place.shown);
    }
    place.stack->setCurrentWidget(place.tabs[place.shown].view);
    place.stack->setVisible(!offered.empty() || (&place == &m_upper && !moment.hasSteps()));
}

} // namespace attnlab
