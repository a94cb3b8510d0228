#pragma once

#include "ui/window/panes/scene_files.h"

namespace attnlab {

/// Something that the home view can open or do.
struct HomeEntry {
    QString title;
    QString detail;
    QString words; ///< that find it, beside those of the title and the detail
    std::function<void()> open;
    QString cover;                      ///< the lesson whose picture stands for it
    std::shared_ptr<const Scene> scene; ///< or the example whose heatmap does
    QString text;                       ///< of a page, whose stray words count least
    bool ticked = false;                ///< a lesson that was taken to its end
};

struct HomeShelf {
    QString tab;
    QString heading; ///< only a course has one
    std::vector<HomeEntry> entries;
    QString detail; ///< of a course: who it is for, and how long it takes
};

/// The courses, examples, models and recent files.
std::vector<HomeShelf> homeShelves(Panes& panes, SceneFiles& files);

/// It leads to where the student left off, if they have begun a course.
std::optional<HomeEntry> continueEntry(SceneFiles& files);

/// Those, and every demonstration, page and command. Of two that match alike, the earlier is the likelier.
std::vector<HomeEntry> searchableEntries(Panes& panes, SceneFiles& files, QMenu& menu);

/// The entries that have every word of the search, best first. Endings and slips are forgiven.
std::vector<HomeEntry> matchingEntries(const std::vector<HomeEntry>& entries, const QString& search);

/// A list with a card for each entry, in a dialog of this width. The examples' pictures come one after another.
QListWidget* cardList(const HomeShelf& shelf, const Environment& environment, int width, double em);

/// `buttons` stand beside the tabs.
void showHome(Panes& panes, SceneFiles& files, QMenu& menu, const QList<QAction*>& buttons, const QString& tab);

} // namespace attnlab
