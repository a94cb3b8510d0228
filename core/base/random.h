#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>
#include <string_view>
#include <utility>
#include <vector>

namespace attnlab {

/// Seeded random numbers that are the same with every standard library, which std's distributions are not.
class Random {
public:
    explicit Random(std::uint64_t seed) : m_engine(seed) {}

    /// A stream of its own for each name under one seed (FNV-1a).
    Random(std::uint64_t seed, std::string_view name)
    {
        std::uint64_t hash = 0xcbf29ce484222325ULL ^ (seed * 0x9e3779b97f4a7c15ULL);
        for (const unsigned char byte : name)
            hash = (hash ^ byte) * 0x100000001b3ULL;
        m_engine.seed(hash);
    }

    double uniform(double low = 0, double high = 1)
    {
        return low + (high - low) * static_cast<double>(m_engine() >> 11U) * 0x1p-53;
    }

    /// 0 … count − 1
    int below(int count) { return static_cast<int>(m_engine() % static_cast<std::uint64_t>(count)); }

    /// Mean 0, variance 1 (Box-Muller).
    double normal()
    {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }

    /// Within ±bound and with one decimal, so that it can be checked by hand.
    double tenths(double bound) { return std::round(uniform(-bound, bound) * 10) / 10 + 0.0; }

    template <class T>
    void shuffle(std::vector<T>& items)
    {
        for (int i = static_cast<int>(items.size()) - 1; i > 0; --i)
            std::swap(items[i], items[below(i + 1)]);
    }

private:
    std::mt19937_64 m_engine;
};

} // namespace attnlab
