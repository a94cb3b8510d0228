#include "ui/figures/slide/worksheet_pages.h"

#include "ui/figures/text/text_flow.h"

#include <numeric>

namespace attnlab {
namespace {

QString worksheetTitle(const Worksheet& worksheet)
{
    return worksheet.title.empty() ? qsay("Attention by hand") : displayText(worksheet.title);
}

QString numberedSentence(const Worksheet& worksheet, int task)
{
    return QString::number(task + 1) + ".  " + displayText(worksheet.tasks[task].sentence);
}

/// A task's result on one line: its last table, with semicolons between the rows.
QString resultText(const WorksheetTask& task)
{
    const auto rowText = [](const std::vector<std::string>& row) { return listed(row, "  "); };
    return displayText(listed(collect(task.tables.back().cells, rowText), ";  "), 4000);
}

/// The widest tolerance of a task's result in any variant, if it has numbers.
QString toleranceText(const WorksheetTask& task, const std::vector<std::vector<Blank>>& blanks)
{
    double within = 0;
    for (const std::vector<Blank>& ofVariant : blanks)
        for (const Blank& blank : ofVariant)
            if (blank.table->block == task.tables.back().block)
                within = std::max(within, blank.within);
    return within > 0 ? " (±" + displayNumber(within, 2) + ")" : QString();
}

/// One row of the table for marking, whose texts wrap within their columns. Returns its height.
double addMarkingRow(Picture& row, const QStringList& texts, const std::vector<double>& widths, Face face)
{
    constexpr double pixels = 9;
    double x = 0;
    double height = 0;
    for (int col = 0; col < texts.size(); x += widths[col++]) {
        const QStringList lines = row.style.wrapped(texts[col], widths[col] - 8, pixels);
        for (int i = 0; i < lines.size(); ++i)
            row.text({}, {x, 3 + 12.0 * i, widths[col], 12}, lines[i], pixels, row.style.ink, Qt::AlignLeft, face);
        height = std::max(height, 6 + 12.0 * sizeOf(lines));
    }
    row.line({}, {0, height}, {printWidth, height}, row.style.ghost, 0.5);
    return height;
}

/// Numbered paragraphs from the origin down. Returns their bottom.
double addNumbered(Picture& picture, const QString& number, const MarkedText& text, double left, double top)
{
    picture.text({}, {left, top, 22, flowLeading * printEm}, number, printEm, picture.style.ink, Qt::AlignLeft,
                 Face::Bold);
    return addParagraphs(picture, {}, text, {left + 22, top, printWidth - left - 22, 1}, printEm, picture.style.ink) +
           5;
}

/// Side by side if all are short. Returns their bottom.
double addChoices(Picture& picture, const std::vector<MarkedText>& choices, double top)
{
    const double column = (printWidth - 22) / std::max(sizeOf(choices), 4);
    const bool inOneLine = std::ranges::all_of(choices, [&](const MarkedText& choice) {
        return picture.style.textWidth(plainText(choice), printEm) < column - 40;
    });
    double bottom = top;
    for (int i = 0; i < sizeOf(choices); ++i)
        bottom = std::max(bottom, addNumbered(picture, displayText(choiceLetter(i)), choices[i],
                                              inOneLine ? 22 + i * column : 22, inOneLine ? top : bottom));
    return bottom;
}

QString quizzesTitle(const QString& title)
{
    return title.isEmpty() ? qsay("Questions") : title;
}

void addExercise(Typesetter& paper, const Worksheet& worksheet)
{
    paper.skip(8);
    paper.words(qsay("Given"), Face::Bold);
    paper.tables(worksheet.given, false);
    for (int i = 0; i < sizeOf(worksheet.tasks); ++i) {
        const WorksheetTask& task = worksheet.tasks[i];
        paper.skip(8);
        paper.task(numberedSentence(worksheet, i), task.formulas,
                   task.tables.empty() ? 0 : 30 + paper.heightOf(task.tables[0], task.blank));
        if (!task.conventions.empty())
            paper.words(displayText(task.conventions, 4000));
        paper.tables(task.tables, task.blank);
    }
}

/// A heading stays on one page with the first quiz.
void addQuizzes(Typesetter& paper, const DrawingStyle& style, const std::vector<PaperQuiz>& quizzes, bool headed)
{
    for (int i = 0; const PaperQuiz& quiz : quizzes) {
        const SlideWords& words = quiz.asked.words;
        MarkedText question = words.text;
        question.insert(question.end(), words.question.begin(), words.question.end());
        Picture picture{style};
        double y = 10;
        if (headed && i == 0)
            y = picture
                    .text({}, {0, y, printWidth, 17}, qsay("Questions"), printEm, style.ink, Qt::AlignLeft, Face::Bold)
                    .rect.bottom() +
                8;
        y = addNumbered(picture, QString::number(++i) + ".", question, 0, y);
        if (!words.picture.isNull()) {
            const QSizeF size = QSizeF(words.picture.size()).scaled(printWidth - 22, 150, Qt::KeepAspectRatio);
            y = picture.image({}, {QPointF(22, y), size}, words.picture, Mark::Shape::Photo).rect.bottom() + 8;
        }
        if (quiz.asked.hasScene) {
            const FigureKind& kind = *SlideLayout(style, quiz.asked, *quiz.moment, {1280, 720}).parts[0].kind;
            const QSizeF room(printWidth, 330);
            picture.place(quiz.result ? experimentFigure(style, *quiz.result, room)
                                      : partFigure(kind)(style, *quiz.moment, room),
                          {0, y});
            y += 338;
        }
        y = addChoices(picture, words.choices, y);
        picture.text({}, {22, y + 6, 300, 17}, qsay("Answer: {answer}", QString(14, '_')), printEm, style.ink,
                     Qt::AlignLeft);
        within(say("page {page}", quiz.page + 1), [&] { paper.block(picture, y + 26); });
    }
}

} // namespace

std::vector<Picture> markingPages(const DrawingStyle& style, const std::vector<Worksheet>& variants,
                                  const std::vector<std::vector<Blank>>& blanks, const std::vector<std::string>& names)
{
    QStringList heading{qsay("variant")};
    std::vector<QStringList> rows;
    for (const Worksheet& worksheet : variants) {
        QStringList& row = rows.emplace_back(displayText(names[rows.size()]));
        for (int i = 0; i < sizeOf(worksheet.tasks); ++i)
            if (const WorksheetTask& task = worksheet.tasks[i]; task.blank && !task.tables.empty()) {
                row << resultText(task);
                if (rows.size() == 1)
                    heading << QString::number(i + 1) + ". " + displayText(task.stage) + toleranceText(task, blanks);
            }
    }
    // Each column gets its heading's width, and a share of the rest by the length of its numbers.
    std::vector<double> widths =
        collect(heading, [&](const QString& name) { return style.textWidth(name, 9, Face::Bold) + 10; });
    std::vector<double> wanted(widths.size(), 1);
    for (const QStringList& row : rows)
        for (int col = 0; col < row.size(); ++col)
            wanted[col] = std::max(wanted[col], style.textWidth(row[col].simplified(), 9) + 10 - widths[col]);
    const double share =
        (printWidth - std::reduce(widths.begin(), widths.end())) / std::reduce(wanted.begin(), wanted.end());
    std::ranges::transform(widths, wanted, widths.begin(),
                           [share](double own, double more) { return own + share * more; });

    Typesetter paper(style, qsay("For marking: {title}", worksheetTitle(variants.front())), {});
    Picture head{style};
    const double headHeight = addMarkingRow(head, heading, widths, Face::Bold);
    for (const QStringList& texts : rows) {
        Picture row{style};
        const double height = addMarkingRow(row, texts, widths, Face::Sans);
        const bool headed = &texts == &rows.front() || !paper.hasRoomFor(height);
        Picture both = headed ? head : Picture{style};
        both.place(row, {0, headed ? headHeight : 0});
        paper.block(both, height + (headed ? headHeight : 0));
    }
    return std::move(paper.pages);
}

std::vector<Picture> quizAnswerPages(const DrawingStyle& style, const QString& title,
                                     const std::vector<PaperQuiz>& quizzes)
{
    if (quizzes.empty())
        return {};
    Typesetter paper(style, qsay("Answers: {title}", quizzesTitle(title)), {});
    for (int i = 0; const PaperQuiz& quiz : quizzes) {
        const SlideWords& words = quiz.answered.words;
        const int choice = words.answer.choice;
        MarkedText text{{{{displayText(choice >= 0 ? choiceLetter(choice) : words.answer.text), Face::Bold}}}};
        if (choice >= 0)
            text.insert(text.end(), words.choices[choice].begin(), words.choices[choice].end());
        text.push_back(quiz.answered.caption);
        Picture picture{style};
        const double height = addNumbered(picture, QString::number(++i) + ".", text, 0, 8);
        within(say("page {page}", quiz.page + 1), [&] { paper.block(picture, height); });
    }
    return std::move(paper.pages);
}

std::vector<Picture> exercisePages(const DrawingStyle& style, const QString& title, const Worksheet* worksheet,
                                   const std::vector<PaperQuiz>& quizzes, const QString& label)
{
    Typesetter paper(style, worksheet != nullptr ? worksheetTitle(*worksheet) : quizzesTitle(title), label);
    paper.skip(6);
    paper.words(qsay("Name: {name}", QString(30, '_')) +
                (worksheet != nullptr ? "        " + qsay("Fill in the empty boxes, to two decimals.") : ""));
    if (worksheet != nullptr)
        addExercise(paper, *worksheet);
    addQuizzes(paper, style, quizzes, worksheet != nullptr);
    return std::move(paper.pages);
}

std::vector<Picture> answerPages(const DrawingStyle& style, const Worksheet& worksheet, const QString& label)
{
    Typesetter paper(style, qsay("Answers: {title}", worksheetTitle(worksheet)), label);
    paper.words(qsay("Only the printed numbers are rounded, so your last decimal may differ."));
    for (int i = 0; i < sizeOf(worksheet.tasks); ++i) {
        paper.skip(8);
        paper.words(numberedSentence(worksheet, i), Face::Bold, 40);
        paper.formulas(worksheet.tasks[i].working, 10);
        paper.tables(worksheet.tasks[i].tables, false);
    }
    return std::move(paper.pages);
}

} // namespace attnlab
