#include "compute/surfaces/reformat.hpp"

#include "compute/error.hpp"
#include "compute/volume/label_evidence.hpp"
#include "compute/volume/memory_source.hpp"
#include "compute/volume/statistics.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>

namespace voxray {

glm::dvec2 lengthsOf(Workspace& workspace, const SplineSurface& surface) {
    const int side = 257;
    const std::vector<glm::dvec3> points = tessellated(workspace, surface, {side, side}).vertices;
    glm::dvec2 lengths(0);
    for (int at = 0; at < std::ssize(points); ++at) {
        if (at % side > 0) lengths.x += glm::distance(points[at], points[at - 1]) / side;
        if (at >= side) lengths.y += glm::distance(points[at], points[at - side]) / side;
    }
    return lengths;
}

Volume reformatted(Workspace& workspace, const Volume& volume, const SplineSurface& surface, const Reformatting& how) {
    const VolumeInfo& from = volume.info;
    const double edge = from.shortestEdge(), thicknessInVoxels = how.thickness / edge;
    if (thicknessInVoxels > maxSlabInVoxels)
        throw Error("a slab can be at most " + std::to_string(maxSlabInVoxels) + " voxels thick; it is in world units");
    const int steps = 2 * static_cast<int>(std::ceil(thicknessInVoxels)); // even, so that the surface itself is sampled

    const bool holdsLabels = forbidsInterpolation(volume);
    if (holdsLabels && isWide(from.type) && storedRangeOf(volume).high > 0x1p24)
        throw Error(
            "its labels' numbers are too long for the floats of a reformatted picture; pick one with calc first");

    const glm::dvec2 spacing = glm::max(how.lengths / glm::dvec2(glm::max(how.size - 1, 1)), 1e-6 * edge);
    VolumeInfo info{.format = "reformat",
                    .type = ElementType::Float32,
                    .size = {how.size, 1},
                    .channels = from.channels,
                    .isColour = from.isColour,
                    .timepoints = how.timepoints,
                    .unit = from.unit,
                    .worldFromVoxel = glm::scale(glm::dmat4(1), glm::dvec3(spacing, edge)),
                    .timeStep = from.timeStep,
                    .semantics = from.semantics};
    info.semantics.content = holdsLabels ? Content::Labels : Content::Unknown;
    info.semantics.padding.reset();
    Array pictures(info.type, {info.voxelCount(), static_cast<std::size_t>(info.fieldCount())});
    Array evaluated, picture(info.type, {info.voxelCount()});

    // The surface is measured in voxel edges from the volume's centre, so that floats suffice wherever that lies.
    const glm::dmat4 voxelFromSurface =
        glm::scale(glm::translate(glm::inverse(from.worldFromVoxel), from.centre()), glm::dvec3(edge));
    const Numbers numbers(workspace.precision(), voxelFromSurface,
                          std::array{from.rescale.slope, from.rescale.intercept, thicknessInVoxels});
    for (int channel = 0; channel < info.channels; ++channel) {
        DeviceVolume field;
        for (int timepoint = 0; timepoint < info.timepoints; ++timepoint) {
            workspace.reach(static_cast<double>(channel * info.timepoints + timepoint) / info.fieldCount());
            if (timepoint < from.timepoints) field = workspace.take(volume, FieldIndex{channel, timepoint});
            const SurfaceGrid grid = SurfaceGrid::whole(how.size, parameterOfTimepoint(timepoint, info.timepoints));
            if (evaluated.size() == 0 || surface.moves())
                evaluateSurface(workspace, surface, grid, from.centre(), edge, evaluated);
            workspace.launchRows(workspace.kernelReading(field.info.type, "reformat.cl", "sampleSurface"), info.size, 1,
                                 1000.0 * (steps + 1),
                                 {*field.fields.front(), glm::ivec4(from.size, 0), evaluated, numbers, steps,
                                  how.takesMaximum || holdsLabels ? 1 : 0, holdsLabels ? 1 : 0, overwrites(picture)});
            const std::size_t start = info.voxelCount() * (timepoint * info.channels + channel);
            std::ranges::copy(picture.read<float>(), pictures.edit<float>().span().subspan(start).begin());
        }
    }
    if (std::ranges::all_of(pictures.read<float>(), [](float value) { return std::isnan(value); }))
        workspace.warn("it misses the volume; its points are in the volume's world space, which is LPS");
    return volumeInMemory(std::move(info), std::move(pictures));
}

} // namespace voxray
