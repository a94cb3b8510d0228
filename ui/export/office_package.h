#pragma once

#include "core/files/replace_file.h"

#include <QStringList>

namespace attnlab {

/// A zip file of parts that name their types and refer to each other (ECMA-376, part 2).
class OfficePackage {
public:
    /// From a part to another, whose path is relative to it. The nth of a part has the id "rIdn".
    struct Link {
        QString kind; ///< such as "slideLayout"
        QString target;
    };

    /// `type` is such as "presentationml.slide".
    void add(const QString& path, const QString& type, const QByteArray& bytes, const std::vector<Link>& links = {});
    /// Returns its name in the folder. Equal pictures are stored once.
    QString addPicture(const QString& folder, const QString& suffix, const QByteArray& bytes);
    /// `core` is the part with its title, and `main` the one that a reader starts from.
    QByteArray bytes(const QString& main, const QString& core) const;

private:
    std::vector<NamedBytes> m_parts;
    QString m_types;
};

} // namespace attnlab
