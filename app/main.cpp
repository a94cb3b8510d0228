#include "app/commands.h"
#include "app/terminal.h"
#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/split.h"
#include "core/files/replace_file.h"
#include "ui/platform/languages.h"

constexpr int refusedStatus = 1;
constexpr int usageStatus = 2;

namespace {

/// It is read before the other flags, whose help is in that language.
QString languageFlag(const std::vector<std::string>& words)
{
    for (std::size_t i = 1; i < words.size(); ++i)
        if (words[i - 1] == "--language" || words[i].starts_with("--language="))
            return QString::fromStdString(words[i]).section('=', -1);
    return {};
}

} // namespace

int main(int argc, char** argv)
try {
    using namespace attnlab;
    prepareTerminal();
    const QString asked = languageFlag({argv, argv + argc});
    chooseLanguage(languageOfTag(asked).isEmpty() ? "en" : asked);
    CLI::App app(say("Attention Lab: step through neural attention. Without a command, it opens the window."),
                 "attnlab");
    app.set_version_flag("--version", "attnlab " ATTNLAB_VERSION);
    app.require_subcommand(0, 1);
    addWindowCommand(app);
    addListCommand(app);
    addRunCommand(app);
    addHeadsCommand(app);
    addExportCommand(app);
    addLearnCommand(app);
    addMakeCommand(app);
    addTranslateCommand(app);
    addTrainCommand(app);
    addFetchCommand(app);
    addWorksheetCommand(app);
    std::vector<CLI::App*> commands = app.get_subcommands({});
    commands.push_back(&app);
    for (CLI::App* command : commands)
        command->add_option("--language")
            ->description(say("en, zh, es, de, or the name of a catalogue of your own"))
            ->check(
                [](const std::string& tag) { return refusalOf([&] { chooseLanguage(QString::fromStdString(tag)); }); });
    app.parse_complete_callback([&app] {
        if (app.get_subcommands().empty())
            return;
        for (const CLI::Option* option : app.parse_order())
            if (option->get_name() != "--language")
                throw CLI::ValidationError(option->get_name(), say("give it after the command"));
        for (const QString& problem : takeCatalogueProblems())
            printNote("attnlab: " + printable(problem.toStdString()));
        protectInputs();
    });
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : usageStatus;
    }
    if (!std::cout.flush())
        refuse("standard output cannot be written");
    return 0;
} catch (const std::bad_alloc&) {
    attnlab::reportFailure(attnlab::say("there is not enough memory") + "\n");
    return refusedStatus;
} catch (const std::exception& error) {
    std::string lines;
    for (std::string_view message = error.what(); !message.empty();)
        lines += attnlab::printable(attnlab::takeLine(message)) + '\n';
    attnlab::reportFailure(lines);
    return refusedStatus;
}
