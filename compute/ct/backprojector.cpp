#include "compute/ct/backprojector.hpp"

#include "compute/algebra/workspace.hpp"
#include "compute/device/opencl.hpp"
#include "compute/error.hpp"
#include "compute/volume/derived.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

Tracer tracerForDetector(const Device& device, const kernel::PaddedDetector& padded, std::optional<Tracer> wanted) {
    std::vector<Tracer> tracers = tracersFor(device, wanted);
    const cl::Device own(device.info().id, true);
    const bool fitsImage = device.info().hasImages &&
                           static_cast<std::size_t>(padded.height) <= own.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>() &&
                           static_cast<std::size_t>(padded.width) <= own.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>();
    if (!fitsImage) std::erase(tracers, Tracer::Image);
    return tracers.front();
}

int runOf(Tracer tracer) {
    const glm::ivec2 packet = packetSizeOf(tracer);
    return packet.x == 1 ? kernel::singleLaneRun : packet.x * packet.y;
}

glm::ivec3 axesOf(const VolumeInfo& grid, glm::dvec3 rotationAxis) {
    const glm::dvec3 along = glm::abs(rotationAxis * glm::dmat3(grid.worldFromVoxel)) / grid.spacing();
    const int nearest = std::ranges::max(std::array{2, 1, 0}, {}, [&](int axis) { return along[axis]; });
    return {nearest == 0 ? 1 : 0, nearest == 2 ? 1 : 2, nearest};
}

kernel::FieldOfView fieldOfViewOf(const Orbit& orbit, const glm::dmat4& worldFromVoxel, bool masks) {
    const kernel::Map map = mapOf(glm::dmat4x3(glm::inverse(orbit.worldFromOrbit()) * worldFromVoxel));
    if (!masks) return {map, INFINITY, -INFINITY, INFINITY};
    const glm::vec2 heights(orbit.heights.low, orbit.heights.high), narrowing(orbit.narrowing);
    return {map, static_cast<float>(orbit.fieldRadius), heights.x, heights.y, narrowing.x, narrowing.y};
}

} // namespace

Backprojector::Backprojector(const Device& device, const Orbit& orbit, const PaddedDetectorPlan& plan,
                             const VolumeInfo& grid, const VoxelBox& box, bool masks, std::optional<Tracer> tracer)
    : device_(device), plan_(plan), grid_(cropped({grid}, box.origin, box.size).info),
      tracer_(tracerForDetector(device, plan.padded, tracer)), axes_(axesOf(grid, orbit.axis)),
      extent_(box.size[axes_.x], box.size[axes_.y], divideRoundingUp(box.size[axes_.z], runOf(tracer_))),
      origin_(box.origin[axes_.x], box.origin[axes_.y], box.origin[axes_.z], 0),
      worldFromPermuted_(grid.worldFromVoxel[axes_.x], grid.worldFromVoxel[axes_.y], grid.worldFromVoxel[axes_.z],
                         grid.worldFromVoxel[3]),
      field_(fieldOfViewOf(orbit, worldFromPermuted_, masks)) {
    const std::size_t count = static_cast<std::size_t>(extent_.x) * extent_.y * extent_.z * runOf(tracer_);
    try {
        device.requireAllocation(count * sizeof(float));
    } catch (const Error& error) {
        throw Error(error.notice().text, error.notice().remedy, "choose larger voxels");
    }
    sums_ = Array(ElementType::Float32, {count});
    if (tracer_ == Tracer::Image)
        image_ = std::make_shared<const cl::Image2DArray>(device.context(), CL_MEM_READ_ONLY,
                                                          cl::ImageFormat(CL_R, CL_FLOAT), kernel::viewsPerLaunch,
                                                          plan.padded.height, plan.padded.width, 0, 0);
}

KernelName Backprojector::kernel(const char* function) const {
    return {"ct/backproject.cl", function, {defineOf(tracer_)}};
}

void Backprojector::add(const Array& columns, int first, int count) {
    const glm::ivec2 size(plan_.padded.width, plan_.padded.height);
    kernel::Batch batch{.count = count};
    for (int view = 0; view < count; ++view)
        batch.pixelFromVoxel[view] = mapOf(plan_.paddedFromWorld[first + view] * worldFromPermuted_);
    if (image_) {
        const glm::vec<3, std::size_t> region(size.y, size.x, count);
        device_.queue().enqueueCopyBufferToImage(columns.onDevice(device_), *image_, 0, {0, 0, 0},
                                                 {region.x, region.y, region.z});
    }
    const KernelArgument views =
        image_ ? KernelArgument(static_cast<const cl::Memory&>(*image_)) : KernelArgument(columns);
    // The kernel reorders blocks of 4 by 2.
    const glm::vec<2, std::size_t> plane(divideRoundingUp(extent_, glm::ivec3(4)) * 4);
    const double costOfRuns = 20.0 * count * runOf(tracer_) * static_cast<double>(plane.x * plane.y);
    device_.inStretches(extent_.z, costOfRuns, extent_.z, [&](std::size_t from, std::size_t end) {
        device_.launch(kernel("backproject"), {{plane.x, plane.y, end - from}, {16, 16, 1}},
                       {glm::ivec4(extent_, 0), origin_, static_cast<int>(from), field_, batch, views, size,
                        isEmpty_ ? 1 : 0, overwrites(sums_)});
    });
    isEmpty_ = false;
    device_.queue().flush();
}

Volume Backprojector::volume(double scale) const {
    Workspace workspace(device_, Precision::Single);
    const glm::vec<3, std::size_t> size(grid_.size);
    return workspace.give(workspace.volumeOf(grid_, [&](FieldIndex, Array& output) {
        device_.launch(kernel("finishVolume"), {{size.x, size.y, size.z}, {32, 8, 1}},
                       {glm::ivec4(grid_.size, 0), glm::ivec4(axes_, 0), glm::ivec4(extent_, 0), origin_, field_, sums_,
                        static_cast<float>(scale), overwrites(output)});
    }));
}

} // namespace voxray
