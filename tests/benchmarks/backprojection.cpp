// backprojection [DEVICE]: at RabbitCT's size, kernels only, against one launch a view. See docs/performance.md.
#include "compute/ct/backprojector.hpp"
#include "compute/device/opencl.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>

using namespace voxray;

namespace {

constexpr int side = 512, views = 496;

// A voxel for each work-item, and the texture unit's interpolation.
constexpr const char* textbookSource = R"(
constant sampler_t bilinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
kernel void backproject(read_only image2d_t view, float4 row0, float4 row1, float4 row2, global float* volume) {
    const int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    const float4 voxel = (float4)(x, y, z, 1);
    const float nearness = 1 / dot(row2, voxel);
    const float2 pixel = (float2)(dot(row0, voxel), dot(row1, voxel)) * nearness + 0.5f;
    volume[(z * 512 + y) * 512 + x] += nearness * nearness * read_imagef(view, bilinear, pixel).x;
})";

void compare(const Device& device) {
    const CircularScanner scanner{745, 1200, {1248, 960}, {0.308, 0.308}};
    const Orbit orbit = orbitOf(circularGeometry(scanner, views, 0, 0.4), scanner.detector);
    const VolumeInfo grid = gridFor(orbit, glm::dvec3(0.5), glm::ivec3(side));
    const PaddedDetectorPlan plan = paddedDetectorFor(orbit);
    const Shape padded{static_cast<std::size_t>(plan.padded.width), static_cast<std::size_t>(plan.padded.height),
                       kernel::viewsPerLaunch};
    Array columns(ElementType::Float32, padded), volume(ElementType::Float32, {grid.voxelCount()});
    for (int next = 0; float& value : columns.edit<float>()) value = static_cast<float>(next++ % 1000);

    const cl::Image2D picture(device.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                              cl::ImageFormat(CL_R, CL_FLOAT), padded[0], padded[1], 0,
                              const_cast<std::byte*>(columns.bytes().data()));
    cl::Kernel textbook(cl::Program(device.context(), textbookSource, true), "backproject");
    textbook.setArg(0, picture);
    textbook.setArg(4, volume.onDevice(device, Access::Update));
    const auto runTextbook = [&] {
        for (const ProjectionMatrix& matrix : plan.paddedFromWorld) {
            const kernel::Map map = mapOf(matrix * grid.worldFromVoxel);
            for (std::size_t row = 0; row < 3; ++row)
                textbook.setArg(static_cast<cl_uint>(1 + row), 4 * sizeof(float), &map.at[4 * row]);
            device.queue().enqueueNDRangeKernel(textbook, cl::NullRange, {side, side, side}, {32, 4, 2});
        }
    };
    Backprojector whole(device, orbit, plan, grid, {.size = grid.size}, false),
        masked(device, orbit, plan, grid, {.size = grid.size}, true);
    const auto inBatches = [&](Backprojector& backprojector, int count) {
        return [&, count] {
            for (int first = 0; first < views; first += count)
                backprojector.add(columns, first, std::min(count, views - first));
        };
    };

    // The last skips the voxels outside the field of view, as the command does, and is credited with them.
    const std::pair<const char*, std::function<void()>> all[] = {
        {"textbook, one launch a view", runTextbook},
        {"Voxray, one launch a view", inBatches(whole, 1)},
        {"Voxray, --no-mask", inBatches(whole, kernel::viewsPerLaunch)},
        {"Voxray", inBatches(masked, kernel::viewsPerLaunch)}};
    std::array<std::vector<double>, std::size(all)> rates;
    for (int round = 0; round < 5; ++round)
        for (std::size_t which = 0; which < rates.size(); ++which) {
            const auto start = std::chrono::steady_clock::now();
            all[which].second();
            device.finish();
            const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
            rates[which].push_back(static_cast<double>(grid.voxelCount()) * views / took.count() / 1e9);
        }
    std::printf("%s, billion updates a second\n", device.info().name.c_str());
    for (std::size_t which = 0; which < rates.size(); ++which) {
        std::ranges::sort(rates[which]);
        std::printf("%-28s %7.1f %5.2f times\n", all[which].first, rates[which][2], rates[which][2] / rates[0][2]);
    }
}

} // namespace

int main(int argc, char** argv) try {
    compare(Device(chooseDevice(listDevices(), argc > 1 ? argv[1] : "")));
} catch (const std::exception& failure) {
    std::fprintf(stderr, "backprojection: %s\n", failure.what());
    return 1;
}
