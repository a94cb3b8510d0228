#pragma once

#include <fmt/format.h>

#include <array>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// Every phrase that a user sees is looked up in the catalogue by its English. `./run phrases` collects them into
// resources/languages/attnlab.pot, from the calls of say, qsay, refuse, phrase, plural and term.
//
//   say("Layer {layer} of {layers}", layer + 1, layers)
//   say(plural("It keeps {count} token.", "It keeps {count} tokens."), kept)
//
// The arguments follow in the order in which the English first names them. A translation may use them in any order.

namespace attnlab {

struct Phrase {
    std::string_view english;
    std::string_view englishPlural; ///< if there is one, the argument {count} chooses the form
    std::string_view context;       ///< tells apart two meanings of the same English

    /// In a catalogue. It holds the plural too, since an entry with another one may name other arguments.
    std::pair<std::string, std::string> key() const;
    auto operator<=>(const Phrase&) const = default; // NOLINT(modernize-use-nullptr): it misreads "= default"
};

/// For a table or a constant, which must not hold a translation: the language may change.
consteval Phrase phrase(std::string_view english)
{
    return {english};
}

consteval Phrase plural(std::string_view one, std::string_view many)
{
    return {one, many};
}

/// The names in a phrase's braces, each once and in order.
struct ArgumentNames {
    std::array<std::string_view, 8> names{};
    std::size_t count = 0;

    constexpr explicit ArgumentNames(const Phrase& phrase)
    {
        const std::string_view text = phrase.englishPlural.empty() ? phrase.english : phrase.englishPlural;
        for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{', open + 2))
            if (const std::string_view name = nameAt(text, open); text[open + 1] != '{' && placeOf(name) == count)
                names.at(count++) = name;
    }

    static constexpr std::string_view nameAt(std::string_view text, std::size_t open)
    {
        return text.substr(open + 1, text.find_first_of(":}", open) - open - 1);
    }

    /// `count` if it is not among them.
    constexpr std::size_t placeOf(std::string_view name) const
    {
        std::size_t place = 0;
        while (place < count && names[place] != name)
            ++place;
        return place;
    }
};

/// A phrase that compiles only if it names this many arguments.
template <std::size_t Count>
struct PhraseWith {
    Phrase given; ///< a member, since Clang 14 crashes on a base class here

    consteval PhraseWith(const char* text) : given{text} { check(); }
    consteval PhraseWith(Phrase phrase) : given(phrase) { check(); }

    constexpr void check() const
    {
        const ArgumentNames found(given);
        if (found.count != Count || found.placeOf("") < Count ||
            (!given.englishPlural.empty() && found.placeOf("count") == Count))
            throw fmt::format_error("a phrase names each of its arguments, and a plural has {count}");
    }
};

/// In the language in use, with its arguments filled in.
std::string filledIn(const Phrase& phrase, fmt::format_args arguments);

template <class... Args>
std::string say(PhraseWith<sizeof...(Args)> text, const Args&... arguments)
{
    return filledIn(text.given, fmt::make_format_args(arguments...));
}

/// A phrase from a table.
inline std::string say(const Phrase& phrase)
{
    return filledIn(phrase, {});
}

/// A noun with its number, such as "2 rows", for a sentence that counts more than one thing.
std::string counted(long long count, const Phrase& noun);

namespace noun {
constexpr Phrase row = plural("{count} row", "{count} rows");
constexpr Phrase column = plural("{count} column", "{count} columns");
constexpr Phrase label = plural("{count} label", "{count} labels");
constexpr Phrase sentence = plural("{count} sentence", "{count} sentences");
constexpr Phrase layer = plural("{count} layer", "{count} layers");
constexpr Phrase head = plural("{count} head", "{count} heads");
} // namespace noun

/// Something that files and flags name, and that is also shown. The name is the same in every language.
struct Term {
    std::string name;
    Phrase shown; ///< empty for a symbol or a user's word, which is shown as it is

    std::string label() const { return shown.english.empty() ? name : say(shown); }
    bool operator==(const Term&) const = default;
};

/// Its English label is its name, unless another is given.
inline Term term(std::string_view context, std::string_view name, std::string_view label = {})
{
    return {std::string(name), {label.empty() ? name : label, {}, context}};
}

std::vector<std::string> namesOf(const std::vector<Term>& terms);
std::vector<std::string> labelsOf(const std::vector<Term>& terms);

/// One language's phrases. Those that it lacks stay English.
struct Catalogue {
    /// By Phrase::key: one translation, or one for each plural form.
    std::map<std::pair<std::string, std::string>, std::vector<std::string>> translations;
    std::function<long long(long long count)> pluralForm = [](long long count) { return count == 1 ? 0 : 1; };
    std::string name; ///< of the language, in itself
    bool decimalComma = false;
};

/// The context of the bundled lessons' words, whose braces hold fields and TeX, and not arguments.
constexpr const char* lessonContext = "lesson";
/// Refuses a translation whose braces hold anything but the arguments of the English.
void requireSameArguments(const Phrase& english, std::string_view translation);

/// For all threads; null for English. The catalogue must last while it is in use.
void useCatalogue(const Catalogue* catalogue);
bool usesDecimalComma();

} // namespace attnlab
