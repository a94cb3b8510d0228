#include "core/scene/models/units.h"

#include "core/kernels/algebra.h"

namespace attnlab {

std::vector<InputSpec> keyAndValueInputs(const std::string& keyDescription)
{
    return {{"keys", keyDescription, InputSpec::Kind::Table, {{axis::keys}, {axis::keyWidth}}, Role::Key, "k"},
            {"values",
             "summed in place of the keys",
             InputSpec::Kind::Table,
             {{axis::keys}, {axis::valueWidth}},
             Role::Value,
             "v",
             [](const Scene& scene, const Sizes&) { return scene.numbers("keys"); },
             false,
             "keys"}};
}

const Matrix& valuesOf(const Scene& scene)
{
    return scene.numbers(scene.inputs.contains("values") ? "values" : "keys");
}

void addKeysAndValues(Sheet& sheet, const Scene& scene, const std::string& keySymbol)
{
    sheet.add({.id = slot::keys,
               .caption = "key",
               .symbol = keySymbol,
               .role = Role::Key,
               .lane = Lane::Column,
               .numbers = scene.numbers("keys"),
               .input = Cell{"keys"}});
    if (const Matrix* values = scene.find("values"))
        sheet.add({.id = slot::values,
                   .caption = "value",
                   .symbol = "v",
                   .role = Role::Value,
                   .lane = Lane::Column,
                   .numbers = *values,
                   .input = Cell{"values"}});
}

void checkFinite(const Matrix& numbers, const std::string& what)
{
    if (!allFinite(numbers))
        refuse("the numbers are too large: {} overflows", what);
}

} // namespace attnlab
