#include "core/trace/plane.h"

#include "core/base/random.h"
#include "core/kernels/algebra.h"

#include <Eigen/QR>

namespace attnlab {
namespace {

/// By QR, with each row on the side that it was on. A second row that only repeats the first becomes 0.
void makeOrthonormal(Matrix& pair)
{
    Eigen::Map<Eigen::Matrix<double, 2, Eigen::Dynamic, Eigen::RowMajor>> rows(pair.values().data(), 2, pair.cols());
    const Eigen::HouseholderQR<Eigen::MatrixX2d> qr(rows.transpose());
    for (int r = 0; r < 2; ++r) {
        const double length = qr.matrixQR()(r, r);
        const double side = std::abs(length) > 1e-9 * norm(pair.row(r)) ? std::copysign(1, length) : 0;
        const Eigen::VectorXd direction = qr.householderQ() * Eigen::VectorXd::Unit(pair.cols(), r);
        rows.row(r) = side * direction;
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

Matrix pairDirections(const Turn& turn, int width)
{
    Matrix directions(2, width);
    directions(0, turn.columns.first) = directions(1, turn.columns.second) = 1;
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
        std::ranges::reverse(points);
    }
    return hull;
}

} // namespace

Plane planeOf(const Sheet& sheet, const Panel& panel)
{
    const Block* keys = sheet.find(panel.keys);
    const Block* query = sheet.find(panel.query);
    const Block* weights = sheet.find(panel.weights);
    if (keys == nullptr || query == nullptr || weights == nullptr)
        return {};
    Plane plane{.dimensions = keys->numbers.cols()};
    const Matrix directions =
        panel.turn ? pairDirections(*panel.turn, plane.dimensions) : leadingDirections(keys->numbers);
    const auto pointsOf = [&](const Matrix& rows) {
        std::vector<Point> points;
        for (int r = 0; r < rows.rows() && rows.cols() == plane.dimensions; ++r)
            points.push_back({dot(rows.row(r), directions.row(0)), dot(rows.row(r), directions.row(1))});
        return points;
    };
    plane.keys = pointsOf(keys->numbers);
    for (const auto& [id, points] :
         {std::pair(&panel.queryGradient, &plane.queryGradient), std::pair(&panel.keyGradients, &plane.keyGradients)})
        if (const Block* gradient = sheet.find(*id))
            *points = pointsOf(gradient->numbers);
    plane.values = pointsOf(sheet.valuesOf(panel).numbers);
    if (const auto points = pointsOf(sheet.block(panel.context).numbers); !points.empty())
        plane.context = points[0];

    std::vector<Point> visible;
    for (int key = 0; key < sizeOf(plane.values); ++key)
        if (!weights->maskedAt(weights->stage, key, 0))
            visible.push_back(plane.values[key]);
    plane.hull = convexHull(visible);

    if (const auto points = pointsOf(query->numbers); !points.empty()) {
        plane.query = points[0];
        plane.queryLength = norm(query->numbers.row(0));
        plane.keyLength = panel.key < 0 ? 0 : norm(keys->numbers.row(panel.key));
    }
    if (panel.turn && plane.query) {
        const auto turnedBack = [](const Point& p, int angle) {
            return Point{p[0] * std::cos(angle) + p[1] * std::sin(angle),
                         p[1] * std::cos(angle) - p[0] * std::sin(angle)};
        };
        plane.plainQuery = turnedBack(*plane.query, panel.turn->query);
        for (int key = 0; key < sizeOf(plane.keys); ++key)
            plane.plainKeys.push_back(turnedBack(plane.keys[key], panel.turn->firstKey + key));
    }
    if (plane.queryLength > 0 && plane.keyLength > 0) {
        double cosine = 0;
        for (int c = 0; c < plane.dimensions; ++c)
            cosine += (query->numbers(0, c) / plane.queryLength) * (keys->numbers(panel.key, c) / plane.keyLength);
        plane.cosine = std::clamp(cosine, -1.0, 1.0);
    }
    return plane;
}

} // namespace attnlab
