#pragma once

#include "ui/document/lecture.h"

#include <QFrame>

class QLabel;
class QLineEdit;
class QListWidget;
class QPlainTextEdit;
class QToolButton;

namespace attnlab {

/// Edits the open lesson: the order of its pages, and each page's words and range.
class LessonPanel : public QFrame {
public:
    LessonPanel(Lecture& lecture, const std::function<void()>& save);

private:
    QPlainTextEdit* pageText(const QString& name, std::string Page::*member);
    void refresh();

    Lecture& m_lecture;
    QLineEdit* m_title;
    QListWidget* m_pages;
    QLineEdit* m_pageTitle;
    QPlainTextEdit* m_caption;
    QPlainTextEdit* m_notes;
    QLabel* m_range;
    QToolButton* m_undo;
    std::vector<QWidget*> m_needPage;
};

} // namespace attnlab
