#pragma once

#include "ui/document/document.h"

#include <QFrame>

namespace attnlab {

/// Appears while an edit takes long to compute, and offers to cancel it.
class BusyBar : public QFrame {
public:
    explicit BusyBar(Document& document);
};

} // namespace attnlab
