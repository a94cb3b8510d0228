#pragma once

#include "core/lesson/view.h"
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
int bookmarkedPosition(const Walk& walk, const Bookmark& bookmark, const std::string& site = {});

/// Such as "1 score" or "0 attention/norm 1": the step, the stage, and any earlier ones of that name. Or "start".
std::string stageKey(const Walk& walk, int position);

/// Something live that a page shows in place of its views.
enum class Experiment { None, Train, Race, Scaling, Copying, Language };
/// In the order of Experiment.
inline const std::vector<std::string> experimentNames{"none", "train", "race", "scaling", "copying", "language"};

/// A question whose answer stays hidden until the next key press. Its texts may have fields.
struct Quiz {
    static constexpr int mostChoices = 8;

    std::string question;             ///< Markdown; without one there is no quiz
    std::vector<std::string> choices; ///< Markdown; without any, the answer is typed
    std::string answer;               ///< a number, a word, a choice or its letter, or a field that gives one
    double within = 0.01;             ///< how far a typed number may be off
    std::vector<std::string> reasons; ///< for each choice, what to tell one who takes it

    bool operator==(const Quiz&) const = default;
};

/// The class edits the scene until every claim holds.
struct Challenge {
    std::string task; ///< Markdown; without one there is no challenge
    std::vector<std::string> until;

    bool operator==(const Challenge&) const = default;
};

struct Illustration {
    std::string data; ///< a PNG or JPEG file in base64; empty if there is none
    std::string alt;  ///< what it shows, for those who cannot see it

    bool operator==(const Illustration&) const = default;
};

struct Page {
    std::string title;
    std::string caption; ///< with fields, as in caption.h
    std::string notes;
    std::vector<std::string> claims; ///< what must hold for the caption to be true

    Scene scene;                 ///< left empty on a page of words alone
    std::optional<Scene> pinned; ///< A, for a comparison
    bool allScores = false;

    Bookmark from;
    std::optional<Bookmark> to;                       ///< by default the end of the step that it starts in
    std::optional<Bookmark> keyStage;                 ///< the one that stands for the page; by default its last
    std::map<std::string, std::string> stageCaptions; ///< in place of the caption at single stages, by stageKey
    bool ownSentences = false; ///< the caption waits for the key stage, and the others have their own sentences
    bool matrices = false;     ///< the scene's second walk
    std::string site;
    View view{FigureId::Steps, FigureId::Heatmap};
    bool scores = false;    ///< in the heatmap
    std::string sort;       ///< the order of the heads in the overview, as HeadSort::parse reads it
    std::string thumbnails; ///< their scale
    Experiment experiment = Experiment::None;
    std::string shared; ///< pages with the same name here have one scene, of which each holds a copy
    std::string markdown;
    bool cover = false; ///< a title page
    Illustration picture;
    Quiz quiz;
    Challenge challenge;
    std::string explanation; ///< Markdown, for readers of the book
    bool worksheet = false;  ///< its stages are the lesson's exercise; without a scene, the quizzes alone are
    OwnKeys ownKeys;

    bool hasScene() const { return scene != Scene(); }
    bool hasQuiz() const { return !quiz.question.empty(); }
    bool hasChallenge() const { return !challenge.task.empty(); }
    /// Whether it only stands for a scene with a playhead, as in a link or in an exported scene.
    bool isBareScene() const;
    /// Takes another page's scene, comparison and figures, and keeps its own words and range.
    void takeView(const Page& other);
    /// The way through the trace that it takes.
    int walkIn(const Trace& trace) const;
    /// The first and last position that the page runs through.
    std::pair<int, int> range(const Walk& walk) const;
    Playhead end(const Walk& walk) const { return playheadAt(walk, range(walk).second); }
    int keyPosition(const Walk& walk) const;
    /// Nothing where the stage's own sentence stands in its place.
    std::optional<std::string> captionAt(const Walk& walk, int position) const;
    /// Names a site, step or stage of the page that the trace lacks; otherwise empty.
    std::string problemIn(const Trace& trace, const Walk& walk) const;
    CompareWith compareWith() const;
    bool operator==(const Page&) const = default;
};

struct Lesson {
    std::string title;
    std::vector<Page> pages;
    OwnKeys ownKeys;
    std::string language; ///< such as "de", which its figures then follow

    /// "2. Scores", for lists.
    std::string pageName(int i) const;
    /// Every text that its author wrote for others to read.
    std::vector<std::string*> texts();
    /// Those of every page, pinned ones too.
    std::vector<Scene*> scenes();
    /// Gives a page's scene to those that share it.
    void spreadScene(int from);
    /// From now on a page has the scene of another.
    void shareScene(int page, int with);
    /// Before it goes into a file: see noteOwnModel.
    void noteOwnModels(const Environment& environment);
    /// What leaves in a picture, a link, a web page or a deck: the lesson without the user's own keys, their folders
    /// and, unless `withNotes`, the speaker's notes.
    Lesson published(bool withNotes) const;
    bool operator==(const Lesson&) const = default;
};

} // namespace attnlab
