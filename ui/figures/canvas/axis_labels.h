#pragma once

#include "core/trace/trace.h"
#include "ui/figures/canvas/style.h"

// An axis names all of its words, or none: where there is no room for them, it counts positions.

namespace attnlab {

/// Past this width, a word is cut short.
constexpr double longestWordEms = 12;
/// A figure's own size grows to hold this many words a side, at this pitch.
constexpr int mostAxisWords = 600;
constexpr int leastWordPitch = 13;

/// With a dagger if it is rare.
QString axisWord(const std::string& word, bool rare);
QStringList axisWords(const SiteAxis& axis);
/// Of the widest, up to longestWordEms.
double widestWordEms(const DrawingStyle& style, const QStringList& words, Face face = Face::Sans);

/// Whether words of this size can stand `pitch` apart without touching.
bool holdsWords(double pitch, double pixels);
/// The places from `first` on that get a label: all of them if `worded`, and otherwise those whose positions are round
/// numbers at least `room` apart.
std::vector<int> labelledPlaces(bool worded, int first, int count, double pitch, double room);

} // namespace attnlab
