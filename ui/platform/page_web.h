#pragma once

#include <QString>

#include <emscripten/val.h>

#include <functional>

namespace attnlab {

/// The object that resources/web/page.js gives the program.
emscripten::val webPage();

/// For the page to call, as `callback.tell(text)`.
emscripten::val pageCallback(const std::function<void(const QString&)>& call);

/// Does what a desktop would: the keys go to the latest window and back when it closes, dialogs stay on the screen
/// and take the theme's colours, and on a tablet a finger scrolls.
void manageWindowsInPage();

} // namespace attnlab
