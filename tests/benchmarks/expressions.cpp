// expressions DEVICE FILE X Y Z EXPRESSION...: times expressions over `a`, which is that many raw floats and is on the
// device. Prints a line for each: its median milliseconds, and its number. Of a volume that is the sum, which is not
// timed. See commands.py.
#include "compute/calculator/calculator.hpp"
#include "tests/benchmarks/raw_floats.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>

using namespace voxray;

int main(int argc, char** argv) try {
    if (argc < 7) throw Error("expected DEVICE FILE X Y Z EXPRESSION...");
    Workspace workspace(Device(chooseDevice(listDevices(), argv[1])), Precision::Single);
    const std::vector inputs{
        workspace.take(floatsInFile(argv[2], {std::stoi(argv[3]), std::stoi(argv[4]), std::stoi(argv[5])}))};
    const auto ownWorkspace = [&]() -> Workspace& { return workspace; };
    for (const char* text : std::span(argv + 6, argv + argc)) {
        std::vector<double> milliseconds;
        double number = 0;
        for (int round = -2; round < 5; ++round) {
            const auto start = std::chrono::steady_clock::now();
            const Value value = evaluate(parseExpression(text, {"a"}), inputs, ownWorkspace);
            workspace.device().finish();
            const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
            if (round >= 0) milliseconds.push_back(taken.count());
            const Value total = value.voxels
                                    ? evaluate(parseExpression("sum(a)", {"a"}), {value.voxels.get(), 1}, ownWorkspace)
                                    : value;
            number = total.number().value().real();
        }
        std::ranges::sort(milliseconds);
        std::printf("%.4f %.17g\n", milliseconds[milliseconds.size() / 2], number);
    }
} catch (const std::exception& failure) {
    std::fprintf(stderr, "expressions: %s\n", failure.what());
    return 1;
}
