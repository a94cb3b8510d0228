#pragma once

#include "ui/export/homework/worksheet_file.h"

// Homework for a machine to mark, and what the files for Moodle and for Canvas share.

namespace attnlab {

QString homeworkTitle(const Homework& homework);

/// With four decimals at most, a point and a hyphen, as the platforms read numbers.
QString platformNumber(double value);
/// A worksheet in HTML, with what `fill` gives in each blank.
QString exerciseHtml(const Worksheet& worksheet, const std::vector<Blank>& blanks,
                     const std::function<QString(const Blank&)>& fill);

struct QuizQuestion {
    QString name;
    QString html;
    QByteArray figure; ///< a PNG file, if it has a scene or a picture
    QString alt;
    QStringList choices; ///< HTML, as are the rest
    QStringList reasons;
    QString feedback;
    QuizAnswer answer;
    double within = 0;

    /// With its figure, which lies at this address.
    QString htmlWith(const QString& address) const;
};
QuizQuestion questionOf(const PaperQuiz& quiz);

std::string moodleXml(const Homework& homework);
std::string canvasZip(const Homework& homework);
/// By the path's suffix: Moodle XML, QTI 1.2 in a zip for Canvas, or the answers as CSV or JSON. Refuses any other.
Work<std::string> questionFile(WorksheetRequest request, Environment environment, QString path);

} // namespace attnlab
