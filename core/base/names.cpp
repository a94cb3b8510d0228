#include "core/base/names.h"

#include "core/base/error.h"

#include <fmt/ranges.h>

#include <cctype>

namespace attnlab {
namespace {

std::string folded(std::string_view name)
{
    std::string result;
    for (const unsigned char c : name)
        if (c != ' ' && c != '-' && c != '_')
            result += static_cast<char>(std::tolower(c));
    return result;
}

} // namespace

bool sameName(std::string_view a, std::string_view b)
{
    return folded(a) == folded(b);
}

int choiceIndex(std::string_view what, std::string_view name, const std::vector<std::string>& choices)
{
    for (std::size_t i = 0; i < choices.size(); ++i)
        if (sameName(name, choices[i]))
            return static_cast<int>(i);
    refuse("unknown {} {}; use one of: {}", what, inQuotes(name), fmt::join(choices, ", "));
}

std::string_view trimmed(std::string_view text)
{
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos)
        return {};
    return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::string shortened(std::string_view text, int length)
{
    for (std::size_t i = 0; i < text.size(); ++i) {
        const bool startsCharacter = (static_cast<unsigned char>(text[i]) & 0xC0U) != 0x80U;
        if (startsCharacter && length-- == 0)
            return std::string(text.substr(0, i)) + "…";
    }
    return std::string(text);
}

std::string inQuotes(std::string_view word)
{
    return "“" + shortened(word, 32) + "”";
}

} // namespace attnlab
