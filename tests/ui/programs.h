#pragma once

#include <QProcess>

#include <gtest/gtest.h>

namespace attnlab::test {

struct Finished {
    int status = -1;
    std::string out;
    std::string err;
};

/// With no display, and no Qt platform chosen for it.
inline Finished runAttnlab(const QStringList& arguments, const QByteArray& input = {})
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"})
        environment.remove(variable);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.start(ATTNLAB_PROGRAM, arguments);
    process.write(input);
    process.closeWriteChannel();
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
}

inline QByteArray runPoppler(const QString& tool, const QStringList& arguments, const QByteArray& pdf)
{
    QProcess process;
    process.start(tool, arguments);
    process.write(pdf);
    process.closeWriteChannel();
    EXPECT_TRUE(process.waitForFinished(-1)) << tool.toStdString() << " is needed";
    return process.readAllStandardOutput();
}

/// The text of each page.
inline QStringList pdfPages(const QString& path)
{
    QStringList pages = QString::fromUtf8(runPoppler("pdftotext", {"-layout", path, "-"}, {})).split('\f');
    pages.removeLast();
    return pages;
}

} // namespace attnlab::test
