#include "ui/figures/pooled_cells.h"

#include "ui/figures/style.h"

#include <array>
#include <cmath>
#include <cstring>

namespace attnlab {
namespace {

// A shade's order is its priority. Weights rise from FirstLevel; scores rise by size, with the sign in the last bit.
enum Shade : std::uint8_t { Unknown, Blocked, MinusInfinity, FirstLevel, PlusInfinity = 254, NotANumber };
constexpr int weightLevels = PlusInfinity - FirstLevel;
constexpr int scoreLevels = weightLevels / 2;

/// A loop of fixed length over local arrays becomes vector instructions at -O2.
constexpr int shadeBlock = 64;
using ShadeBlock = std::array<std::uint8_t, shadeBlock>;

int levelOf(double share, int levels)
{
    return static_cast<int>(std::clamp(share, 0.0, 1.0) * (levels - 1) + 0.5); // NOLINT(bugprone-incorrect-roundings)
}

std::array<QRgb, 256> shadeColours(const Heatmap& map)
{
    const bool scores = map.moment->view.scores;
    std::array<QRgb, 256> colours{colour::panel.rgb(), colour::paper.rgb()};
    for (int level = 0; level < weightLevels; ++level) {
        const int size = level / 2;
        colours[FirstLevel + level] =
            map.colourAt(scores ? (level % 2 == 0 ? -map.high : map.high) * (size / (scoreLevels - 1.0))
                                : std::lerp(map.low, map.high, level / (weightLevels - 1.0)))
                .rgb();
    }
    if (!scores)
        for (const auto& [shade, value] : {std::pair(MinusInfinity, -HUGE_VAL), std::pair(PlusInfinity, HUGE_VAL),
                                           std::pair(NotANumber, std::nan(""))})
            colours[shade] = map.colourAt(value).rgb();
    return colours;
}

} // namespace

void PooledCells::follow(const Heatmap& map)
{
    const Moment& moment = *map.moment;
    if (m_trace.lock() == moment.trace && m_site == moment.view.site && m_scores == moment.view.scores)
        return;
    m_trace = moment.trace;
    m_site = moment.view.site;
    m_scores = moment.view.scores;
    m_stride = map.cols;
    m_shades.resize(static_cast<std::size_t>(map.rows) * m_stride + shadeBlock); // the last block may stick out
    m_rows.assign(map.rows, RowState::Missing);
}

const std::uint8_t* PooledCells::shadesOf(const Heatmap& map, int row)
{
    std::uint8_t* shades = &m_shades[static_cast<std::size_t>(row) * m_stride];
    const RowState state = map.progress[row].masked ? RowState::Masked : RowState::Unmasked;
    if (std::exchange(m_rows[row], state) == state)
        return shades;
    const SiteNumbers& numbers = map.moment->site().numbers;
    const WeightScale scale{map.low, map.high};
    const bool scores = m_scores;
    for (int col = 0; col < map.cols; ++col) {
        const double value = map.value(row, col);
        shades[col] = state == RowState::Masked && numbers.blocked(row, col) ? Blocked
                      : std::isnan(value)                                    ? NotANumber
                      : std::isinf(value) ? (value < 0 ? MinusInfinity : PlusInfinity)
                      : scores
                          ? FirstLevel + 2 * levelOf(std::abs(value) / scale.high, scoreLevels) + (value > 0 ? 1 : 0)
                          : FirstLevel + levelOf(scale.share(value), weightLevels);
    }
    return shades;
}

QImage PooledCells::image(const Heatmap& map, const QRect& part, const QSize& pixels)
{
    follow(map);
    const std::array<QRgb, 256> colours = shadeColours(map);
    QImage image(part.size().boundedTo(pixels).expandedTo({1, 1}), QImage::Format_RGB32);
    const int width = image.width();
    const int height = image.height();
    std::vector<int> firstCols(width + 1);
    for (int x = 0; x <= width; ++x)
        firstCols[x] = x * part.width() / width;
    std::vector<std::uint8_t> band(part.width() + shadeBlock); // the maximum of the rows in one line of pixels
    for (int y = 0; y < height; ++y) {
        std::fill(band.begin(), band.end(), Unknown);
        for (int row = part.top() + y * part.height() / height; row < part.top() + (y + 1) * part.height() / height;
             ++row) {
            if (!map.known(row) && !(map.progress[row].masked && map.anyBlocked))
                continue;
            const std::uint8_t* shades = shadesOf(map, row) + part.left();
            const std::uint8_t ceiling = map.known(row) ? NotANumber : Blocked;
            for (int first = 0; first < part.width(); first += shadeBlock) {
                ShadeBlock most;
                ShadeBlock next;
                std::memcpy(most.data(), &band[first], shadeBlock);
                std::memcpy(next.data(), shades + first, shadeBlock);
                for (int i = 0; i < shadeBlock; ++i)
                    most[i] = std::max<std::uint8_t>(most[i], next[i] <= ceiling ? next[i] : std::uint8_t{Unknown});
                std::memcpy(&band[first], most.data(), shadeBlock);
            }
        }
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < width; ++x)
            line[x] = colours[*std::max_element(&band[firstCols[x]], &band[firstCols[x + 1]])];
    }
    return image;
}

} // namespace attnlab
