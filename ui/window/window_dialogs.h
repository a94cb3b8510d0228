#pragma once

#include "ui/document/lecture.h"
#include "ui/document/player.h"
#include "ui/export/render.h"

namespace attnlab {

/// Shows the examples with their heatmaps and sources.
void chooseExample(QWidget* parent, const Environment& environment, const std::function<void(const Scene&)>& chosen);

/// Sets up a figure beside a live preview, then saves or copies it. `shown` is what is on screen, for a picture to
/// carry.
void askForExport(QWidget* parent, const MomentPtr& moment, const Page& shown, const ExportOptions& options,
                  const std::function<void(const ExportOptions&)>& exported);

/// Sets up a worksheet beside a preview, and saves it.
void askForWorksheet(QWidget* parent, const Player& player, const std::function<void()>& saved);

void showKeys(QWidget* parent);

/// Puts a link to what is on screen on the clipboard. The desktop first asks where the program is on the web.
void copyLink(QWidget* parent, const Lecture& lecture, const std::function<void()>& copied);

} // namespace attnlab
