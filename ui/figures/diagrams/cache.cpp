#include "core/base/number_text.h"
#include "ui/figures/canvas/axis_labels.h"
#include "ui/figures/moment/figures.h"

#include <QLocale>

namespace attnlab {
namespace {

struct CacheDrawing : Drawing {
    const CacheNote& cache;
    QRectF area;
    const Block& keys = moment.sheet.block("cache/k");
    int words = keys.numbers.rows();
    int fresh = cache.tokens == cache.prompt ? words : 1;
    /// A prompt is in the cache from its first word's step on.
    int held = moment.stage() >= cache.stage ? words : words - fresh;
    double y = area.top();

    QRectF line(double ems) { return {area.left(), std::exchange(y, y + ems * em), area.width(), ems * em}; }
    static QString count(double number) { return QLocale(QLocale::English).toString(number, 'f', 0); }

    /// A box for each word's key and value, under as many of the latest words as have room.
    void addSlots()
    {
        QStringList labels;
        for (const std::string& word : keys.rowLabels)
            labels << displayText(word);
        const double left = area.left() + 3.6 * em;
        const double room = area.right() - left;
        const auto pitchOf = [&](int shown) {
            return std::max(widestWordEms(style, labels.last(shown)) + 0.4, 2.0) * 0.85 * em;
        };
        int shown = 1;
        while (shown < words && (shown + 1) * pitchOf(shown + 1) + (shown + 1 < words ? 4.5 * em : 0) <= room)
            ++shown;
        const double older = shown < words ? 4.5 * em : 0;
        const double pitch = std::min((room - older) / shown, std::max(pitchOf(shown), 4 * em));
        const auto slot = [&](const QRectF& row, int word) {
            return QRectF(left + older + (word - words + shown) * pitch + 1, row.top() + 1, pitch - 2,
                          row.height() - 2);
        };
        const QRectF top = line(1.3);
        if (older > 0)
            picture.whole("older", {left, top.top(), older, top.height()}, qsay("{number} more", words - shown),
                          0.85 * em, style.muted);
        for (int word = words - shown; word < words; ++word)
            picture.whole(fmt::format("word/{}", word), slot(top, word), labels[word], 0.85 * em, style.ink);
        for (const Role role :
             cache.latentWidth > 0 ? std::vector{Role::Context} : std::vector{Role::Key, Role::Value}) {
            const QRectF row = line(1.3);
            const QColor tone = style.colourOf(role);
            const std::string name = role == Role::Key ? "keys" : "values";
            picture.text(name, {row.topLeft(), QSizeF(3.3 * em, row.height())},
                         role == Role::Context ? qsay("latents")
                         : role == Role::Key   ? qsay("keys")
                                               : qsay("values"),
                         0.85 * em, tone, Qt::AlignRight);
            if (older > 0)
                picture.box(name + "/older", {left, row.top() + 1, older - 2, row.height() - 2}, style.tint(tone, 0.25),
                            tone);
            for (int word = words - shown; word < words; ++word) {
                const bool isNew = word >= words - fresh;
                Mark& mark =
                    picture.text(fmt::format("{}/{}", name, word), slot(row, word),
                                 isNew && word < held && pitch > 2.2 * em ? qsay("new") : "", 0.8 * em, style.paper);
                mark.boxed(word >= held ? noColour : style.tint(tone, isNew ? 1 : 0.25),
                           word >= held ? style.ghost : tone);
                mark.dashed = word >= held;
            }
        }
    }

    /// Which query heads read which key head.
    void addGroups()
    {
        const QRectF upper = line(1.3).translated(0, 0.3 * em);
        const QRectF lower = line(2.3).adjusted(0, em, 0, 0);
        const double names =
            std::clamp(style.textWidth(qsay("key-value heads"), 0.85 * em) + 2, 5.9 * em, area.width() / 2);
        const double left = area.left() + names + 0.3 * em;
        const double width = std::min(area.right() - left, 3 * em * cache.heads);
        const auto boxOf = [&](const QRectF& row, int index, int of) {
            return QRectF(left + width * index / of + 1, row.top() + 2, width / of - 2, row.height() - 4);
        };
        const int own = cache.head * cache.keyHeads / cache.heads;
        for (int head = 0; head < cache.heads; ++head) {
            const QRectF box = boxOf(upper, head, cache.heads);
            picture.line(
                fmt::format("reads/{}", head), {box.center().x(), box.bottom()},
                {boxOf(lower, head * cache.keyHeads / cache.heads, cache.keyHeads).center().x(), lower.top() + 2},
                style.muted, 1.2);
            picture.box(fmt::format("query/{}", head), box,
                        style.tint(style.colourOf(Role::Query), head == cache.head ? 1 : 0.3));
        }
        for (int head = 0; head < cache.keyHeads; ++head)
            picture.box(fmt::format("key/{}", head), boxOf(lower, head, cache.keyHeads),
                        style.tint(style.colourOf(Role::Key), head == own ? 1 : 0.3));
        picture.whole("queries", {upper.topLeft(), QSizeF(names, upper.height())}, qsay("query heads"), 0.85 * em,
                      style.colourOf(Role::Query), Qt::AlignRight);
        picture.whole("shared", {lower.topLeft(), QSizeF(names, lower.height())}, qsay("key-value heads"), 0.85 * em,
                      style.colourOf(Role::Key), Qt::AlignRight);
    }

    /// Without a cache, each new word takes all the words before it through the network again.
    void addWork()
    {
        const double read = cache.tokens - words + held;
        const double without = read < cache.prompt ? 0 : (cache.prompt + read) * (read - cache.prompt + 1) / 2;
        addBars(qsay("Work: tokens taken through the layers so far"),
                {{qsay("cached"), read}, {qsay("uncached"), without}});
    }

    void addLatentSaving()
    {
        const double pair = cache.keyWidth + cache.valueWidth;
        addBars(qsay("Numbers cached for each token"),
                {{qsay("plain"), pair * cache.heads},
                 {qsay("grouped"), pair * (cache.keyHeads < cache.heads ? cache.keyHeads : 1)},
                 {qsay("latent"), cache.latentWidth}});
    }

    void addBars(const QString& title, const std::vector<std::pair<QString, double>>& bars)
    {
        picture.whole("work", line(1.7).adjusted(0, 0.4 * em, 0, 0), title, 0.85 * em, style.ink, Qt::AlignLeft,
                      Face::Bold);
        const double longest = std::ranges::max(collect(bars, [](const auto& bar) { return bar.second; }));
        for (int i = 0; const auto& [label, number] : bars) {
            const std::string name = fmt::format("bar/{}", i++);
            const QRectF row = line(1.2);
            const QRectF bar(row.left() + 4.5 * em, row.top() + 0.2 * em,
                             (row.width() - 9.2 * em) * number / std::max(longest, 1.0), 0.8 * em);
            picture.whole(name, {row.topLeft(), QSizeF(4.2 * em, row.height())}, label, 0.85 * em, style.muted,
                          Qt::AlignRight);
            picture.box(name + "/bar", bar, style.muted);
            picture.whole(name + "/count", {bar.right() + 0.3 * em, row.top(), 4.4 * em, row.height()}, count(number),
                          0.85 * em, style.ink, Qt::AlignLeft);
        }
    }

    void addMemory()
    {
        const double numbers =
            (cache.latentWidth > 0 ? cache.latentWidth : 1.0 * (cache.keyWidth + cache.valueWidth) * cache.keyHeads) *
            cache.layers * held;
        picture.whole("memory", line(1.7).adjusted(0, 0.4 * em, 0, 0),
                      cache.bytes > 0 ? qsay("Memory: {numbers} numbers of {bytes} bytes, {size}", count(numbers),
                                             cache.bytes, bytesText(numbers * cache.bytes))
                                      : qsay("Memory: the KV cache holds {numbers} numbers", count(numbers)),
                      0.85 * em, style.ink, Qt::AlignLeft, Face::Bold);
        const std::string each =
            cache.latentWidth > 0
                ? std::to_string(cache.latentWidth)
                : fmt::format("({} + {}) × {}", cache.keyWidth, cache.valueWidth,
                              say(plural("{count} key-value head", "{count} key-value heads"), cache.keyHeads));
        picture.whole(
            "product", line(1.2),
            displayText(fmt::format("{} × {} × {}", each, counted(cache.layers, noun::layer),
                                    words < cache.tokens ? say("{kept} of {tokens} tokens", held, cache.tokens)
                                                         : say(plural("{count} token", "{count} tokens"), held))),
            0.85 * em, style.muted, Qt::AlignLeft);
    }
};

} // namespace

Picture cacheFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    Picture picture{style};
    if (!moment.sheet.cache)
        return picture;
    const CacheNote& cache = *moment.sheet.cache;
    const bool showsGroups =
        cache.latentWidth == 0 && cache.heads > 1 && (cache.keyHeads < cache.heads || !moment.isLayered());
    const double heightEms = showsGroups ? 15 : 11.4;
    const double em = std::min(size.width() / 21, size.height() / heightEms);
    picture.style.floor = std::min(style.floor, 0.85 * em);
    const double width = std::min(size.width() - 1.2 * em, 30 * em);
    const QRectF area((size.width() - width) / 2, (size.height() - (heightEms - 0.4) * em) / 2, width, 0);
    CacheDrawing drawing{{picture, moment, em}, cache, area};
    drawing.addSlots();
    if (showsGroups)
        drawing.addGroups();
    cache.latentWidth > 0 ? drawing.addLatentSaving() : drawing.addWork();
    drawing.addMemory();
    picture.style = style;
    return picture;
}

} // namespace attnlab
