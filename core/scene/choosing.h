#pragma once

#include "core/scene/scene_model.h"

// How a scene that writes chooses its words: the settings of sampling, and what a user can do to a choice.

namespace attnlab {

/// The group "sampling". Unless `prominent`, its switch is on screen only while it is on.
std::vector<SettingSpec> samplingSettings(const Scene& scene, bool prominent);
/// Empty if the scene takes the likeliest word. Refuses settings that cannot be.
std::optional<Sampling> samplingOf(const Scene& scene);
/// Fills in Trace::draws if the scene samples.
void addDraws(Trace& trace, const Scene& scene, const std::vector<WordChoice>& choices);

/// Turns sampling on or, if it is on, draws another number for this step. The earlier words stay.
void drawAgain(Scene& scene, int step);
/// Makes the numbers of sampling editable, if the sheet has them.
void offerDraw(Sheet& sheet, int step);

/// Later steps follow from a change, so what was forced in them is dropped.
void forgetAfter(Scene& scene, int step);

} // namespace attnlab
