#include "core/trace/working.h"
#include "ui/figures/canvas/math_boxes.h"

#include <QScopedValueRollback>

namespace attnlab {
namespace {

constexpr double operatorSpace = 4.0 / 18;
constexpr double relationSpace = 5.0 / 18;
constexpr int deepestFormula = 40;

struct MathAtom {
    Formula box;
    MathClass kind = MathClass::Ordinary;
    bool limits = false; ///< its scripts go over and under it
};

template <class Value>
using ByCommand = std::map<QString, Value>;

const ByCommand<double> spaceCommands{{",", thinSpace},  {":", operatorSpace}, {";", relationSpace}, {" ", 1.0 / 3},
                                      {"!", -thinSpace}, {"quad", 1},          {"qquad", 2},         {"enspace", 0.5}};

const ByCommand<Alphabet> alphabetCommands{{"mathrm", Alphabet::Upright},     {"mathit", Alphabet::Italic},
                                           {"mathbf", Alphabet::Bold},        {"boldsymbol", Alphabet::BoldItalic},
                                           {"bm", Alphabet::BoldItalic},      {"pmb", Alphabet::BoldItalic},
                                           {"mathcal", Alphabet::Script},     {"mathscr", Alphabet::Script},
                                           {"mathfrak", Alphabet::Fraktur},   {"mathbb", Alphabet::Blackboard},
                                           {"mathbbm", Alphabet::Blackboard}, {"mathsf", Alphabet::Sans},
                                           {"mathtt", Alphabet::Mono}};

/// These hold until their group ends.
const ByCommand<Alphabet> alphabetSwitches{
    {"rm", Alphabet::Upright}, {"bf", Alphabet::Bold}, {"it", Alphabet::Italic}, {"cal", Alphabet::Script}};

const ByCommand<Alphabet> textCommands{{"text", Alphabet::Upright},   {"op", Alphabet::Upright},
                                       {"textrm", Alphabet::Upright}, {"textnormal", Alphabet::Upright},
                                       {"mbox", Alphabet::Upright},   {"textsc", Alphabet::Upright},
                                       {"textbf", Alphabet::Bold},    {"textit", Alphabet::Italic},
                                       {"textsf", Alphabet::Sans},    {"texttt", Alphabet::Mono}};

const ByCommand<Accent> accentCommands{{"hat", Accent::Hat},
                                       {"widehat", Accent::Hat},
                                       {"check", Accent::Check},
                                       {"tilde", Accent::Tilde},
                                       {"widetilde", Accent::Tilde},
                                       {"bar", Accent::Bar},
                                       {"overline", Accent::Bar},
                                       {"vec", Accent::Arrow},
                                       {"overrightarrow", Accent::Arrow},
                                       {"overleftarrow", Accent::LeftArrow},
                                       {"dot", Accent::Dot},
                                       {"ddot", Accent::TwoDots},
                                       {"underline", Accent::Underline}};

/// How far each reaches from the axis.
const ByCommand<double> bigCommands{{"big", 0.6}, {"Big", 0.9}, {"bigg", 1.2}, {"Bigg", 1.5}};

/// A colour is one of the theme's, so that it reads on every paper.
const ByCommand<Role> namedColours{{"blue", Role::Query},    {"cyan", Role::Query},     {"red", Role::Key},
                                   {"orange", Role::Key},    {"brown", Role::Key},      {"olive", Role::Value},
                                   {"green", Role::Context}, {"teal", Role::Context},   {"purple", Role::Weight},
                                   {"violet", Role::Weight}, {"magenta", Role::Weight}, {"gray", Role::Parameter},
                                   {"grey", Role::Parameter}};

struct MathEnvironment {
    const char* delimiters;
    MathGrid grid;
    bool display = false;
};

const ByCommand<MathEnvironment> mathEnvironments{{"matrix", {".."}},
                                                  {"smallmatrix", {"..", {"c", 0.5}}},
                                                  {"pmatrix", {"()"}},
                                                  {"bmatrix", {"[]"}},
                                                  {"Bmatrix", {"{}"}},
                                                  {"vmatrix", {"||"}},
                                                  {"Vmatrix", {"‖‖"}},
                                                  {"array", {".."}},
                                                  {"cases", {"{.", {"l"}}},
                                                  {"dcases", {"{.", {"l"}, true}},
                                                  {"aligned", {"..", {"rl", 2, true}, true}},
                                                  {"align", {"..", {"rl", 2, true}, true}},
                                                  {"split", {"..", {"rl", 2, true}, true}},
                                                  {"gathered", {"..", {}, true}},
                                                  {"gather", {"..", {}, true}},
                                                  {"equation", {"..", {}, true}}};

class FormulaParser {
public:
    explicit FormulaParser(QString tex) : m_tex(std::move(tex)) {}

    Formula whole(const MathStyle& style)
    {
        MathStyle cells = style;
        cells.display = skipCommand("displaystyle");
        MathGrid grid = rows({m_tex.contains('&') ? "rl" : "c", 2, true}, cells);
        m_unbalanced = m_unbalanced || m_at < m_tex.size();
        Formula result = grid.rows.size() == 1 && grid.rows[0].size() == 1 ? grid.rows[0][0] : grid.set(cells);
        std::tie(result.unknown, result.unbalanced) = std::tie(m_unknown, m_unbalanced);
        return result;
    }

private:
    void skipSpaces()
    {
        while (m_at < m_tex.size() && m_tex[m_at].isSpace())
            ++m_at;
    }

    bool skip(QChar c)
    {
        skipSpaces();
        const bool found = m_at < m_tex.size() && m_tex[m_at] == c;
        m_at += found ? 1 : 0;
        return found;
    }

    /// The name of the command that comes next: letters, or one other character. Empty if there is none.
    QString nextCommand()
    {
        skipSpaces();
        if (m_at + 1 >= m_tex.size() || m_tex[m_at] != '\\')
            return {};
        qsizetype end = m_at + 1;
        while (end < m_tex.size() && m_tex[end].unicode() < 128 && m_tex[end].isLetter())
            ++end;
        return m_tex.mid(m_at + 1, std::max<qsizetype>(end - m_at - 1, 1));
    }

    bool skipCommand(const QString& name)
    {
        const bool found = nextCommand() == name;
        m_at += found ? name.size() + 1 : 0;
        return found;
    }

    bool atEndOfCell()
    {
        const QString next = nextCommand();
        return m_at >= m_tex.size() || m_tex[m_at] == '}' || m_tex[m_at] == '&' || next == "\\" || next == "right" ||
               next == "middle" || next == "end";
    }

    /// The source between braces, or up to `close` if the opening has been read.
    QString source(QChar close = '}')
    {
        if (close == '}' && !skip('{'))
            return m_tex.mid(m_at++, 1);
        const qsizetype start = m_at;
        for (int depth = 0; m_at < m_tex.size() && (depth > 0 || m_tex[m_at] != close);
             m_at += m_tex[m_at] == '\\' ? 2 : 1)
            depth += m_tex[m_at] == '{' ? 1 : m_tex[m_at] == '}' ? -1 : 0;
        m_unbalanced = m_unbalanced || m_at >= m_tex.size();
        return m_tex.mid(start, m_at++ - start);
    }

    /// Sets a part that source() has read.
    Formula apart(const QString& tex, const MathStyle& style)
    {
        const QScopedValueRollback text(m_tex, tex);
        const QScopedValueRollback<qsizetype> place(m_at, 0);
        return sequence(style);
    }

    MathGrid rows(MathGrid grid, const MathStyle& style)
    {
        for (bool more = true; more;) {
            std::vector<Formula>& row = grid.rows.emplace_back();
            do
                row.push_back(sequence(style, grid.paired && row.size() % 2 == 1));
            while (skip('&'));
            more = skipCommand("\\");
            if (more && m_tex.mid(m_at, 1) == "[" && skip('['))
                source(']');
        }
        if (grid.rows.size() > 1 && grid.rows.back().size() == 1 && grid.rows.back()[0].width == 0)
            grid.rows.pop_back();
        return grid;
    }

    /// Whether the next command only changes the style of what follows it, which it then does.
    bool readSwitch(MathStyle& style)
    {
        const QString name = nextCommand();
        if (alphabetSwitches.contains(name) && skipCommand(name))
            style.alphabet = alphabetSwitches.at(name);
        else if (skipCommand("displaystyle") || skipCommand("textstyle"))
            style.display = name == "displaystyle";
        else if (skipCommand("scriptstyle"))
            style = style.smaller();
        else if (skipCommand("color"))
            style.role = colourNamed(source());
        else if (skipCommand("label"))
            source();
        else
            return skipCommand("nonumber") || skipCommand("notag") || skipCommand("hline");
        return true;
    }

    static Role colourNamed(const QString& name)
    {
        return namedColours.contains(name) ? namedColours.at(name) : Role::Plain;
    }

    Formula sequence(MathStyle style, bool afterOperand = false)
    {
        using enum MathClass;
        Formula line = emptyLine(style);
        std::optional<MathClass> before = afterOperand ? std::optional(Ordinary) : std::nullopt;
        double x = 0;
        while (!atEndOfCell()) {
            if (readSwitch(style))
                continue;
            MathAtom next = scripted(atom(style, false), style);
            if (next.kind == Binary && before != Ordinary) { // a sign
                next.kind = Ordinary;
                next.box.mathml.replace("<mo ", "<mo form=\"prefix\" ");
            }
            const bool spaced = before == Operator ? next.kind == Ordinary || next.kind == Operator
                                                   : before == Ordinary && next.kind == Operator;
            const double around = style.script            ? 0
                                  : next.kind == Relation ? relationSpace
                                  : next.kind == Binary   ? operatorSpace
                                                          : 0;
            x += style.em * (spaced ? thinSpace : before == Relation && next.kind == Relation ? -around : around);
            if (spaced)
                line.mathml += "<mspace width=\"0.17em\"></mspace>";
            line.place(next.box, {x, 0});
            if (around > 0 || next.kind == Punctuation)
                line.mathml += '\n';
            x += next.box.width + style.em * (next.kind == Punctuation && !style.script ? thinSpace : around);
            before = next.kind;
        }
        line.width = std::max(x, 0.0);
        return line;
    }

    MathAtom scripted(MathAtom base, const MathStyle& style)
    {
        base.limits = skipCommand("limits") || (!skipCommand("nolimits") && base.limits);
        std::optional<Formula> above;
        std::optional<Formula> below;
        for (bool more = true; more;)
            if (!below && skip('_'))
                below = argument(style.smaller());
            else if (!above && skip('^'))
                above = argument(style.smaller());
            else
                more = false;
        if (above || below)
            base.box = base.limits ? withLimits(base.box, above ? &*above : nullptr, below ? &*below : nullptr, style)
                                   : withScripts(base.box, above ? &*above : nullptr, below ? &*below : nullptr, style);
        return base;
    }

    Formula argument(const MathStyle& style) { return atEndOfCell() ? Formula() : atom(style, true).box; }

    /// As an `argument`, a number is one digit.
    MathAtom atom(const MathStyle& style, bool argument)
    {
        const QScopedValueRollback deeper(m_depth, m_depth + 1);
        if (m_depth > deepestFormula) {
            std::tie(m_at, m_unbalanced) = std::pair(m_tex.size(), true);
            return {};
        }
        if (skip('{')) {
            const Formula group = sequence(style);
            m_unbalanced = !skip('}') || m_unbalanced;
            return {group};
        }
        if (const QString name = nextCommand(); !name.isEmpty() && skipCommand(name))
            return command(name, style);
        const QChar c = m_tex[m_at];
        if (!argument && (c == '^' || c == '_'))
            return {};
        QString text = mathLetter(m_tex[m_at++], style.alphabet);
        const auto joins = [&](QChar next) {
            return c.isHighSurrogate() ? next.isLowSurrogate()
                                       : !argument && c.isDigit() &&
                                             (next.isDigit() || next == '.' ||
                                              (next == ',' && usesDecimalComma() && m_at + 1 < m_tex.size() &&
                                               m_tex[m_at + 1].isDigit()));
        };
        while (m_at < m_tex.size() && joins(m_tex[m_at]))
            text += mathLetter(m_tex[m_at++], style.alphabet);
        if (c.isDigit() || c.isSurrogate() || c == u'Σ') // the program's own formulas write a sum so
            return {glyphs(c == u'Σ' ? "∑" : text, style)};
        if (c == '~')
            return {{.width = style.em / 3}};
        return symbol(c == '-' ? u'−' : c == '*' ? u'∗' : c == '\'' ? u'′' : c, style);
    }

    MathAtom symbol(QChar c, const MathStyle& style) const
    {
        const MathClass kind = mathClassOf(c);
        if (kind == MathClass::Operator)
            return {largeOperator(c, style), kind, style.display && (c < u'∫' || c > u'∮')};
        Formula letter = glyphs(c == u'·' ? QStringLiteral("⋅") : mathLetter(c, style.alphabet), style);
        if (c.isUpper() && style.alphabet == Alphabet::Italic && m_tex.mid(m_at, 1) != "_")
            letter.width += 0.09 * style.em; // italic correction
        return {letter, kind};
    }

    QChar delimiterSign()
    {
        if (const QString name = nextCommand(); !name.isEmpty() && skipCommand(name)) {
            const QChar sign = name == "|" ? u'‖' : name == "{" || name == "}" ? name[0] : texSymbol(name);
            if (sign.isNull() && m_unknown.isEmpty())
                m_unknown = "\\" + name;
            return sign.isNull() ? '.' : sign;
        }
        const QChar sign = m_at < m_tex.size() ? m_tex[m_at++] : '.';
        return sign == '<' ? u'⟨' : sign == '>' ? u'⟩' : sign;
    }

    /// Words, in which a backslash protects the next character and $ encloses a formula.
    Formula words(Alphabet alphabet, const MathStyle& style)
    {
        const QString text = source();
        Formula line;
        QString run;
        for (qsizetype i = 0; i < text.size(); ++i)
            if (const qsizetype close = text[i] == '$' ? text.indexOf('$', i + 1) : -1; close > 0) {
                line.append(glyphs(std::exchange(run, {}), style));
                line.append(apart(text.mid(i + 1, close - i - 1), style));
                i = close;
            } else if (text[i] != '{' && text[i] != '}') {
                i += text[i] == '\\' && i + 1 < text.size() ? 1 : 0;
                run += mathLetter(text[i], alphabet);
            }
        line.append(glyphs(run, style));
        return line;
    }

    Formula between(const MathStyle& style)
    {
        QString signs = delimiterSign();
        std::vector<Formula> parts{sequence(style)};
        while (skipCommand("middle")) {
            signs += delimiterSign();
            parts.push_back(sequence(style));
        }
        const bool closed = skipCommand("right");
        m_unbalanced = m_unbalanced || !closed;
        return delimited(signs + (closed ? delimiterSign() : '.'), parts, style);
    }

    Formula environment(const MathStyle& style)
    {
        const QString name = source().remove('*');
        const auto known = mathEnvironments.find(name);
        MathEnvironment kind = known == mathEnvironments.end() ? MathEnvironment{".."} : known->second;
        if (const QString columns = name == "array" ? source().remove('|').remove(' ') : ""; !columns.isEmpty())
            kind.grid.alignments = columns;
        MathStyle cells = name == "smallmatrix" ? style.smaller() : style;
        cells.display = kind.display;
        const MathGrid grid = rows(kind.grid, cells);
        m_unbalanced = !skipCommand("end") || source().remove('*') != name || m_unbalanced;
        if (known == mathEnvironments.end())
            return unknown("\\begin{" + name + "}", style);
        const double margin = kind.delimiters[0] == '.' ? 0 : thinSpace * style.em;
        Formula body;
        body.place(grid.set(cells), {margin, 0});
        body.width += margin;
        return delimited(kind.delimiters, {body}, style);
    }

    /// An empty frame keeps its place.
    Formula unknown(const QString& name, const MathStyle& style)
    {
        m_unknown = m_unknown.isEmpty() ? name : m_unknown;
        return framed(glyphs("?", style.smaller()), style.smaller());
    }

    MathAtom command(const QString& name, const MathStyle& style)
    {
        static const QStringList withLimits{"max", "min", "argmax", "argmin", "lim", "sup", "inf"};
        MathStyle inner = style;
        if (const QChar sign = texSymbol(name); !sign.isNull())
            return symbol(sign, style);
        if (name == "qquad") // it parts two formulas, which a phone sets under each other
            return {{.width = spaceCommands.at(name) * style.em,
                     .mathml = "\n<mspace class=\"apart\" width=\"2em\"></mspace>\n"}};
        if (spaceCommands.contains(name))
            return {{.width = spaceCommands.at(name) * style.em,
                     .mathml = QStringLiteral("<mspace width=\"%1em\"></mspace>")
                                   .arg(std::max(spaceCommands.at(name), 0.0), 0, 'f', 2)}};
        if (!name[0].isLetter())
            return {glyphs(name == "|" ? "‖" : name, style), name == "{" ? MathClass::Opening : MathClass::Ordinary};
        if (textCommands.contains(name))
            return {words(textCommands.at(name), style)};
        for (int i = 0; i <= static_cast<int>(Role::Parameter); ++i)
            if (const auto role = static_cast<Role>(i); name == QLatin1String(termOf(role).name.c_str())) {
                inner.role = role == Role::Plain || role == Role::Score ? style.role : role;
                return {argument(inner)};
            }
        if (isTexFunction(name))
            return {glyphs(name == "bmod" ? "mod" : name, style), MathClass::Operator,
                    style.display && withLimits.contains(name)};
        if (name == "operatorname" || name == "mathop") {
            const bool limits = (skip('*') || name == "mathop") && style.display;
            inner.alphabet = name == "mathop" ? style.alphabet : Alphabet::Upright;
            return {argument(inner), MathClass::Operator, limits};
        }
        if (alphabetCommands.contains(name) || name == "textcolor") {
            inner.role = name == "textcolor" ? colourNamed(source()) : style.role;
            inner.alphabet = name == "textcolor" ? style.alphabet : alphabetCommands.at(name);
            return {argument(inner)};
        }
        if (accentCommands.contains(name))
            return {withAccent(argument(style), accentCommands.at(name), style)};
        for (const QString& size : {name, name.chopped(1)}) // with or without l, r or m
            if (bigCommands.contains(size))
                return {delimiter(delimiterSign(), bigCommands.at(size) * style.em, style),
                        name.endsWith('l') ? MathClass::Opening : MathClass::Ordinary};
        return construction(name, style);
    }

    MathAtom construction(const QString& name, const MathStyle& style)
    {
        if (name == "frac" || name == "dfrac" || name == "cfrac" || name == "tfrac" || name == "binom") {
            MathStyle parts = name == "tfrac" ? style.smaller() : style;
            parts.display = false;
            const Formula above = argument(parts);
            const Formula both = fraction(above, argument(parts), style, name != "binom");
            return {name == "binom" ? delimited("()", {both}, style) : both};
        }
        if (name == "sqrt") {
            Formula root;
            if (skip('['))
                root.place(apart(source(']'), style.smaller().smaller()), {0, -0.45 * style.em});
            const Formula degree = root;
            const Formula inner = argument(style);
            root.place(radical(inner, style), {std::max(0.0, root.width - 0.35 * style.em), 0});
            if (degree.width > 0)
                root.mathml = mathElement("mroot", {&inner, &degree});
            return {root};
        }
        if (name == "left")
            return {between(style), MathClass::Ordinary};
        if (name == "begin")
            return {environment(style)};
        if (name == "underbrace" || name == "overbrace")
            return {withBrace(argument(style), name == "overbrace", style), MathClass::Ordinary, true};
        if (name == "overset" || name == "stackrel" || name == "underset" || name == "xrightarrow" ||
            name == "xleftarrow") {
            const Formula note = argument(style.smaller());
            const MathAtom base = name[0] == 'x'  ? symbol(name == "xrightarrow" ? u'⟶' : u'⟵', style)
                                  : atEndOfCell() ? MathAtom()
                                                  : stacked(style);
            return {
                withLimits(base.box, name == "underset" ? nullptr : &note, name == "underset" ? &note : nullptr, style),
                base.kind};
        }
        if (name == "substack" && skip('{')) {
            const Formula lines = rows({}, style).set(style);
            m_unbalanced = !skip('}') || m_unbalanced;
            return {lines};
        }
        if (name == "not" && !atEndOfCell()) {
            MathAtom struck = atom(style, true);
            const Formula slash = glyphs("/", style);
            const QString crossed = QString(struck.box.mathml).replace("</m", "\u0338</m");
            struck.box.place(slash, {(struck.box.width - slash.width) / 2, 0});
            struck.box.mathml = crossed;
            return struck;
        }
        if (name == "boxed")
            return {framed(argument(style), style)};
        if (name == "phantom")
            return {{.width = argument(style).width}};
        if (name == "hspace")
            return {{.width = source().isEmpty() ? 0 : style.em}};
        if (name == "tag")
            return {glyphs("    (" + source() + ")", style)};
        if (name == "mathbin" || name == "mathrel")
            return {argument(style), name == "mathbin" ? MathClass::Binary : MathClass::Relation};
        return {unknown("\\" + name, style)};
    }

    /// The base of \overset keeps the class of its one symbol, as in {=}.
    MathAtom stacked(const MathStyle& style)
    {
        if (m_tex[m_at] != '{')
            return atom(style, true);
        const QString base = source().trimmed();
        const QChar sign = base.size() == 1 ? base[0] : texSymbol(base.mid(1));
        return {apart(base, style), mathClassOf(sign)};
    }

    QString m_tex;
    qsizetype m_at = 0;
    int m_depth = 0;
    QString m_unknown;
    bool m_unbalanced = false;
};

} // namespace

Formula parseFormula(const DrawingStyle& style, const QString& tex, double em)
{
    return FormulaParser(tex).whole({&style, em});
}

} // namespace attnlab
