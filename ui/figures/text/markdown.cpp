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

QString withStandIns(const QString& text, const CaptionSource& source, std::vector<Atom>& atoms)
{
    // As in Pandoc, a formula starts and ends with no space, and no digit follows it: "$5 and $6" is text.
    static const QRegularExpression pattern(
        R"(\\.|`[^`\n]*`|\$\$([^$]+)\$\$|\$(?!\s)([^$\n]+)(?<!\s)\$(?!\d)|(\{[^{}$\n]*\}|[\x{E000}-\x{F8FF}]))");
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : pattern.globalMatch(text)) {
        const int group = match.lastCapturedIndex();
        if (group == 0)
            continue;
        const QString filled =
            displayText(filledCaption(match.captured(group).toStdString(), source), mostMarkdownCharacters);
        const QString standIn(QChar(firstStandIn + sizeOf(atoms)));
        atoms.push_back({{group == 3 ? filled : QString(filled).replace("___", R"(\text{___})"),
                          group == 3 ? Face::Sans : Face::Math},
                         group == 1});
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
    const bool bold = format.fontWeight() >= QFont::Bold;
    return format.fontItalic() || format.fontUnderline() ? bold ? Face::BoldItalic : Face::Italic
           : bold                                        ? Face::Bold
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
        QString text =
            format.isImageFormat() ? format.stringProperty(QTextFormat::ImageAltText) : part.fragment().text();
        if (format.isAnchor() && format.anchorHref() != text)
            text += " (" + format.anchorHref() + ")";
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

} // namespace

MarkedText parseMarkdown(const std::string& markdown, const CaptionSource& source)
{
    MarkedText text;
    if (markdown.empty())
        return text;
    std::vector<Atom> atoms;
    const QString lines =
        withStandIns(QString::fromStdString(shortened(markdown, mostMarkdownCharacters)), source, atoms);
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
    if (const QString marks = displayText(markdown).trimmed(); text.empty() && !marks.isEmpty())
        text.push_back({{{marks}}}); // such as the choice "+"
    return text;
}

QString plainText(const MarkedText& text)
{
    QStringList lines;
    for (const Paragraph& paragraph : text) {
        lines << QString();
        for (const Span& span : paragraph.spans)
            lines.back() += span.text;
    }
    return lines.join('\n');
}

} // namespace attnlab
