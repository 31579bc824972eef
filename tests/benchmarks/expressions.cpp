// expressions DEVICE FILE X Y Z EXPRESSION...: times expressions that come to a number, over `a`, which is that many
// raw floats and is on the device. Prints a line for each: its median milliseconds, and the number. See commands.py.
#include "compute/calculator/calculator.hpp"
#include "compute/volume/memory_source.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>

using namespace voxray;

namespace {

Volume floatsInFile(const char* path, glm::ivec3 size) {
    const VolumeInfo info{.type = ElementType::Float32, .size = size};
    Array voxels(info.type, {info.voxelCount()});
    std::ifstream file(path, std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(voxels.editBytes().span().data()),
                   static_cast<std::streamsize>(info.fieldBytes())))
        throw Error(std::string(path) + ": it is missing or too short");
    return volumeInMemory(info, std::move(voxels));
}

} // namespace

int main(int argc, char** argv) try {
    if (argc < 7) throw Error("expected DEVICE FILE X Y Z EXPRESSION...");
    Workspace workspace(Device(chooseDevice(listDevices(), argv[1])), Precision::Single);
    const std::vector inputs{
        workspace.take(floatsInFile(argv[2], {std::stoi(argv[3]), std::stoi(argv[4]), std::stoi(argv[5])}))};
    for (const char* text : std::span(argv + 6, argv + argc)) {
        std::vector<double> milliseconds;
        double number = 0;
        for (int round = -2; round < 5; ++round) {
            const auto start = std::chrono::steady_clock::now();
            const Value value =
                evaluate(parseExpression(text, {"a"}), inputs, [&]() -> Workspace& { return workspace; });
            const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
            if (round >= 0) milliseconds.push_back(taken.count());
            number = value.number().value().real();
        }
        std::ranges::sort(milliseconds);
        std::printf("%.4f %.17g\n", milliseconds[milliseconds.size() / 2], number);
    }
} catch (const std::exception& failure) {
    std::fprintf(stderr, "expressions: %s\n", failure.what());
    return 1;
}
