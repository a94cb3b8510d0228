#include "core/kernels/kernels.h"
#include "core/kernels/tasks.h"
#include "core/trace/sheets/block_sheet.h"
#include "core/trace/working.h"

#include <bit>
#include <numeric>

namespace attnlab {
namespace {

constexpr int rankedCount = 5;

/// The places of the largest sizes, the largest first.
std::vector<int> largestPlaces(std::span<const double> sizes)
{
    std::vector<int> places(sizes.size());
    std::iota(places.begin(), places.end(), 0);
    const int count = std::min(rankedCount, sizeOf(places));
    std::partial_sort(places.begin(), places.begin() + count, places.end(),
                      [&](int a, int b) { return std::pair(-sizes[a], a) < std::pair(-sizes[b], b); });
    places.resize(count);
    return places;
}

/// Of every token's embedding.
std::vector<double> embeddingLengths(const Affine<float>& table)
{
    std::vector<double> lengths(table.outputs());
    const int tasks = threadCount();
    forEachTask(tasks, table.threaded, [&](int task) {
        std::vector<float> widened(table.inputs());
        for (int id = table.outputs() * task / tasks; id < table.outputs() * (task + 1) / tasks; ++id) {
            const Affine<float> own = table.slice(id, 1);
            for (int c = 0; own.bfloats != nullptr && c < sizeOf(widened); ++c)
                widened[c] = std::bit_cast<float>(std::uint32_t{own.bfloats[c]} << 16U);
            const float* row = own.bfloats != nullptr ? widened.data() : own.weights.row(0).data();
            lengths[id] = std::sqrt(kernels<float>().innerProduct(row, row, table.inputs()));
        }
    });
    return lengths;
}

} // namespace

void addNeighbours(Sheet& sheet, const TracedNetwork<float>& traced, Part part, int token)
{
    const Affine<float> table = traced.network->stack(part).tokenMap();
    const std::vector<double>& lengths =
        traced.embeddingLengths[part == Part::Encoder ? 0 : 1].get([&] { return embeddingLengths(table); });
    FloatMatrix own(1, table.inputs());
    for (int c = 0; c < own.cols(); ++c)
        own(0, c) = table.weight(c, token);
    const FloatMatrix products = table(own);
    std::vector<double> cosines(lengths.size());
    for (int id = 0; id < sizeOf(cosines); ++id)
        cosines[id] = id == token ? -2 : products(0, id) / std::max(lengths[id] * lengths[token], 1e-30);

    const std::vector<int> nearest = largestPlaces(cosines);
    Block block{.id = "neighbours",
                .caption = say("cosine with the nearest embeddings"),
                .symbol = "\\op{cos}",
                .role = Role::Key,
                .numbers = Matrix(1, sizeOf(nearest)),
                .stage = 0};
    std::vector<std::array<double, 3>> operands;
    for (int i = 0; const int id : nearest) {
        block.numbers(0, i++) = cosines[id];
        block.colLabels.push_back(traced.tokenLabel(part, token, id));
        operands.push_back({products(0, id), lengths[token], lengths[id]});
    }
    block.derive = [operands, labels = block.colLabels](Working& working, int, int col) {
        const std::string other = "e_{" + textTex(labels[col]) + "}";
        const auto [product, a, b] = operands[col];
        return Derivation{fmt::format("\\op{{cos}} = \\frac{{e · {0}}}{{‖e‖\\,‖{0}‖}}", other),
                          fractionTex(working.constant(product), working.constant(a) + " × " + working.constant(b))};
    };
    sheet.add(std::move(block));
}

void addStrongestUnits(Sheet& sheet)
{
    const Matrix& fired = sheet.block("activated").numbers;
    const int row = fired.rows() - 1;
    const std::vector<int> units = largestPlaces(collect(fired.row(row), [](double z) { return std::abs(z); }));
    for (const auto& [id, whole] : {std::pair("units/input", "hidden"), std::pair("units", "activated")}) {
        Block block = sheet.block(whole);
        block.id = id;
        block.caption = whole == std::string_view("hidden")
                            ? say("the {shown} of {units} hidden units that fire most", units.size(), fired.cols())
                            : block.caption;
        block.rowLabels = {block.rowLabels[row]};
        block.from = block.from.empty() ? "" : "units/input";
        block.numbers = Matrix(1, sizeOf(units));
        for (int i = 0; const int unit : units) {
            block.numbers(0, i++) = sheet.block(whole).numbers(row, unit);
            block.colLabels.push_back(say("no. {unit}", unit + 1));
        }
        block.derive = [whole = std::string(whole), row, units](Working& working, int, int col) {
            const Cell cell{whole, row, units[col]};
            return Derivation{working.cellTex(cell),
                              working.sheet().block(whole).derive(working, row, units[col]).substituted};
        };
        sheet.add(std::move(block));
    }
}

} // namespace attnlab
