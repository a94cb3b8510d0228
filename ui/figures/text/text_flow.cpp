#include "ui/figures/text/text_flow.h"

#include <QTextBoundaryFinder>

namespace attnlab {
namespace {

/// A stretch of one line in one face.
struct FlowRun {
    Span span;
    int pixels = 0;
    double width = 0;
};

/// A paragraph as one string, in which a formula is one character, so that Qt can say where its lines may break.
class LineBreaker {
public:
    LineBreaker(const DrawingStyle& style, const Paragraph& paragraph, double width, int pixels)
        : m_style(style), m_width(width), m_pixels(pixels)
    {
        for (const Span& span : paragraph.spans) {
            m_text += span.face == Face::Math ? QString(QChar::ObjectReplacementCharacter) : span.text;
            m_spans.resize(m_text.size(), &span);
        }
    }

    std::vector<std::vector<FlowRun>> lines() const
    {
        std::vector<std::vector<FlowRun>> all;
        for (int start = 0; start < m_text.size();) {
            int end = lastFitting(QTextBoundaryFinder::Line, start);
            if (end == start) // a word that is longer than a line
                end = std::max(lastFitting(QTextBoundaryFinder::Grapheme, start), start + 1);
            all.push_back(runs(std::exchange(start, end), end));
        }
        return all;
    }

    static double widthOf(const std::vector<FlowRun>& runs)
    {
        double width = 0;
        for (const FlowRun& run : runs)
            width += run.width;
        return width;
    }

private:
    int lastFitting(QTextBoundaryFinder::BoundaryType kind, int start) const
    {
        QTextBoundaryFinder finder(kind, m_text);
        finder.setPosition(start);
        int end = start;
        for (int next = 0;
             (next = static_cast<int>(finder.toNextBoundary())) > 0 && widthOf(runs(start, next)) <= m_width;)
            end = next;
        return end;
    }

    std::vector<FlowRun> runs(int start, int end) const
    {
        while (end > start && m_text[end - 1] == ' ')
            --end;
        std::vector<FlowRun> found;
        for (int first = start, last = start; first < end; first = last) {
            while (last < end && m_spans[last] == m_spans[first])
                ++last;
            FlowRun& run = found.emplace_back(FlowRun{*m_spans[first], m_pixels});
            if (run.span.face == Face::Math) { // its letters are smaller than the text's at one size
                const double fitted = 0.96 * m_width / std::max(m_style.formulaEms(run.span.text.toStdString()), 0.1);
                run.pixels = std::max(1, static_cast<int>(std::min(1.1 * m_pixels, fitted)));
                run.width = m_style.typeset(run.span.text, run.pixels)->width;
            } else {
                run.span.text = m_text.mid(first, last - first);
                run.width = m_style.textWidth(run.span.text, m_pixels, run.span.face);
            }
        }
        return found;
    }

    const DrawingStyle& m_style;
    double m_width;
    int m_pixels;
    QString m_text;
    std::vector<const Span*> m_spans; ///< of each character
};

void addRun(Picture& picture, const std::string& key, const FlowRun& run, QPointF baseline, const QColor& ink)
{
    const bool math = run.span.face == Face::Math;
    Mark& mark = picture.box(
        key, {baseline.x(), baseline.y() - (math ? 0.78 : 1) * run.pixels, run.width, 1.0 * run.pixels}, noColour);
    std::tie(mark.text, mark.face, mark.pixels, mark.ink) = std::tie(run.span.text, run.span.face, run.pixels, ink);
    mark.align = math ? Qt::AlignLeft : Qt::AlignLeft | Qt::AlignBaseline;
}

} // namespace

int paragraphPixels(const Paragraph& paragraph, int pixels)
{
    return paragraph.heading || paragraph.display ? qRound(1.15 * pixels) : pixels;
}

QRectF addParagraph(Picture& picture, const std::string& key, const Paragraph& paragraph, const QRectF& area,
                    int pixels, const QColor& ink, bool centred)
{
    const DrawingStyle& style = picture.style;
    pixels = paragraphPixels(paragraph, pixels);
    const QRectF room = area.adjusted(paragraph.depth * flowIndent * pixels, 0, 0, 0);
    double y = area.top();
    int count = 0;
    for (const std::vector<FlowRun>& line : LineBreaker(style, paragraph, room.width(), pixels).lines()) {
        double ascent = pixels;
        double descent = (flowLeading - 1) * pixels;
        for (const FlowRun& run : line)
            if (run.span.face == Face::Math) {
                ascent = std::max(ascent, style.typeset(run.span.text, run.pixels)->ascent);
                descent = std::max(descent, style.typeset(run.span.text, run.pixels)->descent);
            }
        QPointF baseline(room.left(), std::round(y + ascent));
        if (paragraph.depth > 0 && y == area.top()) {
            const QString marker = paragraph.number      ? QString::number(*paragraph.number) + "."
                                   : paragraph.depth > 1 ? "–"
                                                         : "•";
            addRun(picture, key + "/marker", {{marker}, pixels, style.textWidth(marker, pixels)},
                   baseline - QPointF(std::max(flowIndent * pixels, style.textWidth(marker + " ", pixels)), 0),
                   style.muted);
        }
        if (centred || paragraph.display)
            baseline.rx() += (room.width() - LineBreaker::widthOf(line)) / 2;
        for (const FlowRun& run : line) {
            addRun(picture, fmt::format("{}/{}", key, count++), run, baseline, ink);
            baseline.rx() += run.width;
        }
        y += ascent + descent;
    }
    return {area.topLeft(), QPointF(area.right(), y)};
}

double addParagraphs(Picture& picture, const std::string& key, const MarkedText& text, QRectF area, int pixels,
                     const QColor& ink)
{
    double bottom = area.top();
    for (int i = 0; i < sizeOf(text); ++i) {
        bottom = addParagraph(picture, fmt::format("{}/{}", key, i), text[i], area, pixels, ink).bottom();
        area.moveTop(bottom + flowGap * pixels);
    }
    return bottom;
}

} // namespace attnlab
