#pragma once

#include "tests/support/scenes.h"
#include "ui/document/models.h"
#include "ui/editors/picture_view.h"
#include "ui/window/main_window.h"

#include <QTest>
#include <QtWidgets>

namespace attnlab::test {

/// The real window on black-cat, driven by keys and clicks.
class LectureWindow : public testing::Test {
protected:
    void SetUp() override
    {
        document.open(example("black-cat"));
        window.resize(1280, 800);
        window.show();
        ASSERT_TRUE(QTest::qWaitForWindowActive(&window));
    }

    /// With no window manager, nothing else gives the keys back after a dialog.
    void settle()
    {
        QCoreApplication::processEvents();
        if (const QWidget* active = QApplication::activeWindow();
            (active == nullptr || active->isHidden()) && window.isVisible()) {
            window.activateWindow();
            ASSERT_TRUE(QTest::qWaitForWindowActive(&window));
        }
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}, int times = 1)
    {
        for (int i = 0; i < times; ++i)
            QTest::keyClick(window.windowHandle(), key, modifiers);
        settle();
    }

    void type(const QString& text)
    {
        QTest::keyClicks(QApplication::focusWidget(), text);
        settle();
    }

    template <class Widget = QWidget>
    Widget& child(const QString& name)
    {
        for (QWidget* widget : window.findChildren<QWidget*>(name))
            if (auto* found = dynamic_cast<Widget*>(widget))
                return *found;
        throw std::out_of_range("no widget " + name.toStdString());
    }

    QPoint placeOf(const QString& view, const Target& target)
    {
        const Mark* mark = child<PictureView>(view).picture().find(target);
        if (mark == nullptr)
            throw std::out_of_range("nothing is drawn for " + target.cell.block);
        return mark->rect.center().toPoint();
    }

    void click(const QString& name, QPoint at = {})
    {
        QTest::mouseClick(&child(name), Qt::LeftButton, {}, at);
        settle();
    }

    void select(const Cell& cell, const QString& view = "stage")
    {
        child(view).setFocus();
        click(view, placeOf(view, {Target::Kind::Number, cell}));
    }

    void drag(const QString& view, QPoint from, QPoint to)
    {
        QTest::mousePress(&child(view), Qt::LeftButton, {}, from);
        for (const QPoint& at : {(from + to) / 2, to}) {
            QTest::mouseMove(&child(view), at);
            settle();
        }
        QTest::mouseRelease(&child(view), Qt::LeftButton, {}, to);
        settle();
    }

    QImage restingPicture()
    {
        player.finishAnimation();
        settle();
        return window.grab().toImage();
    }

    /// The dialog that is open now.
    template <class Dialog = QDialog>
    static Dialog& asked()
    {
        if (auto* dialog = dynamic_cast<Dialog*>(QApplication::activeModalWidget()))
            return *dialog;
        throw std::out_of_range("nothing is asked");
    }

    void answer(QMessageBox::StandardButton button)
    {
        asked<QMessageBox>().button(button)->click();
        settle();
    }

    void answer(const QString& path)
    {
        asked().findChild<QLineEdit*>("fileNameEdit")->setText(path);
        asked().accept();
        settle();
    }

    std::string stageName() const { return player.moment()->stageNote()->stage.name(); }

    QTemporaryDir folder;
    MainWindow window{programEnvironment()};
    Document& document = window.document();
    Player& player = window.player();
};

} // namespace attnlab::test
