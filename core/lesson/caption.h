#pragma once

#include "core/lesson/lesson.h"

// A caption takes its numbers from the trace through fields such as {weight chat cat}; docs/lessons.md lists them.
// Braces that hold no field stay text.

namespace attnlab {

/// What fields are filled from.
struct CaptionSource {
    const Trace* trace = nullptr;
    const Trace* pinned = nullptr; ///< for fields that end with "in A"
    std::string site;              ///< by default the first
    int decimals = 2;
    /// While a page is under way, only these rows of the site are told. Every other field is a blank.
    std::optional<std::vector<RowProgress>> progress;
};

CaptionSource captionSource(const Page& page, const Trace* trace, const Comparison* comparison);

/// A field that names something which the trace lacks becomes "–".
std::string filledCaption(std::string_view caption, const CaptionSource& source);

/// A claim is two fields or plain values with <, >, =, !=, ~ (within 0.005), "has" or "lacks" between them.
/// False too if it names something which the trace lacks.
bool claimHolds(std::string_view claim, const CaptionSource& source);
/// For the class, with what its fields give now: "weight of “cat” > 0.9 (now 0.31)".
std::string claimInWords(std::string_view claim, const CaptionSource& source);
/// The number that a field or a plain value gives, if it gives one. Refuses a field that cannot be filled.
std::optional<double> numberIn(std::string_view text, const CaptionSource& source);

} // namespace attnlab
