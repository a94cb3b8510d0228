#pragma once

#include "core/models/model_library.h"

#include <QFile>

// Where the program runs, and where its own files are. None of these needs a QApplication.

namespace attnlab {

/// A tab has no folders, no second screen and no Quit.
bool inBrowser();
/// The program runs in a frame of another page, which may forbid its downloads unseen.
bool isEmbedded();
/// Makes the window anew, as after a change of language. On the desktop the event loop ends with this status.
void startAgain();
constexpr int startAgainStatus = 75;
/// The page's address without its fragment. Empty on the desktop.
QString pageAddress();

/// It holds the folders "models" and "unsaved".
QString dataFolder();
inline QString userModelsFolder()
{
    return dataFolder() + "/models";
}
/// A file among the program's resources, such as ":/courses.json".
inline QByteArray bundledFile(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}
/// Adds the font for a script such as "Thai", if the package has one. Debian's are the system's.
void bringFont(const QString& script);

/// The bundled models, the user's own and, on the desktop, those in the Hugging Face cache.
ModelLibrary& programModels();

} // namespace attnlab
