#include "core/trace/working.h"
#include "ui/figures/style.h"

// Sizes and spaces, in ems, follow TeX's for Latin Modern Math.

namespace attnlab {
namespace {

constexpr double mathAxis = 0.25;
constexpr double scriptScale = 0.7;
constexpr double thinSpace = 3.0 / 18;
constexpr double operatorSpace = 4.0 / 18;
constexpr double relationSpace = 5.0 / 18;

struct MathStyle {
    const DrawingStyle& drawing;
    double em = 0;
    Role role = Role::Plain;
    bool script = false;
};

QString mathItalic(QChar c)
{
    const char16_t code = c.unicode();
    char32_t italic = code;
    if (code == u'h')
        italic = U'ℎ';
    else if (code >= u'a' && code <= u'z')
        italic = U'𝑎' + (code - u'a');
    else if (code >= u'A' && code <= u'Z')
        italic = U'𝐴' + (code - u'A');
    else if (code >= u'α' && code <= u'ω')
        italic = U'𝛼' + (code - u'α');
    return QString::fromUcs4(&italic, 1);
}

Formula glyphs(const QString& text, const MathStyle& style)
{
    const int pixels = qRound(style.em);
    return {{{text, {}, pixels, style.role}},
            {},
            style.drawing.textWidth(text, pixels, Face::Math),
            0.74 * style.em,
            0.24 * style.em};
}

Formula fraction(const Formula& above, const Formula& below, const MathStyle& style)
{
    const double em = style.em;
    const double width = std::max(above.width, below.width) + 0.3 * em;
    Formula result;
    result.place(above, {(width - above.width) / 2, -(mathAxis + 0.12) * em - above.descent});
    result.place(below, {(width - below.width) / 2, -(mathAxis - 0.14) * em + below.ascent});
    const QList<QPointF> bar{QPointF(0.08 * em, -mathAxis * em), QPointF(width - 0.08 * em, -mathAxis * em)};
    result.strokes.push_back({bar, 0.045 * em, style.role});
    result.width = width;
    return result;
}

Formula radical(const Formula& inner, const MathStyle& style)
{
    const double em = style.em;
    const double top = -inner.ascent - 0.08 * em;
    const double foot = inner.descent - 0.08 * em;
    Formula result;
    result.place(inner, {0.72 * em, 0});
    result.width += 0.08 * em;
    result.ascent = -top + 0.04 * em;
    result.strokes.push_back(
        {{{{0.06 * em, -0.24 * em}, {0.18 * em, -0.32 * em}, {0.38 * em, foot}, {0.68 * em, top}, {result.width, top}}},
         0.045 * em,
         style.role});
    return result;
}

Formula withTilde(Formula base, const MathStyle& style)
{
    const Formula tilde = glyphs(QStringLiteral("∼"), {style.drawing, 0.55 * style.em, style.role});
    const double width = base.width;
    base.place(tilde, {(width - tilde.width) / 2 + 0.04 * style.em, -0.72 * style.em});
    base.width = width;
    base.ascent = 0.95 * style.em;
    return base;
}

class FormulaParser {
public:
    explicit FormulaParser(QString tex) : m_tex(std::move(tex)) {}

    /// Up to the closing brace or the end.
    Formula sequence(const MathStyle& style)
    {
        Formula line{.ascent = 0.74 * style.em, .descent = 0.24 * style.em};
        bool afterOperand = false;
        while (m_at < m_tex.size() && m_tex[m_at] != '}') {
            const QChar c = m_tex[m_at];
            if (c == ' ') {
                ++m_at;
                continue;
            }
            const bool relation = QStringView(u"=≈→≤≥").contains(c);
            const bool binary = afterOperand && QStringView(u"+−×·").contains(c);
            const bool punctuation = c == ',' || c == ';';
            const double space = style.script ? 0 : style.em * (relation ? relationSpace : binary ? operatorSpace : 0);
            const Formula item = withScripts(atom(style), style);
            line.place(item, {line.width + space, 0});
            line.width += punctuation && !style.script ? thinSpace * style.em : space;
            afterOperand = !relation && !binary && !punctuation && c != '(' && c != '[';
        }
        ++m_at;
        return line;
    }

private:
    bool skip(QChar c)
    {
        const bool found = m_at < m_tex.size() && m_tex[m_at] == c;
        m_at += found ? 1 : 0;
        return found;
    }

    template <class Test>
    QString takeWhile(Test test)
    {
        const qsizetype start = m_at;
        while (m_at < m_tex.size() && test(m_tex[m_at]))
            ++m_at;
        return m_tex.mid(start, m_at - start);
    }

    /// The text in braces, where a backslash protects the next character.
    QString literal()
    {
        QString text;
        for (skip('{'); m_at < m_tex.size() && !skip('}'); ++m_at) {
            skip('\\');
            text += m_tex.mid(m_at, 1);
        }
        return text;
    }

    Formula atom(const MathStyle& style)
    {
        if (skip('{'))
            return sequence(style);
        if (skip('\\'))
            return command(style);
        if (const QString number = takeWhile([](QChar c) { return c.isDigit() || c == '.'; }); !number.isEmpty())
            return glyphs(number, style);
        if (m_at >= m_tex.size())
            return {};
        const QChar c = m_tex[m_at++];
        Formula letter = glyphs(c == u'·'   ? QStringLiteral("⋅")
                                : c == u'Σ' ? QStringLiteral("∑")
                                            : mathItalic(c),
                                style);
        const bool subscripted = m_at < m_tex.size() && m_tex[m_at] == '_';
        if (c.isUpper() && c != u'Σ' && !subscripted)
            letter.width += 0.09 * style.em; // italic correction
        return letter;
    }

    Formula command(const MathStyle& style)
    {
        if (skip(','))
            return {.width = thinSpace * style.em};
        const QString name = takeWhile([](QChar c) { return c.isLetter(); });
        if (name == "text" || name == "op")
            return glyphs(literal(), style);
        if (name == "sqrt")
            return radical(atom(style), style);
        if (name == "tilde")
            return withTilde(atom(style), style);
        if (name == "frac") {
            const Formula above = atom(style);
            return fraction(above, atom(style), style);
        }
        MathStyle inner = style;
        for (int i = 0; i <= static_cast<int>(Role::Parameter); ++i)
            if (const auto role = static_cast<Role>(i);
                name == roleName(role) && role != Role::Plain && role != Role::Score)
                inner.role = role;
        return atom(inner);
    }

    Formula withScripts(Formula base, const MathStyle& style)
    {
        const MathStyle small{style.drawing, style.em * scriptScale, style.role, true};
        const double right = base.width;
        const bool raised = m_at < m_tex.size() && m_tex[m_at] == '^';
        for (;;) {
            if (skip('_'))
                base.place(atom(small), {right, (raised ? 0.32 : 0.2) * style.em});
            else if (skip('^'))
                base.place(atom(small), {right, -0.4 * style.em});
            else
                break;
        }
        base.width += base.width > right ? 0.05 * style.em : 0;
        return base;
    }

    QString m_tex;
    qsizetype m_at = 0;
};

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
    width = std::max(width, at.x() + other.width);
    ascent = std::max(ascent, other.ascent - at.y());
    descent = std::max(descent, other.descent + at.y());
}

std::shared_ptr<const Formula> DrawingStyle::typeset(const QString& tex, int pixels) const
{
    return fonts->formulas.get({tex, pixels}, [&] {
        return std::make_shared<const Formula>(FormulaParser(tex).sequence({*this, static_cast<double>(pixels)}));
    });
}

double DrawingStyle::formulaEms(const std::string& tex) const
{
    return typeset(QString::fromStdString(tex), 100)->width / 100;
}

} // namespace attnlab
