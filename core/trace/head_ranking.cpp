#include "core/trace/head_ranking.h"

#include "core/base/names.h"

#include <cmath>

namespace attnlab {
namespace {

/// By row, the keys whose weights are added. The rows that are absent do not count.
using CountedKeys = std::map<int, std::vector<int>>;

int onlyPlace(const SiteAxis& axis, const std::string& word)
{
    const std::vector<int> places = axis.placesOf(word);
    if (places.empty())
        refuse("there is no {word} among {words}", inQuotes(word), shortened(listed(axis.shown(), " "), 300));
    if (places.size() > 1)
        refuse("{word} stands in {places} places; say which, as in {first} or {second}", inQuotes(word), places.size(),
               axis.nameOf(places[0]), axis.nameOf(places[1]));
    return places[0];
}

CountedKeys pairKeys(const Site& site, const HeadSort& sort)
{
    const int row = onlyPlace(site.queries, sort.from);
    const int key = onlyPlace(site.keys, sort.to);
    if (site.numbers.blocked(row, key))
        refuse("no head lets {from} see {to}: the mask blocks it", inQuotes(sort.from), inQuotes(sort.to));
    return {{row, {key}}};
}

/// The same for all the heads of a part. Refuses a sort that means nothing there.
CountedKeys countedKeys(const Site& site, const HeadSort& sort)
{
    if (sort.order == HeadOrder::Pair)
        return pairKeys(site, sort);
    const std::vector<std::string>& keys = site.keys.labels;
    // A translator's rows bear the word that they write, but it is the word before which asks.
    const std::vector<std::string>& queries = site.keys.given >= 0 ? keys : site.queries.labels;
    CountedKeys counted;
    for (int row = 0; row < site.numbers.rows(); ++row) {
        if (site.numbers.visibleKeys(row) < 2)
            continue;
        for (int key = 0; key < sizeOf(keys); ++key)
            if (sort.order == HeadOrder::PreviousWord ? key == row - 1
                : sort.order == HeadOrder::SameWord   ? keys[key] == queries[row]
                : sort.order == HeadOrder::Induction  ? key > 0 && key <= row && keys[key - 1] == queries[row]
                : sort.order == HeadOrder::FirstToken ? key == 0
                                                      : true)
                counted[row].push_back(key);
    }
    if (counted.empty())
        throw Error(sort.order == HeadOrder::Induction
                        ? say("no token comes twice in this text, so there is nothing to copy")
                        : say("no token of this text has such a token to look at"));
    return counted;
}

double measureOf(const SiteNumbers& numbers, const CountedKeys& counted, bool largest)
{
    double sum = 0;
    for (const auto& [row, keys] : counted) {
        double own = 0;
        for (const int key : keys)
            if (const double weight = numbers.weight(row, key); std::isfinite(weight))
                own = largest ? std::max(own, weight) : own + weight;
        sum += own;
    }
    return sum / sizeOf(counted);
}

} // namespace

HeadSort HeadSort::parse(const std::string& text)
{
    for (const std::string arrow : {" → ", " -> "})
        if (const std::size_t at = text.find(arrow); at != std::string::npos)
            return {HeadOrder::Pair, text.substr(0, at), text.substr(at + arrow.size())};
    return {static_cast<HeadOrder>(text.empty() ? 0 : choiceIndex(say("sort"), text, namesOf(headOrderTerms)))};
}

std::string HeadSort::text() const
{
    return order == HeadOrder::Layer ? ""
           : from.empty()            ? headOrderTerms[static_cast<int>(order)].name
                                     : from + " → " + to;
}

std::string HeadSort::meaning() const
{
    constexpr std::array means{Phrase(),
                               phrase("mean weight on the previous token"),
                               phrase("mean weight on the token itself and its copies"),
                               phrase("mean weight on the first token"),
                               phrase("mean weight on what followed the token before"),
                               phrase("mean of each row’s largest weight")};
    return order == HeadOrder::Pair ? say("weight that {from} gives {to}", inQuotes(from), inQuotes(to))
                                    : say(means.at(static_cast<std::size_t>(order)));
}

std::vector<RankedHead> rankHeads(const Trace& trace, const HeadSort& sort)
{
    std::vector<RankedHead> ranking;
    std::string firstCause;
    CountedKeys counted;
    for (int i = 0; i < sizeOf(trace.sites); ++i) {
        const Site& site = trace.sites[i];
        if (i == 0 || site.part.empty() || site.part != trace.sites[i - 1].part) {
            counted.clear();
            const std::string cause = refusalOf([&] { counted = countedKeys(site, sort); });
            firstCause = firstCause.empty() ? cause : firstCause;
        }
        if (!counted.empty())
            ranking.push_back({i, measureOf(site.numbers, counted, sort.order == HeadOrder::Sharpest)});
    }
    if (ranking.empty())
        throw Error(trace.sites.empty() ? say("this model has no attention") : firstCause);
    std::ranges::stable_sort(ranking, std::greater<>(), &RankedHead::measure);
    return ranking;
}

std::vector<int> leadingHeads(const std::vector<RankedHead>& ranking)
{
    std::vector<int> sites;
    for (const RankedHead& head : ranking)
        if (3 * head.measure >= ranking.front().measure && sites.size() < 24)
            sites.push_back(head.site);
    return sites;
}

} // namespace attnlab
