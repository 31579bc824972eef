#include "compute/ct/radiographs.hpp"

#include "compute/ct/projector.hpp"
#include "compute/device/bulk_transfer.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/memory_source.hpp"

#include <glm/gtc/matrix_access.hpp>

namespace voxray {
namespace {

/// The grid's axis that the rays run along least, which is the rotation axis if they have one.
glm::dvec3 axisAcrossRays(const VolumeInfo& grid, std::span<const ProjectionMatrix> matrices) {
    glm::dvec3 along(0);
    for (const ProjectionMatrix& matrix : matrices) {
        const glm::dmat3 axes(matrix);
        const glm::dvec3 ahead =
            isParallel(matrix) ? glm::cross(glm::row(axes, 0), glm::row(axes, 1)) : glm::row(axes, 2);
        along += glm::abs(glm::normalize(ahead) * glm::dmat3(grid.worldFromVoxel)) / grid.spacing();
    }
    return grid.worldFromVoxel[std::ranges::min(std::array{2, 1, 0}, {}, [&](int axis) { return along[axis]; })];
}

Array floatsIn(const Volume& volume, const VoxelBox& box) {
    Array floats(ElementType::Float32, shapeOf(box));
    const HostEdit<float> edit = floats.edit<float>();
    const std::size_t each = voxelsIn(box) / box.size.z, together = std::max<std::size_t>((1 << 20) / each, 1);
    forEachInParallel(divideRoundingUp<std::size_t>(box.size.z, together), [&](std::size_t piece) {
        VoxelBox slices = box;
        slices.origin.z += static_cast<int>(piece * together);
        slices.size.z = static_cast<int>(std::min(together, box.size.z - piece * together));
        const Array stored = volume.source->read(slices);
        withElementType(stored.type(), [&]<class T>(T) {
            std::ranges::transform(stored.read<T>(), &edit[piece * together * each],
                                   [&](T element) { return static_cast<float>(volume.info.rescale.valueOf(element)); });
        });
    });
    return floats;
}

/// A slab is on the device as it was read, within its border, and in up to two images.
std::vector<VoxelBox> slabsToProject(const Device& device, const VolumeField& object) {
    const std::size_t mostOffsets = std::numeric_limits<int>::max(),
                      bytes =
                          std::min({device.memoryLimit() / 4, device.info().maxAllocationBytes / 2, 2 * mostOffsets});
    const VolumeInfo& info = object.volume.info;
    requireWithinLimit(4.0 * sizeof(float) * info.size.x * info.size.y, device.memoryLimit(), "one slice of the volume",
                       "resample it");
    return slabsOf(info, object.field, bytes / sizeof(float));
}

} // namespace

Volume radiographsOf(const Device& device, const VolumeField& object, const ScanGeometry& geometry,
                     const Radiography& how, const Progress& progress) {
    requireSound(geometry);
    const VolumeInfo& grid = object.volume.info;
    const VolumeInfo info{
        .format = "projections", .type = ElementType::Float32, .size = {how.detector, geometry.size()}};
    Array all(info.type, {info.voxelCount()});
    const HostEdit<float> pictures = all.edit<float>();
    const std::size_t pixels = info.voxelCount() / geometry.size();
    std::vector<ProjectionMatrix> matrices;
    std::vector<std::vector<int>> batches; // of views that follow each other
    std::vector<std::size_t> indices;
    const std::size_t together = std::clamp<std::size_t>(device.memoryLimit() / 32 / pixels, 1, 64);
    for (std::size_t view = 0; view < geometry.size(); ++view) {
        if (!geometry[view]) {
            std::ranges::fill(pictures.span().subspan(view * pixels, pixels), NAN);
            continue;
        }
        if (view == 0 || !geometry[view - 1] || batches.back().size() == together) batches.emplace_back();
        batches.back().push_back(static_cast<int>(matrices.size()));
        matrices.push_back(normalised(*geometry[view], grid.centre()));
        indices.push_back(view);
    }

    const glm::dvec3 axis = axisAcrossRays(grid, matrices), shown = matrices.front() * glm::dvec4(axis, 0);
    const bool isTransposed = std::abs(shown.x) > std::abs(shown.y);
    const glm::dmat3 swap = isTransposed ? swappedPixelAxes : glm::dmat3(1);
    const ViewLayout layout = ViewLayout::around(glm::dvec2(swap * glm::dvec3(how.detector, 0)));
    for (ProjectionMatrix& matrix : matrices) matrix = glm::dmat3({1, 0, 0}, {0, 1, 0}, {1, 1, 1}) * swap * matrix;
    const int longest = std::max({grid.size.x, grid.size.y, grid.size.z}) + 3 + kernel::rowAlignment;
    const Tracer tracer = tracerForPlanes(device, glm::ivec3(longest), how.tracer);
    Transfer toAttenuation{.clamps = how.waterPerMm.has_value()};
    if (how.waterPerMm) toAttenuation.rescale = {*how.waterPerMm / 1000, *how.waterPerMm};

    const std::size_t most = std::min(together, matrices.size());
    Array views(info.type, {layout.count(), most}), rows(info.type, {pixels, most});
    fillWithZeros(device, views);
    const std::vector<VoxelBox> boxes = slabsToProject(device, object);
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        const WorkingGrid working(device, tracer, grid, boxes[index], axis, {});
        const WorkingSlab slab(working, working.box, WorkingSlab::Border::Zeros);
        Array voxels(info.type, {slab.count()});
        transfer(device, floatsIn(object.volume, boxes[index]), {denseLayoutOf(boxes[index]), grid.worldFromVoxel},
                 voxels, {slab.shape.layout, working.worldFromVoxel}, toAttenuation);
        Projector projector(working, layout, matrices);
        for (const std::vector<int>& batch : batches) {
            report(partOf(progress, index, boxes.size()), batch.front() / static_cast<double>(matrices.size()));
            const ViewSet set = projector.viewsAt(batch);
            projector.project(slab, voxels, set, views, false);
            const kernel::Planes planes = layout.planes();
            transfer(device, views,
                     {{{-1, -1, 0}, {planes.width, planes.height, set.count}, {planes.strideU, 1, planes.stride}},
                      glm::dmat4(swap)},
                     rows, {denseLayoutOf({.size = {how.detector, set.count}}), glm::dmat4(1)});
            const std::span<float> own = pictures.span().subspan(indices[batch.front()] * pixels, set.count * pixels);
            if (index == 0) {
                download(device, rows.onDevice(device), 0, std::as_writable_bytes(own));
            } else {
                std::ranges::transform(own, rows.read<float>(), own.begin(), std::plus());
            }
        }
    }
    return volumeInMemory(info, std::move(all));
}

} // namespace voxray
