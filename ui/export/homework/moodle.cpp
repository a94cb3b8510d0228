#include "ui/export/homework/questions.h"
#include "ui/export/web/web_words.h"

#include <QRegularExpression>
#include <QXmlStreamWriter>

// Moodle XML, as its question/format/xml and question/type/multianswer read it.

namespace attnlab {
namespace {

/// Such as {1:NUMERICAL:=0.66:0.01~%0%0.81:0.01#feedback}
QString clozeBlank(const Blank& blank)
{
    static const QRegularExpression special(R"([}#~/"\\])");
    const QString within = ":" + platformNumber(blank.within);
    QString code = "{1:NUMERICAL:=" + platformNumber(blank.answer) + within;
    for (const auto& [mistake, value] : blank.wrong)
        code += "~%0%" + platformNumber(value) + within + "#" +
                displayText(termOf(mistake).label()).toHtmlEscaped().replace(special, "\\\\0");
    return code + "}";
}

class MoodleWriter {
public:
    explicit MoodleWriter(QByteArray* bytes) : m_xml(bytes)
    {
        m_xml.setAutoFormatting(true);
        m_xml.writeStartDocument();
        m_xml.writeStartElement("quiz");
    }
    void finish() { m_xml.writeEndDocument(); }

    /// A slash parts categories, unless it is doubled.
    void category(QString name)
    {
        startQuestion("category");
        text("category", "$course$/top/" + name.replace('/', "//"));
        m_xml.writeEndElement();
    }

    void cloze(const QString& name, const QString& html)
    {
        startQuestion("cloze");
        text("name", name);
        text("questiontext", html, "html");
        m_xml.writeEndElement();
    }

    void quiz(const QuizQuestion& question)
    {
        const bool typed = question.choices.empty();
        startQuestion(!typed ? "multichoice" : question.answer.number ? "numerical" : "shortanswer");
        text("name", question.name);
        start("questiontext", question.htmlWith("@@PLUGINFILE@@/figure.png"), "html");
        if (!question.figure.isEmpty()) {
            m_xml.writeStartElement("file");
            m_xml.writeAttribute("name", "figure.png");
            m_xml.writeAttribute("path", "/");
            m_xml.writeAttribute("encoding", "base64");
            m_xml.writeCharacters(question.figure.toBase64());
            m_xml.writeEndElement();
        }
        m_xml.writeEndElement();
        text("generalfeedback", question.feedback, "html");
        if (typed) {
            start("answer",
                  question.answer.number ? platformNumber(*question.answer.number)
                                         : displayText(question.answer.text).replace('*', "\\*"),
                  {}, "100");
            if (question.answer.number)
                m_xml.writeTextElement("tolerance", platformNumber(question.within));
            m_xml.writeEndElement();
        } else {
            m_xml.writeTextElement("single", "true");
        }
        for (int i = 0; i < question.choices.size(); ++i) {
            start("answer", question.choices[i], "html", i == question.answer.choice ? "100" : "0");
            text("feedback", question.reasons[i], "html");
            m_xml.writeEndElement();
        }
        m_xml.writeEndElement();
    }

private:
    void startQuestion(const QString& type)
    {
        m_xml.writeStartElement("question");
        m_xml.writeAttribute("type", type);
    }

    void start(const QString& tag, const QString& content, const QString& format, const QString& fraction = {})
    {
        m_xml.writeStartElement(tag);
        for (const auto& [name, value] : {std::pair("format", format), std::pair("fraction", fraction)})
            if (!value.isEmpty())
                m_xml.writeAttribute(name, value);
        m_xml.writeTextElement("text", content);
    }

    void text(const QString& tag, const QString& content, const QString& format = {})
    {
        start(tag, content, format);
        m_xml.writeEndElement();
    }

    QXmlStreamWriter m_xml;
};

} // namespace

std::string moodleXml(const Homework& homework)
{
    QByteArray bytes;
    MoodleWriter writer(&bytes);
    // The variants have a category to themselves, from which a quiz draws one at random.
    if (!homework.blanks.empty())
        writer.category(homeworkTitle(homework));
    for (int i = 0; i < sizeOf(homework.blanks); ++i)
        writer.cloze(qsay("Variant {variant}", displayText(homework.names[i])),
                     "<p>" + platformText(qsay("Fill in the empty boxes, to two decimals.")) + "</p>" +
                         exerciseHtml(homework.worksheets[i], homework.blanks[i], clozeBlank));
    if (!homework.quizzes.empty())
        writer.category(qsay("{title}: quizzes", homeworkTitle(homework)));
    for (const PaperQuiz& quiz : homework.quizzes)
        writer.quiz(questionOf(quiz));
    writer.finish();
    return bytes.toStdString();
}

} // namespace attnlab
