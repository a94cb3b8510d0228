#include "app/terminal.h"
#include "core/base/error.h"

#include <QtGlobal>

#include <iostream>

namespace attnlab {

void prepareTerminal() {}

void reportFailure(const std::string& message)
{
    std::cerr << "attnlab: " << message;
}

void prepareForWindow()
{
#ifdef __linux__
    // Qt would abort.
    if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
        qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        refuse("there is no display for the window; `attnlab run` and `attnlab export` need none");
#endif
}

void prepareForDrawing()
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
}

} // namespace attnlab
