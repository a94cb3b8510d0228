#pragma once

#include "ui/figures/canvas/picture.h"

namespace attnlab {

/// Sets buttons and words from left to right, and starts a new line when one is full.
class ChipFlow {
public:
    ChipFlow(Picture& picture, const QRectF& area, double pixels)
        : m_picture(picture), m_area(area), m_pixels(pixels), m_at(area.topLeft())
    {
    }

    /// It stays on one line with the `following` ems.
    void label(const QString& text, double following = 0);
    Mark& chip(std::string key, const QString& text, bool chosen, Target target);
    double bottom() const { return m_at.y() + lineEms * m_pixels; }

    static constexpr double lineEms = 1.9;

private:
    QRectF take(double width, double following);

    Picture& m_picture;
    QRectF m_area;
    double m_pixels;
    QPointF m_at;
};

} // namespace attnlab
