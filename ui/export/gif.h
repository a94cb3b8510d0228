#pragma once

#include <QImage>

#include <memory>

struct st_gif;

namespace attnlab {

/// A looping GIF with one palette, so that nothing flickers.
class GifWriter {
public:
    /// The palette is chosen for the colours of `samples`.
    GifWriter(const QSize& size, const std::vector<QImage>& samples);
    ~GifWriter();
    GifWriter(const GifWriter&) = delete;
    GifWriter& operator=(const GifWriter&) = delete;

    void add(const QImage& frame, int centiseconds);
    QByteArray finish();

private:
    QList<QRgb> m_colours;
    std::vector<std::uint8_t> m_palette; ///< red, green and blue of each colour
    QByteArray m_bytes;
    st_gif* m_gif = nullptr;
};

} // namespace attnlab
