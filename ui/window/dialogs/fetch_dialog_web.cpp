#include "ui/window/dialogs/window_dialogs.h"

namespace attnlab {

void askToFetch(QWidget* /*parent*/, const ModelLibrary& /*library*/, const std::string& /*name*/,
                const std::function<void()>& /*fetched*/)
{
    Q_UNREACHABLE();
}

} // namespace attnlab
