#include "ui/figures/canvas/chips.h"

namespace attnlab {

QRectF ChipFlow::take(double width, double following)
{
    width = std::min(width, m_area.width());
    if (m_at.x() > m_area.left() && m_at.x() + width + following > m_area.right())
        m_at = {m_area.left(), bottom()};
    const QRectF rect(m_at, QSizeF(width, (lineEms - 0.25) * m_pixels));
    m_at.rx() += width + 0.25 * m_pixels;
    return rect.toRect();
}

void ChipFlow::label(const QString& text, double following)
{
    if (m_at.x() > m_area.left())
        m_at.rx() += m_pixels;
    m_picture.whole("label/" + text.toStdString(),
                    take(m_picture.style.textWidth(text, m_pixels) + 4, following * m_pixels), text, m_pixels,
                    m_picture.style.muted, Qt::AlignLeft);
}

Mark& ChipFlow::chip(std::string key, const QString& text, bool chosen, Target target)
{
    const DrawingStyle& style = m_picture.style;
    Mark& mark = m_picture.whole(std::move(key), take(style.textWidth(text, m_pixels) + 0.8 * m_pixels, 0), text,
                                 m_pixels, chosen ? style.paper : style.ink);
    mark.boxed(chosen ? style.ink : style.paper, chosen ? style.ink : style.rule, 5);
    mark.target = std::move(target);
    return mark;
}

} // namespace attnlab
