#include "ui/figures/slide/slide_words.h"

#include "ui/figures/canvas/illustration.h"
#include "ui/figures/text/text_flow.h"

namespace attnlab {
namespace {

constexpr int mostConditions = 8;

Paragraph plainParagraph(const QString& text, Face face = Face::Sans)
{
    return {{{text, face}}};
}

/// A tick or a cross, which the text's font lacks.
void addVerdict(Picture& picture, const std::string& key, QPointF centre, double em, bool right)
{
    const QColor tone = right ? picture.style.colourOf(Role::Context) : picture.style.warning;
    const auto at = [&](double x, double y) { return centre + QPointF(x, y) * em; };
    if (right) {
        picture.path(key, QPolygonF({at(-0.4, 0), at(-0.12, 0.3), at(0.42, -0.35)}), noColour, tone, em / 7);
    } else {
        picture.line(key, at(-0.3, -0.3), at(0.3, 0.3), tone, em / 7);
        picture.line(key + "/2", at(-0.3, 0.3), at(0.3, -0.3), tone, em / 7);
    }
}

/// Text in a rounded box from the top of `area` down, with room for `inset` ems before it. Returns the box.
Mark& addCard(Picture& picture, const std::string& key, const MarkedText& text, const QRectF& area, int pixels,
              double inset, const QColor& ink, const std::optional<QColor>& tone)
{
    const DrawingStyle& style = picture.style;
    Mark& card =
        picture.box(key, area, tone ? style.tint(*tone, 0.12) : noColour, tone.value_or(style.rule), 0.3 * pixels);
    card.pen = tone ? 2.5 : 1.5;
    const QRectF inside = area.adjusted(inset * pixels, 0.3 * pixels, -1.5 * pixels, 0);
    card.rect.setBottom(
        std::max(addParagraphs(picture, key, text, inside, pixels, ink), inside.top() + flowLeading * pixels) +
        0.3 * pixels);
    return card;
}

double addQuiz(Picture& picture, const SlideWords& words, QRectF area, int pixels)
{
    const DrawingStyle& style = picture.style;
    const QColor good = style.colourOf(Role::Context);
    const bool answered = words.state.answered;
    double bottom = addParagraphs(picture, "words/question", words.question, area, pixels, style.ink) + 0.3 * pixels;
    for (int i = 0; i < sizeOf(words.choices); ++i) {
        area.moveTop(bottom + 0.4 * pixels);
        const std::string key = fmt::format("words/choice/{}", i);
        const bool right = answered && i == words.answer.choice;
        const bool wrong = answered && !right && i == words.state.guess;
        Mark& card =
            addCard(picture, key, words.choices[i], area, pixels, 1.7, answered && !right ? style.muted : style.ink,
                    right                    ? good
                    : wrong                  ? style.warning
                    : i == words.state.guess ? style.colourOf(Role::Query)
                                             : std::optional<QColor>());
        card.target = answered ? Target() : Target::of(Target::Kind::Answer, i);
        picture.word(key + "/letter", {area.left(), area.top() + 0.3 * pixels, 1.7 * pixels, flowLeading * pixels},
                     displayText(choiceLetter(i)), pixels, right ? good : style.muted, Qt::AlignHCenter, Face::Bold);
        if (right || wrong)
            addVerdict(picture, key + "/verdict", {area.right() - 0.85 * pixels, card.rect.center().y()}, pixels,
                       right);
        bottom = card.rect.bottom();
    }
    if (!words.choices.empty() && (!answered || words.answer.choice >= 0))
        return bottom;
    area.moveTop(bottom + 0.4 * pixels);
    Mark& card =
        addCard(picture, "words/answer",
                {plainParagraph(qsay("Answer: {answer}", answered ? displayText(words.answer.text) : "?"), Face::Bold)},
                area, pixels, 0.6, answered ? style.ink : style.muted, answered ? good : std::optional<QColor>());
    card.dashed = !answered;
    return card.rect.bottom();
}

double addChallenge(Picture& picture, const SlideWords& words, QRectF area, int pixels)
{
    const DrawingStyle& style = picture.style;
    double bottom = addParagraphs(picture, "words/task", words.task, area, pixels, style.ink) + 0.3 * pixels;
    for (int i = 0; const auto& [condition, holds] : words.conditions) {
        const std::string key = fmt::format("words/condition/{}", i++);
        area.moveTop(bottom + 0.4 * pixels);
        addVerdict(picture, key + "/verdict", area.topLeft() + QPointF(0.5, 0.65) * pixels, pixels, holds);
        bottom = addParagraph(picture, key, plainParagraph(condition), area.adjusted(1.4 * pixels, 0, 0, 0), pixels,
                              style.ink)
                     .bottom();
    }
    area.moveTop(bottom + 0.7 * pixels);
    const bool solved = words.solved();
    const QColor good = style.colourOf(Role::Context);
    Mark& card = addCard(picture, "words/solved",
                         {plainParagraph(solved ? qsay("Solved!") : qsay("Not solved yet"), Face::Bold)}, area, pixels,
                         0.6, solved ? good : style.muted, solved ? good : std::optional<QColor>());
    card.dashed = !solved;
    return card.rect.bottom();
}

} // namespace

bool SlideWords::solved() const
{
    return !conditions.empty() && std::ranges::all_of(conditions, &std::pair<QString, bool>::second);
}

Paragraph SlideWords::verdict() const
{
    if (!right)
        return {};
    const QString word = *right ? qsay("Right.")
                         : state.guess >= 0
                             ? qsay("Not quite.")
                             : qsay("Not quite: you said {guess}.", displayText(state.typed.toStdString(), 40));
    Paragraph said = plainParagraph(word + " ", Face::Bold);
    if (state.guess >= 0 && state.guess < sizeOf(reasons) && !reasons[state.guess].spans.empty()) {
        std::ranges::copy(reasons[state.guess].spans, std::back_inserter(said.spans));
        said.spans.push_back({" "});
    }
    return said;
}

QString SlideWords::spoken() const
{
    QStringList lines{plainText(text), plainText(question)};
    for (int i = 0; i < sizeOf(choices); ++i)
        lines << displayText(choiceLetter(i)) + ": " + plainText(choices[i]);
    if (state.answered && !question.empty())
        lines << qsay("Answer: {answer}", displayText(answer.choice >= 0 ? choiceLetter(answer.choice) : answer.text));
    lines << plainText(task);
    for (const auto& condition : conditions)
        lines << condition.first;
    lines << (task.empty() ? "" : solved() ? qsay("Solved!") : qsay("Not solved yet"));
    lines.removeAll(QString());
    return lines.join('\n');
}

SlideWords wordsOfPage(const Page& page, const CaptionSource& told, const CaptionSource& soFar, const QuizState& state)
{
    SlideWords words{.text = parseMarkdown(page.markdown, soFar), .picture = imageOf(page.picture), .state = state};
    if (page.cover && !page.hasScene())
        words.coverTitle = displayText(page.title.empty() ? say("Untitled") : page.title);
    if (page.hasQuiz()) {
        words.question = parseMarkdown(page.quiz.question, told);
        for (int i = 0; i < std::min(sizeOf(page.quiz.choices), Quiz::mostChoices); ++i)
            words.choices.push_back(parseMarkdown(page.quiz.choices[i], told));
        if (state.answered) {
            words.answer = answerOf(page.quiz, told);
            words.reasons =
                collect(page.quiz.reasons, [&](const std::string& text) { return parseCaption(text, told); });
            if (state.guess >= 0 || !state.typed.isEmpty())
                words.right = state.guess >= 0 ? state.guess == words.answer.choice
                                               : isRightAnswer(state.typed.toStdString(), page.quiz, words.answer);
        }
    }
    if (page.hasChallenge()) {
        words.task = parseMarkdown(page.challenge.task, told);
        for (const std::string& claim : page.challenge.until)
            if (sizeOf(words.conditions) < mostConditions || !claimHolds(claim, told))
                words.conditions.emplace_back(displayText(claimInWords(claim, told)), claimHolds(claim, told));
    }
    return words;
}

double WordsLayout::flow(const SlideWords& words, QRectF area)
{
    const DrawingStyle& style = picture.style;
    const bool cover = !words.coverTitle.isEmpty();
    double bottom = area.top();
    const auto next = [&](double gap) {
        area.moveTop(picture.marks.empty() ? bottom : bottom + gap * pixels);
        return area;
    };
    if (cover) {
        coverTitle = addParagraph(picture, "words/title", plainParagraph(words.coverTitle, Face::Bold), area,
                                  qRound(coverScale * pixels), style.ink, true);
        bottom = coverTitle.bottom() + 1.1 * pixels;
        picture.box("words/rule", {area.center().x() - 2 * pixels, bottom - 0.4 * pixels, 4.0 * pixels, pixels / 8.0},
                    style.colourOf(Role::Weight));
    }
    for (const Paragraph& paragraph : words.text) {
        paragraphs.push_back(addParagraph(
            picture, fmt::format("words/text/{}", paragraphs.size()), paragraph, next(flowGap), pixels,
            cover ? style.muted : style.ink,
            cover && std::ranges::all_of(words.text, [](const Paragraph& each) { return each.depth == 0; })));
        bottom = paragraphs.back().bottom();
    }
    if (!words.question.empty())
        bottom = addQuiz(picture, words, next(2 * flowGap), pixels);
    if (!words.task.empty())
        bottom = addChallenge(picture, words, next(2 * flowGap), pixels);
    return bottom;
}

WordsLayout::WordsLayout(const DrawingStyle& style, const SlideWords& words, const QRectF& area, bool besideScene)
{
    // A picture stands right of the words, or under them if it is wide, or they have a column or a title page.
    SlideWords said = words;
    said.picture = {};
    QRectF room = area;
    photo = area;
    const bool brief = words.question.empty() && words.text.size() == 1 && plainText(words.text).size() < 70;
    const bool wide = words.picture.width() > (brief ? 1 : 2) * words.picture.height();
    const bool beside = !besideScene && words.coverTitle.isEmpty() && !wide;
    if (!words.picture.isNull() && !said.empty() && beside) {
        room.setWidth(0.52 * area.width());
        photo.setLeft(room.right() + style.floor);
    } else if (!words.picture.isNull()) {
        room.setHeight(0.55 * area.height());
    }
    const auto heightAt = [&](int size, const QRectF& where) {
        picture = {style};
        paragraphs.clear();
        pixels = size;
        return flow(words, where) - where.top();
    };
    const int sentence = qCeil(slide_type::sentence * style.floor);
    int size = qRound(slide_type::text * style.floor);
    const auto wraps = [&](const Paragraph& code) {
        return code.code && std::ranges::any_of(code.spans[0].text.split('\n'), [&](const QString& line) {
                   return style.textWidth(line + "mmmm", paragraphPixels(code, size), Face::Mono) > room.width();
               });
    };
    size = besideScene || std::ranges::any_of(words.text, wraps) ? sentence : size;
    double height = heightAt(size, room);
    while (height > room.height() && size > style.leastWord())
        height = heightAt(size = size > sentence ? sentence : size - 1 - size / 24, room);
    fits = height <= room.height();
    if (fits && (words.picture.isNull() || beside || !words.coverTitle.isEmpty())) {
        room.translate(0, (words.coverTitle.isEmpty() ? 0.3 : 0.45) * (room.height() - height));
        heightAt(size, room);
    }
    std::erase_if(picture.marks, [&](const Mark& mark) { return mark.rect.bottom() > area.bottom() + pixels / 2.0; });
    if (words.picture.isNull())
        return;
    if (!beside && !said.empty())
        photo.setTop(room.top() + std::min(height, room.height()) + pixels);
    const QPointF centre = photo.center();
    photo.setSize(QSizeF(words.picture.size()).scaled(photo.size(), Qt::KeepAspectRatio));
    photo.moveCenter(centre);
    picture.image("words/photo", photo, words.picture, Mark::Shape::Photo);
}

} // namespace attnlab
