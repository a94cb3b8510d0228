#include "ui/document/job.h"
#include "ui/window/bars/look.h"

#include <QApplication>
#include <QTemporaryDir>

#include <gtest/gtest.h>

int main(int argc, char** argv)
{
    // The tests see neither a display nor the user's settings and models.
    const QTemporaryDir home;
    qputenv("QT_QPA_PLATFORM", "offscreen" + qgetenv("ATTNLAB_TEST_SCREENS"));
    qputenv("LC_ALL", "C.UTF-8"); // with no locale, as in a fresh root, Qt warns in every command that the tests run
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "HF_HUB_CACHE"})
        qputenv(variable, home.path().toLocal8Bit());
    testing::InitGoogleTest(&argc, argv);
    QCoreApplication::setOrganizationName("attnlab-tests");
    const QApplication application(argc, argv);
    attnlab::applyApplicationLook();
    // Results are there when a call returns, however slow the machine. jobs_test.cpp does the opposite.
    attnlab::jobSettings().patienceFactor = 100000;
    return RUN_ALL_TESTS();
}
