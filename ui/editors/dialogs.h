#pragma once

#include "ui/document/document.h"
#include "ui/platform/file_dialogs.h"

#include <QMessageBox>

#include <functional>

// Nothing waits for a dialog: each of these returns at once, and what follows is a function that the answer calls.

namespace attnlab {

/// Shows it as modal, calls `accepted` if it is, and then deletes it.
void showDialog(QDialog* dialog, const std::function<void()>& accepted = {});

struct Answer {
    QMessageBox::StandardButton button;
    QString text; ///< if empty, the button's own
    std::function<void()> chosen;
};
/// A plain text, never read as markup. Enter gives the first answer.
void ask(QWidget* parent, const QString& text, const std::vector<Answer>& answers);

/// Calls `write` at once if none of these files exists, and otherwise if the user agrees to replace those that do.
void askToReplace(QWidget* parent, QStringList paths, const std::function<void()>& write);

/// Gives the cause to `failed` if `work` is refused.
void attempt(const std::function<void()>& work, const Job::Failed& failed);
/// A function that tells the user what did not happen, and the cause that it is given.
std::function<void(const QString& cause)> reporter(QWidget* parent, const QString& failure);

/// For a file dialog.
constexpr const char* weightFilePatterns = "*.csv *.tsv *.txt *.npy *.npz *.safetensors *.json";

/// Shows how another tool's file was understood, and lets the user correct that before anything changes. Its numbers
/// then replace a matrix of the document, or `open` gets them as a scene of weights. A `matrix` leaves no other choice.
/// `bytes` is called on any thread, and `failed` if the file cannot be read at all.
void previewImport(QWidget* parent, Document& document, const std::string& name, std::function<std::string()> bytes,
                   const std::string& matrix, const std::function<void(const Scene&)>& open, const Job::Failed& failed);

/// Asks for a file, and replaces one input with its numbers. The document reports any refusal.
void loadMatrixFromFile(QWidget* parent, Document& document, const std::string& key);

} // namespace attnlab
