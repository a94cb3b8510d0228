#pragma once

#include <CLI/CLI.hpp>

// Each function adds one command, with a callback that runs it. A callback throws Error to refuse its input.

namespace attnlab {

/// What `attnlab` does without a command.
void addWindowCommand(CLI::App& app);
void addListCommand(CLI::App& app);
void addRunCommand(CLI::App& app);
void addExportCommand(CLI::App& app);
void addTranslateCommand(CLI::App& app);
void addTrainCommand(CLI::App& app);
void addWorksheetCommand(CLI::App& app);

} // namespace attnlab
