#pragma once

#include "ui/window/presenter.h"

namespace attnlab {

/// Gives the lecture's keys their meaning.
class LectureKeys : public QObject {
public:
    LectureKeys(Panes& panes, Presenter& presenter);

    /// A clicker's press.
    void advance(int direction);

protected:
    /// A clicker's keys step, whatever has the focus.
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void stepSite(int direction);
    void leave();

    Panes& m_panes;
    Presenter& m_presenter;
};

} // namespace attnlab
