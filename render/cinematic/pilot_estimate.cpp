#include "render/cinematic/pilot_estimate.hpp"

#include <bit>
#include <cmath>

namespace voxray {

PilotEstimate pilotEstimateOf(const Film& pilot) {
    const kernel::FilmLayout& layout = pilot.layout();
    const std::span<const float> sums = pilot.sums().read<float>().subspan(kernel::widestStrip);
    const double paths = pilot.samples();
    double variances = 0, covered = 0, depths = 0, attention = 0;
    for (int y = 0; y < layout.height; ++y) {
        for (int x = 0; x < layout.width; ++x) {
            const auto at = [&](int plane) -> double {
                return sums[plane * layout.planeLength + y * layout.rowLength + x];
            };
            // Shades on a screen go with about the root of the light.
            const double mean =
                luminanceOf({at(kernel::lightPlane), at(kernel::lightPlane + 1), at(kernel::lightPlane + 2)}) / paths;
            variances += (at(kernel::squaresPlane) / paths - mean * mean) / (4 * (mean + 0.05));
            covered += at(kernel::alphaPlane) > 0 ? 1 : 0;

            // The eye goes to the middle of a picture.
            const double aside = std::hypot(2 * x + 1 - layout.width, 2 * y + 1 - layout.height) / layout.height;
            const double weight = 1 / (1 + std::pow(3 * aside, 4));
            depths += weight * at(kernel::depthPlane);
            attention += weight * at(kernel::alphaPlane);
        }
    }
    if (covered == 0) return {};
    return {std::sqrt(std::max(variances, 0.0) / covered), depths / attention};
}

int samplesToClean(const PilotEstimate& estimate, bool denoises) {
    const double bearable = denoises ? 0.03 : 0.01, needed = std::pow(estimate.noise / bearable, 2);
    return static_cast<int>(
        std::bit_ceil(static_cast<unsigned>(std::clamp(needed, denoises ? 32.0 : 128.0, denoises ? 512.0 : 4096.0))));
}

} // namespace voxray
