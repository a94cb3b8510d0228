#include "core/kernels/kernels.h"
#include "core/kernels/tasks.h"
#include "tests/bench/core/work.h"

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>

namespace attnlab::bench {
namespace {

constexpr int peakRounds = 200'000;
/// Enough independent sums to keep two multiply-add units busy, and few enough for 16 registers.
constexpr int peakChains = 12;

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array would drop the registers' alignment
[[gnu::target("avx512f")]] float multiplyAddsOf16(float factor)
{
    __m512 sums[peakChains];
    for (int i = 0; i < peakChains; ++i)
        sums[i] = _mm512_set1_ps(static_cast<float>(i));
    for (int round = 0; round < peakRounds; ++round)
#pragma GCC unroll 12
        for (__m512& sum : sums)
            sum = _mm512_fmadd_ps(sum, _mm512_set1_ps(factor), _mm512_set1_ps(factor));
    float total = 0;
    for (const __m512 sum : sums)
        total += sum[0];
    return total;
}

[[gnu::target("avx2,fma")]] float multiplyAddsOf8(float factor)
{
    __m256 sums[peakChains];
    for (int i = 0; i < peakChains; ++i)
        sums[i] = _mm256_set1_ps(static_cast<float>(i));
    for (int round = 0; round < peakRounds; ++round)
#pragma GCC unroll 12
        for (__m256& sum : sums)
            sum = _mm256_fmadd_ps(sum, _mm256_set1_ps(factor), _mm256_set1_ps(factor));
    float total = 0;
    for (const __m256 sum : sums)
        total += sum[0];
    return total;
}
// NOLINTEND(modernize-avoid-c-arrays)

} // namespace

Outcome peakWork(const Arguments& /*arguments*/)
{
    const std::string_view instructions = kernels<float>().instructionSet;
    const bool wide = instructions.starts_with("avx512");
    if (instructions == "portable")
        return {};
    // Each sum tends to 1, which gives the next call its ½, so the compiler can neither compute the sums nor drop them.
    std::vector<float> factors(threadCount(), 0.5F);
    const double seconds = medianSeconds([&] {
#pragma omp parallel for
        for (float& factor : factors)
            factor = (wide ? multiplyAddsOf16(factor) : multiplyAddsOf8(factor)) / (2 * peakChains);
    });
    return {{{"flops", 2.0 * (wide ? 16 : 8) * peakChains * peakRounds * threadCount() / seconds}}};
}

} // namespace attnlab::bench

#else

attnlab::bench::Outcome attnlab::bench::peakWork(const Arguments& /*arguments*/)
{
    return {};
}

#endif
