#pragma once

#include <QtWidgets>

#include <functional>

// Standard controls, set up so that they leave the keyboard to the lecture: a click gives no focus, fields hand
// it back when they are done, and the wheel changes none of them by accident.

namespace attnlab {

/// One place in a row or a column: a widget or a layout with its share of the spare room, or a gap in pixels.
struct BoxItem {
    BoxItem(QWidget* widget, int stretch = 0) : widget(widget), size(stretch) {}
    BoxItem(QLayout* layout, int stretch = 0) : layout(layout), size(stretch) {}
    BoxItem(int gap) : size(gap) {}

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int size;
};

/// A gap that takes the spare room.
constexpr int spring = -1;
constexpr QMargins usualMargins(-1, -1, -1, -1);

QBoxLayout* hbox(std::initializer_list<BoxItem> items, int spacing = -1, QMargins margins = usualMargins);
QBoxLayout* vbox(std::initializer_list<BoxItem> items, int spacing = -1, QMargins margins = usualMargins);
/// `id` is its name in the style sheet.
QFrame* holding(QLayout* layout, const char* id = "");

/// Gives a widget its name for a screen reader and, if there is an `id`, for the style sheet and the tests.
template <class Widget>
Widget* spoken(Widget* widget, const QString& name, const QString& id = {})
{
    widget->setAccessibleName(name);
    if (!id.isEmpty())
        widget->setObjectName(id);
    return widget;
}

/// Never read as markup. `look` is a name in the style sheet: "muted", "heading" or "warning".
QLabel* plainLabel(const QString& text, const char* look = "");
QLabel* paragraph(const QString& text, const char* look = "");
QToolButton* toolButton(const QString& text, const std::function<void()>& clicked = {}, const QString& tip = {});
/// Gives a button a menu, by default a new one. QToolButton::setMenu would run an event loop of its own.
QMenu& buttonMenu(QToolButton* button, QMenu* menu = nullptr);
/// It shows the action's short text, and its tooltip gives the key.
QToolButton* actionButton(QAction* action);
QCheckBox* checkBox(const QString& text, bool checked, const std::function<void(bool)>& clicked);
QComboBox* comboBox(const QString& name, const QStringList& items, int index, const std::function<void()>& chosen);
/// A menu's item with a check mark or without.
QAction* addChecked(QMenu& menu, const QString& text, bool checked, const std::function<void()>& chosen);
/// The menu is emptied and filled anew whenever it opens.
void fillOnShow(QMenu& menu, const std::function<void(QMenu&)>& fill);
QSpinBox* spinBox(int value, int least, int most, const std::function<void(int)>& changed);
/// For any finite number, as parseNumber reads it. Its arrows move it by `step`; with 0 it has none.
/// `changed` gets 12 digits, so that steps leave no binary dust.
QDoubleSpinBox* fractionBox(double step, double most, const std::function<void(double)>& changed);
/// `entered` is called when a changed text is confirmed or left.
QLineEdit* lineEdit(const QString& text, const std::function<void(const QString&)>& entered);
/// From its start. The cursor stays where it is if the field has that text already.
void showText(QLineEdit& field, const QString& text);

/// A user's text on a button or in a menu, where "&" would mark a shortcut.
QString literalLabel(const std::string& text);
/// A user's text in a tooltip, where it could be read as markup.
QString literalTip(const QString& text);
QStringList textList(const std::vector<std::string>& texts);

/// In the order of scoreFunctions().
QStringList scoreLabels();

/// Deletes everything in a layout, once control returns to the event loop.
void clearLayout(QLayout& layout);

} // namespace attnlab
