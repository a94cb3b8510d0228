#include "ui/figures/canvas/math_boxes.h"

#include <QFontMetricsF>
#include <QTransform>

#include <numbers>

namespace attnlab {
namespace {

constexpr double ruleEms = 0.045;

void addStroke(Formula& formula, const QList<QPointF>& points, const MathStyle& style, bool filled = false)
{
    formula.strokes.push_back({points, ruleEms * style.em, style.role, filled});
}

/// The outline of a pen stroke down the y axis from −reach to reach. `x` and `half` take t from −1 to 1.
QPolygonF swelling(double reach, const std::function<double(double)>& x, const std::function<double(double)>& half)
{
    constexpr int samples = 120;
    QPolygonF outline;
    for (const int side : {1, -1})
        for (int i = 0; i <= samples; ++i) {
            const double t = side * (2.0 * i / samples - 1);
            outline << QPointF(x(t) + side * half(t), t * reach);
        }
    return outline;
}

/// An opening brace, 0.5 em wide, with its point at x = 0.
QPolygonF braceOutline(double reach, double em)
{
    const double curl = std::min(0.5, 0.3 * em / reach);
    const auto bent = [curl](double distance) { return std::pow(std::max(0.0, 1 - distance / curl), 3); };
    return swelling(
        reach, [=](double t) { return 0.25 * em * (1 - bent(std::abs(t)) + bent(1 - std::abs(t))); },
        [=](double /*t*/) { return 0.035 * em; });
}

/// The top of a single letter's ink, or else of the whole.
double inkTop(const Formula& base, const MathStyle& style)
{
    if (base.runs.size() != 1 || !base.strokes.empty())
        return base.ascent;
    const QFontMetricsF metrics(style.drawing->font(Face::Math, 100));
    return -metrics.tightBoundingRect(base.runs[0].text).top() * style.em / 100;
}

/// A number, a name, an operator or words. Its class names its role.
QString mathToken(const QString& text, Role role)
{
    if (text.isEmpty())
        return {};
    const bool oneLetter = text.size() == 1 ? text[0].isLetter() : text.size() == 2 && text[0].isHighSurrogate();
    const bool number = text[0].isDigit() && text.back().isDigit() && !text.contains(' ');
    const QString tag = number                             ? "mn"
                        : oneLetter || isTexFunction(text) ? "mi"
                        : text.size() == 1 && text != " "  ? "mo"
                                                           : "mtext";
    const QString mayWrap = tag == "mtext" && text.size() > 20 ? "\n" : "";
    return "<" + tag +
           (tag == "mo"                     ? " stretchy=\"false\""
            : oneLetter && text.size() == 1 ? " mathvariant=\"normal\""
                                            : "") +
           (role == Role::Plain ? "" : QStringLiteral(" class=\"role%1\"").arg(static_cast<int>(role))) + ">" +
           text.toHtmlEscaped().replace(' ', QChar::Nbsp) + "</" + tag + ">" + mayWrap;
}

Formula stretchySign(QChar sign)
{
    return {.mathml = "<mo>" + QString(sign).toHtmlEscaped() + "</mo>"};
}

void placeCentred(Formula& whole, const Formula& part, double width, double y)
{
    whole.place(part, {(width - part.width) / 2, y});
    whole.width = width;
}

} // namespace

void Formula::place(const Formula& other, QPointF at)
{
    for (Run run : other.runs) {
        run.origin += at;
        runs.push_back(std::move(run));
    }
    for (Stroke stroke : other.strokes) {
        stroke.points.translate(at);
        strokes.push_back(std::move(stroke));
    }
    mathml += other.mathml;
    width = std::max(width, at.x() + other.width);
    ascent = std::max(ascent, other.ascent - at.y());
    descent = std::max(descent, other.descent + at.y());
}

QString mathElement(const QString& tag, std::initializer_list<const Formula*> parts, const QString& attributes)
{
    QString rows;
    for (const Formula* part : parts)
        if (part != nullptr && tag == "mfrac" && part->mathml.count('\n') > 1) // a long sum may wrap on a phone
            rows +=
                "<mrow class=\"sum\"><mrow>" + QString(part->mathml).replace('\n', "</mrow><mrow>") + "</mrow></mrow>";
        else if (part != nullptr)
            rows += "<mrow>" + QString(part->mathml).remove('\n') + "</mrow>";
    return "<" + tag + attributes + ">" + rows + "</" + tag + ">";
}

Formula emptyLine(const MathStyle& style)
{
    return {.ascent = 0.74 * style.em, .descent = 0.24 * style.em};
}

Formula glyphs(const QString& text, const MathStyle& style)
{
    const int pixels = qRound(style.em);
    Formula result = emptyLine(style);
    result.runs = {{text, {}, pixels, style.role}};
    result.width = style.drawing->textWidth(text, pixels, Face::Math);
    result.mathml = mathToken(text, style.role);
    return result;
}

Formula largeOperator(QChar sign, const MathStyle& style)
{
    MathStyle large = style;
    large.em *= !style.display ? 1 : sign >= u'∫' && sign <= u'∮' ? 1.8 : 1.4;
    Formula result;
    result.place(glyphs(sign, large), {0, mathAxis * (large.em - style.em)});
    return result;
}

Formula fraction(const Formula& above, const Formula& below, const MathStyle& style, bool ruled)
{
    const double em = style.em;
    const double width = std::max(above.width, below.width) + 0.3 * em;
    Formula result;
    placeCentred(result, above, width, -(mathAxis + 0.12) * em - above.descent);
    placeCentred(result, below, width, -(mathAxis - 0.14) * em + below.ascent);
    result.mathml = mathElement("mfrac", {&above, &below}, ruled ? "" : " linethickness=\"0\"");
    if (ruled)
        addStroke(result, {{0.08 * em, -mathAxis * em}, {width - 0.08 * em, -mathAxis * em}}, style);
    return result;
}

Formula radical(const Formula& inner, const MathStyle& style)
{
    const double em = style.em;
    const double top = -inner.ascent - 0.08 * em;
    const double foot = inner.descent - 0.08 * em;
    Formula result;
    result.place(inner, {0.72 * em, 0});
    result.mathml = mathElement("msqrt", {&inner});
    result.width += 0.08 * em;
    result.ascent = -top + 0.04 * em;
    addStroke(
        result,
        {{0.06 * em, -0.24 * em}, {0.18 * em, -0.32 * em}, {0.38 * em, foot}, {0.68 * em, top}, {result.width, top}},
        style);
    return result;
}

Formula framed(const Formula& inner, const MathStyle& style)
{
    const double margin = 0.25 * style.em;
    Formula result{
        .width = inner.width + 2 * margin, .ascent = inner.ascent + margin, .descent = inner.descent + margin};
    result.place(inner, {margin, 0});
    result.mathml = mathElement("mrow", {&inner}, " class=\"boxed\"");
    addStroke(result, QPolygonF(QRectF(0, -result.ascent, result.width, result.height())), style);
    return result;
}

Formula withAccent(Formula base, Accent accent, const MathStyle& style)
{
    const double em = style.em;
    const double y = accent == Accent::Underline ? base.descent : -inkTop(base, style) - 0.15 * em;
    const double middle = base.width / 2 + (accent == Accent::Underline ? 0 : 0.05 * em);
    const double half = base.width > em ? base.width / 2 - 0.05 * em : 0.19 * em;
    const auto at = [&](double along, double rise) { return QPointF(middle + along * half, y - rise * em); };
    QPolygonF points;
    switch (accent) {
    case Accent::Hat:
    case Accent::Check: {
        const double rise = accent == Accent::Hat ? 0.07 : -0.07;
        points << at(-1, -rise) << at(0, rise) << at(1, -rise);
        break;
    }
    case Accent::Tilde:
        for (int i = -6; i <= 6; ++i)
            points << at(i / 6.0, -0.04 * std::sin(i * std::numbers::pi / 6));
        break;
    case Accent::Arrow:
    case Accent::LeftArrow: {
        const double tip = accent == Accent::Arrow ? 1.15 : -1.15;
        const double barb = tip * (1 - 0.11 * em / half);
        addStroke(base, {at(barb, 0.08), at(tip, 0), at(barb, -0.08)}, style);
        points << at(-tip, 0) << at(tip, 0);
        break;
    }
    case Accent::Dot:
    case Accent::TwoDots:
        for (const double x : accent == Accent::Dot ? std::vector{0.0} : std::vector{-0.1, 0.1}) {
            QPolygonF dot;
            for (int i = 0; i < 12; ++i)
                dot << QPointF(middle + x * em, y) + QLineF::fromPolar(0.05 * em, 30 * i).p2();
            addStroke(base, dot, style, true);
        }
        break;
    default:
        points << at(-1.1, 0) << at(1.1, 0);
    }
    addStroke(base, points, style);
    base.ascent = std::max(base.ascent, 0.1 * em - y);
    const Formula sign = stretchySign(QStringView(u"ˆˇ˜‾→←˙¨_")[static_cast<int>(accent)]);
    base.mathml = accent == Accent::Underline ? mathElement("munder", {&base, &sign})
                                              : mathElement("mover", {&base, &sign}, " accent=\"true\"");
    return base;
}

Formula withBrace(Formula base, bool above, const MathStyle& style)
{
    const double depth = 0.7 * style.em;
    const double point = above ? -base.ascent - 0.6 * depth : base.descent + 0.6 * depth;
    const QTransform laid(0, above ? 0.7 : -0.7, 1, 0, base.width / 2, point);
    addStroke(base, laid.map(braceOutline(std::max(base.width / 2, 1.0), style.em)), style, true);
    (above ? base.ascent : base.descent) += 0.7 * depth;
    const Formula brace = stretchySign(above ? u'⏞' : u'⏟');
    base.mathml = mathElement(above ? "mover" : "munder", {&base, &brace});
    return base;
}

Formula withScripts(Formula base, const Formula* above, const Formula* below, const MathStyle& style)
{
    const double em = style.em;
    const double right = base.width;
    const QString mathml = mathElement(above == nullptr   ? "msub"
                                       : below == nullptr ? "msup"
                                                          : "msubsup",
                                       {&base, below, above});
    const double up = std::max(0.4 * em, base.ascent - 0.6 * em);
    const double down = std::max((above != nullptr ? 0.3 : 0.2) * em, base.descent - 0.2 * em);
    if (below != nullptr)
        base.place(*below, {right, down});
    if (above != nullptr)
        base.place(*above, {right, -up});
    base.width += base.width > right ? 0.05 * em : 0;
    base.mathml = mathml;
    return base;
}

Formula withLimits(const Formula& base, const Formula* above, const Formula* below, const MathStyle& style)
{
    const double width =
        std::max({base.width, above != nullptr ? above->width : 0, below != nullptr ? below->width : 0});
    Formula result;
    placeCentred(result, base, width, 0);
    if (above != nullptr)
        placeCentred(result, *above, width, -inkTop(base, style) - 0.08 * style.em - above->descent);
    if (below != nullptr)
        placeCentred(result, *below, width, base.descent + 0.08 * style.em + below->ascent);
    result.mathml = mathElement(above == nullptr   ? "munder"
                                : below == nullptr ? "mover"
                                                   : "munderover",
                                {&base, below, above});
    return result;
}

Formula delimiter(QChar sign, double reach, const MathStyle& style)
{
    const double em = style.em;
    if (sign == '.')
        return {};
    const qsizetype kind = QStringView(u"(){}[]⌊⌋⌈⌉⟨⟩|∣‖∥").indexOf(sign);
    if (reach < 0.58 * em || kind < 0)
        return glyphs(sign, style);
    // The opening one of a pair is drawn about the axis, and mirrored if it closes.
    Formula result{
        .width = (kind / 2 == 1 ? 0.7 : 0.55) * em, .ascent = reach + mathAxis * em, .descent = reach - mathAxis * em};
    const double left = 0.18 * em;
    const double right = 0.46 * em;
    const auto upright = [&](double x) { return QList<QPointF>{{x, -reach}, {x, reach}}; };
    if (kind / 2 == 0) {
        addStroke(result,
                  swelling(
                      reach, [=](double t) { return std::lerp(left, right, std::pow(std::abs(t), 2.4)); },
                      [=](double t) { return em * (0.042 - 0.026 * t * t); }),
                  style, true);
    } else if (kind / 2 == 1) {
        addStroke(result, braceOutline(reach, em).translated(0.1 * em, 0), style, true);
    } else if (kind / 2 <= 4) {
        addStroke(result,
                  {{kind / 2 == 3 ? left : right, -reach},
                   {left, -reach},
                   {left, reach},
                   {kind / 2 == 4 ? left : right, reach}},
                  style);
    } else if (kind / 2 == 5) {
        addStroke(result, {{right, -reach}, {0.1 * em, 0}, {right, reach}}, style);
    } else {
        for (const double x : kind / 2 == 6 ? std::vector{0.275} : std::vector{0.18, 0.37})
            addStroke(result, upright(x * em), style);
    }
    const QTransform placed(kind % 2 == 1 ? -1 : 1, 0, 0, 1, kind % 2 == 1 ? result.width : 0, -mathAxis * em);
    for (Formula::Stroke& stroke : result.strokes)
        stroke.points = placed.map(stroke.points);
    result.mathml = stretchySign(sign).mathml;
    return result;
}

Formula delimited(const QString& signs, const std::vector<Formula>& parts, const MathStyle& style)
{
    double reach = 0;
    for (const Formula& part : parts)
        reach = std::max({reach, part.ascent - mathAxis * style.em, part.descent + mathAxis * style.em});
    Formula result;
    for (int i = 0; i < signs.size(); ++i) {
        result.append(delimiter(signs[i], reach, style));
        if (i < sizeOf(parts))
            result.append(parts[i]);
    }
    result.mathml = mathElement("mrow", {&result});
    return result;
}

Formula MathGrid::set(const MathStyle& style) const
{
    std::vector<double> widths;
    for (const std::vector<Formula>& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t col = 0; col < row.size(); ++col)
            widths[col] = std::max(widths[col], row[col].width);
    }
    Formula body;
    double top = 0;
    QString table;
    for (const std::vector<Formula>& row : rows) {
        Formula line = emptyLine(style);
        table += "<mtr>";
        double x = 0;
        for (int col = 0; col < sizeOf(row); ++col) {
            const QChar align = alignments[col % alignments.size()];
            line.place(row[col], {x + (widths[col] - row[col].width) * (align == 'l' ? 0 : align == 'r' ? 1 : 0.5), 0});
            x += widths[col] + (paired && col % 2 == 0 ? 0 : gap * style.em);
            table += mathElement("mtd", {&row[col]},
                                 align == 'l'   ? " class=\"l\""
                                 : align == 'r' ? " class=\"r\""
                                                : "");
        }
        table += "</mtr>";
        body.place(line, {0, top + line.ascent});
        top = body.descent + (style.script ? 0 : style.display ? 0.4 : 0.22) * style.em;
    }
    Formula result;
    result.place(body, {0, -body.descent / 2 - mathAxis * style.em});
    result.mathml = (paired ? "<mtable class=\"aligned\" displaystyle=\"true\">" : "<mtable>") + table + "</mtable>";
    return result;
}

} // namespace attnlab
