#include "core/base/phrase.h"

#include "core/base/error.h"
#include "core/base/lists.h"

#include <atomic>

namespace attnlab {
namespace {

std::atomic<const Catalogue*> catalogueInUse;

std::string_view wording(const Phrase& phrase, long long count)
{
    if (const Catalogue* catalogue = catalogueInUse) {
        const auto found = catalogue->translations.find(phrase.key());
        if (found != catalogue->translations.end())
            return found->second[std::clamp<long long>(phrase.englishPlural.empty() ? 0 : catalogue->pluralForm(count),
                                                       0, std::ssize(found->second) - 1)];
    }
    return count == 1 ? phrase.english : phrase.englishPlural;
}

/// With each argument's place in the English in place of its name, as fmt reads it.
std::string withPlaces(std::string_view text, const ArgumentNames& names)
{
    std::string result;
    for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
        const bool literal = text.substr(open).starts_with("{{");
        const std::string_view name = literal ? "{" : ArgumentNames::nameAt(text, open);
        result.append(text.substr(0, open + 1)).append(literal ? "{" : std::to_string(names.placeOf(name)));
        text.remove_prefix(open + 1 + name.size());
    }
    return result.append(text);
}

} // namespace

std::pair<std::string, std::string> Phrase::key() const
{
    return {std::string(context), std::string(english).append(englishPlural)};
}

std::string filledIn(const Phrase& phrase, fmt::format_args arguments)
{
    if (phrase.englishPlural.empty() && phrase.english.find('{') == std::string_view::npos)
        return std::string(wording(phrase, 1));
    const ArgumentNames names(phrase);
    const auto filled = [&](std::string_view text) { return fmt::vformat(withPlaces(text, names), arguments); };
    return filled(wording(phrase, phrase.englishPlural.empty() ? 1 : std::stoll(filled("{count}"))));
}

std::string counted(long long count, const Phrase& noun)
{
    return filledIn(noun, fmt::make_format_args(count));
}

std::vector<std::string> namesOf(const std::vector<Term>& terms)
{
    return collect(terms, &Term::name);
}

std::vector<std::string> labelsOf(const std::vector<Term>& terms)
{
    return collect(terms, &Term::label);
}

void requireSameArguments(const Phrase& english, std::string_view translation)
{
    const std::string known = english.key().second;
    for (std::size_t at = 0; (at = translation.find_first_of("{}", at)) != std::string_view::npos;) {
        const bool doubled = at + 1 < translation.size() && translation[at + 1] == translation[at];
        const std::string_view part = translation.substr(at, doubled ? 2 : translation.find('}', at) - at + 1);
        if (!doubled && (part.size() < 3 || !part.ends_with('}') || known.find(part) == std::string::npos ||
                         known.find("{" + std::string(part)) != std::string::npos))
            refuse("the translation has {argument}, which the English lacks",
                   std::string(translation.substr(at, std::max<std::size_t>(part.size(), 1))));
        at += part.size();
    }
}

bool usesDecimalComma()
{
    const Catalogue* catalogue = catalogueInUse;
    return catalogue != nullptr && catalogue->decimalComma;
}

void useCatalogue(const Catalogue* catalogue)
{
    catalogueInUse = catalogue;
}

} // namespace attnlab
