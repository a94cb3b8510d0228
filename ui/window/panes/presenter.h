#pragma once

#include "ui/window/panes/panes.h"

namespace attnlab {

/// Presenting: the slide fills this screen, or the projector while the laptop keeps the controls and the notes.
class Presenter : public QObject {
public:
    explicit Presenter(Panes& panes);

    void addCommands(QMenu& menu);
    /// Null unless the slide is on another screen.
    const QWidget* projector() const { return m_projector; }
    /// Null brings the slide back into the main window.
    void showOn(QScreen* screen);
    bool isBlank() const { return !m_blank->isHidden(); }
    void setBlank(bool blank);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void addFigureCommands(QMenu& menu);
    void setPresenting(bool presenting);
    void swapScreens();
    /// Says how to get a slide if there is none.
    bool needSlide();

    Panes& m_panes;
    QWidget* m_blank;
    QWidget* m_projector = nullptr;
};

} // namespace attnlab
