#include "ui/figures/canvas/axis_labels.h"
#include "ui/figures/moment/figures.h"

namespace attnlab {
namespace {

/// The encoder below and the decoder above it, each from left to right in time.
class UnrolledDrawing {
public:
    UnrolledDrawing(const DrawingStyle& style, const Moment& moment, const Diagram& wiring, const QSizeF& size)
        : m_style(style), m_moment(moment), m_wiring(wiring),
          m_words(moment.sheet.output.value_or(std::vector<OutputWord>()))
    {
        for (int key = 0; key < sizeOf(m_panel.keyLabels); ++key)
            m_source << axisWord(m_panel.keyLabels[key], m_panel.rareKeys.contains(key));
        const double widest = widestWordEms(style, m_source);
        const double pitch = 0.94 * size.width() / sizeOf(m_source);
        const double guess = std::min(size.width() / 22, size.height() / 15.5);
        m_upright = (widest + 0.3) * std::max<double>(0.7 * guess, style.leastWord()) > pitch;
        // Upright words may take a third of the height. Past that, or closer than their type, positions stand in.
        m_worded =
            !m_upright || (holdsWords(pitch, style.leastWord()) && widest * style.leastWord() < 0.27 * size.height());
        m_upright = m_upright && m_worded;
        const double wanted = m_worded ? pitch / (m_upright ? 1.1 : widest + 0.3) : guess;
        m_labelPixels =
            std::floor(std::max<double>(std::min((m_upright ? 0.75 : 0.95) * guess, wanted), style.leastWord()));
        m_labelHeight = (m_upright ? widest + 0.4 : 1.4) * m_labelPixels;
        m_em = std::min(size.width() / 22, (size.height() - m_labelHeight) / 14.4);
        m_picture.style.floor = std::min(style.floor, 0.8 * m_em);
        m_area = QRectF({}, size).adjusted(0.03 * size.width(), 0.2 * m_em, -0.03 * size.width(), -0.2 * m_em);
        m_rise = (m_area.height() - m_labelHeight - m_em) / encoderRow;
    }

    Picture draw()
    {
        m_picture.whole("title", topLine(m_area, 1.2 * m_em), displayText(m_wiring.title), std::max(0.85 * m_em, 11.0),
                        m_style.muted);
        layOutSteps();
        addEncoder();
        addState(m_first - 1);
        for (int t = m_first; t < m_first + m_columns; ++t)
            addStep(t);
        if (m_now >= 0)
            addContext();
        m_picture.style = m_style;
        return std::move(m_picture);
    }

private:
    // The heights of the rows, from the top.
    static constexpr double wordRow = 2.1;
    static constexpr double combinedRow = 4.3;
    static constexpr double stateRow = 6.5;
    static constexpr double contextRow = 9;
    static constexpr double encoderRow = 12.9;

    double yOf(double row) const { return m_area.top() + row * m_rise; }
    double sourcePitch() const { return m_area.width() / sizeOf(m_source); }
    QPointF sourceAt(int j) const { return {m_area.left() + (j + 0.5) * sourcePitch(), yOf(encoderRow)}; }
    QPointF stepAt(int t, double row) const
    {
        return {m_area.left() + 1.1 * m_em + (t + 1 - m_first) * m_stepPitch, yOf(row)};
    }
    QPointF up() const { return {0, -0.75 * m_em}; }
    QPointF right() const { return {1.0 * m_em, 0}; }

    /// Whether the current step has come to its last stage of this kind.
    bool reached(StageKind kind) const
    {
        const int stage = m_moment.step().stageIndex(kind);
        return stage >= 0 && m_moment.stage() >= stage;
    }

    void layOutSteps()
    {
        double widest = 3.4;
        for (const OutputWord& word : m_words)
            widest = std::max(widest, std::min(0.85 * m_style.textWidth(displayText(word.text), 1) + 1.3, 8.0));
        const int written = m_moment.trace->output ? sizeOf(*m_moment.trace->output) : 1;
        const double room = m_area.width() - (1.1 + widest / 2) * m_em;
        m_columns = std::clamp(static_cast<int>(room / (widest * m_em)), 1, written);
        m_stepPitch = room / m_columns;
        m_first = std::clamp(m_now + 2 - m_columns, 0, written - m_columns);
        m_first = std::min(m_first, std::max(m_now, 0));
    }

    void addNode(const std::string& key, QPointF centre, const std::string& tex, Role role, bool known, bool active,
                 double width = 0)
    {
        QRectF box(0, 0, width > 0 ? width : 1.9 * m_em, 1.4 * m_em);
        box.moveCenter(centre);
        const QColor tone = known ? m_style.colourOf(role) : m_style.ghost;
        const bool named =
            m_em >= 10 && m_style.formulaEms(tex) * std::max(m_picture.style.legible(0.75 * m_em), 9.5) <= box.width();
        Mark& mark = named ? m_picture.math(key, box, tex, std::max(0.9 * m_em, 10.0), active ? m_style.paper : tone)
                           : m_picture.box(key, box, noColour);
        mark.boxed(active ? tone : known ? m_style.tint(tone, 0.1) : m_style.paper, tone, 0.3 * m_em);
        mark.dashed = !known;
    }

    Mark& addArrow(const std::string& key, QPointF from, QPointF to, bool known)
    {
        return m_picture.arrow(key, from, to, known ? m_style.muted : m_style.rule, std::max(1.1, 0.06 * m_em));
    }

    void addEncoder()
    {
        const int count = sizeOf(m_source);
        const double width = std::min(1.9 * m_em, 0.66 * sourcePitch());
        const QRectF frame(m_area.left(), yOf(encoderRow) - 0.9 * m_em, m_area.width(), 1.8 * m_em);
        m_picture.box("encoder", frame, noColour, m_style.ghost, 0.4 * m_em);
        for (int j = 0; j < count; ++j) {
            const bool read = m_now >= 0 || m_moment.stage() >= j;
            const QPointF half(width / 2 + 1, 0);
            const QPointF apart(0, 0.25 * m_em);
            if (j > 0 && sourcePitch() - width > 7) {
                addArrow(fmt::format("forward/{}", j), sourceAt(j - 1) + half - apart, sourceAt(j) - half - apart,
                         read);
                addArrow(fmt::format("backward/{}", j), sourceAt(j) - half + apart, sourceAt(j - 1) + half + apart,
                         m_now >= 0 || reached(StageKind::Backward));
            }
            addNode(fmt::format("h/{}", j), sourceAt(j), fmt::format("h_{{{}}}", j + 1), Role::Key, read,
                    m_now < 0 && m_moment.stage() == j, width);
        }
        for (const int j : labelledPlaces(m_worded, 0, count, sourcePitch(), 3 * m_labelPixels)) {
            const double wide = m_worded ? sourcePitch() : 3 * m_labelPixels;
            const QRectF place(sourceAt(j).x() - wide / 2, sourceAt(j).y() + m_em, wide, m_labelHeight);
            Mark& mark = m_picture.word(fmt::format("source/{}", j), m_upright ? place.transposed() : place,
                                        m_worded ? m_source[j] : QString::number(j + 1), m_labelPixels, m_style.ink,
                                        m_upright ? Qt::AlignRight : Qt::AlignHCenter);
            mark.rect = place;
            mark.upright = m_upright;
        }
        if (m_first == 0) // the encoder's final state is the decoder's first
            addArrow("summary", {stepAt(-1, stateRow).x(), frame.top()}, stepAt(-1, stateRow) - up(), m_now >= 0)
                .dashed = true;
    }

    bool knowsState(int t) const
    {
        const bool opened = m_moment.step().stageIndex(StageKind::State) >= 0;
        return m_now >= 0 &&
               (t < m_now || (t == m_now && (opened ? reached(StageKind::State)
                                                    : !m_wiring.oldStateAsks || reached(StageKind::Combine))));
    }

    void addState(int t)
    {
        const bool asks = m_now >= 0 && t == m_now - (m_wiring.oldStateAsks ? 1 : 0);
        addNode(fmt::format("s/{}", t), stepAt(t, stateRow), fmt::format("s_{{{}}}", t + 1), Role::Query, knowsState(t),
                asks && knowsState(t) && !reached(StageKind::Combine));
    }

    void addStep(int t)
    {
        const bool combined = t < m_now || (t == m_now && reached(StageKind::Combine));
        const bool written = t <= m_now && m_moment.stage() >= m_words[t].stage;
        addArrow(fmt::format("next/{}", t), stepAt(t - 1, stateRow) + right(), stepAt(t, stateRow) - right(),
                 knowsState(t));
        addArrow(fmt::format("combine/{}", t), stepAt(t, stateRow) + up(), stepAt(t, combinedRow) - up(), combined);
        addArrow(fmt::format("predict/{}", t), stepAt(t, combinedRow) + up(), stepAt(t, wordRow) - up(), written);
        if (t > m_first && t <= m_now + 1) { // each word feeds the next step
            const bool fed = t <= m_now || m_moment.stage() >= m_words[m_now].stage;
            const QPointF to = stepAt(t, stateRow) + up() - 0.8 * right();
            Mark& feed = addArrow(fmt::format("feed/{}", t), stepAt(t - 1, wordRow) - up() + 0.8 * right(), to, fed);
            feed.stroke = fed ? m_style.colourOf(Role::Query) : feed.stroke;
            if (m_wiring.feedsCombined)
                addArrow(fmt::format("feeding/{}", t), stepAt(t - 1, combinedRow) + right(),
                         to - QPointF(0.2, -0.3) * m_em, fed);
        }
        addState(t);
        addNode(fmt::format("combined/{}", t), stepAt(t, combinedRow), "\\tilde{h}", Role::Plain, combined,
                t == m_now && combined && !written);
        const QRectF place(stepAt(t, wordRow) - QPointF(m_stepPitch / 2 - 2, 0.7 * m_em),
                           QSizeF(m_stepPitch - 4, 1.4 * m_em));
        m_picture.whole(fmt::format("word/{}", t), place,
                        written      ? displayText(m_words[t].text)
                        : t == m_now ? "?"
                                     : "",
                        std::max(0.95 * m_em, 11.0), m_style.ink, Qt::AlignHCenter,
                        t == m_now ? Face::Bold : Face::Sans);
    }

    void addContext()
    {
        const QPointF context = stepAt(m_now, contextRow);
        const Block* weights = m_moment.sheet.find(m_panel.weights);
        const bool known = m_moment.knows(m_moment.sheet.block(m_panel.context));
        const QColor tone = m_style.colourOf(Role::Weight);
        const int last = sizeOf(m_source) - 1;
        if (weights == nullptr)
            m_picture.arrow("bottleneck", sourceAt(last) + up(), context - up(),
                            known ? m_style.colourOf(Role::Context) : m_style.rule, 0.16 * m_em);
        for (int j = 0; weights != nullptr && j <= last; ++j) {
            const double weight = m_moment.knows(*weights) ? weights->numbers(j, 0) : 0;
            const QPointF from = sourceAt(j) + up();
            const QPointF to = context - up() + QPointF(0.7 * m_em * (2.0 * j / std::max(last, 1) - 1), 0);
            m_picture
                .line(fmt::format("weight/{}", j), from, to, weight >= 0.02 ? tone : m_style.rule,
                      std::max(1.0, 0.42 * m_em * weight))
                .arrow = weight >= 0.02;
        }
        if (const int top = weights != nullptr ? argMax(weights->numbers.values()) : -1;
            top >= 0 && m_moment.knows(*weights)) {
            QRectF plate(0, 0, std::max(2.6 * m_em, 26.0), 1.1 * m_em);
            plate.moveCenter((sourceAt(top) + context) / 2);
            m_picture
                .whole("strongest", plate, displayText(weights->text(top, 0)), std::max(0.85 * m_em, 10.0), tone,
                       Qt::AlignHCenter, Face::Bold)
                .fill = m_style.paper;
        }
        if (weights != nullptr) { // the query
            const QPointF asker = stepAt(m_now - (m_wiring.oldStateAsks ? 1 : 0), stateRow) - up();
            m_picture
                .arrow("asks", asker, context + (m_wiring.oldStateAsks ? -right() : up()),
                       reached(StageKind::Score) ? m_style.colourOf(Role::Query) : m_style.rule,
                       std::max(1.1, 0.06 * m_em))
                .dashed = true;
        }
        const QColor flow = reached(StageKind::Combine) ? m_style.colourOf(Role::Context) : m_style.rule;
        const QPointF combined = stepAt(m_now, combinedRow);
        const QPointF aside = 1.6 * right();
        m_picture.path("context/way", {{context + right(), context + aside, combined + aside}}, noColour, flow,
                       0.1 * m_em);
        m_picture.arrow("context/in", combined + aside, combined + right(), flow, 0.1 * m_em);
        if (m_wiring.oldStateAsks)
            m_picture.arrow("context/gru", context + up(), stepAt(m_now, stateRow) - up(),
                            knowsState(m_now) ? m_style.colourOf(Role::Context) : m_style.rule, 0.1 * m_em);
        addNode("context", context, m_wiring.attends ? fmt::format("c_{{{}}}", m_now + 1) : "c", Role::Context, known,
                known && !reached(StageKind::Combine));
    }

    const DrawingStyle& m_style;
    const Moment& m_moment;
    const Diagram& m_wiring;
    const Panel& m_panel = m_moment.sheet.panels.front();
    std::vector<OutputWord> m_words;
    int m_now = sizeOf(m_words) - 1; ///< the decoder's step; −1 while the encoder reads
    QStringList m_source;
    Picture m_picture{m_style};
    QRectF m_area;
    double m_em = 0;
    double m_rise = 0; ///< the unit of the rows' heights
    bool m_upright = false;
    bool m_worded = true;
    double m_labelHeight = 0;
    double m_labelPixels = 0;
    int m_first = 0; ///< the first step that is drawn
    int m_columns = 1;
    double m_stepPitch = 0;
};

} // namespace

Picture unrolledFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    return moment.sheet.diagram ? UnrolledDrawing(style, moment, *moment.sheet.diagram, size).draw() : Picture{style};
}

QSize unrolledDesignSize(const Moment& moment)
{
    const int words = moment.hasSteps() ? sizeOf(moment.sheet.panels.front().keyLabels) : 0;
    return {std::clamp(110 * words, 960, 2400), 560};
}

} // namespace attnlab
