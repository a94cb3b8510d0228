#include "app/commands.h"
#include "core/attention/score.h"
#include "core/files/replace_file.h"
#include "core/files/text_file.h"
#include "core/text/pairs.h"
#include "core/training/classifier_trainer.h"
#include "core/training/text_corpus.h"
#include "core/training/trainer.h"
#include "core/training/translator_trainer.h"

#include <csignal>

namespace attnlab {
namespace {

struct TrainRequest {
    std::string pairs;
    std::string documents;
    std::string corpus;
    std::string textColumn;
    std::string labelColumn;
    std::string output;
    bool keepProfanity = false;
    bool resume = false;
    bool transformer = false;
    bool lines = false;
    TranslatorRecipe translator;
    TransformerRecipe ofTransformer{.schedule = transformerSchedule};
    ClassifierRecipe classifier;

    const std::string& input() const { return !pairs.empty() ? pairs : !corpus.empty() ? corpus : documents; }
};

volatile std::sig_atomic_t trainingSignal = 0;

void noteTrainingSignal(int signal)
{
    trainingSignal = signal;
}

/// A flag that both kinds of model have, each with a default of its own.
template <class T>
void addRecipeOption(CLI::App& command, const std::string& name, T& forPairs, T& forDocuments, const std::string& help)
{
    const std::string defaults = forPairs == forDocuments
                                     ? fmt::format("{}", forPairs)
                                     : say("{forPairs}; {forDocuments} for documents", forPairs, forDocuments);
    command.add_option_function<T>(
        name, [&](const T& value) { forPairs = forDocuments = value; },
        say("{help} (default {defaults})", help, defaults));
}

void addDataOptions(CLI::App& command, TrainRequest& request)
{
    CLI::App* data = command.add_option_group("Data")->require_option(1);
    data->add_option("--pairs", request.pairs, say("A sentence, a tab and its translation on each line"));
    CLI::Option* documents = data->add_option("--documents", request.documents, say("A CSV file of labelled texts"));
    documents->needs(
        command.add_option("--text-column", request.textColumn, say("The heading of the texts"))->needs(documents));
    documents->needs(
        command.add_option("--label-column", request.labelColumn, say("The heading of the labels"))->needs(documents));
    CLI::Option* corpus = data->add_option("--corpus", request.corpus, say("A text, for a language model"));
    command.add_flag("--lines", request.lines, say("Each line of the corpus is a text of its own"))->needs(corpus);
    addChoice(command, "--tokens", say("kind of token"), {"bpe", "characters"}, request.translator.corpus.segmentation,
              say("A language model’s tokens"))
        ->needs(corpus)
        ->default_str("bpe");
    command
        .add_option("--context", request.ofTransformer.design.context,
                    say("The most tokens that a language model reads"))
        ->needs(corpus)
        ->default_str(std::to_string(languageModelRecipe(TextForm::Lines).design.context));
    command.add_flag("--keep-profanity", request.keepProfanity, say("Do not leave out profane pairs or lines"))
        ->excludes(documents);

    TranslatorDesign& design = request.translator.design;
    const std::array onlyForPairs{
        command.add_option("--score", design.score, say("The score function"))
            ->transform(oneOf(say("score"), scoreKinds())),
        addChoice(command, "--wiring", "wiring", wiringNames, design.wiring, say("How the decoder uses attention"))
            ->default_str("luong"),
        command.add_flag("--input-feeding", design.inputFeeding, say("Feed each combined vector to the next step"))};
    for (CLI::Option* option : onlyForPairs)
        option->excludes(documents)->excludes(corpus)->capture_default_str();
}

void addTransformerOptions(CLI::App& command, TrainRequest& request)
{
    const Schedule& schedule = request.ofTransformer.schedule;
    addChoice(
        command, "--architecture", say("architecture"), {"recurrent", "transformer"}, request.transformer,
        say("Of a translator (recurrent). A transformer's defaults are {epochs} epochs and a rate of {learningRate}",
            schedule.epochs, schedule.learningRate))
        ->excludes("--documents")
        ->excludes("--corpus");
    TransformerDesign& design = request.ofTransformer.design;
    for (CLI::Option* option :
         {command.add_option("--heads", design.heads, say("Of a transformer")),
          command.add_option("--layers", design.layers, say("In a transformer's encoder, and in its decoder")),
          command.add_option("--hidden-width", design.hiddenWidth,
                             say("Of a transformer's feed-forward networks (MLPs)"))})
        option->capture_default_str();
}

/// The flags have gone into the recurrent recipe. A transformer takes those that were given.
void completeTransformer(const CLI::App& command, TrainRequest& request)
{
    request.transformer |= !request.corpus.empty();
    for (const char* flag : request.transformer ? std::vector{"--score", "--wiring", "--input-feeding", "--state-width"}
                                                : std::vector{"--heads", "--layers", "--hidden-width"})
        if (command.count(flag) > 0)
            throw CLI::ValidationError(flag, request.transformer ? say("a transformer has no such choice")
                                                                 : say("only a transformer has this"));
    const TranslatorRecipe& given = request.translator;
    if (command.count("--score") > 0 && given.design.wiring == Wiring::None)
        throw CLI::ValidationError("--score", say("without attention, nothing is scored"));
    if (!request.corpus.empty() && !request.lines && request.keepProfanity)
        throw CLI::ValidationError("--keep-profanity", say("nothing is left out of a running text"));
    if (command.count("--vocabulary") > 0 && given.corpus.segmentation == Segmentation::Characters)
        throw CLI::ValidationError("--vocabulary", say("the text’s characters are the vocabulary"));
    const TransformerDesign shape = request.ofTransformer.design;
    TransformerRecipe& recipe = request.ofTransformer;
    recipe = request.corpus.empty() ? TransformerRecipe{.schedule = transformerSchedule}
                                    : languageModelRecipe(request.lines ? TextForm::Lines : TextForm::Running);
    recipe.corpus = given.corpus;
    recipe.task = given.task;
    const auto take = [&](const char* flag, auto& field, auto value) {
        field = command.count(flag) > 0 ? value : field;
    };
    take("--embedding-width", recipe.design.width, given.design.embeddingWidth);
    take("--heads", recipe.design.heads, shape.heads);
    take("--layers", recipe.design.layers, shape.layers);
    take("--hidden-width", recipe.design.hiddenWidth, shape.hiddenWidth);
    take("--context", recipe.design.context, shape.context);
    take("--epochs", recipe.schedule.epochs, given.schedule.epochs);
    take("--seed", recipe.schedule.seed, given.schedule.seed);
    take("--batch-size", recipe.schedule.batchSize, given.schedule.batchSize);
    take("--learning-rate", recipe.schedule.learningRate, given.schedule.learningRate);
    take("--dropout", recipe.schedule.dropout, given.schedule.dropout);
    take("--threads", recipe.schedule.threads, given.schedule.threads);
}

void addRecipeOptions(CLI::App& command, TranslatorRecipe& pairs, ClassifierRecipe& documents)
{
    const auto addToSchedule = [&](const std::string& name, auto field, const std::string& help) {
        addRecipeOption(command, name, pairs.schedule.*field, documents.schedule.*field, help);
    };
    addToSchedule("--epochs", &Schedule::epochs, say("Passes over the data"));
    addToSchedule("--seed", &Schedule::seed, say("Of the first weights and the order of the data"));
    addToSchedule("--batch-size", &Schedule::batchSize, say("Examples in each step"));
    addToSchedule("--learning-rate", &Schedule::learningRate, say("The peak learning rate"));
    addToSchedule("--dropout", &Schedule::dropout, say("The share of the inputs' numbers to zero"));
    addToSchedule("--threads", &Schedule::threads, say("0 uses every core"));
    addRecipeOption(command, "--embedding-width", pairs.design.embeddingWidth, documents.design.embeddingWidth,
                    say("Dimensions of an embedding"));
    addRecipeOption(command, "--state-width", pairs.design.stateWidth, documents.design.stateWidth,
                    say("Dimensions of a hidden state; even"));
    addRecipeOption(command, "--vocabulary", pairs.corpus.sourcePieces, documents.vocabularySize,
                    say("Subwords in each language, or words"));
}

/// Fills in what follows from the flags. A recipe that cannot be trained is wrong usage.
void completeRecipes(const CLI::App& command, TrainRequest& request)
{
    TranslatorRecipe& translator = request.translator;
    translator.corpus.targetPieces = translator.corpus.sourcePieces;
    if (translator.task.empty())
        translator.task = std::filesystem::path(request.input()).filename().string();
    request.classifier.task = translator.task;
    completeTransformer(command, request);
    const auto validate = [&] {
        !request.documents.empty() ? request.classifier.validate()
        : request.transformer      ? request.ofTransformer.validate()
                                   : translator.validate();
    };
    if (const std::string cause = refusalOf(validate); !cause.empty())
        throw CLI::ValidationError(cause);
}

template <class Design>
std::unique_ptr<Trainer> trainerOnPairs(const TrainRequest& request, const PairRecipe<Design>& recipe)
{
    PairsFile file = parseFile(request.pairs, parsePairs);
    printNote(fmt::format("{}: {}", request.pairs, file.summary()));
    if (const int profane = request.keepProfanity ? 0 : removeProfane(file.pairs); profane > 0)
        printNote(say("Left out {profane} with profanity; --keep-profanity keeps them.", profane));
    printNote(say("Learning the vocabularies."));
    auto trainer = within(request.pairs, [&] { return std::make_unique<PairTrainer<Design>>(recipe, file.pairs); });
    if (const int overlong = trainer->corpus().overlongPairs; overlong > 0)
        printNote(say("Left out {overlong} with more than {pieces} tokens on a side.", overlong,
                      request.translator.corpus.longestSentence));
    return trainer;
}

std::unique_ptr<Trainer> trainerOnText(const TrainRequest& request)
{
    const TransformerRecipe& recipe = request.ofTransformer;
    std::vector<std::string> lines = parseFile(request.corpus, corpusLines, recipe.design.form);
    if (const auto profane = request.lines && !request.keepProfanity ? std::erase_if(lines, isProfane) : 0; profane > 0)
        printNote(say("Left out {profane} with profanity; --keep-profanity keeps them.", profane));
    ParallelCorpus corpus = within(request.corpus, [&] { return prepareText(std::move(lines), recipe).finish(); });
    std::size_t tokens = 0;
    for (const EncodedPair& example : corpus.pairs)
        tokens += example.target.size();
    printNote(say("{file}: {tokens} tokens, from a vocabulary of {vocabulary}", request.corpus, tokens,
                  corpus.target.size()));
    if (corpus.overlongPairs > 0)
        printNote(say("Left out {overlong} with more than {tokens} tokens; --context raises that.",
                      corpus.overlongPairs, recipe.design.context));
    return std::make_unique<TransformerTrainer>(recipe, std::move(corpus));
}

std::unique_ptr<Trainer> trainerOnDocuments(const TrainRequest& request)
{
    const DocumentsFile file = parseFile(request.documents, parseDocuments, request.textColumn, request.labelColumn);
    printNote(fmt::format("{}: {}", request.documents, file.summary()));
    return within(request.documents, [&] { return std::make_unique<ClassifierTrainer>(request.classifier, file); });
}

std::string progressLine(const TrainingProgress& progress)
{
    std::string line = say("epoch {epoch}, step {step} of {totalSteps}: loss {loss:.3f}", progress.epoch, progress.step,
                           progress.totalSteps, progress.loss);
    if (progress.validation)
        line += ", " + say("validation loss {loss:.3f}, accuracy {accuracy:.1f}%", progress.validation->mean(),
                           100 * progress.validation->accuracy());
    const long seconds = std::lround(progress.secondsLeft);
    return line + ", " + say("{minutes} min {seconds:02} s left", seconds / 60, seconds % 60);
}

bool trainWithProgress(Trainer& trainer, const std::string& output)
{
    using namespace std::chrono_literals;
    auto nextLine = std::chrono::steady_clock::now() + 1s;
    return trainToFile(trainer, output, [&](const TrainingProgress& progress) {
        if (const auto now = std::chrono::steady_clock::now(); progress.endsEpoch || now >= nextLine) {
            printNote(progressLine(progress));
            nextLine = now + 5s;
        }
        return trainingSignal == 0;
    });
}

void trainModel(const CLI::App& command, TrainRequest& request)
{
    completeRecipes(command, request);
    noteInput(request.input());
    const std::string checkpoint = checkpointPath(request.output).string();
    requireReplaceable(request.output);
    requireReplaceable(checkpoint);
    const std::string saved = request.resume ? readBytes(checkpoint) : "";
    releaseInput(checkpoint);

    const std::unique_ptr<Trainer> trainer = !request.documents.empty() ? trainerOnDocuments(request)
                                             : !request.corpus.empty()  ? trainerOnText(request)
                                             : request.transformer      ? trainerOnPairs(request, request.ofTransformer)
                                                                        : trainerOnPairs(request, request.translator);
    if (request.resume) {
        within(checkpoint, [&] { trainer->resume(saved); });
        printNote(say("Resuming after step {step}.", trainer->stepsDone()));
    }
    std::signal(SIGINT, noteTrainingSignal);
    std::signal(SIGTERM, noteTrainingSignal);
    printNote(say("Training for {steps} steps. Ctrl+C stops and saves.", trainer->totalSteps()));
    try {
        if (trainWithProgress(*trainer, request.output)) {
            printNote(say("Saved {output}.", request.output));
            return;
        }
    } catch (const Diverged& error) {
        refuse("{output}: {cause}", request.output, error.what());
    }
    printNote(say("Stopped after step {step}, and saved {output} and {checkpoint}. To go on, add --resume to the "
                  "same command.",
                  trainer->stepsDone(), request.output, checkpoint));
    // Ending by the signal tells a calling script that the run was interrupted.
    std::signal(trainingSignal, SIG_DFL);
    std::raise(trainingSignal);
}

} // namespace

void addTrainCommand(CLI::App& app)
{
    CLI::App* command =
        app.add_subcommand("train", say("Train a language model, a translator or a hierarchical classifier"));
    const auto request = std::make_shared<TrainRequest>();
    command->add_option("-o,--output", request->output, say("The model file to write"))->required();
    addDataOptions(*command, *request);
    addTransformerOptions(*command, *request);
    addRecipeOptions(*command, request->translator, request->classifier);
    command->add_option("--task", request->translator.task, say("What the model does, such as 'English to French'"));
    command->add_flag("--resume", request->resume, say("Go on from the checkpoint beside the model file"));
    command->callback([command, request] { trainModel(*command, *request); });
}

} // namespace attnlab
