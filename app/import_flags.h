#pragma once

#include "core/formats/import.h"

#include <CLI/CLI.hpp>

namespace attnlab {

/// The flags that say how to read another tool's file: what the import preview's controls do in the window.
class ImportFlags {
public:
    explicit ImportFlags(CLI::App& command);

    /// The name of one that was given; empty if none was.
    std::string anyGiven() const;
    /// Says on standard error how the file was understood. A refusal names the file.
    Scene read(const std::string& path, std::string bytes) const;

private:
    CLI::App* m_command;
    ReadOptions m_read;
    ImportOptions m_options;
    std::string m_queriesFile;
    std::string m_keysFile;
};

/// A line on standard error about an input, safe for a terminal whatever the input's name and words.
void noteAbout(const std::string& input, const std::string& note);

} // namespace attnlab
