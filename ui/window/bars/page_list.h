#pragma once

#include "core/lesson/lesson.h"
#include "ui/document/job.h"

#include <QListWidget>

namespace attnlab {

/// Pages with pictures of their slides, which are drawn one after another while the list is on screen.
class PageList : public QListWidget {
public:
    /// A picture is this many lines of text high.
    PageList(Environment environment, double lines);

    void showPages(std::vector<Page> pages, const QStringList& names);
    void showLesson(const Lesson& lesson);
    /// In rows and columns, with the names underneath.
    void showAsGrid();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void drawNext();

    Environment m_environment;
    double m_lines;
    std::vector<Page> m_pages;
    std::vector<QIcon> m_pictures; ///< null until it is drawn
    Job m_job;
};

/// Offers pictures of the page with each of these views.
void askForView(QWidget* parent, const Environment& environment, const Page& page, const std::vector<View>& views,
                const std::function<void(const View&)>& chosen);

/// Offers the pages of any bundled lesson, or of a file.
void askForPages(QWidget* parent, const Environment& environment, const std::function<void(std::vector<Page>)>& chosen);

} // namespace attnlab
