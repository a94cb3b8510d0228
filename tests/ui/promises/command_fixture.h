#pragma once

#include "core/files/replace_file.h"
#include "core/files/text_file.h"
#include "tests/support/scenes.h"
#include "tests/ui/programs.h"

#include <QDirIterator>
#include <QTemporaryDir>

namespace attnlab::test {

using testing::HasSubstr;
using testing::Not;

/// Commands as they are typed, in an empty folder.
class Commands : public testing::Test {
protected:
    void SetUp() override { QDir::setCurrent(folder.path()); }
    void TearDown() override { QDir::setCurrent(before); }

    /// In the line, "@" stands for the fixtures' folder.
    static Finished run(const QString& line)
    {
        const QString fixtures = QString::fromStdString(sourcePath("tests/fixtures/").string());
        return runAttnlab(QProcess::splitCommand(line).replaceInStrings("@", fixtures));
    }

    static void succeed(const QString& line)
    {
        const Finished result = run(line);
        ASSERT_EQ(result.status, 0) << line.toStdString() << ": " << result.err;
    }

    static void writeLesson(const std::string& pages)
    {
        replaceFile("lesson.json", R"({"attnlab": 1, "pages": [)" + pages + "]}");
    }

    static std::string pdfText(const QString& path) { return pdfPages(path).join(' ').simplified().toStdString(); }

    /// The parts of a deck whose names match, as CMake unpacks them.
    static std::map<QString, std::string> deckParts(const QString& path, const QString& pattern)
    {
        const QTemporaryDir unpacked;
        QProcess::execute(ATTNLAB_CMAKE, {"-E", "chdir", unpacked.path(), ATTNLAB_CMAKE, "-E", "tar", "xf",
                                          QFileInfo(path).absoluteFilePath()});
        std::map<QString, std::string> parts;
        for (QDirIterator file(unpacked.path(), {pattern}, QDir::Files, QDirIterator::Subdirectories);
             file.hasNext();) {
            const QFileInfo found(file.next());
            parts[found.fileName()] = readBytes(found.filePath().toStdString());
        }
        return parts;
    }

    static std::string deckText(const QString& path)
    {
        std::string text;
        for (const char* pattern : {"*.xml", "*.svg"})
            for (const auto& part : deckParts(path, pattern))
                text += part.second;
        return text;
    }

    QString before = QDir::currentPath();
    QTemporaryDir folder;
};

} // namespace attnlab::test
