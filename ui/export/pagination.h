#pragma once

#include "ui/export/build.h"

// No export cuts a user's words: they go on to a further slide, or the export is refused.

namespace attnlab {

/// Refuses a text that is past its limit, naming the page.
void requireWholeWords(const Lesson& lesson);
/// Refuses a title or a caption that a slide of this size would cut short.
void requireWholeLines(const Slide& slide, const Moment& moment, const QSize& size);

/// Fits a lesson's build to slides of the options' size. Text that a page has no room for gets slides of its own, and
/// a slide that would repeat the one before is left out. A web page scrolls, and needs neither.
Work<> paginate(Build& build, ExportOptions options, FileFormat format);

} // namespace attnlab
