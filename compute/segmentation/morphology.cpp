#include "compute/segmentation/morphology.hpp"

#include "compute/algebra/slabs.hpp"
#include "compute/filters/neighbourhood.hpp"
#include "compute/segmentation/distance.hpp"
#include "compute/segmentation/grid_metric.hpp"
#include "compute/segmentation/grid_walk.hpp"

#include <algorithm>

namespace voxray {
namespace {

/// Erodes and dilates single fields, by thresholds of distance transforms.
class BallMorphology {
public:
    BallMorphology(Workspace& workspace, const VolumeInfo& info, double radius)
        : workspace_(workspace), info_(info), squared_(workspace.array(ElementType::Float32, info.size)) {
        // Files round their spacing. A small filter's allowance would give a large ball a further shell of voxels.
        const double generous = radius * (1 + 1e-5) / GridMetric(info).unit;
        squaredRadius_ = static_cast<float>(std::min(generous * generous, 1e30));
    }

    void erode(const Array& input, Array& output) {
        holdsLabels() ? erodeLabels(input, output) : spread(input, false, output);
    }

    void dilate(const Array& input, Array& output) {
        holdsLabels() ? dilateLabels(input, output) : spread(input, true, output);
    }

    /// What neighbouring labels erode of each other, after they were dilated.
    void restoreLabels(const Array& original, Array& output) {
        if (holdsLabels()) launch("overlayLabels", {original, bytesEachOf(original), updates(output)});
    }

private:
    bool holdsLabels() const { return info_.semantics.content == Content::Labels; }

    void launch(const char* function, std::initializer_list<KernelArgument> arguments) const {
        walkVoxels(workspace_, workspace_.kernel("morphology.cl", function), info_.size, arguments);
    }

    void measureTo(const Array& mask, bool sites, Array* nearest = nullptr) {
        findSquaredDistances(workspace_, info_, mask, *squared_, {sites, squaredRadius_, nearest});
    }

    void spread(const Array& mask, bool value, Array& output) {
        measureTo(mask, value);
        launch("spreadValue", {*squared_, squaredRadius_, static_cast<int>(value), overwrites(output)});
    }

    void dilateLabels(const Array& labels, Array& output) {
        const std::shared_ptr<Array> mask = workspace_.array(ElementType::UInt8, info_.size),
                                     nearest = workspace_.array(ElementType::UInt32, info_.size);
        launch("testBits", {labels, bytesEachOf(labels), ~std::uint64_t{0}, overwrites(*mask)});
        measureTo(*mask, true, nearest.get());
        launch("takeNearestLabels",
               {labels, bytesEachOf(labels), *squared_, squaredRadius_, *nearest, overwrites(output)});
    }

    /// Two ids differ if one of their bits does, so a million labels take 20 masks and their complements.
    void erodeLabels(const Array& labels, Array& output) {
        Array halves(ElementType::UInt32, {2});
        launch("copyLabels", {labels, bytesEachOf(labels), overwrites(output), updates(halves)});
        const std::uint64_t used =
            std::uint64_t{halves.read<std::uint32_t>()[1]} << 32 | halves.read<std::uint32_t>()[0];
        const std::shared_ptr<Array> mask = workspace_.array(ElementType::UInt8, info_.size);
        for (std::uint64_t bit = 1; bit != 0; bit <<= 1) {
            if ((used & bit) == 0) continue;
            launch("testBits", {labels, bytesEachOf(labels), bit, overwrites(*mask)});
            for (const bool sites : {false, true}) {
                if (sites && used == bit) continue; // which could only erode the background
                measureTo(*mask, sites);
                launch("clearNearSites", {*squared_, squaredRadius_, bytesEachOf(labels), updates(output)});
            }
        }
    }

    Workspace& workspace_;
    const VolumeInfo& info_;
    std::shared_ptr<Array> squared_;
    float squaredRadius_ = 0;
};

DeviceVolume morphedWhole(Workspace& workspace, const DeviceVolume& volume, Morphology operation, double radius) {
    requireIndexable(volume.info);
    BallMorphology ball(workspace, volume.info, radius);
    return workspace.volumeOf(volume.info, [&](FieldIndex field, Array& output) {
        const Array& input = *volume.field(field);
        if (operation == Morphology::Erosion) return ball.erode(input, output);
        if (operation == Morphology::Dilation) return ball.dilate(input, output);
        const std::shared_ptr<Array> between = workspace.array(volume.info.type, volume.info.size);
        if (operation == Morphology::Opening) {
            ball.erode(input, *between);
            ball.dilate(*between, output);
        } else {
            ball.dilate(input, *between);
            ball.erode(*between, output);
            ball.restoreLabels(input, output);
        }
    });
}

} // namespace

DeviceVolume morphed(Workspace& workspace, const DeviceVolume& volume, Morphology operation, double radius) {
    if (radius > 0 && radius < 0.999 * GridMetric(volume.info).unit)
        workspace.warn("the ball's radius, which is in world units, reaches no other voxel, so it changes nothing");
    const int steps = operation == Morphology::Opening || operation == Morphology::Closing ? 2 : 1;
    const auto apply = [=, content = volume.info.semantics.content](Workspace& own, DeviceVolume part, glm::ivec3) {
        part.info.semantics.content = content;
        return morphedWhole(own, part, operation, radius);
    };
    DeviceVolume result = filtered(workspace, volume, {steps * reachOfBall(volume.info, radius), apply});
    result.info.semantics = volume.info.semantics;
    return result;
}

} // namespace voxray
