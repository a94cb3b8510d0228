#pragma once

#include "ui/editors/controls.h"
#include "ui/window/bars/slide_view.h"

namespace attnlab {

/// The commands that the bars and panels show.
struct BarCommands {
    QMenu* menu = nullptr;
    QAction* allScores = nullptr;
    QList<QAction*> top;
    QList<QAction*> lesson;
    std::function<void()> saveLesson;
    QAction* exportLesson = nullptr;
    QAction* undo = nullptr;
    QAction* redo = nullptr;
    std::function<void(int direction)> advance;
    SlideView::MakeExperiment makeExperiment;
};

/// The scene's title and menu, where its numbers came from, the scores and the normalizer.
QWidget* topBar(Lecture& lecture, const BarCommands& commands);
/// The settings and actions that a scene's model wants always on screen. Hidden if there are none.
QWidget* settingsBar(Document& document);
/// Appears while a job takes long, shows how far it is, and offers to cancel it.
QWidget* busyBar(const Job& job, const QString& doing, const std::function<void()>& cancel);
/// For the speaker: the page's notes and the next page's title.
QWidget* notesBar(Lecture& lecture);
/// For the laptop, while `slide` is on the projector: that slide, the next, the notes, a quiz's answer and a clock.
QWidget* speakerView(Lecture& lecture, QWidget& slide);

/// The open lesson's pages, and buttons for its actions.
QWidget* lessonBar(Lecture& lecture, const QList<QAction*>& actions);
/// Edits the open lesson: the order of its pages, and each page's words and range.
QWidget* lessonPanel(Lecture& lecture, const BarCommands& commands);
/// The words of the lecture's page, in tabs: its caption, text, quiz, challenge and notes.
QWidget* pageForm(Lecture& lecture);
/// Play, step and speed controls around the timeline.
QWidget* transportBar(Player& player, const std::function<void(int direction)>& advance);

/// Switches to the score at this place in scoreFunctions(), or says why not.
void chooseScoreAt(Document& document, int index);

} // namespace attnlab
