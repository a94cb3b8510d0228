#pragma once

#include "ui/document/lecture.h"

#include <QFrame>

namespace attnlab {

/// For the speaker: the page's notes and the next page's title.
class NotesBar : public QFrame {
public:
    explicit NotesBar(Lecture& lecture);
};

} // namespace attnlab
