// The functions that make one number from volumes.
#include "compute/algebra/histograms.hpp"
#include "compute/algebra/totals.hpp"
#include "compute/calculator/arithmetic.hpp"
#include "compute/calculator/functions.hpp"
#include "compute/error.hpp"
#include "compute/filters/denoising.hpp"

namespace voxray {
namespace {

Value numberOf(long double real, long double imaginary = 0) {
    return Value::of({static_cast<double>(real), static_cast<double>(imaginary)});
}

/// A gap in either part of a complex value is one in both.
std::vector<Term> countedPartsOf(const Value& a) {
    return (a.imaginary ? chosenBy(gapsOf(a), {NAN, NAN}, a) : a).parts();
}

/// The sums of the real and of the imaginary part.
std::array<Sum, 2> sumsOf(const Call& call) {
    const Value a = call.volume(0);
    const VolumeInfo& grid = a.grid->info;
    if (a.imaginary) {
        const std::vector<Term> parts = countedPartsOf(a);
        return {sumOf(call.workspace(), grid, {parts[0]}), sumOf(call.workspace(), grid, {parts[1]})};
    }
    // Stored integers add up exactly, where each rescaled value would be rounded.
    const Rescale rescale = a.voxels ? a.voxels->info.rescale : Rescale{};
    const Sum sum = sumOf(call.workspace(), grid, {a.voxels ? Term::stored(a.voxels) : a.real});
    return {Sum{sum.value * rescale.slope + static_cast<long double>(sum.count) * rescale.intercept, sum.count},
            {0, 1}};
}

Value total(const Call& call) {
    const auto [real, imaginary] = sumsOf(call);
    return numberOf(real.value, imaginary.value);
}

Value mean(const Call& call) {
    const auto [real, imaginary] = sumsOf(call);
    return numberOf(real.mean(), imaginary.mean());
}

Value deviation(const Call& call) {
    const Value a = call.volume(0);
    long double variance = 0;
    for (const Term& part : countedPartsOf(a)) variance += varianceOf(call.workspace(), a.grid->info, part);
    return numberOf(std::sqrt(variance));
}

Function extreme(std::string_view name, Operation operation) {
    return {name, "a, …", 1, anyNumber, [=](const Call& call) {
                if (call.arguments.size() > 1) return extremeOf(call, operation);
                const Value a = call.realVolume(0);
                const ValueRange range = rangeOf(call.workspace(), a.grid->info, a.real);
                return numberOf(range.isEmpty() ? NAN : operation == Operation::Minimum ? range.low : range.high);
            }};
}

Value count(const Call& call) {
    const Value a = call.volume(0);
    return numberOf(sumOf(call.workspace(), a.grid->info, {{Operation::IsTrue, {magnitudeOf(a)}}}).value);
}

Value norm1(const Call& call) {
    const Value a = call.volume(0);
    return numberOf(sumOf(call.workspace(), a.grid->info, {magnitudeOf(a)}).value);
}

Sum squaresOf(const Call& call, const VolumeInfo& grid, const Value& a) {
    const Term length = a.imaginary ? magnitudeOf(a) : a.real;
    return sumOf(call.workspace(), grid, {length, length});
}

Value norm2(const Call& call) {
    const Value a = call.volume(0);
    return numberOf(std::sqrt(squaresOf(call, a.grid->info, a).value));
}

/// One of the two may be a number.
VolumeInfo gridOfPair(const Call& call) {
    const std::optional<Grid> grid = commonGrid(call.arguments);
    return grid ? grid->info : call.volume(call[0].number() ? 1 : 0).grid->info;
}

Value rootMeanSquareError(const Call& call) {
    return numberOf(std::sqrt(squaresOf(call, gridOfPair(call), minus(call[0], call[1])).mean()));
}

/// The first is conjugated, so that dot(a, a) is the square of norm2(a).
Value dotProduct(const Call& call) {
    const VolumeInfo grid = gridOfPair(call);
    const Value &a = call[0], &b = call[1];
    const auto products = [&](const std::optional<Term>& one, const std::optional<Term>& other) {
        return one && other ? sumOf(call.workspace(), grid, {*one, *other}).value : 0;
    };
    return numberOf(products(a.real, b.real) + products(a.imaginary, b.imaginary),
                    products(a.real, b.imaginary) - products(a.imaginary, b.real));
}

/// The first argument's true values: integers as they are, and all else in the working precision.
DeviceVolume valuesToCount(const Call& call) {
    const Value a = call.realVolume(0);
    const bool isWhole = a.storage && a.storage->rescale == Rescale{};
    return voxelsOrStreamOf(call.workspace(), a, isWhole ? *a.storage : Storage{call.workspace().realType()});
}

Value percentile(const Call& call) {
    const double percent = call.amount(1);
    if (percent > 100) throw Error("argument 2 of " + call.function.usage() + " must be a number from 0 to 100");
    return numberOf(percentileOf(call.workspace(), valuesToCount(call), percent));
}

Value otsuThreshold(const Call& call) {
    return numberOf(otsuThresholdOf(call.workspace(), valuesToCount(call)));
}

Value noiseLevel(const Call& call) {
    Workspace& workspace = call.workspace();
    return numberOf(
        noiseLevelOf(workspace, voxelsOrStreamOf(workspace, call.realVolume(0), Storage{workspace.realType()})));
}

} // namespace

std::vector<Function> reductions() {
    return {{"sum", "a", 1, 1, total},
            {"mean", "a", 1, 1, mean},
            {"std", "a", 1, 1, deviation},
            extreme("min", Operation::Minimum),
            extreme("max", Operation::Maximum),
            {"count", "mask", 1, 1, count},
            {"norm1", "a", 1, 1, norm1},
            {"norm2", "a", 1, 1, norm2},
            {"dot", "a, b", 2, 2, dotProduct},
            {"rmse", "a, b", 2, 2, rootMeanSquareError},
            {"percentile", "a, p", 2, 2, percentile},
            {"otsu", "a", 1, 1, otsuThreshold},
            {"noise", "a", 1, 1, noiseLevel}};
}

} // namespace voxray
