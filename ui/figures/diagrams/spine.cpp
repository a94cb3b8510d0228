#include "ui/figures/moment/block_marks.h"
#include "ui/figures/moment/figures.h"

namespace attnlab {
namespace {

/// From the bottom up, as Vaswani et al. draw it.
class SpineDrawing {
public:
    SpineDrawing(const DrawingStyle& style, const Moment& moment, const Spine& spine, const QSizeF& size)
        : m_style(style), m_moment(moment), m_spine(spine), m_size(size)
    {
        const double branchEms = spine.normFirst ? 2.9 : 4.1;
        const double endEms = moment.view.exported ? 6.2 : 7.2;
        m_em = std::min(size.width() / 23, size.height() / (endEms + branchEms * sizeOf(spine.branches)));
        m_picture.style.floor = std::min(style.floor, 0.9 * m_em);
        m_pitch = std::min((size.height() - endEms * m_em) / sizeOf(spine.branches), 1.6 * branchEms * m_em);
        m_top = (size.height() - endEms * m_em - m_pitch * sizeOf(spine.branches)) / 2;
        m_x = size.width() / 2 - 2.4 * m_em;
    }

    Picture draw()
    {
        const int stage = m_moment.view.playhead.stage;
        const QString title = m_spine.layers > 1 ? qsay("Layer {layer} of {layers}", m_spine.layer + 1, m_spine.layers)
                                                 : qsay("One block");
        m_picture.whole("title", {0, m_top, m_size.width(), 1.4 * m_em},
                        qsay("{title}: each sublayer adds to the residual stream", title), pixels(), m_style.muted);
        const double head = m_top + 2.4 * m_em;
        double y = head + 1.2 * m_em + m_pitch * sizeOf(m_spine.branches);
        const double foot = y + 1.4 * m_em;
        m_picture.arrow("spine", {m_x, foot}, {m_x, head + 0.8 * m_em}, m_style.ink, 0.2 * m_em);
        const bool last = m_spine.layer + 1 == m_spine.layers;
        const bool predicts = m_moment.step().stageIndex(StageKind::Logits) >= 0;
        addBox("input", {m_x, foot}, m_spine.layer == 0 ? qsay("embed") : qsay("embed … layer {layer}", m_spine.layer),
               Role::Plain, stage >= 0 && stage < m_spine.branches.front().firstStage);
        addBox("output", {m_x, head},
               !last      ? qsay("layer {layer}", m_spine.layer + 2)
               : predicts ? qsay("logits")
                          : qsay("result"),
               Role::Plain, stage > m_spine.branches.back().lastStage);
        std::vector<const Block*> streams{&m_moment.sheet.block(m_spine.input)};
        for (const Spine::Branch& branch : m_spine.branches)
            streams.push_back(&m_moment.sheet.block(branch.stream));
        m_blocks.shareScale(streams);
        addStream(m_spine.input, y - 0.3 * m_em);
        for (const Spine::Branch& branch : m_spine.branches) {
            addBranch(branch, y - 0.3 * m_em);
            addStream(branch.stream, (y -= m_pitch) + 0.5 * m_em);
        }
        if (!m_moment.view.exported && m_style.floor == 0)
            m_picture.whole("hint", {0, foot + m_em, m_size.width(), 1.2 * m_em},
                            qsay("click a sublayer, or press O, to ablate it"), 0.85 * pixels(), m_style.muted);
        m_picture.style = m_style;
        return std::move(m_picture);
    }

private:
    double pixels() const { return std::max(0.9 * m_em, 11.0); }

    Mark& addBox(const std::string& key, QPointF centre, const QString& name, Role role, bool active)
    {
        const QColor tone = m_style.colourOf(role);
        QRectF box(0, 0, m_style.textWidth(name, pixels()) + m_em, 1.45 * m_em);
        box.moveCenter(centre);
        Mark& mark = m_picture.text(key, box, name, pixels(), active ? m_style.paper : tone);
        return mark.boxed(active ? tone : m_style.tint(tone, 0.06), m_style.tint(tone, 0.6), 0.3 * m_em);
    }

    /// The last word's vector, left of the spine.
    void addStream(const std::string& id, double y)
    {
        const Block& block = m_moment.sheet.block(id);
        const QRectF room(m_x - 7.2 * m_em, y - 0.55 * m_em, 5.3 * m_em, 1.1 * m_em);
        m_picture.math("symbol/" + id, {room.left() - 1.5 * m_em, room.top(), 1.4 * m_em, room.height()}, block.tex(),
                       pixels(), m_style.muted);
        m_blocks.addRow(block, block.numbers.rows() - 1, {room, pixels(), true});
    }

    void addBranch(const Spine::Branch& branch, double y)
    {
        const int stage = m_moment.view.playhead.stage;
        const bool inside = stage >= branch.firstStage && stage <= branch.lastStage;
        const auto at = [&](StageKind kind) { return inside && m_moment.sheet.plan[stage].kind == kind; };
        const bool normsFirst = branch.normed && m_spine.normFirst;
        const QPointF plus(m_x, y - (m_spine.normFirst ? 0.56 : 0.36) * m_pitch);
        const double middle = m_x + (normsFirst ? 9.2 : 6.5) * m_em;
        const QColor wire = branch.off ? m_style.ghost : inside ? m_style.ink : m_style.muted;
        const double pen = std::max(1.2, 0.07 * m_em);
        m_picture.path(branch.name.name + "/out", {{{m_x, y}, {middle, y}, {middle, plus.y()}}}, noColour, wire, pen)
            .dashed = branch.off;
        m_picture.arrow(branch.name.name + "/back", {middle, plus.y()}, plus + QPointF(0.65 * m_em, 0), wire, pen)
            .dashed = branch.off;
        if (branch.normed)
            addBox(branch.name.name + "/norm",
                   normsFirst ? QPointF(m_x + 2.9 * m_em, y) : plus - QPointF(0, 0.4 * m_pitch), qsay("norm"),
                   Role::Plain, at(StageKind::Norm));
        Mark& box =
            addBox(branch.name.name, {middle, y},
                   branch.off ? qsay("{sublayer}: ablated", branch.name.label()) : displayText(branch.name.label()),
                   branch.off       ? Role::Plain
                   : branch.attends ? Role::Weight
                                    : Role::Value,
                   inside && !at(StageKind::Norm) && !at(StageKind::Add));
        box.dashed = branch.off;
        box.target = Target::of(Target::Kind::Action, branch.name.name);
        addPlusSign(m_picture, branch.name.name + "/add", plus, m_em, pixels(), at(StageKind::Add));
    }

    const DrawingStyle& m_style;
    const Moment& m_moment;
    const Spine& m_spine;
    QSizeF m_size;
    Picture m_picture{m_style};
    BlockMarks m_blocks{m_picture, m_moment};
    double m_em = 0;
    double m_pitch = 0;
    double m_top = 0;
    double m_x = 0; ///< of the spine
};

} // namespace

Picture spineFigure(const DrawingStyle& style, const Moment& moment, const QSizeF& size)
{
    return moment.sheet.spine ? SpineDrawing(style, moment, *moment.sheet.spine, size).draw() : Picture{style};
}

} // namespace attnlab
