#pragma once

#include "ui/document/player.h"
#include "ui/figures/slide/slide.h"

namespace attnlab {

/// The open lesson and the page that is shown. Edits of a page's scene are live: they stay with the page while the
/// lesson is open, and join the lesson only when they are kept.
class Lecture : public QObject {
    Q_OBJECT

public:
    static constexpr int noPage = -1;

    explicit Lecture(Player& player);

    /// Asked before a page takes the place of a scene that is not one. It calls `leave`, now or later, if it may.
    std::function<void(const std::function<void()>& leave)> askToLeaveScene = [](const auto& leave) { leave(); };
    /// The figures of the slide until a page or the user chooses them.
    std::function<View()> defaultView = [] { return Page().view; };

    Player& player() const { return m_player; }
    bool hasLesson() const { return !m_lesson.pages.empty(); }
    const Lesson& lesson() const { return m_lesson; }
    const OwnFile& file() const { return m_file; }
    bool isModified() const { return m_modified; }
    /// noPage while another scene is open, from which a page can be added.
    int pageIndex() const { return m_index; }
    const Page* page() const { return m_index == noPage ? nullptr : &m_lesson.pages[m_index]; }
    /// On any page.
    bool hasLiveEdits() const;
    Lesson withLiveEdits() const;
    void keepLiveEdits();

    /// `live` is the lesson with live edits.
    void open(Lesson lesson, const OwnFile& file = {}, int index = 0, const Lesson& live = {});
    void markUnsaved();
    /// The scene that is shown stays open.
    void close();
    /// Throws Error, and keeps the old file, if it cannot be written.
    void save(const QString& path);

    void turnTo(int index, bool atEnd = false);
    void turn(int direction) { turnTo(m_index == noPage ? m_lastIndex : m_index + direction); }
    /// One stage on or back, and past the page's range to the next or previous page. False at the lesson's ends.
    bool advance(int direction);
    /// Back to the page's own scene, playhead and view. Undo brings the edits back.
    void resetPage();
    /// Shows the answer of the page's quiz, with the scene at the end of its range, or hides it again.
    void setQuizState(const QuizState& state);
    const QuizState& quizState() const { return m_quiz; }
    bool quizIsOpen() const { return page() != nullptr && page()->hasQuiz() && !m_quiz.answered; }

    View view() const { return m_view.empty() ? defaultView() : m_view; }
    void setView(const View& view);
    Slide slide() const { return slideAt(*m_player.moment(), m_quiz); }
    /// What the next key press shows, unless that turns the page.
    std::optional<std::pair<MomentPtr, Slide>> comingStage() const;

    /// What is on screen, as a page without words.
    Page currentView() const;
    /// Opens the scene of a page that is in no lesson, and looks at it as the page does.
    void openView(const Page& view, const OwnFile& file = {});
    /// Takes a view's scene as a live edit of the page, and looks at it as the view does.
    void resumeView(const Page& view);

    /// After the current page; it starts a lesson if there is none.
    void addPage();
    /// Likewise, pages from elsewhere or without a scene. None shares its scene.
    void addPages(const std::vector<Page>& pages);
    /// The page takes the scene of another, and edits of it show on both. With noPage it gets a copy of its own.
    void shareSceneWith(int other);
    /// The page takes the scene, comparison and figures that are on screen.
    void updatePage();
    void movePage(int places);
    /// The last page stays.
    void removePage();
    /// For its words and its range. Edits in a row from one `field` are one step of undo.
    void editPage(const std::function<void(Page&)>& change, const QObject* field = nullptr);
    void setTitle(const std::string& title);

    /// One history for the lesson and its live edits. A scene that is no page has its own, which comes first.
    /// A name is empty if there is nothing to undo or redo.
    QString undoName() const;
    QString redoName() const;
    void undo();
    void redo();

signals:
    /// The lesson, the page or the view is new.
    void changed();

private:
    /// The lesson on the other side of a step.
    struct Snapshot {
        QString step;
        std::shared_ptr<const Lesson> lesson;
        std::vector<int> ids;
        std::map<std::string, Scene> live;
        int index = 0;       ///< the page that was shown
        int indexAcross = 0; ///< and the one that is shown on this side
    };
    /// Edits in a row from one field, or of one gesture, are one step.
    using Run = std::pair<const QObject*, int>;

    bool pageIsEdited() const
    {
        return m_document.hasScene() && page() != nullptr && m_document.scene() != page()->scene;
    }
    /// Names a page's scene, which other pages may have too.
    static std::string sceneKey(const Page& page, int id)
    {
        return page.shared.empty() ? std::to_string(id) : "/" + page.shared;
    }
    std::string sceneKey(int index) const { return sceneKey(m_lesson.pages[index], m_ids[index]); }
    /// Forgets the live edits and the history of the one before.
    void replaceLesson(Lesson lesson, const OwnFile& file);
    void insertPages(std::vector<Page> added);
    Slide slideAt(const Moment& moment, const QuizState& quiz) const;
    void followDocument(Document::Change change);
    void showPage(int index, bool atEnd = false);
    void lookAs(const Page& page, bool atEnd);
    void lookWhenReady(const Page& page, bool atEnd);
    void keepLiveScene();
    /// Changes the pages and their ids, and shows the one whose index `change` returns.
    void restructure(const QString& step, const std::function<int(std::vector<Page>&)>& change);
    Snapshot snapshot(const QString& step) const;
    /// Before the lesson changes, or after its scene has.
    void remember(const QString& step, Run run = {});
    void noteLiveEdit();
    /// Of the page that was shown.
    static const Scene& sceneIn(const Snapshot& state);
    bool undoesInDocument() const;
    bool redoesInDocument() const;
    void travel(std::vector<Snapshot>& from, std::vector<Snapshot>& to);

    Player& m_player;
    Document& m_document;
    Lesson m_lesson;
    OwnFile m_file;
    bool m_modified = false;
    int m_index = noPage;
    int m_lastIndex = noPage; ///< the page that was shown last
    View m_view;              ///< empty for the default
    std::string m_traceWords; ///< the title and the text that were last computed
    bool m_comparing = false;
    bool m_turning = false;
    std::vector<int> m_ids; ///< one for each page, which it keeps when it is moved, or removed and brought back
    int m_nextId = 0;
    std::map<std::string, Scene> m_liveScenes; ///< of pages that were left with edits, by sceneKey
    QuizState m_quiz;
    std::vector<Snapshot> m_earlier;
    std::vector<Snapshot> m_later;
    Run m_run;
    std::shared_ptr<const Scene> m_noted; ///< the open scene, as the history knows it
};

} // namespace attnlab
