#pragma once

#include "app/import_flags.h"
#include "core/lesson/lesson.h"
#include "ui/document/document.h"

namespace attnlab {

/// The INPUT that several commands take.
class SceneInput {
public:
    /// Without `samples`, the command is free to have a --seed of its own.
    explicit SceneInput(CLI::App& command, bool samples = true);

    Flags flags; ///< all of the command's
    /// A flag that takes the words after it, which the separators part further. One that names a file is INPUT.
    CLI::Option* addList(const std::string& name, Watched<std::vector<std::string>>& list, const std::string& help,
                         std::string_view separators = ",");

    bool isGiven() const { return !m_file.empty() || !m_example.empty() || !m_lesson.empty() || runsModel(); }
    bool runsModel() const { return m_textOption->count() > 0 || !m_image.empty(); }
    const std::string& score() const { return *m_score; }
    /// Empty unless INPUT is a link.
    std::string link() const;
    /// The file, unless there are flags too.
    std::string plainFile() const;
    /// For messages.
    std::string name() const;

    struct Content {
        std::variant<Scene, Page, Lesson> value; ///< a page is what a picture carries
        OwnFile file;                            ///< that holds exactly this
    };
    /// The input with the flags applied, or the first example if none was given. A refusal names the input.
    Content read() const;
    /// The scene of read(). Refuses a lesson.
    Scene sceneOf(Content content) const;
    /// Wrong usage if no input was given.
    void require() const;
    /// Prints the trace's notice.
    Trace evaluated(const Scene& scene) const;

private:
    std::string modelName() const;
    Scene modelScene() const;
    Scene withFlags(Scene scene) const;
    /// Its language comes into use, and --model takes the place of its author's own models.
    Lesson adopted(Lesson lesson) const;
    /// One MATRIX=FILE.
    void loadMatrix(Scene& scene, const std::string& assignment) const;

    std::string m_file;
    std::string m_example;
    std::string m_lesson;
    std::string m_text;
    CLI::Option* m_textOption = nullptr;
    std::string m_image;
    Watched<std::string> m_model;
    Watched<std::string> m_score;
    Watched<int> m_maxSteps;
    Watched<bool> m_promptOnly;
    Watched<bool> m_chat;
    Watched<std::vector<std::string>> m_headsOff;
    std::map<std::string, Watched<std::optional<Setting>>> m_sampling;
    Watched<std::vector<std::string>> m_loads;
    ImportFlags m_import;
};

} // namespace attnlab
