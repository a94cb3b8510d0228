#include "core/trace/plane.h"

#include "core/base/random.h"
#include "core/kernels/algebra.h"

namespace attnlab {
namespace {

void makeOrthonormal(Matrix& pair)
{
    for (int r = 0; r < 2; ++r) {
        const double overlap = r == 0 ? 0 : dot(pair.row(0), pair.row(1));
        const double before = norm(pair.row(r));
        for (int c = 0; c < pair.cols(); ++c)
            pair(r, c) -= overlap * pair(0, c);
        const double length = norm(pair.row(r));
        for (double& value : pair.row(r))
            value = length > 1e-9 * before ? value / length : 0;
    }
}

/// 2 × d, by orthogonal iteration from a fixed start, so that a small edit turns the picture only a little.
Matrix leadingDirections(Matrix rows)
{
    Matrix directions(2, rows.cols());
    if (rows.cols() <= 2) {
        for (int c = 0; c < rows.cols(); ++c)
            directions(c, c) = 1;
        return directions;
    }
    Random random(1);
    for (double& value : directions.values())
        value = random.normal();
    makeOrthonormal(directions);
    const double unit = largestMagnitude(rows.values());
    if (unit == 0)
        return directions;
    for (double& value : rows.values())
        value /= unit;
    Matrix shadows(2, rows.rows());
    for (int round = 0; round < 12; ++round) {
        kernels<double>().multiply(directions, rows, shadows.span(), Transpose::Right, 1);
        directions = product(shadows, rows);
        makeOrthonormal(directions);
    }
    return directions;
}

/// Andrew's monotone chain.
std::vector<Point> convexHull(std::vector<Point> points)
{
    std::sort(points.begin(), points.end());
    if (points.size() < 3)
        return points;
    const auto turnsLeft = [](const Point& a, const Point& b, const Point& c) {
        return (b[0] - a[0]) * (c[1] - a[1]) > (b[1] - a[1]) * (c[0] - a[0]);
    };
    std::vector<Point> hull;
    for (int half = 0; half < 2; ++half) {
        const std::size_t start = hull.size();
        for (const Point& point : points) {
            while (hull.size() >= start + 2 && !turnsLeft(hull[hull.size() - 2], hull.back(), point))
                hull.pop_back();
            hull.push_back(point);
        }
        hull.pop_back();
        std::reverse(points.begin(), points.end());
    }
    return hull;
}

} // namespace

Plane planeOf(const Sheet& sheet)
{
    const Block* keys = sheet.find(slot::keys);
    const Block* query = sheet.find(slot::query);
    const Block* weights = sheet.find(slot::weights);
    if (keys == nullptr || query == nullptr || weights == nullptr)
        return {};
    Plane plane{.dimensions = keys->numbers.cols()};
    const Matrix directions = leadingDirections(keys->numbers);
    const auto pointsOf = [&](const Matrix& rows) {
        std::vector<Point> points;
        for (int r = 0; r < rows.rows() && rows.cols() == plane.dimensions; ++r)
            points.push_back({dot(rows.row(r), directions.row(0)), dot(rows.row(r), directions.row(1))});
        return points;
    };
    const Block* values = sheet.find(slot::values);
    plane.keys = pointsOf(keys->numbers);
    plane.values = values != nullptr ? pointsOf(values->numbers) : plane.keys;
    if (const auto points = pointsOf(sheet.block(slot::context).numbers); !points.empty())
        plane.context = points[0];

    std::vector<Point> visible;
    for (int key = 0; key < sizeOf(plane.values); ++key)
        if (!weights->maskedAt(weights->stage, key, 0))
            visible.push_back(plane.values[key]);
    plane.hull = convexHull(visible);

    if (const auto points = pointsOf(query->numbers); !points.empty()) {
        plane.query = points[0];
        plane.queryLength = norm(query->numbers.row(0));
        plane.keyLength = sheet.key < 0 ? 0 : norm(keys->numbers.row(sheet.key));
    }
    if (plane.queryLength > 0 && plane.keyLength > 0) {
        double cosine = 0;
        for (int c = 0; c < plane.dimensions; ++c)
            cosine += (query->numbers(0, c) / plane.queryLength) * (keys->numbers(sheet.key, c) / plane.keyLength);
        plane.cosine = std::clamp(cosine, -1.0, 1.0);
    }
    return plane;
}

} // namespace attnlab
