#pragma once

#include "ui/document/document.h"

class QWidget;

namespace attnlab {

/// For a file dialog.
constexpr const char* weightFilePatterns = "*.csv *.tsv *.txt *.npy *.npz *.json";

/// Shows how another tool's file was understood, and lets the user correct that before anything changes. Its numbers
/// then replace a matrix of the document, or `open` gets them as a scene of weights. A `matrix` leaves no other choice.
/// `bytes` is called on any thread, and `failed` if the file cannot be read at all.
void previewImport(QWidget* parent, Document& document, const std::string& name, std::function<std::string()> bytes,
                   const std::string& matrix, const std::function<void(const Scene&)>& open, const Job::Failed& failed);

/// Asks for a file, and replaces one input with its numbers. The document reports any refusal.
void loadMatrixFromFile(QWidget* parent, Document& document, const std::string& key);

} // namespace attnlab
