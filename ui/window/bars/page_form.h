#pragma once

#include "ui/document/lecture.h"

class QWidget;

namespace attnlab {

/// The words of the lecture's page, in tabs: its caption, text, quiz, challenge and notes.
QWidget* pageForm(Lecture& lecture);

} // namespace attnlab
