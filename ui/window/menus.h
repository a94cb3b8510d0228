#pragma once

#include "ui/window/panes/presenter.h"
#include "ui/window/panes/scene_files.h"

namespace attnlab {

// What these make lives as long as the panes.

/// The main menu, with the commands that have no other owner: editing, comparing, lessons, looks and experiments.
BarCommands addMenus(Panes& panes, SceneFiles& files, Presenter& presenter);

/// The commands that make files and fill the clipboard from what is on screen. The first two open the dialogs that
/// export a figure and a lesson.
void addExportCommands(Panes& panes, QMenu& menu);

/// Gives the lecture's keys their meaning, and returns what a clicker's press does.
std::function<void(int direction)> addLectureKeys(Panes& panes, SceneFiles& files, Presenter& presenter);

/// A finger that is drawn across the stage or a slide does what a clicker does.
void addSwipes(Panes& panes, const std::function<void(int)>& advance);

} // namespace attnlab
