#include "core/files/po_file.h"

#include "core/base/error.h"
#include "core/base/lists.h"
#include "core/base/names.h"
#include "core/base/split.h"

#include <nlohmann/json.hpp>

#include <charconv>

namespace attnlab {
namespace {

using Rule = std::function<long long(long long)>;

/// Makes the function that a C expression in n stands for, as in Plural-Forms.
class RuleParser {
public:
    explicit RuleParser(std::string_view text) : m_text(text) {}

    Rule whole()
    {
        expect(m_text.size() <= 500);
        Rule rule = choice();
        expect(trimmed(m_text).empty());
        return rule;
    }

private:
    static void expect(bool met)
    {
        if (!met)
            refuse("Plural-Forms is not an expression in n");
    }

    bool take(std::string_view token)
    {
        m_text = trimmed(m_text);
        const bool found = m_text.starts_with(token);
        m_text.remove_prefix(found ? token.size() : 0);
        return found;
    }

    Rule choice()
    {
        Rule condition = binary(0);
        if (!take("?"))
            return condition;
        const Rule then = choice();
        expect(take(":"));
        return
            [condition, then, otherwise = choice()](long long n) { return condition(n) != 0 ? then(n) : otherwise(n); };
    }

    static long long applied(std::string_view sign, long long a, long long b)
    {
        if (sign == "%")
            return b <= 0 ? 0 : a % b;
        const bool holds =
            sign == "||"   ? a != 0 || b != 0
            : sign == "&&" ? a != 0 && b != 0
            : sign == "!=" ? a != b
                           : (a == b && sign.ends_with('=')) || (a < b && sign[0] == '<') || (a > b && sign[0] == '>');
        return holds ? 1 : 0;
    }

    Rule binary(int level)
    {
        static const std::vector<std::vector<std::string_view>> levels{
            {"||"}, {"&&"}, {"==", "!="}, {"<=", ">=", "<", ">"}, {"%"}};
        if (level == sizeOf(levels))
            return operand();
        Rule left = binary(level + 1);
        for (;;) {
            const auto sign = std::ranges::find_if(levels[level], [this](std::string_view each) { return take(each); });
            if (sign == levels[level].end())
                return left;
            left = [left, own = *sign, right = binary(level + 1)](long long n) {
                return applied(own, left(n), right(n));
            };
        }
    }

    Rule operand()
    {
        if (take("(")) {
            Rule inner = choice();
            expect(take(")"));
            return inner;
        }
        if (take("n"))
            return [](long long n) { return n; };
        long long number = 0;
        const auto [end, failure] = std::from_chars(m_text.data(), m_text.data() + m_text.size(), number);
        expect(failure == std::errc());
        m_text.remove_prefix(end - m_text.data());
        return [number](long long) { return number; };
    }

    std::string_view m_text;
};

struct PoEntry {
    std::map<std::string, std::string> fields; ///< by their keywords
    bool fuzzy = false;
    int line = 0;
};

void readPoHeader(std::string_view header, Catalogue& catalogue)
{
    while (!header.empty()) {
        const std::string_view line = takeLine(header);
        const std::string_view value = trimmed(line.substr(line.find(':') + 1));
        if (line.starts_with("X-Language-Name:"))
            catalogue.name = value;
        if (line.starts_with("X-Decimal-Mark:"))
            catalogue.decimalComma = value == ",";
        // A copy of the template has the word EXPRESSION there.
        if (const std::size_t at = value.find("plural="); line.starts_with("Plural-Forms:") &&
                                                          at != std::string_view::npos &&
                                                          value.find("EXPRESSION") == std::string_view::npos)
            catalogue.pluralForm = RuleParser(value.substr(at + 7, value.find(';', at) - at - 7)).whole();
    }
}

void addPoEntry(PoEntry& entry, Catalogue& catalogue)
{
    std::map<std::string, std::string>& fields = entry.fields;
    std::vector<std::string> forms;
    for (const auto& [keyword, text] : fields)
        if (keyword.starts_with("msgstr"))
            forms.push_back(text);
    if (!fields.contains("msgid") || forms.empty())
        refuse("an entry needs a msgid and a msgstr");
    if (fields["msgid"].empty())
        return readPoHeader(forms[0], catalogue);
    if (entry.fuzzy || isAmong("", forms))
        return;
    const Phrase english{fields["msgid"], fields["msgid_plural"], fields["msgctxt"]};
    for (const std::string& form : forms)
        if (english.context != lessonContext)
            requireSameArguments(english, form);
    catalogue.translations[english.key()] = std::move(forms);
}

} // namespace

void readPoFile(std::string_view text, Catalogue& catalogue)
{
    PoEntry entry;
    std::string keyword;
    const auto finish = [&] {
        if (!entry.fields.empty())
            within(say("line {line}", entry.line), [&] { addPoEntry(entry, catalogue); });
        entry = {};
        keyword.clear();
    };
    for (int number = 1; !text.empty(); ++number) {
        const std::string_view line = trimmed(takeLine(text));
        if (keyword.starts_with("msgstr") && !line.starts_with('"') && !line.starts_with("msgstr"))
            finish();
        entry.fuzzy = entry.fuzzy || (line.starts_with("#,") && line.find("fuzzy") != std::string_view::npos);
        if (line.empty() || line.starts_with('#'))
            continue;
        const std::size_t quote = std::min(line.find('"'), line.size());
        keyword = quote > 0 ? std::string(trimmed(line.substr(0, quote))) : keyword;
        const nlohmann::json quoted =
            nlohmann::json::parse(line.substr(quote), nullptr, false); // it quotes as JSON does
        const bool known = keyword == "msgctxt" || keyword == "msgid" || keyword == "msgid_plural" ||
                           keyword == "msgstr" || keyword.starts_with("msgstr[");
        if (!quoted.is_string() || !known)
            refuse("line {line}: expected msgid or msgstr, and a text in quotation marks", number);
        entry.line = entry.fields.empty() ? number : entry.line;
        entry.fields[keyword] += quoted.get<std::string>();
    }
    finish();
}

} // namespace attnlab
