#include "core/files/text_file.h"
#include "core/formats/import/import.h"
#include "core/formats/import/weight_readers.h"
#include "core/formats/scene_file.h"
#include "core/formats/trace_output.h"
#include "core/scene/scene_model.h"
#include "tests/fuzz/fuzz_target.h"

#include <sstream>

namespace attnlab::fuzz {
namespace {

/// Takes what was read all the way to a sheet and a saved scene. The input's length picks the switches.
void useWeights(WeightFile file, std::string_view bytes, const std::string& labels = {})
{
    const ImportOptions options{
        .transpose = (bytes.size() & 1U) != 0, .trimPadding = (bytes.size() & 2U) != 0, .keys = labels};
    const Scene scene = importWeights(std::move(file), options, "fuzz").scene;
    const Trace trace = evaluate(scene);
    trace.sheet({}).explain({"total"}, 8);
    if (trace.sites.size() * trace.sites[0].numbers.rows() * trace.sites[0].numbers.cols() < 4096) {
        std::ostringstream json;
        writeTraceJson(json, trace, {0});
        require(evaluate(parseScene(sceneText(scene))).sites.size() == trace.sites.size(), "a saved import opens");
    }
}

const bool tableAdded =
    add({"table", {"tests/fixtures/imports/table"}, [](auto bytes) { useWeights(parseWeightFile(bytes), bytes); }});

const bool npyAdded = add({"npy", {"tests/fixtures/imports/array"}, [](auto bytes) {
                               if (parseNpyHeader(bytes).kind == 'U')
                                   parseNpyWords(bytes);
                               useWeights(parseNpy(bytes), bytes);
                           }});

const bool npzAdded =
    add({"npz", {"tests/fixtures/imports/archive"}, [](auto bytes) { useWeights(parseNpz(bytes, ""), bytes); }});

const bool tensorsAdded = add(
    {"tensors", {"tests/fixtures/imports/tensors"}, [](auto bytes) { useWeights(parseTensors(bytes, ""), bytes); }});

const bool printOutAdded = add(
    {"print-out", {"tests/fixtures/imports/printed"}, [](auto bytes) { useWeights(parseWeightFile(bytes), bytes); }});

const bool jsonAdded = add({"json-weights", {"tests/fixtures/imports/json"}, [](auto bytes) {
                                isAttnlabJson(bytes);
                                useWeights(parseJsonWeights(utf8Text(bytes), ""), bytes);
                            }});

// What follows a "#" is a file of labels.
const bool alignmentsAdded = add({"alignments", {"tests/fixtures/imports/alignments"}, [](auto bytes) {
                                      const std::string_view text = utf8Text(bytes);
                                      const std::string_view weights = text.substr(0, text.find('#'));
                                      if (std::optional<WeightFile> file = parseAlignments(weights))
                                          useWeights(std::move(*file), bytes, std::string(text.substr(weights.size())));
                                  }});

} // namespace
} // namespace attnlab::fuzz
