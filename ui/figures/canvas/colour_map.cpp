#include "core/trace/trace.h"
#include "ui/figures/canvas/style.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace attnlab {
namespace {

// Evenly spaced samples of cividis (Nuñez, Anderton and Renslow 2018), viridis (Smith and van der Walt 2015),
// grey in equal steps of CIE lightness, and the cool-warm diverging map (Moreland 2009).
constexpr std::array<QRgb, 33> cividisStops{
    0x00224e, 0x00285b, 0x002e6a, 0x053371, 0x1a386f, 0x273e6e, 0x32436d, 0x3b496c, 0x434e6c, 0x4b546c, 0x535a6d,
    0x5a5f6e, 0x61656f, 0x686a71, 0x6f7073, 0x767676, 0x7d7c78, 0x848279, 0x8c8878, 0x938e78, 0x9b9476, 0xa39a74,
    0xaba072, 0xb4a76f, 0xbcae6c, 0xc4b468, 0xcdbb63, 0xd5c25e, 0xdec958, 0xe7d150, 0xf0d846, 0xf9e03a, 0xfee838};
constexpr std::array<QRgb, 33> viridisStops{
    0x440154, 0x470d60, 0x48186a, 0x482374, 0x472d7b, 0x453781, 0x424086, 0x3e4989, 0x3b528b, 0x375b8d, 0x33638d,
    0x2f6b8e, 0x2c728e, 0x297a8e, 0x26828e, 0x23898e, 0x21918c, 0x1f988b, 0x1fa088, 0x22a785, 0x28ae80, 0x32b67a,
    0x3fbc73, 0x4ec36b, 0x5ec962, 0x70cf57, 0x84d44b, 0x98d83e, 0xaddc30, 0xc2df23, 0xd8e219, 0xece51b, 0xfde725};
constexpr std::array<QRgb, 9> greyStops{0xf9f9f9, 0xdadada, 0xbbbbbb, 0x9e9e9e, 0x818181,
                                        0x666666, 0x4b4b4b, 0x323232, 0x1b1b1b};
constexpr std::array<QRgb, 33> divergingStops{
    0x3b4cc0, 0x445acc, 0x4e68d8, 0x5875e1, 0x6282ea, 0x6c8ff1, 0x779af7, 0x82a6fb, 0x8db0fe, 0x98b9ff, 0xa3c2fe,
    0xaec9fc, 0xb9d0f9, 0xc3d5f4, 0xccd9ed, 0xd5dbe5, 0xdddcdc, 0xe5d8d1, 0xecd3c5, 0xf1ccb8, 0xf5c4ac, 0xf7ba9f,
    0xf7b093, 0xf6a586, 0xf4987a, 0xf08b6e, 0xeb7d62, 0xe46e56, 0xdd5f4b, 0xd44e41, 0xca3b37, 0xbe242e, 0xb40426};

QColor sampled(std::span<const QRgb> stops, double fraction)
{
    const double place = std::clamp(fraction, 0.0, 1.0) * (sizeOf(stops) - 1);
    const int below = std::min(static_cast<int>(place), sizeOf(stops) - 2);
    return mixed(QColor(stops[below]), QColor(stops[below + 1]), place - below);
}

} // namespace

QColor mixed(const QColor& a, const QColor& b, double amount)
{
    const auto channel = [amount](int from, int to) { return qRound(from + (to - from) * amount); };
    return {channel(a.red(), b.red()), channel(a.green(), b.green()), channel(a.blue(), b.blue()),
            channel(a.alpha(), b.alpha())};
}

QColor inkOn(const QColor& background)
{
    // Relative luminance. Black and white have equal contrast, 4.58 to 1, at 0.179.
    const auto linear = [](double channel) {
        return channel <= 0.04045 ? channel / 12.92 : std::pow((channel + 0.055) / 1.055, 2.4);
    };
    const double luminance =
        0.2126 * linear(background.redF()) + 0.7152 * linear(background.greenF()) + 0.0722 * linear(background.blueF());
    return luminance > 0.179 ? Qt::black : Qt::white;
}

QColor DrawingStyle::weightColour(ColourMap map, double weight) const
{
    if (map == ColourMap::Grey || theme == Theme::Grey)
        return sampled(greyStops, weight);
    return sampled(map == ColourMap::Cividis ? cividisStops : viridisStops, weight);
}

QColor DrawingStyle::weightColour(ColourMap map, const WeightScale& scale, double weight) const
{
    if (std::isfinite(weight))
        return weightColour(map, scale.share(weight));
    return mixed(warning, paper, std::isnan(weight) ? 0 : weight > 0 ? 0.4 : 0.75);
}

QColor DrawingStyle::scoreColour(double fraction) const
{
    return theme == Theme::Grey ? sampled(greyStops, (fraction + 1) / 2) : sampled(divergingStops, (fraction + 1) / 2);
}

} // namespace attnlab
