#pragma once

#include <QString>

#include <string>
#include <vector>

// What resources/courses.json says of the bundled lessons.

namespace attnlab {

struct Course {
    std::string title;
    std::vector<std::string> lessons; ///< by name; courses may share one
};
std::vector<Course> courses();

/// One point that a lecture makes, and the page that makes it.
struct Demonstration {
    std::string point;
    std::string words; ///< others that a teacher may search for
    std::string lesson;
    std::string page; ///< its title
};
std::vector<Demonstration> demonstrations();

/// Other words by which a teacher may search for the command of this name.
QString wordsForCommand(const QString& name);

} // namespace attnlab
