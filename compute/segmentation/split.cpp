#include "compute/segmentation/split.hpp"

#include "compute/algebra/fusion.hpp"
#include "compute/filters/connected_components.hpp"
#include "compute/filters/gaussian.hpp"
#include "compute/segmentation/distance.hpp"
#include "compute/segmentation/grid_metric.hpp"
#include "compute/segmentation/watershed.hpp"

namespace voxray {

namespace {

// A distance transform's ridges ripple with the voxels' steps. These lengths, in voxels, are about the least that keep
// a tilted rod in one piece.
constexpr double smoothingSigma = 0.7, rippleDepth = 0.3;

/// Noise leaves holes of up to this many voxels, each of which would dent the distances all around it.
constexpr std::uint32_t largestPinhole = 4;

/// Minus the smoothed distance transform, and NaN outside the mask.
DeviceVolume reliefOf(Workspace& workspace, const DeviceVolume& mask) {
    const Term distance = Term::stored(distanceTransform(workspace, fillHoles(workspace, mask, largestPinhole)));
    const Term finite{Operation::Minimum, {distance, 2 * mask.info.boundingRadius()}};
    DeviceVolume rough = store(workspace, holding(mask.info, workspace.realType()), {finite});
    rough.info.worldFromVoxel = glm::dmat4(1);
    const DeviceVolume smooth = gaussian(workspace, rough, glm::dvec3(smoothingSigma));
    return store(workspace, holding(mask.info, ElementType::Float32),
                 {where(Term::stored(mask), -Term::stored(smooth), NAN)});
}

} // namespace

DeviceVolume splitObjects(Workspace& workspace, const DeviceVolume& mask, double narrowing) {
    // Hysteresis: a shallow neck is likely roughness in a lone object, but one more contact in a clump.
    const auto depth = static_cast<float>(rippleDepth * GridMetric(mask.info).unit),
               share = static_cast<float>(narrowing);
    const DeviceVolume relief = reliefOf(workspace, mask);
    return watershedOfDeepBasins(workspace, relief, labelComponents(workspace, mask),
                                 {{depth, share}, {depth / 2, share / 6}});
}

} // namespace voxray
