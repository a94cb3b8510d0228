#include "core/base/names.h"
#include "core/scene/models/units.h"
#include "core/trace/attention_sheet.h"

// Given queries attend to given keys; each query is one step.

namespace attnlab {
namespace {

Sheet vectorsSheet(const Scene& scene, const Site& site, const SheetRequest& request)
{
    const int row = request.step;
    Sheet sheet = startSheet(site, row, request);
    sheet.add({.id = slot::query,
               .caption = "query",
               .symbol = "q",
               .index = std::to_string(row + 1),
               .role = Role::Query,
               .lane = Lane::Head,
               .numbers = scene.numbers("queries").middleRows(row, 1),
               .note = scene.inputs.at("queries").labels.empty() ? "" : site.queries.labels[row],
               .input = Cell{"queries", row, 0}});
    addKeysAndValues(sheet, scene, "k");
    addAttention(sheet, scene.attention, site, row, scene.inputs.contains("values") ? "values" : "keys");
    return sheet;
}

class VectorsModel : public SceneModel {
public:
    std::string name() const override { return "vectors"; }

    SceneLayout layout(const Scene& /*scene*/) const override
    {
        SceneLayout layout{keyAndValueInputs("what the queries look at"), {}, "keys", axis::queries, axis::keys};
        layout.inputs.insert(layout.inputs.begin(), {"queries",
                                                     "one for each step",
                                                     InputSpec::Kind::Table,
                                                     {{axis::queries}, {axis::queryWidth}},
                                                     Role::Query,
                                                     "q"});
        return layout;
    }

    Trace evaluate(const std::shared_ptr<const Scene>& scene, const Environment& environment) const override
    {
        const Matrix& queries = scene->numbers("queries");
        const Attention<double> attention(scene->attention, queries.cols(), scene->numbers("keys"), valuesOf(*scene));
        // Not within the braces: GCC 12 destroys a partly listed member twice if a later one throws.
        Attended<double> numbers = attention.attend(queries, 0, {}, environment.stop);
        Trace trace;
        trace.sites = {{.name = "attention",
                        .queries = {"query that looks", scene->labels("queries", "q")},
                        .keys = {"key looked at", scene->labels("keys", "k")},
                        .numbers = std::move(numbers)}};
        Walk& walk = trace.walks.emplace_back();
        for (int row = 0; row < queries.rows(); ++row)
            walk.steps.push_back({trace.sites[0].queries.labels[row], attentionStages(scene->attention), row});
        walk.makeSheet = [scene](const Trace& t, const SheetRequest& request) {
            return vectorsSheet(*scene, t.sites[0], request);
        };
        if (queries.rows() == 0)
            trace.notice = "There is no query, so there is nothing to step through.";
        return trace;
    }
};

} // namespace

const SceneModel& vectorsModel()
{
    static const VectorsModel model;
    return model;
}

} // namespace attnlab
