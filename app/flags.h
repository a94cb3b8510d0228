#pragma once

#include "core/base/lists.h"
#include "core/base/watched.h"

#include <CLI/CLI.hpp>

#include <map>

namespace attnlab {

/// A command's flags, each with the way to tell that it was used. One that has no such way counts as unused, so a new
/// flag cannot be ignored by mistake.
class Flags {
public:
    explicit Flags(CLI::App& command) : m_command(command) {}

    CLI::App& command() const { return m_command; }

    /// It is used once its value is read. What the user types is a `Typed`, which `convert` takes.
    template <class Typed, class T, class Convert>
    CLI::Option* add(const std::string& name, Watched<T>& target, const std::string& help, Convert convert)
    {
        const auto wasRead = std::make_shared<std::atomic_bool>(false);
        const auto take = [&target, wasRead, convert](const Typed& typed) { target = {convert(typed), wasRead}; };
        CLI::Option* option = nullptr;
        if constexpr (std::same_as<Typed, bool>)
            option = m_command.add_flag_function(
                name, [take](std::int64_t count) { take(count > 0); }, help);
        else
            option = m_command.add_option_function<Typed>(name, take, help);
        return usedIf(option, [wasRead] { return wasRead->load(); });
    }
    template <class T>
    CLI::Option* add(const std::string& name, Watched<T>& target, const std::string& help)
    {
        return add<T>(name, target, help, std::identity());
    }
    CLI::Option* usedIf(CLI::Option* option, std::function<bool()> used);
    /// For one that counts whatever the input and the format.
    CLI::Option* always(CLI::Option* option);

    /// Wrong usage if a flag was given and not used. Call it when the work is done, and before anything is written.
    void requireUsed() const;

private:
    CLI::App& m_command;
    std::map<const CLI::Option*, std::function<bool()>> m_used;
};

/// Accepts one of these names, whatever its letter case.
CLI::Validator oneOf(const std::string& what, const std::vector<std::string>& names);
CLI::Validator notNegative();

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

} // namespace attnlab
