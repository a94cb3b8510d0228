#pragma once

#include "app/flags.h"
#include "core/formats/import/import.h"

namespace attnlab {

/// The flags that say how to read another tool's file: what the import preview's controls do in the window.
class ImportFlags {
public:
    explicit ImportFlags(Flags& flags);

    /// Says on standard error how the file was understood. A refusal names the file.
    Scene read(const std::string& path, std::string bytes) const;

private:
    /// What the files that were read left to choose.
    struct Choices {
        bool any = false;
        bool ofTable = false;
        bool ofArray = false;
        bool ofLabels = false;
    };

    mutable Choices m_had;
    ReadOptions m_read;
    ImportOptions m_options;
    std::string m_queriesFile;
    std::string m_keysFile;
};

/// A line on standard error about an input, safe for a terminal whatever the input's name and words.
void noteAbout(const std::string& input, const std::string& note);

} // namespace attnlab
