// aligning DEVICE FIXED MOVING: prints the median milliseconds of a rigid registration, once both are read. See
// together.py.
#include "app/formats/open_volume.hpp"
#include "compute/registration/registration.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>

using namespace voxray;

int main(int argc, char** argv) try {
    if (argc != 4) throw Error("expected DEVICE FIXED MOVING");
    const Device device(chooseDevice(listDevices(), argv[1]));
    const RegistrationRequest request{{openVolume(QString(argv[2]))}, {openVolume(QString(argv[3]))}};
    std::vector<double> milliseconds;
    for (int round = -1; round < 5; ++round) {
        const auto start = std::chrono::steady_clock::now();
        registered(device, request);
        const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
        if (round >= 0) milliseconds.push_back(taken.count());
    }
    std::ranges::sort(milliseconds);
    std::printf("%.4f\n", milliseconds[milliseconds.size() / 2]);
} catch (const std::exception& failure) {
    std::fprintf(stderr, "aligning: %s\n", failure.what());
    return 1;
}
