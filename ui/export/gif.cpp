#include "ui/export/gif.h"

#include "core/base/error.h"

#include <cgif.h>
#include <libimagequant.h>

namespace attnlab {
namespace {

QList<QRgb> paletteFor(const std::vector<QImage>& samples)
{
    const std::shared_ptr<liq_attr> settings(liq_attr_create(), liq_attr_destroy);
    liq_set_max_colors(settings.get(), 255); // one more marks the pixels that stay as they were
    const std::shared_ptr<liq_histogram> histogram(liq_histogram_create(settings.get()), liq_histogram_destroy);
    for (const QImage& sample : samples) {
        QImage rgba = sample.convertToFormat(QImage::Format_RGBA8888);
        liq_image* image = liq_image_create_rgba(settings.get(), rgba.bits(), rgba.width(), rgba.height(), 0);
        liq_histogram_add_image(histogram.get(), settings.get(), image);
        liq_image_destroy(image);
    }
    // The paper keeps its exact colour.
    const QColor paper = samples.front().pixelColor(0, 0);
    const auto byte = [](int value) { return static_cast<unsigned char>(value); };
    liq_histogram_add_fixed_color(histogram.get(), {byte(paper.red()), byte(paper.green()), byte(paper.blue()), 255},
                                  0);
    liq_result* result = nullptr;
    if (liq_histogram_quantize(histogram.get(), settings.get(), &result) != LIQ_OK)
        refuse("no palette could be found for the GIF");
    const liq_palette& palette = *liq_get_palette(result);
    QList<QRgb> colours;
    for (unsigned i = 0; i < palette.count; ++i)
        colours << qRgb(palette.entries[i].r, palette.entries[i].g, palette.entries[i].b);
    liq_result_destroy(result);
    return colours;
}

} // namespace

GifWriter::GifWriter(const QSize& size, const std::vector<QImage>& samples) : m_colours(paletteFor(samples))
{
    for (const QRgb colour : std::as_const(m_colours))
        for (const int channel : {qRed(colour), qGreen(colour), qBlue(colour)})
            m_palette.push_back(static_cast<std::uint8_t>(channel));
    CGIF_Config config{};
    config.pGlobalPalette = m_palette.data();
    config.numGlobalPaletteEntries = static_cast<std::uint16_t>(m_colours.size());
    config.attrFlags = CGIF_ATTR_IS_ANIMATED;
    config.width = static_cast<std::uint16_t>(size.width());
    config.height = static_cast<std::uint16_t>(size.height());
    config.numLoops = CGIF_INFINITE_LOOP;
    config.pContext = &m_bytes;
    config.pWriteFn = [](void* bytes, const std::uint8_t* data, std::size_t count) {
        static_cast<QByteArray*>(bytes)->append(QByteArrayView(data, static_cast<qsizetype>(count)));
        return 0;
    };
    m_gif = cgif_newgif(&config);
    if (m_gif == nullptr)
        refuse("the GIF could not be started");
}

GifWriter::~GifWriter()
{
    if (m_gif != nullptr)
        cgif_close(m_gif);
}

void GifWriter::add(const QImage& frame, int centiseconds)
{
    const QImage indexed = frame.convertToFormat(QImage::Format_Indexed8, m_colours, Qt::ThresholdDither);
    std::vector<std::uint8_t> pixels; // without the padding of Qt's lines
    for (int y = 0; y < indexed.height(); ++y)
        pixels.insert(pixels.end(), indexed.scanLine(y), indexed.scanLine(y) + indexed.width());
    CGIF_FrameConfig config{};
    config.pImageData = pixels.data();
    config.genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW;
    config.delay = static_cast<std::uint16_t>(centiseconds);
    if (cgif_addframe(m_gif, &config) != CGIF_OK)
        refuse("a frame could not be added to the GIF");
}

QByteArray GifWriter::finish()
{
    if (cgif_close(std::exchange(m_gif, nullptr)) != CGIF_OK)
        refuse("the GIF could not be finished");
    return m_bytes;
}

} // namespace attnlab
