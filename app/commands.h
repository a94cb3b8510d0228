#pragma once

#include "core/base/lists.h"
#include "core/base/work.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <chrono>
#include <iostream>

// Each function adds one command, with a callback that runs it. A callback throws Error to refuse its input.

namespace attnlab {

/// What `attnlab` does without a command.
void addWindowCommand(CLI::App& app);
void addListCommand(CLI::App& app);
void addRunCommand(CLI::App& app);
void addHeadsCommand(CLI::App& app);
void addExportCommand(CLI::App& app);
void addLearnCommand(CLI::App& app);
void addMakeCommand(CLI::App& app);
void addTranslateCommand(CLI::App& app);
void addTrainCommand(CLI::App& app);
void addWorksheetCommand(CLI::App& app);

/// Runs `work`, which may draw figures. It needs no display.
void withoutWindow(const std::function<void()>& work);

/// Accepts one of these names, whatever its letter case.
CLI::Validator oneOf(const std::string& what, const std::vector<std::string>& names);

/// An option that sets an enumeration, or an index, by its name.
template <class Choice>
CLI::Option* addChoice(CLI::App& command, const std::string& flag, const std::string& what,
                       const std::vector<std::string>& names, Choice& choice, const std::string& help)
{
    const auto choose = [names, &choice](const std::string& name) {
        choice = static_cast<Choice>(indexOf(names, name));
    };
    return command.add_option_function<std::string>(flag, choose, help)->transform(oneOf(what, names));
}

/// Runs work to its end, and says on standard error every two seconds how far it is.
template <class T>
T finishAloud(Work<T> work)
{
    using Clock = std::chrono::steady_clock;
    for (auto last = Clock::now(); work.advance();)
        if (Clock::now() - last >= std::chrono::seconds(2) && work.progress().total > 0) {
            last = Clock::now();
            std::cerr << fmt::format("attnlab: {} of {}\n", work.progress().done, work.progress().total);
        }
    return work.finish();
}

} // namespace attnlab
