#include "ui/export/office_package.h"

#include "core/base/lists.h"
#include "core/files/zip_archive.h"

#include <QCryptographicHash>

namespace attnlab {
namespace {

const QString officeSchemas = "http://schemas.openxmlformats.org/";
const QString xmlDeclaration = R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>)";

std::string relationships(const std::vector<OfficePackage::Link>& links)
{
    QString xml = xmlDeclaration + R"(<Relationships xmlns=")" + officeSchemas + R"(package/2006/relationships">)";
    for (int id = 0; const auto& [kind, target] : links)
        xml += QStringLiteral(R"(<Relationship Id="rId%1" Type="%2%3/2006/relationships/%4" Target="%5"/>)")
                   .arg(QString::number(++id), officeSchemas,
                        kind.startsWith("metadata") ? "package" : "officeDocument", kind, target);
    return (xml + "</Relationships>").toStdString();
}

} // namespace

void OfficePackage::add(const QString& path, const QString& type, const QByteArray& bytes,
                        const std::vector<Link>& links)
{
    m_parts.push_back({path.toStdString(), bytes.toStdString()});
    m_types += QStringLiteral(R"(<Override PartName="/%1" ContentType="application/vnd.openxmlformats-%2+xml"/>)")
                   .arg(path, type.startsWith("package") ? type : "officedocument." + type);
    if (!links.empty())
        m_parts.push_back({(path.section('/', 0, -2) + "/_rels/" + path.section('/', -1) + ".rels").toStdString(),
                           relationships(links)});
}

QString OfficePackage::addPicture(const QString& folder, const QString& suffix, const QByteArray& bytes)
{
    QString name = QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().left(24) + "." + suffix;
    if (const std::filesystem::path path = (folder + name).toStdString(); !isAmong(path, m_parts, &NamedBytes::path))
        m_parts.push_back({path, bytes.toStdString()});
    return name;
}

QByteArray OfficePackage::bytes(const QString& main, const QString& core) const
{
    QString types = xmlDeclaration + R"(<Types xmlns=")" + officeSchemas + R"(package/2006/content-types">)";
    for (const auto& [suffix, type] : {std::pair("rels", "application/vnd.openxmlformats-package.relationships+xml"),
                                       {"xml", "application/xml"},
                                       {"png", "image/png"},
                                       {"jpeg", "image/jpeg"},
                                       {"svg", "image/svg+xml"}})
        types += QStringLiteral(R"(<Default Extension="%1" ContentType="%2"/>)").arg(suffix, type);
    std::vector<NamedBytes> members{
        {"[Content_Types].xml", (types + m_types + "</Types>").toStdString()},
        {"_rels/.rels", relationships({{"officeDocument", main}, {"metadata/core-properties", core}})}};
    members.insert(members.end(), m_parts.begin(), m_parts.end());
    return QByteArray::fromStdString(zipArchive(members));
}

} // namespace attnlab
