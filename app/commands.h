#pragma once

#include "app/flags.h"
#include "core/base/phrase.h"
#include "core/base/work.h"

#include <chrono>
#include <iostream>

// Each function adds one command, with a callback that runs it. A callback throws Error to refuse its input.

namespace attnlab {

/// What `attnlab` does without a command.
void addWindowCommand(CLI::App& app);
void addListCommand(CLI::App& app);
void addRunCommand(CLI::App& app);
void addFetchCommand(CLI::App& app);
void addHeadsCommand(CLI::App& app);
void addExportCommand(CLI::App& app);
void addLearnCommand(CLI::App& app);
void addMakeCommand(CLI::App& app);
void addTranslateCommand(CLI::App& app);
void addTrainCommand(CLI::App& app);
void addWorksheetCommand(CLI::App& app);

/// Runs `work`, which may draw figures. It needs no display.
void withoutWindow(const std::function<void()>& work);

/// A line on standard error.
inline void printNote(const std::string& note)
{
    std::cerr << note + "\n";
}

/// Runs work to its end, and says on standard error every two seconds how far it is.
template <class T>
T finishAloud(Work<T> work)
{
    using Clock = std::chrono::steady_clock;
    for (auto last = Clock::now(); work.advance();)
        if (Clock::now() - last >= std::chrono::seconds(2) && work.progress().total > 0) {
            last = Clock::now();
            printNote("attnlab: " + say("{done} of {total}", work.progress().done, work.progress().total));
        }
    return work.finish();
}

} // namespace attnlab
