#pragma once

#include "core/scene/axes.h"

// What a user can do to a scene. An edit that throws may leave the scene half changed, so edit a copy.

namespace attnlab {

/// Published numbers that were changed are no longer the published ones.
void markHandSet(Scene& scene);

void setNumber(Scene& scene, const Cell& input, double value);
void setLabel(Scene& scene, const std::string& key, int row, const std::string& label);
void setSetting(Scene& scene, const std::string& key, const Setting& value);
/// Refuses, with this cause, a scene that does not heed the setting.
void requireSetting(const Scene& scene, const std::string& key, const Environment& environment,
                    const std::string& cause);
/// Adds an optional input with its first numbers, or removes it.
void setPresent(Scene& scene, const std::string& key, bool present);
/// Refuses a kind that no trained model is available for.
void chooseScore(Scene& scene, ScoreKind kind, const Environment& environment = {});

/// Writes a block over an input from a cell on, growing the input if the block sticks out.
void pasteBlock(Scene& scene, const Cell& at, const Table& pasted);
/// Replaces a whole input, which takes the block's size.
void replaceInput(Scene& scene, const std::string& key, const Table& pasted);

/// Replaces the source words. One that was there keeps its vector; a new one gets a seeded vector.
void setSentence(Scene& scene, const std::string& sentence, std::uint64_t seed);
/// Redraws every table and parameter but the score bias and single numbers.
void randomize(Scene& scene, std::uint64_t seed);

void togglePadding(Scene& scene, int key);
/// The site has `queryCount` × `keyCount` cells.
void toggleBlocked(Scene& scene, int query, int key, int queryCount, int keyCount);
/// local-p gets seeded parameters.
void setWindow(Scene& scene, Window::Kind kind);

} // namespace attnlab
