// upload DEVICE MEGABYTES: times Voxray's upload of ordinary memory and the driver's own, by turns.
#include "compute/array/array.hpp"
#include "compute/device/bulk_transfer.hpp"
#include "compute/device/opencl.hpp"

#include <chrono>
#include <functional>
#include <iostream>

using namespace voxray;

int main(int argc, char** argv) try {
    const Device device(chooseDevice(listDevices(), argc > 1 ? argv[1] : ""));
    Array voxels(ElementType::UInt8, {std::stoull(argc > 2 ? argv[2] : "2000") * 1'000'000});
    std::ranges::fill(voxels.editBytes(), std::byte{1});
    const std::span<const std::byte> bytes = voxels.bytes();
    const auto rateOf = [&](const std::function<void(const cl::Buffer&)>& send) {
        const cl::Buffer buffer(device.context(), CL_MEM_READ_ONLY, bytes.size());
        const auto start = std::chrono::steady_clock::now();
        send(buffer);
        device.finish();
        return static_cast<double>(bytes.size()) /
               std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
    };
    std::vector<double> plain, pinned;
    for (int round = 0; round < 5; ++round) {
        plain.push_back(rateOf([&](const cl::Buffer& buffer) {
            device.queue().enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
        }));
        pinned.push_back(rateOf([&](const cl::Buffer& buffer) { upload(device, bytes, buffer); }));
    }
    std::ranges::sort(plain);
    std::ranges::sort(pinned);
    std::cout << device.info().name << ": plain " << plain[2] << " GB/s, Voxray " << pinned[2] << " GB/s, ratio "
              << pinned[2] / plain[2] << '\n';
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
