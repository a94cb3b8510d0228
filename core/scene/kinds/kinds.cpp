#include "core/scene/kinds/kinds.h"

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

GivenInputs givenInputs(const std::shared_ptr<const Scene>& scene)
{
    return {{scene, &scene->attention}, [scene](const std::string& key) { return scene->find(key); }};
}

AttentionInputs againstGivenKeys(const GivenInputs& given, Matrix queries)
{
    return {given.options, std::move(queries), given["keys"], given[given.has("values") ? "values" : "keys"]};
}

void checkFinite(const Matrix& numbers, const std::string& what)
{
    if (!allFinite(numbers))
        refuse("the numbers are too large: {} overflows", what);
}

} // namespace attnlab
