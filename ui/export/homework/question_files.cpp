#include "core/files/csv.h"
#include "core/formats/json_node.h"
#include "ui/export/homework/questions.h"
#include "ui/export/web/web_words.h"

#include <QBuffer>
#include <QFileInfo>

namespace attnlab {
namespace {

QString labelHtml(const std::string& text)
{
    return platformText(displayText(text));
}

QString worksheetTableHtml(const WorksheetTable& table, const std::function<QString(int row, int col)>& cellAt)
{
    const QString style = R"( style="padding:2px 10px;text-align:right")";
    const auto header = [&](const char* scope, const std::string& label) {
        return "<th scope=\"" + QString(scope) + "\"" + style + ">" + labelHtml(label) + "</th>";
    };
    QString html = "<p>" + labelHtml(table.caption) +
                   (table.symbol.empty() ? "" : " " + platformFormula(QString::fromStdString(table.symbol))) +
                   R"(</p><table border="1">)";
    if (!table.colLabels.empty())
        html += QString("<tr>") + (table.rowLabels.empty() ? "" : "<td></td>");
    for (const std::string& label : table.colLabels)
        html += header("col", label) + (&label == &table.colLabels.back() ? "</tr>" : "");
    for (int row = 0; row < sizeOf(table.cells); ++row) {
        html += "<tr>" + (row < sizeOf(table.rowLabels) ? header("row", table.rowLabels[row]) : "");
        for (int col = 0; col < sizeOf(table.cells[row]); ++col)
            html += "<td" + style + ">" + cellAt(row, col) + "</td>";
        html += "</tr>";
    }
    return html + "</table>\n";
}

std::string answersCsv(const Homework& homework)
{
    std::string text = "variant,blank,answer,within\n";
    for (int i = 0; i < sizeOf(homework.blanks); ++i)
        for (const Blank& blank : homework.blanks[i])
            text += fmt::format("{},{},{},{}\n", csvTextField(homework.names[i]), csvTextField(blank.name),
                                blank.answer + 0.0, blank.within);
    return text;
}

std::string answersJson(const Homework& homework)
{
    Json variants = Json::array();
    for (int i = 0; i < sizeOf(homework.blanks); ++i) {
        Json answers = Json::array();
        for (const Blank& blank : homework.blanks[i]) {
            answers.push_back({{"blank", blank.name},
                               {"answer", blank.answer},
                               {"within", blank.within},
                               {"mistakes", Json::object()}});
            for (const auto& [mistake, value] : blank.wrong)
                answers.back()["mistakes"][termOf(mistake).name] = value;
        }
        const Lesson alone{{}, {{.scene = homework.scenes[i]}}};
        variants.push_back({{"name", homework.names[i]},
                            {"scene", sceneJson(alone.published(false).pages[0].scene)},
                            {"answers", answers}});
    }
    return readableJson(variants);
}

} // namespace

QString homeworkTitle(const Homework& homework)
{
    const QString own = homework.worksheets.empty() ? homework.title : displayText(homework.worksheets[0].title);
    return own.isEmpty() ? qsay("Attention by hand") : own;
}

QString platformNumber(double value)
{
    return QString::number(std::round(value * 1e4) / 1e4 + 0.0, 'f', QLocale::FloatingPointShortest);
}

QString exerciseHtml(const Worksheet& worksheet, const std::vector<Blank>& blanks,
                     const std::function<QString(const Blank&)>& fill)
{
    const auto tablesHtml = [&](const std::vector<WorksheetTable>& tables) {
        QString html;
        for (const WorksheetTable& table : tables)
            html += worksheetTableHtml(table, [&](int row, int col) {
                const int at = indexOf(blanks, true, [&](const Blank& each) {
                    return each.table == &table && each.row == row && each.col == col;
                });
                return at >= 0 ? fill(blanks[at]) : labelHtml(table.cells[row][col]);
            });
        return html;
    };
    QString html = "<h4>" + platformText(qsay("Given")) + "</h4>" + tablesHtml(worksheet.given);
    for (int number = 0; const WorksheetTask& task : worksheet.tasks) {
        html += "<h4>" + QString::number(++number) + ". " + labelHtml(task.sentence) + "</h4>";
        if (!task.conventions.empty())
            html += "<p>" + labelHtml(task.conventions) + "</p>";
        for (const std::string& formula : task.formulas)
            html += "<p>" + platformFormula(QString::fromStdString(formula)) + "</p>";
        html += tablesHtml(task.tables);
    }
    return html;
}

QString QuizQuestion::htmlWith(const QString& address) const
{
    return html +
           (figure.isEmpty()
                ? ""
                : QStringLiteral(R"(<p><img src="%1" alt="%2" width="700"></p>)").arg(address, platformText(alt)));
}

QuizQuestion questionOf(const PaperQuiz& quiz)
{
    const SlideWords& words = quiz.answered.words;
    QuizQuestion question{.name = QString::number(quiz.page + 1) + ". " + quiz.asked.title,
                          .html = platformHtml(quiz.asked.words.text) + platformHtml(words.question),
                          .feedback = platformHtml({quiz.answered.caption}),
                          .answer = words.answer,
                          .within = quiz.within};
    for (int i = 0; i < sizeOf(words.choices); ++i) {
        question.choices << platformHtml(words.choices[i]);
        question.reasons << (i < sizeOf(words.reasons) && !words.reasons[i].spans.empty()
                                 ? platformHtml({words.reasons[i]})
                                 : "");
    }
    QImage image = words.picture;
    if (quiz.asked.hasScene) {
        const Frame frame{.moment = quiz.moment, .slide = Slide{.view = quiz.asked.view}, .result = quiz.result};
        image = renderImage(frame, {.size = slideDesign}, slideDesign);
        question.alt = describeFigures(frame);
    }
    if (QBuffer file(&question.figure); !image.isNull())
        image.save(&file, "png");
    return question;
}

Work<std::string> questionFile(WorksheetRequest request, Environment environment, QString path)
{
    const std::map<QString, std::string (*)(const Homework&)> writers{
        {"xml", moodleXml}, {"zip", canvasZip}, {"csv", answersCsv}, {"json", answersJson}};
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (!writers.contains(suffix))
        refuse("{name}: a worksheet’s name must end in .pdf, .xml, .zip, .csv or .json", path.toStdString());
    const Homework homework = co_await homeworkOf(std::move(request), environment);
    if (homework.scenes.empty() && (suffix == "csv" || suffix == "json"))
        refuse("this lesson has no scene that is small enough to work by hand, and so no variants");
    co_return writers.at(suffix)(homework);
}

} // namespace attnlab
