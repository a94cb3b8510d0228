#pragma once

#include "ui/document/document.h"

class QMenu;
class QWidget;

namespace attnlab {

/// Opening and saving as the user meets them: dialogs, recent files, and a prompt before changes are lost.
class SceneFiles {
public:
    SceneFiles(Document& document, QWidget* window) : m_document(document), m_window(window) {}

    /// Opens what `load` returns. If it throws Error, says why and leaves the open scene untouched.
    void open(const std::function<Scene()>& load, const QString& path = {});
    void openPath(const QString& path);
    void askAndOpen();
    /// False if cancelled or failed.
    bool save();
    bool saveAs();
    /// True once the changes are saved, or the user has given them up.
    bool mayDiscard();

    void fillRecentMenu(QMenu& menu);

private:
    bool saveTo(const QString& path);
    void report(const QString& what, const QString& cause) const;

    Document& m_document;
    QWidget* m_window;
};

void rememberRecentFile(const QString& path);

} // namespace attnlab
