#pragma once

#include "core/formats/weight_file.h"

namespace attnlab {

constexpr std::string_view npyMagic = "\x93NUMPY";
/// A header lies within this many bytes; NumPy itself reads none longer than 10,000.
constexpr std::size_t longestNpyHeader = 10240;

struct NpyHeader {
    std::string type; ///< as NumPy writes it, such as "<f4"; "structured" for a list of fields
    char kind = 0;    ///< f, i, u, b, U, c, O, …
    int width = 0;    ///< bytes in a number, or characters in a text
    bool bigEndian = false;
    bool fortranOrder = false;
    std::vector<std::uint64_t> shape;
    std::size_t dataStart = 0;

    bool holdsNumbers() const;
    /// Refuses an array of anything but plain numbers, saying what it holds.
    void requireNumbers() const;
    /// The length of the whole file. The shape must have passed an ImportBudget.
    std::size_t fileSize() const;
};

NpyHeader parseNpyHeader(std::string_view bytes);
/// Floats of 16 to 64 bits, integers and booleans. A vector is one row.
WeightFile parseNpy(std::string_view bytes);
/// The words of a one-dimensional array of kind U.
std::vector<std::string> parseNpyWords(std::string_view bytes);

/// A little-endian float64 array.
std::string npyBytes(const Matrix& numbers);

} // namespace attnlab
