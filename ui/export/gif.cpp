#include "ui/export/build.h"

#include <QEasingCurve>

#include <cgif.h>
#include <libimagequant.h>

namespace attnlab {
namespace {

// An animation runs at the window's pace, in hundredths of a second.
constexpr int gifTweens = 11;
constexpr int tweenDelay = 5;
constexpr int restDelay = 120;
constexpr int endDelay = 300;
constexpr int paletteSamples = 12;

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

/// It appends to `bytes`, until it is closed.
std::unique_ptr<CGIF, decltype(&cgif_close)> startGif(const QSize& size, std::vector<std::uint8_t>& palette,
                                                      QByteArray& bytes)
{
    CGIF_Config config{};
    config.pGlobalPalette = palette.data();
    config.numGlobalPaletteEntries = static_cast<std::uint16_t>(palette.size() / 3);
    config.attrFlags = CGIF_ATTR_IS_ANIMATED;
    config.width = static_cast<std::uint16_t>(size.width());
    config.height = static_cast<std::uint16_t>(size.height());
    config.numLoops = CGIF_INFINITE_LOOP;
    config.pContext = &bytes;
    config.pWriteFn = [](void* context, const std::uint8_t* data, std::size_t count) {
        static_cast<QByteArray*>(context)->append(QByteArrayView(data, static_cast<qsizetype>(count)));
        return 0;
    };
    return {cgif_newgif(&config), cgif_close};
}

void addGifFrame(CGIF* gif, const QList<QRgb>& colours, const QImage& frame, int centiseconds)
{
    const QImage indexed = frame.convertToFormat(QImage::Format_Indexed8, colours, Qt::ThresholdDither);
    std::vector<std::uint8_t> pixels; // without the padding of Qt's lines
    for (int y = 0; y < indexed.height(); ++y)
        pixels.insert(pixels.end(), indexed.scanLine(y), indexed.scanLine(y) + indexed.width());
    CGIF_FrameConfig config{};
    config.pImageData = pixels.data();
    config.genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW;
    config.delay = static_cast<std::uint16_t>(centiseconds);
    if (gif == nullptr || cgif_addframe(gif, &config) != CGIF_OK)
        refuse("a frame could not be added to the GIF");
}

} // namespace

Work<QByteArray> renderGif(const Build& build, const ExportOptions& options)
{
    const int count = sizeOf(build.entries);
    std::vector<QImage> samples;
    for (int i = count - 1; i >= 0; i -= 1 + count / paletteSamples) {
        co_yield Progress{0, count};
        samples.push_back(renderImage(build.entries[i].frame(), options, {800, 800}));
    }
    const QList<QRgb> colours = paletteFor(samples);
    std::vector<std::uint8_t> palette;
    for (const QRgb colour : colours)
        for (const int channel : {qRed(colour), qGreen(colour), qBlue(colour)})
            palette.push_back(static_cast<std::uint8_t>(channel));
    QByteArray bytes;
    auto gif = startGif(options.size, palette, bytes);
    MomentPtr before;
    for (int i = 0; i < count; ++i) {
        const Frame rest = build.entries[i].frame();
        for (int tween = 1; build.entries[i].continues && tween <= gifTweens; ++tween) {
            co_yield Progress{i, count};
            Frame moving = rest;
            moving.earlier = before;
            moving.fraction = QEasingCurve(QEasingCurve::InOutQuad).valueForProgress(tween / (gifTweens + 1.0));
            addGifFrame(gif.get(), colours, renderImage(moving, options), tweenDelay);
        }
        co_yield Progress{i, count};
        addGifFrame(gif.get(), colours, renderImage(rest, options),
                    i + 1 < count && build.entries[i + 1].continues ? restDelay : endDelay);
        before = rest.moment;
    }
    if (cgif_close(gif.release()) != CGIF_OK)
        refuse("the GIF could not be finished");
    co_return bytes;
}

} // namespace attnlab
