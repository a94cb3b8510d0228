#pragma once

#include <QDialog>
#include <QShortcut>

namespace attnlab {

/// A live experiment. It is a window of its own, or it fills a slide.
class ExperimentWindow : public QDialog {
public:
    using QDialog::QDialog;

    /// A clicker's press. False if there is nothing more to do that way, so that the lesson goes on.
    virtual bool advance(int direction) = 0;
    virtual void togglePlaying() {}

    /// Makes it a part of its parent, whose keys then apply.
    void embed()
    {
        setWindowFlags(Qt::Widget);
        qDeleteAll(findChildren<QShortcut*>());
        for (QWidget* widget : m_notOnSlides)
            widget->hide();
    }

protected:
    std::vector<QWidget*> m_notOnSlides;
};

} // namespace attnlab
