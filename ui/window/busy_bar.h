#pragma once

#include "ui/document/job.h"

#include <QFrame>

namespace attnlab {

/// Appears while a job takes long, shows how far it is, and offers to cancel it.
class BusyBar : public QFrame {
public:
    BusyBar(const Job& job, const QString& doing, const std::function<void()>& cancel);
};

} // namespace attnlab
