#pragma once

#include "ui/document/autosave.h"

#include <QFrame>

class QLabel;

namespace attnlab {

/// Offers the work of windows that did not close, one at a time. What is not answered is offered again next time.
class RestoreBar : public QFrame {
public:
    /// `restore` returns false if the work was not taken up.
    explicit RestoreBar(const std::function<bool(const WorkFolder&)>& restore);

    void offer(std::vector<std::unique_ptr<WorkFolder>> folders);

private:
    void dropOffer();
    void refresh();

    QLabel* m_text;
    std::vector<std::unique_ptr<WorkFolder>> m_folders; ///< the last is on offer
};

} // namespace attnlab
