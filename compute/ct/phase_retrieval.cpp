#include "compute/ct/phase_retrieval.hpp"

#include "kernels/ct/arguments.h"

#include <numbers>

namespace voxray {
namespace {

constexpr std::size_t pairsPerBatch = kernel::viewsPerBatch / 2;

/// The filter is 1 / (1 + length² k²).
double filterLengthMm(const Orbit& orbit, const PhaseContrast& contrast) {
    const double wavelength = 1.239841984e-6 / contrast.energyKeV, source = orbit.views.front().radius;
    // A cone gives the fringes of parallel rays over a shorter distance, magnified (the Fresnel scaling theorem).
    const double magnification = orbit.isParallel ? 1 : 1 + contrast.propagationMm / source;
    return std::sqrt(wavelength * contrast.propagationMm / magnification * contrast.deltaOverBeta /
                     (4 * std::numbers::pi));
}

/// The filter falls off by e in each length.
int paddedLength(int length, float filter) {
    const double margins = std::min<double>(12.0 * filter + 2, length);
    return length == 1 ? 1 : fastFftLength(length + static_cast<int>(margins));
}

} // namespace

PhaseRetrieval::PhaseRetrieval(const Device& device, const Orbit& orbit, const PhaseContrast& contrast)
    : device_(device), size_(orbit.detector), lengths_(filterLengthMm(orbit, contrast) / orbit.pixelAtAxis),
      padded_(paddedLength(size_.x, lengths_.x), paddedLength(size_.y, lengths_.y)),
      pairs_(ElementType::Complex64, {pairsPerBatch * padded_.x * padded_.y}),
      fft_(device, ElementType::Complex64, {padded_, 1}, std::nullopt, pairsPerBatch) {}

void PhaseRetrieval::apply(Array& integrals, int count) {
    const auto over = [](glm::vec<2, std::size_t> size, std::size_t pictures) {
        return WorkSize{{size.x, size.y, pictures}, {32, 8, 1}};
    };
    device_.launch({"ct/phase.cl", "toTransmission"}, over(padded_, pairsPerBatch),
                   {size_, count, integrals, padded_, overwrites(pairs_)});
    fft_.transform(pairs_, FftDirection::Forward);
    device_.launch({"ct/phase.cl", "soften"}, over(padded_, pairsPerBatch), {padded_, lengths_, updates(pairs_)});
    fft_.transform(pairs_, FftDirection::Inverse);
    device_.launch({"ct/phase.cl", "toIntegrals"}, over(size_, count), {padded_, pairs_, size_, overwrites(integrals)});
}

} // namespace voxray
