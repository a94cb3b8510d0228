#pragma once

#include <QStringList>

#include <functional>

class QAction;
class QCheckBox;
class QLabel;
class QLayout;
class QLineEdit;
class QMenu;
class QSpinBox;
class QToolButton;
class QWidget;

// Standard controls, set up so that they leave the keyboard to the lecture: a click gives no focus, fields hand
// it back when they are done, and the wheel changes none of them by accident.

namespace attnlab {

/// Never read as markup. `look` is a name in the style sheet: "muted", "heading" or "warning".
QLabel* plainLabel(const QString& text, const char* look = "");
QToolButton* toolButton(const QString& text, const std::function<void()>& clicked = {});
/// Gives a button a menu, by default a new one. QToolButton::setMenu would run an event loop of its own.
QMenu& buttonMenu(QToolButton* button, QMenu* menu = nullptr);
/// It shows the action's short text, and its tooltip gives the key.
QToolButton* actionButton(QAction* action);
QCheckBox* checkBox(const QString& text, bool checked, const std::function<void(bool)>& clicked);
QSpinBox* spinBox(int value, int least, int most, const std::function<void(int)>& changed);
/// `entered` is called when a changed text is confirmed or left.
QLineEdit* lineEdit(const QString& text, const std::function<void(const QString&)>& entered);

/// A user's text on a button or in a menu, where "&" would mark a shortcut.
QString literalLabel(const std::string& text);
/// A user's text in a tooltip, where it could be read as markup.
QString literalTip(const QString& text);
QStringList textList(const std::vector<std::string>& texts);

/// Deletes everything in a layout, once control returns to the event loop.
void clearLayout(QLayout& layout);

} // namespace attnlab
