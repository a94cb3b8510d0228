#include "core/base/number_text.h"
#include "core/trace/plane.h"
#include "core/trace/working.h"
#include "ui/figures/moment/figures.h"

#include <QLineF>

#include <numbers>
#include <numeric>

namespace attnlab {
namespace {

constexpr int mostArrows = 64;
constexpr int mostLabels = 8;

double extentOf(const Plane& plane)
{
    double extent = 0;
    std::vector<Point> points = plane.keys;
    points.insert(points.end(), plane.values.begin(), plane.values.end());
    points.push_back(plane.query.value_or(Point{}));
    for (const Point& point : points)
        extent = std::max(
            {extent, std::abs(point[0]), std::abs(point[1]), plane.plainQuery ? std::hypot(point[0], point[1]) : 0});
    return extent > 0 ? extent : 1;
}

struct GeometryDrawing : Drawing {
    QSizeF room;
    const Sheet& sheet = moment.sheet;
    const Panel& panel = moment.keysPanel();
    Plane plane = planeOf(sheet, panel);
    std::vector<QRectF> taken;

    void draw()
    {
        if (plane.dimensions == 0)
            return;
        const QRectF area = QRectF({}, room).adjusted(2.6 * em, 1.9 * em, -2.6 * em, -4.1 * em);
        const double side = std::max(10.0, std::min(area.width(), area.height()));
        picture.frame = QRectF(area.center() - QPointF(side, side) / 2, QSizeF(side, side));
        picture.extent = moment.view.extent > 0 ? moment.view.extent : extentOf(plane);
        const QRectF frame = picture.frame.adjusted(-em, -0.4 * em, em, 0.4 * em);
        const QPointF origin = frame.center();
        addHull();
        picture.line("x", {frame.left(), origin.y()}, {frame.right(), origin.y()}, style.rule, 1);
        if (plane.dimensions > 1)
            picture.line("y", {origin.x(), frame.top()}, {origin.x(), frame.bottom()}, style.rule, 1);
        const std::vector<int> keys = keysByImportance();
        for (const int key : std::span(keys).first(std::min<std::size_t>(plane.plainKeys.size(), mostLabels)))
            addTurn(fmt::format("turn/{}", key), plane.plainKeys[key], plane.keys[key], Role::Key);
        if (plane.plainQuery && plane.query)
            addTurn("turn/query", *plane.plainQuery, *plane.query, Role::Query);
        std::for_each(keys.rbegin(), keys.rend(), [this](int key) { addKey(key); });
        if (plane.context && knows(panel.context))
            taken.emplace_back(at(*plane.context) - QPointF(em, em) * 0.4, QSizeF(em, em) * 0.8);
        // The strongest key is named first, while there is room.
        const std::span<const int> named = std::span(keys).first(std::min<std::size_t>(keys.size(), mostLabels));
        if (!named.empty())
            addKeyLabel(named[0], true);
        std::for_each(keys.rbegin(), keys.rend(), [this](int key) { addValueLabel(key); });
        addQuery();
        addContext();
        addGradients();
        for (const int key : named.subspan(named.empty() ? 0 : 1))
            addKeyLabel(key, false);
        addCaption();
    }

    QPointF at(const Point& point) const
    {
        const double scale = picture.frame.width() / 2;
        const auto share = [&](double value) { return std::clamp(value / picture.extent, -4.0, 4.0); };
        return picture.frame.center() + QPointF(share(point[0]), -share(point[1])) * scale;
    }

    bool knows(const std::string& id) const { return moment.knows(sheet.block(id)); }
    bool draggable(const std::string& id) const { return plane.dimensions <= 2 && sheet.block(id).input; }

    bool involved(const std::string& id, int row) const
    {
        const auto inRow = [&](const Cell& cell) { return cell.block == id && cell.row == row; };
        return std::ranges::any_of(moment.operands, inRow) || (moment.view.selection && inRow(*moment.view.selection));
    }

    std::vector<int> keysByImportance() const
    {
        const Matrix& weights = sheet.block(panel.weights).numbers;
        std::vector<int> keys(plane.keys.size());
        std::iota(keys.begin(), keys.end(), 0);
        const auto rank = [&](int key) { return key == panel.key ? 2 : weights(key, 0); };
        std::ranges::stable_sort(keys, [&](int a, int b) { return rank(a) > rank(b); });
        keys.resize(std::min(sizeOf(keys), mostArrows));
        return keys;
    }

    void addHull()
    {
        QPolygonF hull;
        for (const Point& point : plane.hull)
            hull << at(point);
        const QColor tone = style.colourOf(Role::Context);
        if (hull.size() > 1)
            picture.path("hull", hull, style.tint(tone, 0.07), style.tint(tone, 0.45), 1).dashed = true;
    }

    Mark& addDot(const std::string& key, QPointF centre, double radius, const QColor& fill, const QColor& stroke)
    {
        return picture.box(key, {centre - QPointF(radius, radius), QSizeF(radius, radius) * 2}, fill, stroke, radius);
    }

    void addVector(const std::string& id, int row, const Point& point, const QColor& tone, double pen)
    {
        const std::string key = fmt::format("{}/{}", id, row);
        if (involved(id, row))
            picture.line(key + "/lit", at({}), at(point), style.tint(style.highlighter, 0.7), pen + 0.4 * em);
        picture.arrow(key, at({}), at(point), tone, pen);
        const bool handle = draggable(id) && !moment.view.exported;
        addDot(key + "/tip", at(point), 0.5 * em, noColour, handle ? style.tint(tone, 0.4) : noColour).target = {
            Target::Kind::Tip, {id, row}};
    }

    /// The vector before rotary positions turned it, and the way that its tip went, less whole turns.
    void addTurn(const std::string& key, const Point& from, const Point& to, Role role)
    {
        const QColor tone = style.tint(style.colourOf(role), 0.55);
        const QLineF before(at({}), at(from));
        const double sweep = std::fmod(before.angleTo(QLineF(at({}), at(to))) + 1e-6, 360);
        QPolygonF arc;
        for (int i = 0; i <= 36; ++i)
            arc << at({}) + QLineF::fromPolar(before.length(), before.angle() + sweep * i / 36).p2();
        picture.line(key, at({}), at(from), tone, 1.4).dashed = true;
        picture.path(key + "/arc", arc, noColour, tone, 1.2);
    }

    void addKey(int key)
    {
        const Block& weights = sheet.block(panel.weights);
        const bool blocked = sheet.block(panel.scores).maskedAt(moment.stage(), key, 0);
        const double weight = knows(panel.weights) ? weights.numbers(key, 0) : 0.15;
        addVector(panel.keys, key, plane.keys[key], blocked ? style.ghost : style.colourOf(Role::Key),
                  em * (0.07 + 0.16 * weight));
        if (sheet.find(panel.values) == nullptr || plane.values.empty())
            return;
        Mark& value = addDot(fmt::format("value/{}", key), at(plane.values[key]), 0.3 * em,
                             blocked ? style.ghost : style.colourOf(Role::Value), noColour);
        value.radius = 0;
        value.target = {Target::Kind::Tip, {panel.values, key}};
    }

    void addKeyLabel(int key, bool always)
    {
        const QString word = displayText(panel.keyLabels[key]);
        const bool mark = word.size() == 1 && word[0].isPunct();
        addLabel(fmt::format("key/{}", key), at(plane.keys[key]),
                 mark ? "“" + word + "”" : style.elided(word, 6 * em, qRound(em)), {}, Role::Key, always);
    }

    void addValueLabel(int key)
    {
        if (sheet.find(panel.values) != nullptr && !plane.values.empty() && sizeOf(plane.values) <= 8 &&
            plane.dimensions <= 2)
            addLabel(fmt::format("value/{}", key), at(plane.values[key]), {},
                     sheet.block(panel.values).tex(std::to_string(key + 1)), Role::Value);
    }

    void addQuery()
    {
        if (!plane.query)
            return;
        addVector(panel.query, 0, *plane.query, style.colourOf(Role::Query), 0.19 * em);
        addLabel("query", at(*plane.query), {}, sheet.block(panel.query).tex(), Role::Query);
        if (!plane.cosine || plane.dimensions != 2)
            return;
        const QLineF toQuery(at({}), at(*plane.query));
        const double sweep = std::remainder(QLineF(at({}), at(plane.keys[panel.key])).angle() - toQuery.angle(), 360);
        const double radius = std::clamp(0.6 * toQuery.length(), em, 2.4 * em);
        QPolygonF arc;
        for (int i = 0; i <= 24; ++i)
            arc << at({}) + QLineF::fromPolar(radius, toQuery.angle() + sweep * i / 24).p2();
        picture.path("angle", arc, noColour, style.ink, 1.3);
        const QPointF middle = at({}) + QLineF::fromPolar(radius + 0.6 * em, toQuery.angle() + sweep / 2).p2();
        if (const QRectF rect(middle - QPointF(em, em) / 2, QSizeF(em, em)); std::abs(sweep) > 14 && isFree(rect))
            taken.push_back(picture.math("theta", rect, "θ", 0.9 * em).rect);
    }

    void addContext()
    {
        if (!plane.context || !knows(panel.context))
            return;
        const QPointF centre = at(*plane.context);
        Mark& dot = addDot("context", centre, 0.36 * em, style.colourOf(Role::Context),
                           involved(panel.context, 0) ? style.highlighter : style.paper);
        dot.pen = 2;
        dot.entry = dot.rect.translated(at({}) - centre);
        addLabel("context", centre, {}, sheet.block(panel.context).tex(), Role::Context);
    }

    /// From each tip, against its gradient. All are shortened alike if one would leave the picture.
    void addGradients()
    {
        double longest = 0.45 * picture.extent;
        for (const std::vector<Point>* gradients : {&plane.queryGradient, &plane.keyGradients})
            for (const Point& gradient : *gradients)
                longest = std::max(longest, std::hypot(gradient[0], gradient[1]));
        const double share = 0.45 * picture.extent / longest;
        const auto add = [&](const std::string& id, int row, const Point& tip, const Point& gradient) {
            if (const QPointF end = at({tip[0] - share * gradient[0], tip[1] - share * gradient[1]});
                knows(id) && QLineF(at(tip), end).length() > 3)
                picture.arrow(fmt::format("{}/{}", id, row), at(tip), end, style.warning, 0.11 * em);
        };
        if (plane.query && !plane.queryGradient.empty())
            add(panel.queryGradient, 0, *plane.query, plane.queryGradient[0]);
        for (int key = 0; key < std::min(sizeOf(plane.keyGradients), mostArrows); ++key)
            add(panel.keyGradients, key, plane.keys[key], plane.keyGradients[key]);
    }

    bool isFree(const QRectF& rect) const
    {
        return std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(rect); });
    }

    /// A key's tip, or any part of the query, whose arrow is the thickest.
    bool coversArrow(const QRectF& rect) const
    {
        std::vector<Point> points(plane.keys.begin(), plane.keys.begin() + std::min(sizeOf(plane.keys), 12));
        for (int i = 1; plane.query && i <= 24; ++i)
            points.push_back({(*plane.query)[0] * i / 24, (*plane.query)[1] * i / 24});
        return std::ranges::any_of(points, [&](const Point& p) { return rect.adjusted(-2, -2, 2, 2).contains(at(p)); });
    }

    /// Beyond the point if there is room, else beside it, else not at all, unless it must `always` be there.
    void addLabel(const std::string& key, QPointF point, const QString& text, const std::string& tex, Role role,
                  bool always = false)
    {
        const QSizeF size((tex.empty() ? style.textWidth(text, em) : style.formulaEms(tex) * 1.1 * em) + 2, 1.15 * em);
        const double outward = QLineF(at({}), point).angle();
        for (const double turn : {0, -55, 55, -100, 100, 360}) {
            const QPointF way = QLineF::fromPolar(1, outward + turn).p2();
            QRectF rect({}, size);
            rect.moveCenter(
                point + QPointF(way.x() * (size.width() / 2 + 0.6 * em), way.y() * (size.height() / 2 + 0.55 * em)));
            if (always && turn == 360)
                rect.moveTo(std::max(0.0, std::min(rect.left(), room.width() - size.width())),
                            std::max(0.0, std::min(rect.top(), room.height() - size.height())));
            else if (!QRectF({}, room).contains(rect) || coversArrow(rect) || !isFree(rect))
                continue;
            taken.push_back(rect);
            if (tex.empty())
                picture.text("label/" + key, rect, text, em, style.colourOf(role));
            else
                picture.math("label/" + key, rect, tex, 1.1 * em);
            return;
        }
    }

    void addCaption()
    {
        const QRectF hint(0.5 * em, room.height() - 1.3 * em, room.width() - em, 1.2 * em);
        QString note = plane.dimensions > 2 ? qsay("a projection of {dimensions} dimensions", plane.dimensions)
                       : draggable(panel.keys) && !moment.view.exported && !style.onSlide
                           ? qsay("drag the tip of an arrow")
                           : QString();
        if (sizeOf(plane.keys) > mostLabels)
            note =
                plane.dimensions > 2 ? qsay("a projection; the strongest are named") : qsay("the strongest are named");
        if (panel.turn)
            note = plane.dimensions > 2 ? qsay("the first pair; dashed: before rotation")
                                        : qsay("dashed: before rotation");
        if (!plane.queryGradient.empty() && knows(panel.queryGradient))
            note = qsay("from the tips: against the gradient");
        if (!plane.query)
            note = qsay("the query has another dimension, so it is not drawn");
        picture.whole("hint", hint, note, std::max(style.legible(12), 0.72 * em), style.muted, Qt::AlignRight);
        if (!plane.cosine || !knows(panel.scores) || !plane.keyGradients.empty())
            return;
        const auto number = [&](double value) { return numberTex(numberText(value, sheet.decimals)); };
        const double cosine = *plane.cosine;
        const std::string angle = numberText(std::acos(cosine) * 180 / std::numbers::pi, 0) + "°";
        const double product = plane.queryLength * plane.keyLength * cosine;
        std::string tex = "θ ≈ " + angle;
        if (panel.scoresIgnoreLength)
            tex = fmt::format("\\op{{cos}}\\,θ ≈ \\op{{cos}}\\,{} ≈ {}", angle, number(cosine));
        else if (panel.scoresAreAngles && std::isfinite(product))
            tex =
                fmt::format("‖{}‖\\,‖{}‖\\,\\op{{cos}}\\,θ ≈ {} × {} × \\op{{cos}}\\,{} ≈ {}",
                            sheet.block(panel.query).tex(), sheet.block(panel.keys).tex(std::to_string(panel.key + 1)),
                            coloured(Role::Query, number(plane.queryLength)),
                            coloured(Role::Key, number(plane.keyLength)), angle, number(product));
        if (style.formulaEms(tex) * style.floor > hint.width())
            tex = "θ ≈ " + angle;
        picture.math("identity", hint.translated(0, -1.3 * em), tex, std::max(16.0, em));
    }
};

} // namespace

Picture geometryFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    Picture picture{style};
    const double em = std::max(style.legible(13), std::min(size.width() / 25, size.height() / 18));
    if (moment.hasSteps())
        GeometryDrawing{{picture, moment, em}, size}.draw();
    return picture;
}

} // namespace attnlab
