#include "ui/window/look.h"

#include <QApplication>
#include <QTemporaryDir>

#include <gtest/gtest.h>

int main(int argc, char** argv)
{
    // The tests see neither a display nor the user's settings and models.
    const QTemporaryDir home;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "HF_HUB_CACHE"})
        qputenv(variable, home.path().toLocal8Bit());
    testing::InitGoogleTest(&argc, argv);
    QCoreApplication::setOrganizationName("attnlab-tests");
    const QApplication application(argc, argv);
    attnlab::applyApplicationLook();
    return RUN_ALL_TESTS();
}
