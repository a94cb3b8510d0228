#include "ui/figures/heatmap/heatmap.h"

#include <cmath>
#include <cstring>

// A heatmap of too many cells for rectangles. Each cell becomes a byte, ordered by how much the cell needs to be seen,
// so that pooling is a maximum of bytes and a single bright cell is never lost.

namespace attnlab {
namespace {

// Weights rise from FirstLevel; scores rise by size, with the sign in the last bit.
enum Shade : std::uint8_t { Unknown, Blocked, MinusInfinity, FirstLevel, PlusInfinity = 254, NotANumber };
constexpr int weightLevels = PlusInfinity - FirstLevel;
constexpr int scoreLevels = weightLevels / 2;

/// A loop of fixed length over local arrays becomes vector instructions at -O2.
constexpr int shadeBlock = 64;
using ShadeBlock = std::array<std::uint8_t, shadeBlock>;
using Shades = std::vector<std::uint8_t>;

int levelOf(double share, int levels)
{
    return static_cast<int>(std::clamp(share, 0.0, 1.0) * (levels - 1) + 0.5); // NOLINT(bugprone-incorrect-roundings)
}

std::array<QRgb, 256> shadeColours(const DrawingStyle& style, const Heatmap& map)
{
    const auto [low, high] = map.scale;
    std::array<QRgb, 256> colours{style.panel.rgb(), style.paper.rgb()};
    for (int level = 0; level < weightLevels; ++level) {
        const int size = level / 2;
        const double value = map.derived ? (level % 2 == 0 ? low : high) * (size / (scoreLevels - 1.0))
                                         : std::lerp(low, high, level / (weightLevels - 1.0));
        colours[FirstLevel + level] = map.colourAt(style, value).rgb();
    }
    if (!map.derived)
        for (const auto& [shade, value] : {std::pair(MinusInfinity, -HUGE_VAL), std::pair(PlusInfinity, HUGE_VAL),
                                           std::pair(NotANumber, std::nan(""))})
            colours[shade] = map.colourAt(style, value).rgb();
    return colours;
}

/// Fills `shades` with those of a row, unless that is done.
const Shades& shadesOf(const Heatmap& map, int row, Shades& shades)
{
    if (!shades.empty())
        return shades;
    shades.resize(map.cols + shadeBlock); // the last block may stick out
    const SiteNumbers& numbers = map.moment->site().numbers;
    const bool masked = map.progress[row].masked;
    const Matrix* scores = map.derived ? &map.derived->scores : nullptr;
    const WeightScale scale = map.scale;
    for (int col = 0; col < map.cols; ++col) {
        const double value = scores != nullptr ? (*scores)(row, col) : numbers.weight(row, col);
        shades[col] = masked && numbers.blocked(row, col) ? Blocked
                      : std::isnan(value)                 ? NotANumber
                      : std::isinf(value)                 ? (value < 0 ? MinusInfinity : PlusInfinity)
                      : scores != nullptr
                          ? FirstLevel + 2 * levelOf(std::abs(value) / scale.high, scoreLevels) + (value > 0 ? 1 : 0)
                          : FirstLevel + levelOf(scale.share(value), weightLevels);
    }
    return shades;
}

/// Raises each shade of `band` to that of `shades`, unless that is above the ceiling.
void raiseShades(Shades& band, const std::uint8_t* shades, std::uint8_t ceiling)
{
    for (int first = 0; first + shadeBlock < sizeOf(band); first += shadeBlock) {
        ShadeBlock most;
        ShadeBlock next;
        std::memcpy(most.data(), &band[first], shadeBlock);
        std::memcpy(next.data(), shades + first, shadeBlock);
        for (int i = 0; i < shadeBlock; ++i)
            most[i] = std::max<std::uint8_t>(most[i], next[i] <= ceiling ? next[i] : std::uint8_t{Unknown});
        std::memcpy(&band[first], most.data(), shadeBlock);
    }
}

} // namespace

QImage Heatmap::pooled(const DrawingStyle& style, const QRect& part, const QSize& pixels) const
{
    // Two entries for each row, before and after its mask, each filled when it is first shown.
    static const Memo<DerivedKey, std::shared_ptr<std::vector<Shades>>> memo(2);
    const auto look = static_cast<int>(qHashMulti(0, moment->view.scores, scale.low, scale.high));
    const auto shades = memo.get({moment->trace, {moment->view.site, look}},
                                 [&] { return std::make_shared<std::vector<Shades>>(2 * rows); });
    const std::array<QRgb, 256> colours = shadeColours(style, *this);
    QImage image(part.size().boundedTo(pixels).expandedTo({1, 1}), QImage::Format_RGB32);
    const int width = image.width();
    std::vector<int> firstCols(width + 1);
    for (int x = 0; x <= width; ++x)
        firstCols[x] = x * part.width() / width;
    for (int y = 0; y < image.height(); ++y) {
        Shades band(part.width() + shadeBlock, Unknown);
        const QRect cells = cellsOfPixel({0, y}, image.size(), part.size()).translated(part.topLeft());
        for (int row = cells.top(); row <= cells.bottom(); ++row)
            if (const bool masked = progress[row].masked && anyBlocked; masked || known(row))
                raiseShades(band, &shadesOf(*this, row, (*shades)[2 * row + (masked ? 1 : 0)])[part.left()],
                            known(row) ? NotANumber : Blocked);
        std::fill(band.begin() + std::clamp(knownCols - part.left(), 0, part.width()), band.end(), Unknown);
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < width; ++x)
            line[x] = colours[*std::max_element(&band[firstCols[x]], &band[firstCols[x + 1]])];
    }
    return image;
}

} // namespace attnlab
