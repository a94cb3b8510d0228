#pragma once

#include <QMessageBox>

#include <functional>

// Nothing waits for a dialog: each of these returns at once, and what follows is a function that the answer calls.

namespace attnlab {

/// Shows it as modal, gives its result to `closed`, and then deletes it.
void showDialog(
    QDialog* dialog, const std::function<void(int result)>& closed = [](int) {});

struct Answer {
    QMessageBox::StandardButton button;
    QString text; ///< if empty, the button's own
    std::function<void()> chosen;
};
/// A plain text, never read as markup. Enter gives the first answer.
QMessageBox& ask(QWidget* parent, const QString& text, const std::vector<Answer>& answers);

/// A function that tells the user what did not happen, and the cause that it is given.
std::function<void(const QString& cause)> reporter(QWidget* parent, const QString& failure);

/// It is not called if the dialog is cancelled. The dialogs start in the folder last used.
using PathChosen = std::function<void(const QString& path)>;
void askOpenPath(QWidget* parent, const QString& title, const QString& filter, const PathChosen& chosen);
void askFolder(QWidget* parent, const QString& title, const PathChosen& chosen);
void askSavePath(QWidget* parent, const QString& title, const QString& name, const QString& filter,
                 const PathChosen& chosen);

} // namespace attnlab
