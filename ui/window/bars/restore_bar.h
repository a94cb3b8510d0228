#pragma once

#include "ui/document/autosave.h"
#include "ui/editors/controls.h"

namespace attnlab {

/// Offers the work of windows that did not close, one at a time. What is not answered is offered again next time.
class RestoreBar : public QFrame {
public:
    using Restore = std::function<void(const std::shared_ptr<WorkFolder>&)>;

    RestoreBar();

    void offer(std::vector<std::shared_ptr<WorkFolder>> folders, Restore restore);
    void offerNext() { offer({m_folders.begin(), m_folders.end() - 1}, m_restore); }

private:
    QLabel* m_text = plainLabel({});
    Restore m_restore;
    std::vector<std::shared_ptr<WorkFolder>> m_folders; ///< the last is on offer
};

} // namespace attnlab
