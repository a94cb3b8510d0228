#include "core/trace/sheets/pooling_sheet.h"

#include "core/base/names.h"
#include "core/models/recurrent/classifier.h"
#include "core/trace/sheets/attention_sheet.h"
#include "core/trace/sheets/prediction_sheet.h"

namespace attnlab {

StagePlan poolingStages(const AttentionOptions& options)
{
    return joined({StageKind::Project}, attentionStages(options));
}

void fillPoolingSheet(Sheet& sheet, const Pooling& pooling, const AttentionOptions& options, const Site& site, int key,
                      const std::string& item)
{
    startAttention(sheet, site, 0, key);
    Panel& panel = sheet.panel();
    sheet.title = "Pool";
    sheet.opening = fmt::format("The query u is a parameter. Which {} does it favour?", item);
    panel.contextIndex.clear();

    const auto inputNamed = [&](const char* id) { return pooling.editable ? std::optional(Cell{id}) : std::nullopt; };
    for (const auto& [id, numbers] : {std::pair("W", &pooling.weights), std::pair("b", &pooling.bias)})
        if (!numbers->empty() && pooling.editable)
            sheet.addInput(id, id, "", *numbers);
        else if (!numbers->empty())
            sheet.addFixed(id, id, "", *numbers);
    addQuery(sheet, "u", "", pooling.query, inputNamed("u"));
    addValues(sheet, "h", pooling.states, inputNamed("inputs")).caption = item;
    Block& keys = addKeys(sheet, "u", pooling.keys);
    keys.stage = sheet.addStage({StageKind::Project,
                                 fmt::format("Pass each {} through one layer, to get its key.", item),
                                 {panel.keys, panel.key}});
    keys.formula = fmt::format("\\key{{u_j}} = \\op{{tanh}}(\\value{{h_j}}W{})", pooling.bias.empty() ? "" : " + b");
    keys.from = panel.values;
    keys.derive = layerDerivation({{panel.values}, "W", "b", "tanh"});

    addAttention(sheet, options, site.numbers, 0, item + " vectors");
    sheet.stages.back().sentence = fmt::format("Add them up: one vector now stands for all the {}s.", item);
}

void fillClassifierSheet(Sheet& sheet, const Classifier& model, const Classification& result,
                         const AttentionOptions& options, const Site& site, const SheetRequest& request)
{
    const bool document = request.site == 0;
    const PooledSequence& sequence = document ? result.document : result.sentences[request.step].pooled;
    const auto learned = [&](const char* name) {
        return widened(model.parts().weights.at(fmt::format("{}.pool.{}", document ? "sentences" : "words", name)));
    };
    fillPoolingSheet(sheet,
                     {widened(sequence.states), learned("W"), learned("b"), learned("u"), widened(sequence.keys)},
                     options, site, request.key, document ? "sentence" : "word");
    sheet.title = document ? "Document" : fmt::format("Sentence {}", request.step + 1);
    sheet.opening = "A GRU has read the words in both directions. Which of them matter?";
    if (!document)
        return;
    sheet.addFixed("Wout", "W", "\\op{out}", widened(model.outputWeights()));
    sheet.addFixed("bout", "b", "\\op{out}", widened(model.outputBias()));
    addPrediction(sheet, "The document vector gives the verdict: " + inQuotes(model.labels()[result.label]) + ".",
                  {{sheet.panel().context}, "Wout", "bout"},
                  chooseWord(result.logits, 5, {}, {}, 0, [&](int id) { return model.labels()[id]; }),
                  sizeOf(model.labels()));
}

} // namespace attnlab
