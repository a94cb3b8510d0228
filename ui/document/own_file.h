#pragma once

#include "core/files/replace_file.h"

#include <QString>

namespace attnlab {

/// The file that a scene or lesson came from, and that Save writes.
struct OwnFile {
    OwnFile() = default;
    /// As it is on disk now.
    OwnFile(const QString& file) : path(file), stamp(file.toStdU16String()) {}

    bool changedOnDisk() const { return changedEarlier || stamp.changedOnDisk(); }

    QString path; ///< empty if there is none
    FileStamp stamp;
    bool changedEarlier = false; ///< before the stamp was taken, but after the work was begun
};

} // namespace attnlab
