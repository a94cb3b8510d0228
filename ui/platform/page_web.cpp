#include "ui/platform/page_web.h"

#include <emscripten/bind.h>

namespace attnlab {
namespace {

struct PageCallback {
    std::function<void(const QString&)> call;

    void tell(const std::string& text) const { call(QString::fromStdString(text)); }
};

} // namespace

emscripten::val webPage()
{
    return emscripten::val::module_property("page");
}

emscripten::val pageCallback(const std::function<void(const QString&)>& call)
{
    [[maybe_unused]] static const auto binding =
        emscripten::class_<PageCallback>("PageCallback").function("tell", &PageCallback::tell);
    return emscripten::val(PageCallback{call});
}

} // namespace attnlab
