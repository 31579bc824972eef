#include "compute/algebra/totals.hpp"

#include <cmath>

namespace voxray {
namespace {

Sum plainSum(Workspace& workspace, const VolumeInfo& grid, std::span<const Term> factors) {
    const Totalling totalling = factors.size() == 1 ? Totalling::Sum : Totalling::SumOfProducts;
    Sum sum;
    long double errors = 0;
    for (const PartialTotal& part : partialTotals(workspace, grid, totalling, factors)) {
        sum.value += part.a;
        errors += part.b;
        sum.count += part.count;
    }
    if (std::isfinite(sum.value)) sum.value += errors; // which an infinity has made NaN
    return sum;
}

} // namespace

Sum sumOf(Workspace& workspace, const VolumeInfo& grid, std::vector<Term> factors) {
    const bool isSingle = workspace.precision() == Precision::Single;
    const Sum sum = plainSum(workspace, grid, factors);
    const bool mayHaveUnderflowed = factors.size() > 1 && std::abs(sum.value) < (isSingle ? 1e-18 : 1e-270);
    if (std::isfinite(sum.value) && !mayHaveUnderflowed) return sum;

    // Scaling by a power of two changes no digit, and brings the values to where there is room on both sides.
    const int farthest = isSingle ? 126 : 1022;
    int exponents = 0;
    for (Term& factor : factors) {
        const double largest = rangeOf(workspace, grid, {Operation::Absolute, {factor}}).high;
        if (!std::isfinite(largest) || largest == 0) return sum;
        const int exponent = std::clamp(std::ilogb(largest), -farthest, farthest);
        factor = factor * std::ldexp(1.0, -exponent);
        exponents += exponent;
    }
    const Sum scaled = plainSum(workspace, grid, factors);
    return {std::ldexp(scaled.value, exponents), scaled.count};
}

ValueRange rangeOf(Workspace& workspace, const VolumeInfo& grid, const Term& term) {
    ValueRange range;
    for (const PartialTotal& part : partialTotals(workspace, grid, Totalling::Range, {&term, 1}))
        range.include({part.a, part.b});
    return range;
}

long double varianceOf(Workspace& workspace, const VolumeInfo& grid, const Term& term) {
    // The device can only take off the mean as it rounds it. What that leaves is taken off here.
    const long double mean = sumOf(workspace, grid, {term}).mean();
    if (!std::isfinite(mean)) return NAN;
    const double rounded =
        workspace.precision() == Precision::Single ? static_cast<float>(mean) : static_cast<double>(mean);
    const auto meanSquareOf = [&](const Term& offset) { return sumOf(workspace, grid, {offset, offset}).mean(); };
    long double meanSquare = meanSquareOf(term - rounded);
    // The difference of two finite values may overflow, but not that of their halves.
    if (std::isinf(meanSquare)) meanSquare = 4 * meanSquareOf(term * 0.5 - rounded / 2);
    return std::max(meanSquare - (mean - rounded) * (mean - rounded), 0.0L);
}

} // namespace voxray
