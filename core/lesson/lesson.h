#pragma once

#include "core/scene/comparison.h"

#include <limits>

namespace attnlab {

/// A playhead by name, so that it keeps its meaning when an edit adds a stage.
struct Bookmark {
    static constexpr int start = -1;
    static constexpr int end = std::numeric_limits<int>::max();

    int step = start;  ///< among the walk's steps, from 0
    std::string stage; ///< if empty or unknown, the step's last
    int skip = 0;      ///< earlier stages of the same name in that step

    bool operator==(const Bookmark&) const = default;
};

Bookmark bookmarkAt(const Walk& walk, int position);
int bookmarkedPosition(const Walk& walk, const Bookmark& bookmark);

/// Something live that a page shows in place of its views.
enum class Experiment { None, Train, Race, Scaling };
/// In the order of Experiment.
inline const std::vector<std::string> experimentNames{"none", "train", "race", "scaling"};

struct Page {
    std::string title;
    std::string caption; ///< with fields, as in caption.h
    std::string notes;
    std::vector<std::string> claims; ///< what must hold for the caption to be true

    Scene scene;
    std::optional<Scene> pinned; ///< A, for a comparison
    bool allScores = false;

    Bookmark from;
    std::optional<Bookmark> to; ///< by default the end of the step that it starts in
    bool matrices = false;      ///< the scene's second walk
    std::string site;
    std::string view = "steps+heatmap";
    bool scores = false; ///< in the heatmap
    std::string sort;    ///< the order of the heads in the overview
    Experiment experiment = Experiment::None;
    OwnKeys ownKeys;

    /// The first and last position that the page runs through.
    std::pair<int, int> range(const Walk& walk) const;
    /// Names a site, step or stage of the page that the trace lacks; otherwise empty.
    std::string problemIn(const Trace& trace, const Walk& walk) const;
    CompareWith compareWith() const;
    bool operator==(const Page&) const = default;
};

struct Lesson {
    std::string title;
    std::vector<Page> pages;
    OwnKeys ownKeys;

    /// "2. Scores", for lists.
    std::string pageName(int i) const
    {
        return std::to_string(i + 1) + ". " + (pages[i].title.empty() ? pages[i].scene.title : pages[i].title);
    }
    /// Those of every page, pinned ones too.
    std::vector<Scene*> scenes();
    bool operator==(const Lesson&) const = default;
};

} // namespace attnlab
