#include "app/commands.h"
#include "core/models/recurrent/translator.h"
#include "core/models/trained_transformer.h"
#include "core/text/unicode.h"
#include "ui/document/models.h"

namespace attnlab {
namespace {

struct TranslateRequest {
    std::string model = defaultTranslator;
    DecodingOptions options;
};

void noteOnLine(int line, std::string_view note)
{
    if (!note.empty())
        printNote("attnlab: " + say("standard input, line {line}: {note}", line, note));
}

std::string translatedLine(const Translator& model, const std::string& text, int line, const DecodingOptions& options)
{
    const Translation translation = model.translate(text, options).finish();
    noteOnLine(line, unknownCharactersNote(translation.source.pieces));
    if (!translation.stopped)
        noteOnLine(line, say("The translation was cut at the limit of {steps} steps.", translation.steps.size()));
    return translation.text;
}

std::string translatedLine(const TrainedTransformer& model, const std::string& text, int line,
                           const DecodingOptions& options)
{
    const TransformerRun run = model.translate(text, options.beamWidth);
    if (!run.stopped)
        noteOnLine(line, say("The translation was cut at the limit of {steps} steps.", run.written.size()));
    return run.text;
}

// A line that is empty or refused gives an empty line, so that output and input stay side by side.
template <class Model>
void translateLines(const Model& model, const DecodingOptions& options)
{
    int refused = 0;
    std::string text;
    for (int line = 1; std::cout && std::getline(std::cin, text); ++line) {
        try {
            if (!normalizedText(text).empty())
                std::cout << translatedLine(model, text, line, options);
        } catch (const Error& error) {
            noteOnLine(line, error.what());
            ++refused;
        }
        std::cout << '\n';
    }
    if (refused > 0)
        refuse(plural("standard input: {count} line was not translated",
                      "standard input: {count} lines were not translated"),
               refused);
}

void translateStandardInput(const TranslateRequest& request)
{
    const TrainedModel model = programModels().load(request.model);
    const auto* transformer = std::get_if<std::shared_ptr<const TrainedTransformer>>(&model);
    if (transformer != nullptr && (*transformer)->crosses())
        translateLines(**transformer, request.options);
    else
        translateLines(*programModels().translator(request.model), request.options);
}

} // namespace

void addTranslateCommand(CLI::App& app)
{
    CLI::App* command = app.add_subcommand("translate", say("Translate standard input, one sentence per line"));
    const auto request = std::make_shared<TranslateRequest>();
    command->add_option("--model", request->model, say("A model's name or file"))->capture_default_str();
    command->add_option("--beam", request->options.beamWidth, say("The width of the beam search; 1 is greedy"))
        ->check(CLI::Range(1, Translator::widestBeam))
        ->capture_default_str();
    command->callback([request] { translateStandardInput(*request); });
}

} // namespace attnlab
