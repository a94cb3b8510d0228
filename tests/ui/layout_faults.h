#pragma once

#include "ui/figures/canvas/picture.h"

#include <QRegularExpression>
#include <QTransform>

#include <gtest/gtest.h>

namespace attnlab::test {

inline const Mark& markOf(const Picture& picture, const std::string& key)
{
    return picture.marks.at(indexOf(picture.marks, key, &Mark::key));
}

/// Where a mark's letters are: from the top of a capital to just under the baseline.
inline QRectF textInk(const DrawingStyle& style, const Mark& mark)
{
    const QRectF box({}, mark.upright ? mark.rect.size().transposed() : mark.rect.size());
    double width = style.textWidth(mark.text, mark.pixels, mark.face);
    double above = 0.72 * mark.pixels;
    double below = 0.15 * mark.pixels;
    double baseline = mark.align.testFlag(Qt::AlignBaseline) ? box.bottom() : box.center().y() + 0.35 * mark.pixels;
    if (mark.face == Face::Math) {
        const auto formula = style.typeset(mark.text, mark.pixels);
        std::tie(width, above, below) =
            std::tuple(formula->width, formula->ascent - 0.05 * mark.pixels, formula->descent - 0.15 * mark.pixels);
        baseline = box.center().y() + 0.28 * mark.pixels;
    }
    const double left =
        mark.align.testFlag(Qt::AlignLeft) ? 0 : (box.width() - width) / (mark.align.testFlag(Qt::AlignRight) ? 1 : 2);
    const QRectF ink(left, baseline - above, width, above + below);
    return mark.upright ? QTransform().rotate(-90).mapRect(ink).translated(mark.rect.bottomLeft())
                        : ink.translated(mark.rect.topLeft());
}

/// Text that leaves the picture, is cut short, is under 9 pixels, or overlaps other text. What lies under a card is
/// out of sight. `whole` is a text that ends in an ellipsis of its own.
inline std::vector<std::string> layoutFaults(const Picture& picture, const QSizeF& size, const QString& whole = {})
{
    std::vector<std::string> faults;
    std::vector<std::pair<const Mark*, QRectF>> texts;
    for (const Mark& mark : picture.marks) {
        if (mark.target.kind == Target::Kind::Cover)
            std::erase_if(texts, [&](const auto& text) { return text.second.intersects(mark.rect); });
        if (!mark.text.trimmed().isEmpty() && !mark.passing)
            texts.emplace_back(&mark, textInk(picture.style, mark).adjusted(0.6, 0.6, -0.6, -0.6));
    }
    const auto named = [](const Mark& mark) {
        return fmt::format("{} “{}”", mark.key, mark.text.left(40).toStdString());
    };
    std::ranges::sort(texts, {}, [](const auto& text) { return text.second.top(); });
    for (auto text = texts.begin(); text != texts.end(); ++text) {
        const auto& [mark, ink] = *text;
        if (!QRectF({}, size).contains(ink))
            faults.push_back("clipped: " + named(*mark));
        const bool longToken = mark->key.starts_with("ranking/") && mark->text.size() > 16;
        if (mark->face != Face::Math && !longToken && mark->text.endsWith("…") && !mark->text.endsWith(" …") &&
            mark->text != whole)
            faults.push_back("cut short: " + named(*mark));
        if (mark->pixels < 9 || mark->text.contains(QRegularExpression(R"((?<!\p{L})nan(?!\p{L}))")))
            faults.push_back("illegible: " + named(*mark));
        for (auto other = text + 1; other != texts.end() && other->second.top() < ink.bottom(); ++other)
            if (other->second.intersects(ink))
                faults.push_back("overlap: " + named(*mark) + " and " + named(*other->first));
    }
    return faults;
}

inline testing::AssertionResult isWellLaidOut(const Picture& picture, const QSizeF& size, const QString& whole = {})
{
    const std::vector<std::string> faults = layoutFaults(picture, size, whole);
    if (faults.empty())
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << "FAULTS " << faults.size() << ": "
                                       << listed(std::span(faults).first(std::min(sizeOf(faults), 4)), "; ");
}

} // namespace attnlab::test
