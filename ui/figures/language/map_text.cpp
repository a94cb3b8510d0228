#include "ui/figures/language/language_figures.h"

#include <QPainterPath>

namespace attnlab {
namespace {

constexpr double notableWeight = 0.05;
constexpr int shortestFoldedRun = 4;

/// A model that is stuck repeats one token to the end. Past the token `seen`, one chip stands for that run.
std::vector<ModelMap::Token> withRunFolded(std::vector<ModelMap::Token> tokens, int seen)
{
    int first = sizeOf(tokens);
    while (first - 1 > seen && tokens[first - 1].generated && tokens[first - 1].id == tokens.back().id)
        --first;
    if (const int count = sizeOf(tokens) - first; count >= shortestFoldedRun) {
        tokens.resize(first + 1);
        tokens.back().text += fmt::format(" × {}", count);
    }
    return tokens;
}

/// The chips of some tokens, flowing from left to right. Each has room for a number under it.
struct TokenFlow {
    std::vector<QRectF> chips;
    int lines = 1;
    double pitch = 0;

    TokenFlow(const DrawingStyle& style, const std::vector<ModelMap::Token>& tokens, double width, double pixels,
              double numberWidth)
        : pitch(1.55 * pixels + 1.4 * numberPixels(style, pixels))
    {
        const double gap = std::ceil(0.2 * pixels);
        QPointF at;
        for (const ModelMap::Token& token : tokens) {
            const double wide = std::min(std::max(style.textWidth(displayText(token.text), pixels) + 0.6 * pixels,
                                                  numberWidth * numberPixels(style, pixels)),
                                         width);
            if (at.x() + wide > width)
                at = {0, pitch * lines++};
            chips.emplace_back(at, QSizeF(std::ceil(wide), std::round(1.5 * pixels)));
            at.rx() += std::ceil(wide) + gap;
        }
        lines = tokens.empty() ? 0 : lines;
    }

    static double numberPixels(const DrawingStyle& style, double pixels)
    {
        return std::floor(style.legible(std::max(0.78 * pixels, 11.0)));
    }
    int lineOf(int token) const { return qRound(chips[token].top() / pitch); }

    /// Keeps some lines around a token, and puts the first of them at `corner`. The other chips become empty.
    void place(QPointF corner, int mostLines, int around)
    {
        const int first =
            chips.empty() ? 0 : std::clamp(lineOf(around) + 2 - mostLines, 0, std::max(lines - mostLines, 0));
        const int firstKept = chips.empty() ? 0 : std::min(first, lineOf(around));
        for (QRectF& chip : chips) {
            const int line = qRound(chip.top() / pitch) - firstKept;
            chip = line < 0 || line >= mostLines ? QRectF() : chip.translated(corner - QPointF(0, firstKept * pitch));
        }
        lines = std::min(lines, mostLines);
    }
};

struct MapText : Drawing {
    QRectF area;
    const ModelMap& map = moment.sheet.map.value();
    StageKind stage = mapStage(moment);
    const Block* given = stage == StageKind::TextLoss ? moment.sheet.find("given") : nullptr;
    int lastSeen = map.encodes ? -1 : given != nullptr ? given->numbers.rows() : map.row; ///< of the decoded tokens
    std::vector<ModelMap::Token> decodedTokens = withRunFolded(map.decoded, lastSeen);
    double pixels = 0;

    void draw()
    {
        const double least = style.legible(13);
        // One line has room for arcs, which are worth smaller type.
        const bool both = !map.source.empty() && !map.decoded.empty();
        pixels = std::floor((both ? 1.35 : 1.7) * em);
        while (pixels > std::max(least, 0.85 * em) && lineCount() > (both ? 2 : 1))
            --pixels;
        if (lineCount() > (both ? 2 : 1))
            pixels = std::floor(1.2 * em);
        while (pixels > least && lineCount() * flowOf(decodedTokens).pitch > area.height())
            --pixels;

        TokenFlow source = flowOf(map.source);
        TokenFlow decoded = flowOf(decodedTokens);
        const bool single = source.lines <= 1 && decoded.lines <= 1;
        const int room = std::max(static_cast<int>(area.height() / source.pitch), both ? 2 : 1);
        const int sourceLines = std::min(source.lines, both ? std::max(room - decoded.lines, room / 2) : room);
        const int decodedLines = std::min(decoded.lines, room - sourceLines);
        const double note = single && area.height() > (both ? 2 : 1) * source.pitch + 3 * em ? 1.3 * em : 0;
        const double spare = std::max(area.height() - (sourceLines + decodedLines) * source.pitch - note, 0.0);
        const double above = !single ? spare / (both ? 3 : 2)
                             : both  ? spare * (map.encodes ? 0.6 : 0.15)
                                     : std::min(spare, 0.5 * spare + 4 * em);
        const double between = !both ? 0 : single ? spare - above : spare / 3;
        const double top = area.top() + above;
        const int strongest = moment.panel().key;
        source.place({area.left(), top}, sourceLines, map.encodes ? map.row : map.looksAtSource ? strongest : 0);
        decoded.place({area.left(), top + sourceLines * source.pitch + between}, decodedLines,
                      map.encodes ? 0 : map.row);

        const TokenFlow& keys = map.looksAtSource ? source : decoded;
        if (single && showsWeights())
            addArcs(keys, (map.encodes ? source : decoded).chips[map.row],
                    !map.looksAtSource && both ? between : above);
        addChips(map.source, source, true);
        addChips(decodedTokens, decoded, false);
        if (note > 0)
            addNotes(keys, decoded, both);
    }

    bool showsIds() const { return stage == StageKind::Tokens || stage == StageKind::Embedding; }
    bool showsWeights() const { return !showsIds() && stage != StageKind::TextLoss && !moment.view.asking; }
    const Block& weights() const { return moment.sheet.block(moment.panel().weights); }
    int visibleKeys() const { return map.looksAtSource ? weights().numbers.rows() : map.row + 1; }

    TokenFlow flowOf(const std::vector<ModelMap::Token>& tokens) const
    {
        const int digits = showsIds() ? sizeOf(std::to_string(std::ranges::max(map.own(), {}, &ModelMap::Token::id).id))
                                      : std::max(moment.view.decimals, stage == StageKind::TextLoss ? 3 : 0) + 2;
        return {style, tokens, area.width(), pixels, 0.56 * digits};
    }
    int lineCount() const { return flowOf(map.source).lines + flowOf(decodedTokens).lines; }

    void addArcs(const TokenFlow& keys, const QRectF& query, double height) const
    {
        for (int key = 0; key < visibleKeys(); ++key) {
            const double weight = weights().numbers(key, 0);
            const QRectF& chip = keys.chips[key];
            if (weight < 0.8 * notableWeight || chip == query)
                continue;
            const QPointF from(query.center().x(), query.top());
            QPainterPath path(from);
            if (chip.top() < query.top()) { // up to the source, under its numbers
                const QPointF to(chip.center().x(), chip.top() + keys.pitch);
                const double middle = (from.y() + to.y()) / 2;
                path.cubicTo({from.x(), middle}, {to.x(), middle}, to);
            } else {
                const QPointF to(chip.center().x(), chip.top());
                const double rise = 1.2 * height * std::min(1.0, 0.3 + std::abs(to.x() - from.x()) / area.width());
                path.cubicTo(from - QPointF(0, rise), to - QPointF(0, rise), to);
            }
            QPolygonF points;
            for (int i = 0; i <= 60; ++i)
                points << path.pointAtPercent(i / 60.0);
            picture.path(fmt::format("arc/{}", key), points, noColour,
                         style.tint(style.colourOf(Role::Weight), std::min(1.0, 0.4 + 1.5 * weight)),
                         std::max(1.5, 0.6 * em * weight));
        }
    }

    void addChips(const std::vector<ModelMap::Token>& tokens, const TokenFlow& flow, bool ofSource) const
    {
        const double small = TokenFlow::numberPixels(style, pixels);
        for (int i = 0; i < sizeOf(tokens); ++i) {
            const ModelMap::Token& token = tokens[i];
            const QRectF& chip = flow.chips[i];
            if (chip.isEmpty())
                continue;
            const bool read = ofSource == map.encodes && i == map.row && given == nullptr;
            const bool unseen = !ofSource && i > lastSeen;
            const bool weighed = showsWeights() && ofSource == map.looksAtSource && i < visibleKeys();
            const bool scored = given != nullptr && i > 0 && !unseen;
            const double share = weighed ? weights().numbers(i, 0) : scored ? given->numbers(i - 1, 0) : 0;
            const QColor green = style.colourOf(Role::Value);
            const QColor fill = style.tint(scored ? green : style.colourOf(Role::Weight), 0.9 * std::pow(share, 0.8));
            const QColor ink = share > 0.5               ? inkOn(fill)
                               : token.generated         ? green
                               : token.recedes || unseen ? style.muted
                                                         : style.ink;
            const std::string key = fmt::format("{}/{}", ofSource ? "source" : "token", i);
            Mark& mark = picture.whole(key, chip, displayText(token.text), pixels, ink);
            mark.fill = fill;
            mark.stroke = read              ? style.colourOf(Role::Query)
                          : token.generated ? style.tint(green, 0.6)
                          : token.recedes   ? noColour
                                            : style.rule;
            mark.pen = read ? std::max(2.5, 0.13 * pixels) : 1;
            mark.dashed = unseen;
            mark.radius = 0.2 * pixels;
            if (token.step >= 0)
                mark.target = Target::of(Target::Kind::Token, token.step);

            const QRectF under(chip.left() - 0.1 * pixels, chip.bottom() + 2, chip.width() + 0.2 * pixels, 1.2 * small);
            if (showsIds() && !unseen)
                picture.whole(key + "/id", under, QString::number(token.id), small, read ? style.ink : style.muted);
            else if (scored)
                addMapNumber(picture, moment, {"given", i - 1}, under, small, style.ink);
            else if (weighed && (share >= 0.005 || flow.lines == 1))
                addMapNumber(picture, moment, {weights().id, i}, under, small,
                             share >= notableWeight ? style.ink : style.muted,
                             share >= 2 * notableWeight ? Face::Bold : Face::Sans);
        }
    }

    /// Under a single line of tokens.
    void addNotes(const TokenFlow& keys, const TokenFlow& decoded, bool both) const
    {
        const double small = style.legible(0.85 * em);
        double taken = area.left();
        const auto add = [&](const char* key, const QString& text, double left, double top, const QColor& ink) {
            const double width = style.textWidth(text, small) + 2;
            left = std::min(left, area.right() - width);
            if (left >= std::exchange(taken, left + width + em))
                picture.text(key, {left, top, width, 1.3 * em}, text, small, ink, Qt::AlignLeft);
        };
        if (map.sink >= 0 && showsWeights() && !both)
            add("sink", map.keys()[map.sink].recedes ? qsay("special token: a sink") : qsay("first token: a sink"),
                keys.chips[map.sink].left(), keys.chips[map.sink].top() + keys.pitch, style.muted);
        if (const int first = indexOf(map.decoded, true, &ModelMap::Token::generated); first >= 0) {
            const bool numbered = first <= map.row && !map.encodes && (showsIds() || !map.looksAtSource);
            add("generated", qsay("generated"), decoded.chips[first].left(),
                numbered ? decoded.chips[first].top() + decoded.pitch : decoded.chips[first].bottom() + 2,
                style.colourOf(Role::Value));
        }
    }
};

} // namespace

void addMapText(Picture& picture, const Moment& moment, const QRectF& area, double em)
{
    MapText{{picture, moment, em}, area}.draw();
}

} // namespace attnlab
