// bandwidth [DEVICE [SIDE]]: expressions against the same device's copy, side by side. See docs/performance.md.
#include "compute/calculator/calculator.hpp"
#include "compute/device/opencl.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>

using namespace voxray;

namespace {

struct Contender {
    const char* name;
    int passes; ///< over a volume, reading or writing
    std::function<void()> run;
    std::vector<double> seconds;

    double gigabytesPerSecond(double bytes) {
        std::ranges::sort(seconds);
        return passes * bytes / seconds[seconds.size() / 2] / 1e9;
    }
};

// With a vector for each work-item, as a GPU likes it, or a long run of them, as a CPU does.
constexpr const char* copySource = R"(
kernel void copy(global const float4* restrict from, global float4* restrict to, int run) {
    for (size_t at = get_global_id(0) * run, end = at + run; at < end; ++at) to[at] = from[at];
})";

void compare(const Device& device, int side) {
    Workspace workspace(device, Precision::Single);
    const VolumeInfo info{.type = ElementType::Float32, .size = glm::ivec3(side)};
    const std::vector inputs{store(workspace, info, {Term::coordinate(0)}),
                             store(workspace, info, {Term::coordinate(1)}),
                             store(workspace, info, {Term::coordinate(2)})};
    const std::size_t bytes = info.voxelCount() * sizeof(float);
    const std::shared_ptr<Array> copy = workspace.array(info.type, info.size);
    const cl::Buffer &from = inputs[0].fields[0]->onDevice(device), &to = copy->onDevice(device, Access::Overwrite);
    cl::KernelFunctor<cl::Buffer, cl::Buffer, int> copyKernel(cl::Program(device.context(), copySource, true), "copy");
    cl::CommandQueue queue = device.queue();
    const int run = device.info().sharesHostMemory() ? 1024 : 1;

    const auto evaluating = [&](const char* text) {
        return [&, text] {
            evaluate(parseExpression(text, {"a", "b", "c"}), inputs, [&]() -> Workspace& { return workspace; });
        };
    };
    std::vector<Contender> all{
        {"the driver's copy", 2, [&] { queue.enqueueCopyBuffer(from, to, 0, 0, bytes); }},
        {"a kernel's copy", 2, [&] { copyKernel(cl::EnqueueArgs(queue, bytes / 16 / run), from, to, run); }},
        {"a*b+c", 4, evaluating("a*b+c")},
        {"sum(a)", 1, evaluating("sum(a)")},
        {"dot(a,b)", 2, evaluating("dot(a,b)")}};
    for (int round = -1; round < 21; ++round)
        for (Contender& contender : all) {
            const auto start = std::chrono::steady_clock::now();
            contender.run();
            device.finish();
            if (round >= 0)
                contender.seconds.push_back(
                    std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        }

    const auto size = static_cast<double>(bytes);
    const double copying = std::max(all[0].gigabytesPerSecond(size), all[1].gigabytesPerSecond(size));
    std::printf("%s, %d^3 floats\n", device.info().name.c_str(), side);
    for (Contender& contender : all)
        std::printf("%-18s %8.1f GB/s %4.0f%%\n", contender.name, contender.gigabytesPerSecond(size),
                    100 * contender.gigabytesPerSecond(size) / copying);
}

} // namespace

int main(int argc, char** argv) try {
    const int side = argc > 2 ? std::stoi(argv[2]) : 512;
    if (side < 16 || side % 16 != 0) throw Error("the side must be a multiple of 16");
    compare(Device(chooseDevice(listDevices(), argc > 1 ? argv[1] : "")), side);
} catch (const std::exception& failure) {
    std::fprintf(stderr, "bandwidth: %s\n", failure.what());
    return 1;
}
