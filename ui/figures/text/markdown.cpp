#include "ui/figures/text/markdown.h"

#include "core/base/names.h"

#include <QRegularExpression>
#include <QTextBlock>
#include <QTextDocument>
#include <QTextList>

namespace attnlab {
namespace {

/// Formulas, fields and the numbers of lists are kept from the Markdown parser, which sees a character of the private
/// use area for each.
constexpr char16_t firstStandIn = 0xE000;

struct Atom {
    Span span;
    bool display = false;
    std::optional<int> number; ///< as it was typed before an item, which the parser forgets
};

/// The groups are a displayed formula, one in a line, and a field. As in Pandoc, a formula between single dollars
/// starts and ends with no space, and no digit follows it: "$5 and $6" is text.
const QRegularExpression& atomPattern()
{
    static const QRegularExpression pattern(
        R"((?|\$\$([^$]+)\$\$|\\\[((?s).+?)\\\]|(\\begin\{(?:align|equation|gather)\*?\}(?s).+?\\end\{(?:align|equation|gather)\*?\})))"
        R"(|(?|\$(?!\s)([^$\n]+)(?<![\s\\])\$(?!\d)|\\\((.+?)\\\))|\\.|`[^`\n]*`|(\{[^{}$\n]*\}|[\x{E000}-\x{F8FF}]))");
    return pattern;
}

Span atomSpan(const QRegularExpressionMatch& match, const CaptionSource& source)
{
    const int group = match.lastCapturedIndex();
    // In a formula, a field stands in braces of its own: \text{loss} is a word, and \text{{loss}} a number.
    static const QRegularExpression argument(
        R"((\\(?:text\w*|math\w+|operatorname\*?|mbox)\s*\{)(?!\{)|([_^]\{)(?!\{))");
    const QString typed = group == 3 ? match.captured(group) : match.captured(group).replace(argument, "\\1\\2{}");
    QString filled = displayText(filledCaption(typed.toStdString(), source), mostMarkdownCharacters);
    if (group == 3)
        return {filled};
    static const QRegularExpression guard(R"((?<=\{)\{\})");
    return {filled.remove(guard).replace("___", R"(\text{___})"), Face::Math};
}

QString withStandIns(const QString& text, const CaptionSource& source, std::vector<Atom>& atoms)
{
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : atomPattern().globalMatch(text)) {
        const int group = match.lastCapturedIndex();
        if (group == 0)
            continue;
        const QString standIn(QChar(firstStandIn + sizeOf(atoms)));
        atoms.push_back({atomSpan(match, source), group == 1});
        result += text.mid(done, match.capturedStart() - done) + (group == 1 ? "\n" + standIn + "\n" : standIn);
        done = match.capturedEnd();
    }
    return result + text.mid(done);
}

QString withItemNumbers(const QString& text, std::vector<Atom>& atoms)
{
    static const QRegularExpression marker(R"(^[\s>*+-]*(\d{1,9})[.)](?=\s|$))");
    QStringList lines = text.split('\n');
    for (QString& line : lines)
        if (const QRegularExpressionMatch match = marker.match(line); match.hasMatch()) {
            line = match.captured() + ' ' + QChar(firstStandIn + sizeOf(atoms)) + ' ' +
                   line.mid(match.capturedEnd()).trimmed();
            atoms.push_back({.number = match.captured(1).toInt()});
        }
    return lines.join("\n\n");
}

Face faceOf(const QTextCharFormat& format)
{
    if (format.fontFixedPitch())
        return Face::Mono;
    const bool bold = format.fontWeight() >= QFont::Bold;
    return format.fontItalic() || (format.fontUnderline() && !format.isAnchor())
               ? bold ? Face::BoldItalic : Face::Italic
           : bold ? Face::Bold
                  : Face::Sans;
}

void appendSpan(Paragraph& paragraph, const Span& span)
{
    if (!paragraph.spans.empty() && paragraph.spans.back().face == span.face && span.face != Face::Math)
        paragraph.spans.back().text += span.text;
    else if (!span.text.isEmpty())
        paragraph.spans.push_back(span);
}

Paragraph paragraphOf(const QTextBlock& block, const std::vector<Atom>& atoms)
{
    Paragraph paragraph{.heading = block.blockFormat().headingLevel() > 0};
    if (const QTextList* list = block.textList())
        paragraph.depth = std::clamp(list->format().indent(), 1, 4);
    bool afterNumber = false;
    for (auto part = block.begin(); !part.atEnd(); ++part) {
        const QTextCharFormat format = part.fragment().charFormat();
        const Face face = paragraph.heading ? Face::Bold : faceOf(format);
        const QString text =
            format.isImageFormat() ? format.stringProperty(QTextFormat::ImageAltText) : part.fragment().text();

        for (const QChar c : displayText(text.toStdString(), mostMarkdownCharacters)) {
            const int index = c.unicode() - firstStandIn;
            const Atom atom = index >= 0 && index < sizeOf(atoms) ? atoms[index] : Atom{{c}};
            if (atom.number && paragraph.depth > 0 && paragraph.spans.empty())
                paragraph.number = atom.number;
            if (std::exchange(afterNumber, atom.number.has_value()) && c == ' ')
                continue;
            appendSpan(paragraph, {atom.span.text, atom.span.face == Face::Math ? Face::Math : face});
            paragraph.display = paragraph.display || atom.display;
        }
    }
    return paragraph;
}

MarkedText paragraphsOf(const QString& markdown, const CaptionSource& source)
{
    MarkedText text;
    std::vector<Atom> atoms;
    const QString lines = withStandIns(markdown, source, atoms);
    QTextDocument document;
    document.setMarkdown(withItemNumbers(lines, atoms), QTextDocument::MarkdownNoHTML);
    std::vector<std::optional<int>> typed; // the number of each paragraph
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        Paragraph paragraph = paragraphOf(block, atoms);
        if (paragraph.spans.empty() && paragraph.number)
            paragraph = {{{QStringLiteral("%1.").arg(*paragraph.number)}}};
        if (paragraph.spans.empty())
            continue;
        // Items that all have one number count up from it, even past a formula.
        int before = sizeOf(text) - 1;
        while (before >= 0 && (text[before].display || text[before].depth > paragraph.depth))
            --before;
        typed.push_back(paragraph.number);
        if (paragraph.number && before >= 0 && text[before].depth == paragraph.depth && typed[before] == typed.back())
            paragraph.number = text[before].number.value_or(0) + 1;
        text.push_back(std::move(paragraph));
    }
    if (const QString marks = displayText(markdown.toStdString()).trimmed(); text.empty() && !marks.isEmpty())
        text.push_back({{{marks}}}); // such as the choice "+"
    return text;
}

/// A bar within a formula or within code parts no cells.
QStringList tableCells(const QString& line)
{
    static const QRegularExpression piece(R"(\\.|`[^`]*`|\$(?!\s)[^$]+(?<![\s|])\$(?!\d)|.)");
    QStringList cells{QString()};
    for (const QRegularExpressionMatch& match : piece.globalMatch(line.trimmed()))
        match.captured() == "|" ? cells.append(QString()) : void(cells.back() += match.captured());
    if (cells.size() > 1 && cells.back().isEmpty())
        cells.removeLast();
    if (cells.size() > 1 && cells.front().isEmpty())
        cells.removeFirst();
    for (QString& cell : cells)
        cell = cell.trimmed();
    return cells;
}

bool isTableRule(const QString& line)
{
    static const QRegularExpression dashes("^:?-+:?$");
    return line.contains('|') && tableCells(line).filter(dashes).size() == tableCells(line).size();
}

/// As on GitHub, the second line has dashes, with colons that align the columns.
Paragraph tableOf(QStringList lines, const CaptionSource& source)
{
    const QStringList rules = tableCells(lines.takeAt(1));
    const std::vector<QStringList> rows = collect(lines, tableCells);
    const int columns = std::ranges::max(collect(rows, sizeOf<QStringList>));
    Paragraph table;
    for (const QStringList& cells : rows) {
        std::vector<Paragraph>& row = table.rows.emplace_back(columns);
        for (int col = 0; col < columns; ++col) {
            if (rules.value(col).endsWith(':'))
                row[col].align = rules[col].startsWith(':') ? Qt::AlignHCenter : Qt::AlignRight;
            // The joiner keeps a cell such as "- 1" from being read as a list.
            for (const Paragraph& part : paragraphsOf(QChar(0x2060) + cells.value(col), source))
                for (Span span : part.spans)
                    appendSpan(row[col], {span.text.remove(QChar(0x2060)),
                                          table.rows.size() == 1 && span.face == Face::Sans ? Face::Bold : span.face});
        }
    }
    return table;
}

Paragraph codeOf(QStringList lines)
{
    for (QString& line : lines)
        line = displayText(line.replace('\t', "    ").toStdString(), mostMarkdownCharacters);
    return {.spans = {{lines.join('\n'), Face::Mono}}, .code = true};
}

} // namespace

MarkedText parseMarkdown(const std::string& markdown, const CaptionSource& source)
{
    static const QRegularExpression fence(R"(^\s*(```+|~~~+)[^`]*$)");
    MarkedText text;
    if (markdown.empty())
        return text;
    const QStringList lines =
        QString::fromStdString(shortened(markdown, mostMarkdownCharacters)).remove('\r').split('\n');
    QString prose; // the lines since the last code or table, which alone span lines
    const auto endProse = [&] {
        std::ranges::move(paragraphsOf(std::exchange(prose, {}), source), std::back_inserter(text));
    };
    for (qsizetype at = 0, end = 0; at < lines.size(); at = end) {
        end = at + 1;
        if (const QString mark = fence.match(lines[at]).captured(1); !mark.isEmpty()) {
            while (end < lines.size() && !lines[end].trimmed().startsWith(mark))
                ++end;
            endProse();
            text.push_back(codeOf(lines.mid(at + 1, end++ - at - 1)));
        } else if (lines[at].contains('|') && isTableRule(lines.value(at + 1))) {
            while (end < lines.size() && lines[end].contains('|'))
                ++end;
            endProse();
            text.push_back(tableOf(lines.mid(at, end - at), source));
        } else {
            prose += lines[at] + '\n';
        }
    }
    endProse();
    return text;
}

Paragraph parseCaption(const std::string& caption, const CaptionSource& source)
{
    const QString text = QString::fromStdString(shortened(caption, mostMarkdownCharacters));
    Paragraph paragraph;
    qsizetype done = 0;
    const auto addWords = [&](qsizetype end) {
        appendSpan(paragraph, {displayText(text.mid(done, end - done).toStdString(), mostMarkdownCharacters)});
    };
    for (const QRegularExpressionMatch& match : atomPattern().globalMatch(QString(text).replace('`', ' ')))
        if (const bool dollar = match.captured() == "\\$"; dollar || match.lastCapturedIndex() > 0) {
            addWords(match.capturedStart());
            appendSpan(paragraph, dollar ? Span{"$"} : atomSpan(match, source));
            done = match.capturedEnd();
        }
    addWords(text.size());
    return paragraph;
}

std::string formulaProblem(const MarkedText& text)
{
    for (const Paragraph& paragraph : text) {
        for (const std::vector<Paragraph>& row : paragraph.rows)
            if (std::string problem = formulaProblem(row); !problem.empty())
                return problem;
        for (const Span& span : paragraph.spans)
            if (const auto set = DrawingStyle().typeset(span.face == Face::Math ? span.text : "", 100);
                !set->unknown.isEmpty())
                return say("a formula has the unknown command {command}", shortened(set->unknown.toStdString(), 40));
            else if (set->unbalanced)
                return say("a brace, \\left or \\begin has no partner in the formula {formula}",
                           inQuotes(span.text.toStdString()));
    }
    return {};
}

QString plainText(const MarkedText& text)
{
    QStringList lines;
    for (const Paragraph& paragraph : text) {
        lines << QString();
        for (const Span& span : paragraph.spans)
            lines.back() += span.text;
        for (const std::vector<Paragraph>& row : paragraph.rows)
            lines.back() += (lines.back().isEmpty() ? "" : "\n") + plainText(row).replace('\n', ", ");
    }
    return lines.join('\n');
}

} // namespace attnlab
