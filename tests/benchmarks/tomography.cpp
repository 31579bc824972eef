// tomography DEVICE VIEWS TRUTH COLUMNS ROWS COUNT ARC SOURCE DETECTOR PIXEL SIDE VOXEL ERROR: times the work on a
// circular cone-beam scan of raw floats, with compiled kernels. Prints a name and a number on each line. See
// tomography.py.
#include "compute/ct/fdk.hpp"
#include "compute/ct/iterative.hpp"
#include "compute/ct/projector.hpp"
#include "compute/parallel.hpp"
#include "tests/benchmarks/raw_floats.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <chrono>
#include <cstdio>
#include <numeric>

using namespace voxray;

namespace {

double nowMs() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double medianOf(std::vector<double> numbers) {
    std::ranges::sort(numbers);
    return numbers[numbers.size() / 2];
}

/// After a first round, which compiles.
double medianMs(const std::function<void()>& work) {
    std::vector<double> times;
    for (int round = -1; round < 3; ++round) {
        const double start = nowMs();
        work();
        if (round >= 0) times.push_back(nowMs() - start);
    }
    return medianOf(times);
}

void say(const char* name, double number) {
    std::printf("%s %.6g\n", name, number);
}

class Tomography {
public:
    Tomography(Device device, Scan scan, Volume truth)
        : device_(std::move(device)), scan_(std::move(scan)), truth_(std::move(truth)),
          orbit_(orbitOf(scan_.geometry, scan_.detector())) {}

    /// On every voxel and every pixel.
    void timeOperators() const {
        const VolumeInfo& info = truth_.info;
        const WorkingGrid grid(device_, tracersOf(device_).front(), info, {.size = info.size}, orbit_.axis, {});
        const WorkingSlab slab(grid, grid.box, WorkingSlab::Border::Zeros);
        const ViewLayout layout = ViewLayout::around(orbit_.detector);
        std::vector<ProjectionMatrix> matrices;
        for (const auto& matrix : withPixelsShifted(scan_.geometry, {1, 1}))
            matrices.push_back(*matrix / (*matrix)[3].z);
        Projector projector(grid, layout, matrices);
        const std::size_t together = device_.info().sharesHostMemory() ? 16 : 128;
        std::vector<int> places(matrices.size());
        std::iota(places.begin(), places.end(), 0);
        std::vector<ViewSet> sets;
        for (std::size_t first = 0; first < places.size(); first += together)
            sets.push_back(
                projector.viewsAt(std::span(places).subspan(first, std::min(together, places.size() - first))));
        Array voxels(ElementType::Float32, {slab.count()}), views(ElementType::Float32, {layout.count(), together});
        transfer(device_, truth_.source->read({.size = info.size}),
                 {denseLayoutOf({.size = info.size}), info.worldFromVoxel}, voxels,
                 {slab.shape.layout, grid.worldFromVoxel});
        say("forward", medianMs([&] {
                for (const ViewSet& set : sets) projector.project(slab, voxels, set, views, false);
                device_.finish();
            }));
        say("back", medianMs([&] {
                for (const ViewSet& set : sets) projector.backproject(views, set, slab, voxels, &set != sets.data());
                device_.finish();
            }));
    }

    /// From the host's memory into fresh memory of the host's.
    void timeFdk(const char* name, bool masks) const {
        std::optional<Array> voxels;
        say(name, medianMs([&] {
                voxels =
                    reconstructByFdk(device_, scan_, orbit_, {.grid = truth_.info, .masks = masks}, FilterWindow::Ramp)
                        .source->read({.size = truth_.info.size});
            }));
        if (masks) say("fdk-error", errorOf(*voxels));
    }

    void timeIterations(const char* name, Method method) const {
        std::vector<double> times;
        double before = 0;
        const auto done = [&](const Iteration& iteration, const std::function<Volume()>&) {
            if (iteration.number > 1) times.push_back(nowMs() - before);
            before = nowMs();
            return true;
        };
        reconstructIteratively(device_, scan_, orbit_, {truth_.info}, method, {.iterations = 4}, {}, {done});
        say(name, medianOf(times));
    }

    /// From host to host again, for the fewest iterations of SIRT that reach the error.
    void timeToReach(double error) const {
        const VoxelBox all{.size = truth_.info.size};
        int needed = 0;
        double reached = HUGE_VAL;
        const auto done = [&](const Iteration& iteration, const std::function<Volume()>& soFar) {
            needed = iteration.number;
            reached = errorOf(soFar().source->read(all));
            return reached > error;
        };
        reconstructIteratively(device_, scan_, orbit_, {truth_.info}, Method::Sirt, {.iterations = 100}, {}, {done});
        say("reached-error", reached);
        say("reached-after", needed);
        say("reaching", medianMs([&] {
                reconstructIteratively(device_, scan_, orbit_, {truth_.info}, Method::Sirt, {.iterations = needed})(all,
                                                                                                                    {})
                    .source->read(all);
            }));
    }

private:
    /// The root mean square, over the whole grid.
    double errorOf(const Array& voxels) const {
        const Array truth = truth_.source->read({.size = truth_.info.size});
        const std::span<const float> found = voxels.read<float>(), wanted = truth.read<float>();
        std::vector<double> squares(truth_.info.size.z);
        const std::size_t each = found.size() / squares.size();
        forEachInParallel(squares.size(), [&](std::size_t z) {
            for (std::size_t at = z * each; at < (z + 1) * each; ++at)
                squares[z] += (found[at] - wanted[at]) * (found[at] - wanted[at]);
        });
        return std::sqrt(std::reduce(squares.begin(), squares.end()) / static_cast<double>(found.size()));
    }

    Device device_;
    Scan scan_;
    Volume truth_;
    Orbit orbit_;
};

} // namespace

int main(int argc, char** argv) try {
    if (argc != 14)
        throw Error("expected DEVICE VIEWS TRUTH COLUMNS ROWS COUNT ARC SOURCE DETECTOR PIXEL SIDE VOXEL ERROR");
    const glm::ivec3 size(std::stoi(argv[4]), std::stoi(argv[5]), std::stoi(argv[6]));
    const CircularScanner scanner{std::stod(argv[8]), std::stod(argv[9]), size, glm::dvec2(std::stod(argv[10]))};
    const int side = std::stoi(argv[11]);
    Volume truth = floatsInFile(argv[3], glm::ivec3(side));
    truth.info.worldFromVoxel =
        glm::translate(glm::dmat4(glm::dmat3(std::stod(argv[12]))), glm::dvec3((1 - side) / 2.0));
    const Tomography work(
        Device(chooseDevice(listDevices(), argv[1])),
        {floatsInFile(argv[2], size), circularGeometry(scanner, size.z, 0, std::stod(argv[7]) / size.z)}, truth);
    work.timeOperators();
    work.timeFdk("fdk", true);
    work.timeFdk("fdk-unmasked", false);
    work.timeIterations("sirt", Method::Sirt);
    work.timeIterations("cgls", Method::Cgls);
    work.timeIterations("tv", Method::Tv);
    if (const double error = std::stod(argv[13]); error > 0) work.timeToReach(error);
} catch (const std::exception& failure) {
    std::fprintf(stderr, "tomography: %s\n", failure.what());
    return 1;
}
