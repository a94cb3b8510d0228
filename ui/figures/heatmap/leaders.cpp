#include "ui/figures/heatmap/leaders.h"

#include "core/base/names.h"
#include "core/base/number_text.h"
#include "ui/figures/canvas/chips.h"

namespace attnlab {
namespace {

constexpr double leaderLineEms = 1.25;

/// What switching heads off may change.
std::string outcomeOf(const Trace& trace)
{
    if (trace.copying)
        return trace.copying->sentence();
    if (!trace.filled.empty())
        return say("Its answer: {answer}, with {probability}.", inQuotes(trace.filled[0].best[0].first),
                   numberText(trace.filled[0].best[0].second, 2));
    return trimmed(trace.text).empty() ? "" : say("It generates “{text}”", shortened(trimmed(trace.text), 44));
}

/// Returns the bottom of its last line.
double addWrapped(Picture& picture, const std::string& key, const QStringList& lines, const QRectF& area, double pixels,
                  const QColor& ink)
{
    double y = area.top();
    for (int i = 0; i < lines.size(); ++i, y += leaderLineEms * pixels)
        picture.whole(fmt::format("{}/{}", key, i), {area.left(), y, area.width(), leaderLineEms * pixels}, lines[i],
                      pixels, ink, Qt::AlignLeft);
    return y;
}

Target switchTarget(const std::vector<int>& sites)
{
    return Target::of(Target::Kind::Switch, sites);
}

void addLeader(Picture& picture, const Moment& moment, const RankedHead& head, QRectF line, double pixels)
{
    const DrawingStyle& style = picture.style;
    const Site& site = moment.trace->sites[head.site];
    const std::string key = fmt::format("leader/{}", head.site);
    if (moment.trace->switchHeads) {
        line.setRight(line.right() - 2.4 * pixels);
        if (!moment.view.exported || site.switchedOff)
            ChipFlow(picture, {line.right() + 0.2 * pixels, line.top(), 2.2 * pixels, line.height()}, pixels)
                .chip(key + "/off", qsay("off"), site.switchedOff, switchTarget({head.site}));
    }
    line.setHeight((ChipFlow::lineEms - 0.25) * pixels);
    const QColor tone = site.switchedOff ? style.ghost : style.colourOf(Role::Weight);
    picture.box(key + "/bar",
                {line.topLeft(), QSizeF(line.width() * std::clamp(head.measure, 0.0, 1.0), line.height())},
                style.tint(tone, 0.28));
    const bool oneKind = moment.trace->sites.front().part == moment.trace->sites.back().part;
    const std::string name = oneKind ? say("layer {layer}, head {head}", site.layerNumber(), site.headNumber())
                                     : fmt::format("{} {}·{}", site.part, site.layerNumber(), site.headNumber());
    picture.whole(key + "/name", line.adjusted(0.3 * pixels, 0, -2.5 * pixels, 0), displayText(name), pixels, style.ink,
                  Qt::AlignLeft);
    picture.text(key + "/measure", line.adjusted(line.width() - 2.5 * pixels, 0, -0.2 * pixels, 0),
                 displayNumber(head.measure, 2), pixels, style.ink, Qt::AlignRight);
    const bool open = head.site == moment.view.site && !moment.view.exported;
    picture.box(key, line, noColour, open ? style.colourOf(Role::Key) : style.rule).target =
        Target::of(Target::Kind::Site, head.site);
}

/// The leaders go off together, and all that are off come on together.
void addGroupSwitch(ChipFlow& flow, const Trace& trace, const std::vector<RankedHead>& ranking)
{
    std::vector<int> off;
    for (int site = 0; site < sizeOf(trace.sites); ++site)
        if (trace.sites[site].switchedOff)
            off.push_back(site);
    if (const std::vector<int> leading = leadingHeads(ranking); off.empty())
        flow.chip("leaders", qsay("Ablate the first {number}", leading.size()), false, switchTarget(leading));
    else
        flow.chip("leaders", displayText(say(plural("Restore {count} head", "Restore {count} heads"), sizeOf(off))),
                  false, switchTarget(off));
}

} // namespace

Ranking rankingOf(const Moment& moment)
{
    static const Memo<DerivedKey, Ranking> memo(8);
    const HeadSort& sort = moment.view.sort;
    if (!sort.ranks())
        return {};
    const std::uint64_t hash = std::hash<std::string>()(sort.text());
    return memo.get({moment.trace, {static_cast<int>(hash), static_cast<int>(hash >> 32U)}}, [&] {
        Ranking ranking;
        ranking.problem = displayText(refusalOf([&] { ranking.heads = rankHeads(*moment.trace, sort); }), 120);
        return ranking;
    });
}

void addPairWords(Picture& picture, const Moment& moment, QRectF& area, double pixels)
{
    const HeadSort& sort = moment.view.sort;
    const bool second = !sort.from.empty() && sort.to.empty();
    const SiteAxis& axis = second ? moment.site().keys : moment.site().queries;
    Picture words{picture.style};
    ChipFlow flow(words, area, pixels);
    const double mostLines = area.height() > 26 * pixels ? 3 : 2;
    const std::vector<int> from = axis.placesOf(sort.from);
    const std::vector<int> to = axis.placesOf(sort.to);
    for (int i = 0;
         i < sizeOf(axis.labels) && flow.bottom() <= area.top() + (mostLines + 0.5) * ChipFlow::lineEms * pixels; ++i) {
        const HeadSort next{HeadOrder::Pair, second ? sort.from : axis.nameOf(i), second ? axis.nameOf(i) : ""};
        const bool chosen = isAmong(i, from) || isAmong(i, to);
        Mark& chip = flow.chip(fmt::format("pair/{}", i), displayText(axis.shown()[i], 18), chosen,
                               Target::of(Target::Kind::Order, next));
        if (chosen)
            chip.fill = chip.stroke = picture.style.colourOf(isAmong(i, from) ? Role::Query : Role::Key);
    }
    const bool fits = flow.bottom() <= area.top() + (mostLines + 0.5) * ChipFlow::lineEms * pixels;
    if (fits) {
        picture.place(words, {});
        area.setTop(flow.bottom());
    }
    if (sort.ranks() || moment.view.exported)
        return;
    picture.whole("pair", topLine(area, 1.5 * pixels),
                  !fits    ? qsay("Click the two tokens’ cell in the heatmap.")
                  : second ? qsay("Now click the token that it looks at.")
                           : qsay("Click the token that looks."),
                  pixels, picture.style.ink, Qt::AlignLeft, Face::Bold);
    area.setTop(area.top() + 1.5 * pixels);
}

void addLeaders(Picture& picture, const Moment& moment, const QRectF& area, double pixels)
{
    const DrawingStyle& style = picture.style;
    const Trace& trace = *moment.trace;
    const Ranking ranking = rankingOf(moment);
    const auto linesOf = [&](const std::string& text) {
        return style.wrapped(displayText(text), area.width(), pixels);
    };
    const auto below = [&](double y) { return QRectF(QPointF(area.left(), y), area.bottomRight()); };
    double y = addWrapped(picture, "measure",
                          linesOf(ranking.heads.empty() ? ranking.problem.toStdString() : moment.view.sort.meaning()),
                          area, pixels, ranking.heads.empty() ? style.warning : style.ink) +
               0.3 * pixels;
    const bool live = !moment.view.exported;
    if (ranking.heads.empty()) {
        if (live && moment.view.sort.order == HeadOrder::Induction && moment.sheet.actions.contains("repeat"))
            ChipFlow(picture, below(y), pixels)
                .chip("repeat", displayText(moment.sheet.actions.at("repeat").name), true,
                      Target::of(Target::Kind::Action, "repeat"));
        return;
    }
    const bool switches = live && trace.switchHeads;
    const QStringList caution =
        linesOf(switches ? say("A weight proves no cause. Test it:") : say("A weight alone proves no cause."));
    const QStringList outcome = linesOf(outcomeOf(trace));
    const double pitch = ChipFlow::lineEms * pixels;
    const double foot = (leaderLineEms * sizeOf(caution + outcome) + 0.5) * pixels + (switches ? pitch : 0);
    for (int i = 0; i < std::min(sizeOf(ranking.heads), 10) && (i == 0 || y + pitch + foot <= area.bottom());
         ++i, y += pitch)
        addLeader(picture, moment, ranking.heads[i], {area.left(), y, area.width(), pitch}, pixels);
    y = addWrapped(picture, "caution", caution, below(y + 0.2 * pixels), pixels, style.muted) + 0.2 * pixels;
    if (switches) {
        ChipFlow flow(picture, below(y), pixels);
        addGroupSwitch(flow, trace, ranking.heads);
        y = flow.bottom();
    }
    addWrapped(picture, "outcome", outcome, below(y), pixels, style.ink);
}

} // namespace attnlab
