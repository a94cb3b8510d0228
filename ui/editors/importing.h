#pragma once

#include "ui/document/document.h"

class QWidget;

// Bringing in another tool's numbers through the preview.

namespace attnlab {

/// For a file dialog.
constexpr const char* weightFilePatterns = "*.csv *.tsv *.txt *.npy *.npz *.json";

/// A scene of the file's weights. Throws Cancelled if there is none to open, as when the user loads the numbers into a
/// matrix of the document instead, and an Error that names the file if it cannot be read.
Scene importFile(QWidget* parent, Document& document, const QString& path, std::string bytes);
/// The same for the clipboard's text. A scene that it holds opens without a preview.
Scene importClipboard(QWidget* parent, Document& document);

/// Asks for a file, and replaces one input with its numbers. The document reports any refusal.
void loadMatrixFromFile(QWidget* parent, Document& document, const std::string& key);

} // namespace attnlab
