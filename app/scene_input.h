#pragma once

#include "app/import_flags.h"
#include "core/lesson/lesson.h"

#include <CLI/CLI.hpp>

namespace attnlab {

/// The INPUT that several commands take.
class SceneInput {
public:
    explicit SceneInput(CLI::App& command);

    bool isGiven() const
    {
        return !m_file.empty() || !m_example.empty() || !m_lesson.empty() || m_textOption->count() > 0;
    }
    /// Set if the input is a lesson.
    std::optional<Lesson> lesson() const;
    /// Set if the input is a picture, with the scene as load() gives it.
    std::optional<Page> pictureView() const;
    const std::string& score() const { return m_score; }
    /// The file that holds exactly this scene, if there is one.
    std::string ownFile() const;
    /// For messages.
    std::string name() const;

    /// The first example if no input was given. A refusal names the input.
    Scene load() const;
    /// Wrong usage if no input was given.
    Trace evaluated() const;

private:
    bool isWeights() const;
    /// One MATRIX=FILE.
    void loadMatrix(Scene& scene, const std::string& assignment) const;

    std::string m_file;
    std::string m_example;
    std::string m_lesson;
    std::string m_model;
    std::string m_text;
    CLI::Option* m_textOption = nullptr;
    std::string m_score;
    int m_maxSteps = 0;
    std::vector<std::string> m_loads;
    ImportFlags m_import;
};

/// Accepts one of these names, whatever its letter case.
CLI::Validator oneOf(const std::string& what, const std::vector<std::string>& names);

} // namespace attnlab
