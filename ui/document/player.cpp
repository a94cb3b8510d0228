#include "ui/document/player.h"

namespace attnlab {
namespace {

constexpr int stageMilliseconds = 600;
constexpr int morphMilliseconds = 260;
constexpr int beatMilliseconds = 1700;

} // namespace

Player::Player(Document& document) : m_document(document)
{
    m_animation.setEasingCurve(QEasingCurve::InOutQuad);
    connect(&m_animation, &QVariantAnimation::valueChanged, this, [this](const QVariant& value) {
        if (!isAnimating())
            return;
        m_transition.fraction = value.toDouble();
        emit frameChanged();
    });
    connect(&m_animation, &QVariantAnimation::finished, this, &Player::finishAnimation);
    connect(&m_beat, &QTimer::timeout, this, [this] {
        moveTo(position() + 1);
        setPlaying(m_moment->hasSteps() && position() < lastPosition(m_moment->walk()));
    });
    connect(&document, &Document::evaluated, this, &Player::followDocument);
    followDocument(Document::Change::Opened);
}

void Player::goTo(int target)
{
    setPlaying(false);
    moveTo(target);
}

void Player::stepStage(int direction)
{
    if (direction > 0 && m_moment->view.asking) {
        m_view.asking = false;
        show(Motion::Forward);
    } else if (direction > 0 && m_asksAlways) {
        ask();
    } else {
        goTo(position() + direction);
    }
}

void Player::ask()
{
    setPlaying(false);
    if (m_moment->hasSteps() && !m_moment->view.asking && position() < lastPosition(m_moment->walk()))
        moveTo(position() + 1, true);
}

void Player::stepWhole(int direction)
{
    if (!m_moment->hasSteps())
        return;
    const Walk& walk = m_moment->walk();
    const int step = m_moment->view.playhead.step + direction;
    if (step < 0 || step >= sizeOf(walk.steps))
        return goTo(step < 0 ? 0 : lastPosition(walk));
    const int same = m_stage ? walk.steps[step].stageIndex(*m_stage) : -1;
    goTo(positionOf(walk, {step, same >= 0 ? same : m_moment->stage() < 0 ? 0 : sizeOf(walk.steps[step].stages) - 1}));
}

void Player::moveTo(int target, bool asking)
{
    if (!m_moment->hasSteps())
        return;
    const int from = position();
    target = std::clamp(target, 0, lastPosition(m_moment->walk()));
    m_view = m_view.at(m_moment->walk(), target);
    m_view.asking = asking;
    const Playhead playhead = m_view.playhead;
    m_stage =
        playhead.stage < 0 ? std::nullopt : std::optional(m_moment->walk().steps[playhead.step].stages[playhead.stage]);
    show(target == from ? Motion::None : target > from ? Motion::Forward : Motion::Backward);
}

void Player::scrub(double place)
{
    if (!m_moment->hasSteps())
        return;
    const int last = lastPosition(m_moment->walk());
    place = std::clamp(place, 0.0, 1.0 * last);
    if (qRound(place) != position() || m_view.selection || m_playing)
        goTo(qRound(place));
    m_animation.stop();
    const int below = std::min(static_cast<int>(place), last - 1);
    const auto momentAt = [&](int at) {
        Viewpoint view = m_view.at(m_moment->walk(), at);
        view.comparison = m_document.comparison();
        for (const MomentPtr& known : {m_moment, m_transition.earlier, m_transition.later})
            if (known->trace == m_moment->trace && known->view == view)
                return known;
        return momentFor(view);
    };
    m_transition = {momentAt(below), momentAt(below + 1), place - below};
    emit frameChanged();
}

void Player::finishAnimation()
{
    m_animation.stop();
    m_transition = {m_moment, m_moment, 1};
    emit frameChanged();
}

void Player::setPlaying(bool playing)
{
    playing = playing && m_moment->hasSteps();
    if (playing == m_playing)
        return;
    m_playing = playing;
    m_beat.stop();
    if (playing) {
        moveTo(position() == lastPosition(m_moment->walk()) ? 0 : position() + 1);
        m_beat.start(qRound(beatMilliseconds / m_speed));
    }
    emit playingChanged();
}

void Player::setSpeed(double speed)
{
    m_speed = speed;
    m_beat.setInterval(qRound(beatMilliseconds / m_speed));
    emit playingChanged();
}

void Player::select(const std::optional<Cell>& cell)
{
    setPlaying(false);
    const Block* block = cell ? m_moment->sheet.find(cell->block) : nullptr;
    m_view.selection = cell;
    m_view.pinned.reset();
    m_view.arcWord.reset();
    m_view.key = !cell                                             ? -1
                 : block != nullptr && block->lane == Lane::Column ? cell->row
                 : block != nullptr && block->lane == Lane::Opened ? m_moment->panel().key
                                                                   : m_view.key;
    show(Motion::None);
}

void Player::selectInput(const Cell& input)
{
    for (const Block& block : m_moment->sheet.blocks)
        if (block.input && block.input->block == input.block)
            if (const Cell cell{block.id, input.row - block.input->row, input.col - block.input->col};
                m_moment->sheet.contains(cell))
                return select(cell);
    select(input);
}

void Player::selectInHeatmap(SiteCell cell)
{
    if (m_view.sort.order == HeadOrder::Pair)
        m_view.sort = {HeadOrder::Pair, m_moment->site().queries.nameOf(cell.query),
                       m_moment->site().keys.nameOf(cell.key)};
    if (const int row = m_moment->step().row;
        (row == cell.query || row == Cell::all) && m_moment->sheet.contains(m_moment->cellOf(cell)))
        return select(m_moment->cellOf(cell));
    setPlaying(false);
    m_view.selection.reset();
    m_view.arcWord.reset();
    m_view.pinned = cell;
    show(Motion::None);
}

void Player::selectWord(SiteCell word)
{
    if (m_view.arcWord == word)
        return select(std::nullopt);
    const SiteNumbers& numbers = m_moment->site().numbers;
    const std::vector<RowProgress> progress = m_moment->progress();
    std::optional<SiteCell> best;
    for (int i = 0; i < (word.query < 0 ? numbers.rows() : numbers.cols()); ++i)
        if (const SiteCell cell{word.query < 0 ? i : word.query, word.query < 0 ? word.key : i};
            progress[cell.query].weighted &&
            (!best || numbers.weight(cell.query, cell.key) > numbers.weight(best->query, best->key)))
            best = cell;
    best ? selectInHeatmap(*best) : select(std::nullopt);
    m_view.arcWord = word;
    show(Motion::None);
}

void Player::openPart(int position)
{
    m_view.walk = 0;
    m_view.site = m_moment->view.site;
    m_moment = momentFor(m_view);
    const Walk& walk = m_moment->walk();
    // The part may be the step's other attention.
    const Playhead place = playheadAt(walk, position);
    if (const Stage& stage = walk.steps[place.step].stages[place.stage]; !stage.concerns(m_view.site))
        m_view.site =
            m_moment->trace->siteIn({.firstSite = stage.firstSite, .siteCount = stage.siteCount}, m_view.site);
    goTo(position);
    finishAnimation();
}

void Player::openMap()
{
    if (!m_moment->hasSteps() || m_moment->trace->map.walk < 0)
        return;
    const Step now = m_moment->step();
    const StageGroup group = m_moment->isOnMap() ? StageGroup::None : now.stages[std::max(m_moment->stage(), 0)].group;
    m_view.walk = m_moment->trace->map.walk;
    m_view.site = m_moment->view.site;
    m_moment = momentFor(m_view);
    const Walk& walk = m_moment->walk();
    const int same = indexOf(walk.steps, true,
                             [&](const Step& each) { return each.row == now.row && each.firstSite == now.firstSite; });
    const int step = same >= 0 ? same : now.row < 0 ? 0 : sizeOf(walk.steps) - 1;
    const StagePlan& stages = walk.steps[step].stages;
    const int stage = group == StageGroup::None    ? 0
                      : group == StageGroup::Input ? indexOf(stages, StageKind::Embedding, &Stage::kind)
                      : group == StageGroup::Output
                          ? indexOf(stages, StageKind::Logits, &Stage::kind)
                          : indexOf(stages, m_moment->trace->sites[m_view.site].layer, &Stage::layer);
    goTo(positionOf(walk, {step, std::max(stage, 0)}));
    finishAnimation();
}

void Player::readToken(int step)
{
    const Walk& walk = m_moment->walk();
    const int same = m_stage ? walk.steps[step].stageIndex(*m_stage) : 0;
    setPlaying(false);
    m_view = m_view.at(walk, positionOf(walk, {step, std::max(same, 0)}));
    m_stage = walk.steps[step].stages[m_view.playhead.stage];
    show(Motion::Quick);
}

void Player::openSite(int site)
{
    if (m_view.overview && m_moment->trace->picture && std::exchange(m_view.site, site) != site)
        return show(Motion::None);
    const bool fromOverview = std::exchange(m_view.overview, false);
    const bool ranksPair = m_view.sort.order == HeadOrder::Pair && m_view.sort.ranks();
    if (ranksPair && (fromOverview || !m_stage || m_view.selection || m_view.pinned) && openPair(site))
        return;
    const std::vector<Step>& steps = m_moment->walk().steps;
    m_view.site = site;
    m_view.pinned.reset();
    if (m_moment->isOnMap()) {
        const int step = m_moment->step().involves(site)
                             ? m_moment->view.playhead.step
                             : indexOf(steps, true, [&](const Step& each) { return each.involves(site); });
        // Only the first stage and the layers' own show weights.
        m_stage =
            steps[step].stages[m_stage && m_stage->kind != StageKind::Whole
                                   ? indexOf(steps[step].stages, m_moment->trace->sites[site].layer, &Stage::layer)
                                   : 0];
        return readToken(step);
    }
    if (const Step& step = m_moment->step(); step.involves(site) && !(fromOverview && position() == 0)) {
        // From the step's other attention, the playhead comes over to this one.
        const bool crossesOver = m_stage && !m_stage->concerns(site) && m_stage->concerns(m_moment->view.site);
        if (m_stage && (crossesOver || (fromOverview && m_moment->board() != nullptr)))
            return goTo(positionOf(m_moment->walk(), {m_moment->view.playhead.step, step.weightStage(site)}));
        return show(fromOverview ? Motion::None : Motion::Quick);
    }
    const auto last = std::find_if(steps.rbegin(), steps.rend(), [&](const Step& step) { return step.involves(site); });
    goTo(positionOf(m_moment->walk(), {static_cast<int>(steps.rend() - last) - 1, last->weightStage(site)}));
    finishAnimation();
}

bool Player::openPair(int site)
{
    const Site& head = m_moment->trace->sites[site];
    const std::vector<int> rows = head.queries.placesOf(m_view.sort.from);
    const std::vector<int> keys = head.keys.placesOf(m_view.sort.to);
    const std::vector<Step>& steps = m_moment->trace->walks[0].steps;
    const int step = rows.empty() || keys.empty() ? -1 : indexOf(steps, true, [&](const Step& each) {
        return each.row == rows[0] && each.involves(site);
    });
    if (step < 0)
        return false;
    m_view.walk = 0;
    m_view.site = site;
    m_moment = momentFor(m_view);
    goTo(positionOf(m_moment->walk(), {step, steps[step].weightStage(site)}));
    selectInHeatmap({rows[0], keys[0]});
    return true;
}

void Player::adjust(const std::function<void(Viewpoint&)>& change, bool animate)
{
    const int walk = m_view.walk;
    change(m_view);
    if (m_view.walk != walk && m_moment->hasSteps()) {
        // Another walk has other steps, so the playhead goes to the same row's, or to the first with its stage, or else
        // to the scores.
        const std::vector<Step>& steps = m_moment->trace->walks[m_view.walk].steps;
        const Step& now = m_moment->step();
        const auto firstWith = [&](const Stage& stage) {
            const int same = indexOf(steps, true, [&](const Step& step) {
                return step.row == now.row && step.firstSite == now.firstSite && isAmong(stage, step.stages);
            });
            return same >= 0 ? same
                             : indexOf(steps, true, [&](const Step& step) { return isAmong(stage, step.stages); });
        };
        if (m_stage && firstWith(*m_stage) < 0)
            m_stage = now.stages[std::max(now.stageIndex(StageKind::Score), 0)];
        if (m_stage && firstWith(*m_stage) < 0)
            m_stage = StageKind::Score;
        m_view.playhead.step = m_stage ? std::max(firstWith(*m_stage), 0) : 0;
        m_view.selection.reset();
        m_view.pinned.reset();
        keepStage();
    }
    show(animate ? Motion::Quick : Motion::None);
}

void Player::keepStage()
{
    const auto& trace = m_document.trace();
    if (!trace || !m_stage)
        return;
    const std::vector<Step>& steps = trace->walks[std::min(m_view.walk, sizeOf(trace->walks) - 1)].steps;
    if (steps.empty())
        return;
    const Step& step = steps[std::min(m_view.playhead.step, sizeOf(steps) - 1)];
    if (const int same = step.stageIndex(*m_stage); same >= 0 && std::ranges::count(step.stages, *m_stage) == 1)
        m_view.playhead.stage = same;
}

void Player::followDocument(Document::Change change)
{
    if (change == Document::Change::Opened) {
        m_view = {.decimals = m_view.decimals, .colours = m_view.colours};
        m_stage.reset();
        if (m_moment)
            setPlaying(false);
    }
    // Another text is read from its start, and a layered model starts with all its heads.
    const Trace* trace = m_document.trace().get();
    const Trace* before = m_moment ? m_moment->trace.get() : nullptr;
    const bool otherText = trace != nullptr && before != nullptr && trace->title != before->title;
    const bool afresh = trace != nullptr && (change == Document::Change::Opened || before == nullptr || otherText ||
                                             trace->model != before->model);
    if (afresh && !trace->sites.empty() && !trace->sites[0].part.empty()) {
        m_view = {.decimals = m_view.decimals,
                  .colours = m_view.colours,
                  .overview = trace->map.walk < 0 ? trace->mainSite == 0 : trace->copying.has_value(),
                  .sort = {trace->copying ? HeadOrder::Induction : HeadOrder::Layer},
                  .thumbnails = trace->copying ? Thumbnails::SetAside : Thumbnails::Fixed};
        m_stage.reset();
    } else if (otherText && !trace->model.empty()) {
        m_view = {.decimals = m_view.decimals, .scores = m_view.scores, .colours = m_view.colours};
        m_stage.reset();
    }
    if (afresh && m_view.playhead == Playhead()) {
        std::tie(m_view.walk, m_view.site) = std::pair(trace->openingWalk, trace->mainSite);
        if (const MapOpening& map = trace->map; map.walk >= 0)
            std::tie(m_view.walk, m_view.site, m_view.playhead, m_stage) =
                std::tuple(map.walk, map.site, Playhead{map.step, 0}, StageKind::Whole);
    } else if (trace != nullptr && before != nullptr && m_moment->isOnMap() &&
               m_view.playhead.step == before->map.step) {
        m_view.playhead.step = trace->map.step; // the prompt's end has moved
    }
    keepStage();
    // A word that was written stays written, though sampling has put stages after "predict".
    if (trace != nullptr && m_stage && m_stage->kind == StageKind::Predict && m_moment->hasSteps() &&
        m_moment->step().stages.back() == *m_stage && m_view.walk < sizeOf(trace->walks) &&
        m_view.playhead.step < sizeOf(trace->walks[m_view.walk].steps)) {
        const StagePlan& stages = trace->walks[m_view.walk].steps[m_view.playhead.step].stages;
        if (stages.back().kind == StageKind::Draw)
            std::tie(m_view.playhead.stage, m_stage) = std::pair(sizeOf(stages) - 1, stages.back());
    }
    show(change == Document::Change::Edited ? Motion::Quick : Motion::None);
}

MomentPtr Player::momentFor(Viewpoint view) const
{
    if (!m_document.trace())
        return std::make_shared<const Moment>(m_document.problem());
    view.comparison = m_document.comparison();
    return std::make_shared<const Moment>(m_document.trace(), std::move(view));
}

/// Going back plays the forward animation in reverse.
void Player::show(Motion motion)
{
    m_animation.stop();
    if (m_reducedMotion)
        motion = Motion::None;
    const MomentPtr before = std::exchange(m_moment, momentFor(m_view));
    if (m_moment->isOnMap())
        m_view.site = m_moment->view.site; // the layer that was walked through stays open
    const bool backward = motion == Motion::Backward;
    m_transition = motion == Motion::None ? Transition{m_moment, m_moment, 1}
                   : backward             ? Transition{m_moment, before, 1}
                                          : Transition{before, m_moment, 0};
    emit moved();
    emit frameChanged();
    if (motion == Motion::None)
        return;
    m_animation.setStartValue(backward ? 1.0 : 0.0);
    m_animation.setEndValue(backward ? 0.0 : 1.0);
    m_animation.setDuration(motion == Motion::Quick ? morphMilliseconds : qRound(stageMilliseconds / m_speed));
    m_animation.start();
}

} // namespace attnlab
