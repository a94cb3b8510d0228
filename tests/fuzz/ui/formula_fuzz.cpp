#include "tests/fuzz/fuzz_target.h"
#include "ui/figures/canvas/style.h"

#include <QGuiApplication>

#include <array>

namespace attnlab::fuzz {
namespace {

void useFormula(std::string_view bytes)
{
    static std::string name = "fuzz";
    static std::array<char*, 2> arguments{name.data(), nullptr};
    static int count = 1;
    if (QCoreApplication::instance() == nullptr) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        new QGuiApplication(count, arguments.data()); // libFuzzer never returns, so nothing could delete it
    }
    require(std::isfinite(DrawingStyle().typeset(QString::fromUtf8(bytes.data(), std::ssize(bytes)), 20)->width),
            "a formula has a width");
}

const bool formulaAdded = add({"formula", {"tests/fixtures/imports/formula"}, useFormula});

} // namespace
} // namespace attnlab::fuzz
