#include "core/base/number_text.h"
#include "core/files/zip_archive.h"
#include "ui/export/homework/questions.h"
#include "ui/export/web/web_words.h"

#include <QCryptographicHash>

// QTI 1.2, as Canvas reads it. A question takes one number, and every range that it names counts as right. So each
// blank is a group that draws one of its variants, and the known mistakes are listed in the feedback on a wrong answer.

namespace attnlab {
namespace {

QString material(const QString& html)
{
    return R"(<material><mattext texttype="text/html">)" + html.toHtmlEscaped() + "</mattext></material>";
}

QString itemFeedback(const QString& name, const QString& html)
{
    return QStringLiteral(R"(<itemfeedback ident="%1"><flow_mat>%2</flow_mat></itemfeedback>)")
        .arg(name, material(html));
}

QString feedbackWhen(const QString& condition, const QString& name)
{
    return QStringLiteral(
               R"(<respcondition continue="Yes"><conditionvar>%1</conditionvar><displayfeedback feedbacktype="Response" linkrefid="%2"/></respcondition>)")
        .arg(condition, name);
}

QString equalTo(const QString& text)
{
    return R"(<varequal respident="response1">)" + text.toHtmlEscaped() + "</varequal>";
}

/// A range and not an exact answer, which Canvas is reported to drop if it is 0.
QString rangeAround(double answer, double within)
{
    return QStringLiteral(R"(<vargte respident="response1">%1</vargte><varlte respident="response1">%2</varlte>)")
        .arg(platformNumber(answer - within), platformNumber(answer + within));
}

struct CanvasItem {
    QString id;
    QString title;
    QString type = "numerical_question";
    QString html;
    QString right;   ///< the condition
    QString ifWrong; ///< HTML
    QStringList choices;
    QStringList reasons;

    QString xml() const
    {
        QString labels;
        QString conditions;
        QString feedback = ifWrong.isEmpty() ? "" : itemFeedback("general_incorrect_fb", ifWrong);
        for (int i = 0; i < choices.size(); ++i) {
            const QString name = QString::number(i + 1);
            labels +=
                QStringLiteral(R"(<response_label ident="%1">%2</response_label>)").arg(name, material(choices[i]));
            conditions += reasons[i].isEmpty() ? "" : feedbackWhen(equalTo(name), name + "_fb");
            feedback += reasons[i].isEmpty() ? "" : itemFeedback(name + "_fb", reasons[i]);
        }
        const QString response =
            choices.empty()
                ? QStringLiteral(
                      R"(<response_str ident="response1" rcardinality="Single"><render_fib fibtype="%1"><response_label ident="answer1"/></render_fib></response_str>)")
                      .arg(type == "numerical_question" ? "Decimal" : "String")
                : R"(<response_lid ident="response1" rcardinality="Single"><render_choice>)" + labels +
                      "</render_choice></response_lid>";
        return exportTemplate("canvas_item.xml")
            .arg(id, title.toHtmlEscaped(), type, material(html) + response, conditions, right,
                 ifWrong.isEmpty() ? "" : feedbackWhen("<other/>", "general_incorrect_fb"), feedback);
    }
};

CanvasItem blankItem(const Homework& homework, int variant, const Blank& asked)
{
    CanvasItem item{
        .title = displayText(asked.name) + ", " + qsay("Variant {variant}", displayText(homework.names[variant])),
        .html = "<p>" + platformText(qsay("Work out the number at the question mark, to two decimals.")) + "</p>" +
                exerciseHtml(homework.worksheets[variant], homework.blanks[variant],
                             [&](const Blank& blank) { return QString(&blank == &asked ? "<b>?</b>" : "…"); }),
        .right = rangeAround(asked.answer, asked.within)};
    for (const auto& [mistake, value] : asked.wrong)
        item.ifWrong +=
            "<p>" +
            platformText(qsay("If you got {number}: {mistake}", numberText(value, 2), termOf(mistake).label())) +
            "</p>";
    return item;
}

} // namespace

std::string canvasZip(const Homework& homework)
{
    // Canvas takes a second import of an id as an update of the first.
    const QByteArray content = QByteArray::fromStdString(moodleXml(homework));
    const QString id = "attnlab_" + QCryptographicHash::hash(content, QCryptographicHash::Md5).toHex().left(12);
    std::vector<NamedBytes> files;
    QString items;
    QString resources;
    for (int at = 0; !homework.blanks.empty() && at < sizeOf(homework.blanks[0]); ++at) {
        const std::string& name = homework.blanks[0][at].name;
        QString group;
        for (int variant = 0; variant < sizeOf(homework.blanks); ++variant)
            if (const int own = indexOf(homework.blanks[variant], name, &Blank::name); own >= 0) {
                CanvasItem item = blankItem(homework, variant, homework.blanks[variant][own]);
                item.id = QStringLiteral("%1_%2_%3").arg(id).arg(at).arg(variant);
                group += item.xml();
            }
        items += exportTemplate("canvas_group.xml")
                     .arg(id + "_" + QString::number(at), displayText(name).toHtmlEscaped(), group);
    }
    for (const PaperQuiz& quiz : homework.quizzes) {
        const QuizQuestion question = questionOf(quiz);
        const QString name = id + "_quiz_" + QString::number(quiz.page);
        const QuizAnswer& answer = question.answer;
        if (!question.figure.isEmpty()) {
            files.push_back({(name + ".png").toStdString(), question.figure.toStdString()});
            resources +=
                QStringLiteral(
                    R"(<resource identifier="%1_png" type="webcontent" href="%1.png"><file href="%1.png"/></resource>)")
                    .arg(name);
        }
        items += CanvasItem{name,
                            question.name,
                            !question.choices.empty() ? "multiple_choice_question"
                            : answer.number           ? "numerical_question"
                                                      : "short_answer_question",
                            question.htmlWith("%24IMS-CC-FILEBASE%24/" + name + ".png"),
                            !question.choices.empty() ? equalTo(QString::number(answer.choice + 1))
                            : answer.number           ? rangeAround(*answer.number, question.within)
                                                      : equalTo(displayText(answer.text)),
                            question.feedback,
                            question.choices,
                            question.reasons}
                     .xml();
    }
    files.push_back({"imsmanifest.xml", exportTemplate("canvas_manifest.xml").arg(id, resources).toStdString()});
    files.push_back(
        {(id + "/" + id + ".xml").toStdString(),
         exportTemplate("canvas_quiz.xml").arg(id, homeworkTitle(homework).toHtmlEscaped(), items).toStdString()});
    return zipArchive(files);
}

} // namespace attnlab
