#include "ui/export/web/web_words.h"

#include "ui/figures/canvas/illustration.h"

#include <QRegularExpression>

namespace attnlab {
namespace {

struct HtmlWriter {
    const DrawingStyle* style = nullptr; ///< none for a learning platform
    QString heading = "h3";

    QString formula(const QString& tex) const
    {
        return style != nullptr ? mathHtml(*style, tex) : platformFormula(tex);
    }

    QString spans(const Paragraph& paragraph) const
    {
        static const std::map<Face, QString> tags{{Face::Sans, "%1"},
                                                  {Face::Bold, "<strong>%1</strong>"},
                                                  {Face::Italic, "<em>%1</em>"},
                                                  {Face::Mono, "<code>%1</code>"},
                                                  {Face::BoldItalic, "<strong><em>%1</em></strong>"}};
        QString html;
        for (const Span& span : paragraph.spans)
            html += span.face == Face::Math ? formula((paragraph.display ? "\\displaystyle " : "") + span.text)
                                            : tags.at(span.face).arg(style != nullptr ? span.text.toHtmlEscaped()
                                                                                      : platformText(span.text));
        return html;
    }

    QString table(const Paragraph& paragraph) const
    {
        QString html;
        for (const std::vector<Paragraph>& row : paragraph.rows) {
            const bool first = html.isEmpty();
            html += "<tr>";
            for (const Paragraph& cell : row)
                html += QStringLiteral(R"(<%1 style="text-align:%2">%3</%1>)")
                            .arg(first && !cell.spans.empty() ? "th" : "td",
                                 cell.align == Qt::AlignLeft    ? "start"
                                 : cell.align == Qt::AlignRight ? "end"
                                                                : "center",
                                 spans(cell));
            html += "</tr>";
        }
        return "<table>" + html + "</table>";
    }

    QString text(const MarkedText& paragraphs) const
    {
        QString html;
        QStringList ends; // of the lists that are open
        for (const Paragraph& paragraph : paragraphs) {
            const QString list = paragraph.number ? "ol>" : "ul>";
            while (ends.size() > paragraph.depth ||
                   (!ends.isEmpty() && ends.size() == paragraph.depth && !ends.back().endsWith(list)))
                html += ends.takeLast();
            for (; ends.size() < paragraph.depth; ends << "</" + list)
                html += "<" + list;
            if (!paragraph.rows.empty()) {
                html += table(paragraph);
                continue;
            }
            const QString tag = paragraph.depth > 0 ? "li" : paragraph.code ? "pre" : paragraph.heading ? heading : "p";
            html += "<" + tag + (paragraph.number ? QStringLiteral(R"( value="%1")").arg(*paragraph.number) : "") +
                    (paragraph.display ? R"( class="display">)" : R"( dir="auto">)") + spans(paragraph) + "</" + tag +
                    ">";
        }
        while (!ends.isEmpty())
            html += ends.takeLast();
        return html;
    }

    QString quiz(const SlideWords& words, double within) const
    {
        const bool answered = words.state.answered;
        QString html = text(words.question);
        for (int i = 0; i < sizeOf(words.choices); ++i)
            html += QStringLiteral(R"(<button class="choice%1" data-choice="%2"%3><b>%4</b><div>%5</div></button>)")
                        .arg(answered && i == words.answer.choice ? " right" : "", QString::number(i),
                             answered ? " disabled" : "", displayText(choiceLetter(i)), text(words.choices[i]));
        if (!answered && words.choices.empty())
            html +=
                QStringLiteral(
                    R"(<form><input aria-label="%1" placeholder="%1" autocomplete="off"><button>%2</button></form>)")
                    .arg(qsay("Your answer").toHtmlEscaped(), qsay("Check").toHtmlEscaped());
        if (answered && words.answer.choice < 0)
            html += QStringLiteral(R"(<p class="answer" data-number="%1" data-within="%2">%3</p>)")
                        .arg(words.answer.number ? QString::number(*words.answer.number, 'g', 12) : "",
                             QString::number(within),
                             qsay("Answer: {answer}", "%1")
                                 .toHtmlEscaped()
                                 .arg("<bdi>" + displayText(words.answer.text).toHtmlEscaped() + "</bdi>"));
        if (answered)
            html += R"(<p class="verdict" role="status" tabindex="-1"><b></b> )";
        for (int i = 0; i < sizeOf(words.reasons); ++i)
            html += QStringLiteral(R"(<span data-reason="%1" hidden>%2</span>)")
                        .arg(QString::number(i), spans(words.reasons[i]));
        return html + (answered ? "</p>" : "");
    }

    QString challenge(const SlideWords& words) const
    {
        QString html = text(words.task) + "<ul>";
        for (const auto& condition : words.conditions)
            html += "<li>" + condition.first.toHtmlEscaped() + "</li>";
        return html + R"(</ul><p class="hint">)" + qsay("To try it, open this page in Attention Lab.").toHtmlEscaped() +
               "</p>";
    }
};

} // namespace

QString mathHtml(const DrawingStyle& style, const QString& tex)
{
    QString rows;
    for (const QString& row : style.typeset(tex, 20)->mathml.split('\n', Qt::SkipEmptyParts))
        rows += "<mrow>" + row + "</mrow>";
    return (tex.startsWith("\\displaystyle") ? R"(<math displaystyle="true">)" : "<math>") + rows + "</math>";
}

QString platformText(const QString& text)
{
    // A word joiner keeps a user's \( or $$ from starting a formula.
    return text.toHtmlEscaped()
        .replace('{', "&#123;")
        .replace('}', "&#125;")
        .replace('\\', "\\&#8288;")
        .replace('$', "$&#8288;");
}

QString platformFormula(QString tex)
{
    static const QRegularExpression colours(R"(\\(plain|query|key|value|score|weight|context|parameter)(?=\{))");
    tex.remove(colours).replace("\\op{", "\\operatorname{");
    return "\\(" + tex.toHtmlEscaped().replace('{', "&#123;").replace('}', "&#125;") + "\\)";
}

QString platformHtml(const MarkedText& text)
{
    return HtmlWriter().text(text);
}

QString captionHtml(const Paragraph& caption, const DrawingStyle& style)
{
    return HtmlWriter{&style}.spans(caption);
}

QString textHtml(const MarkedText& text, const DrawingStyle& style)
{
    return HtmlWriter{&style}.text(text);
}

QString wordsHtml(const Page& page, const SlideWords& words, const DrawingStyle& style, const QString& heading)
{
    const HtmlWriter writer{&style, heading};
    QString html = words.coverTitle.isEmpty() ? "" : R"(<h1 dir="auto">)" + words.coverTitle.toHtmlEscaped() + "</h1>";
    html += writer.text(words.text);
    if (!words.question.empty())
        html += writer.quiz(words, page.quiz.within);
    if (!words.task.empty())
        html += writer.challenge(words);
    if (!html.isEmpty())
        html = R"(<div class="text">)" + html + "</div>";
    if (!words.picture.isNull()) // decoding and encoding again leaves nothing in it but base64
        html += QStringLiteral(R"(<img alt="%1" src="data:image/%2;base64,%3">)")
                    .arg(displayText(page.picture.alt, mostMarkdownCharacters).toHtmlEscaped(), formatOf(page.picture),
                         QByteArray::fromBase64(QByteArray::fromStdString(page.picture.data)).toBase64());
    return html;
}

} // namespace attnlab
