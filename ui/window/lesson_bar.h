#pragma once

#include "ui/document/lecture.h"

#include <QFrame>

namespace attnlab {

/// The open lesson's pages, and buttons for its actions. Hidden while there is no lesson.
class LessonBar : public QFrame {
public:
    LessonBar(Lecture& lecture, const QList<QAction*>& actions);
};

} // namespace attnlab
