#include "ui/figures/diagrams/samples.h"

namespace attnlab {

constexpr int mostSamples = 6;

Samples spreadSamples(std::span<const LiveTraining::Snapshot> snapshots)
{
    Samples samples;
    for (const LiveTraining::Snapshot& snapshot : snapshots) {
        const double due = samples.empty() ? 0 : 8 * std::pow(3.5, sizeOf(samples) - 1);
        if (&snapshot == &snapshots.back() || (snapshot.step >= due && sizeOf(samples) + 1 < mostSamples))
            samples.emplace_back(snapshot.step, displayText(snapshot.sample));
    }
    return samples;
}

Picture samplesFigure(const DrawingStyle& style, const Samples& samples, const QSizeF& size)
{
    Picture picture{style};
    const double em =
        std::floor(std::max(style.legible(13), std::min(size.width() / 32, size.height() / (3.1 * mostSamples + 2.5))));
    const double steps = std::max(style.textWidth(qsay("step"), em), 2.4 * em) + em;
    const double width = size.width() - steps - 1.5 * em;
    const double pitch = (size.height() - 2.4 * em) / mostSamples;
    picture.text("step", {0, 0.4 * em, steps, 1.5 * em}, qsay("step"), em, style.muted, Qt::AlignRight);
    picture.whole("title", {steps + em, 0.4 * em, width, 1.5 * em}, qsay("what it writes, character by character"), em,
                  style.muted, Qt::AlignLeft);
    for (int i = 0; const auto& [step, text] : samples) {
        const double top = 2.2 * em + i * pitch;
        const QColor ink = ++i == sizeOf(samples) ? style.colourOf(Role::Value) : style.ink;
        picture.box(fmt::format("rule/{}", i), {0.5 * em, top, size.width() - em, 1}, style.rule);
        picture.text(fmt::format("step/{}", i), {0, top + 0.2 * em, steps, 1.3 * em}, QString::number(step), em,
                     style.muted, Qt::AlignRight);
        const auto perLine = static_cast<int>(width / style.textWidth("m", em, Face::Mono));
        for (int line = 0;
             (line + 1) * 1.25 * em + 0.2 * em <= std::max(pitch, 1.5 * em) && line * perLine < text.size(); ++line)
            picture.text(fmt::format("sample/{}/{}", i, line),
                         {steps + em, top + (0.2 + 1.25 * line) * em, width + em, 1.3 * em},
                         text.mid(qsizetype{line} * perLine, perLine), em, ink, Qt::AlignLeft, Face::Mono);
    }
    return picture;
}

} // namespace attnlab
