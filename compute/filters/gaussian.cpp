// A narrow Gaussian is a plain convolution. A wide one is two of σ/√2 each, of which the first is only sampled at every
// 2σ/3, and the second interpolates those samples. That aliases by 2 exp(−9π²/8), or 3e-5, and takes 18 products for
// each voxel at any width. Unlike a recursive filter's, all its weights are positive and its reach is finite: zeros
// stay zero, an outlier stays near, and dividing by the weight of what is no gap is safe.
#include "compute/filters/gaussian.hpp"

#include "compute/algebra/slabs.hpp"
#include "compute/algebra/totals.hpp"
#include "compute/error.hpp"

#include <glm/matrix.hpp>

#include <numbers>
#include <numeric>

namespace voxray {
namespace {

constexpr int bandBlock = 8;
constexpr int maxNarrowRadius = 12; // beyond which the two passes of a wide one cost less

int narrowRadiusOf(double sigma) {
    return static_cast<int>(std::lround(4 * sigma));
}

bool isWideGaussian(double sigma) {
    return narrowRadiusOf(sigma) > maxNarrowRadius;
}

/// The equal cells into which one axis of the whole volume is divided, and the run of them that is at hand.
struct CellRun {
    int whole = 0, first = 0, count = 0;
};

/// A Gaussian from one row of samples to another. Both divide the same length, so they have the same mirrors, and a
/// slab gets the weights that it has in the whole volume. Lengths are in the input's cells.
struct GaussianMap {
    CellRun from, to;
    double sigma = 0, radius = 0;

    double centreOf(int output) const { return (to.first + output + 0.5) * from.whole / to.whole - 0.5; }
    int firstInputOf(int output) const { return static_cast<int>(std::ceil(centreOf(output) - radius)) - from.first; }
    int lastInputOf(int output) const { return static_cast<int>(std::floor(centreOf(output) + radius)) - from.first; }

    std::vector<double> weightsOf(int output) const {
        std::vector<double> weights;
        for (int input = firstInputOf(output), last = lastInputOf(output); input <= last; ++input)
            weights.push_back(std::exp(-0.5 * std::pow((from.first + input - centreOf(output)) / sigma, 2)));
        const double total = std::reduce(weights.begin(), weights.end());
        for (double& weight : weights) weight /= total;
        return weights;
    }
};

/// As `multiplyByBand` takes it.
struct BandMatrix {
    std::vector<std::int32_t> blocks;
    std::vector<double> taps;
    int tapCount = 0;
};

BandMatrix bandMatrixOf(const GaussianMap& map) {
    BandMatrix band;
    for (int first = 0; first < map.to.count; first += bandBlock)
        band.tapCount = std::max(band.tapCount, map.lastInputOf(std::min(first + bandBlock, map.to.count) - 1) + 1 -
                                                    map.firstInputOf(first));
    // A band that is wider than the input is mirrored here, so that it costs no more than a full matrix.
    const bool isFolded = band.tapCount > map.from.count, repeats = !isFolded && map.from.whole == map.to.whole;
    band.tapCount = std::min(band.tapCount, map.from.count);
    const auto folded = [period = 2 * map.from.count](int input) {
        const int within = (input < 0 ? -1 - input : input) % period;
        return std::min(within, period - 1 - within);
    };
    for (int first = 0; first < map.to.count; first += bandBlock) {
        const int firstInput = isFolded ? 0 : map.firstInputOf(first);
        const std::size_t start = repeats ? 0 : band.taps.size();
        band.blocks.insert(band.blocks.end(), {firstInput, static_cast<std::int32_t>(start / bandBlock)});
        if (repeats && first > 0) continue;
        band.taps.resize(start + std::size_t{bandBlock} * band.tapCount);
        for (int output = first; output < std::min(first + bandBlock, map.to.count); ++output)
            for (int input = map.firstInputOf(output); const double weight : map.weightsOf(output)) {
                const std::size_t tap = isFolded ? folded(input) : input - firstInput;
                band.taps[start + tap * bandBlock + output - first] += weight;
                ++input;
            }
    }
    return band;
}

/// The passes of one Gaussian. None makes more voxels than the volume has.
class GaussianPasses {
public:
    GaussianPasses(Workspace& workspace, glm::ivec3 whole, const VoxelBox& part, glm::dvec3 sigmaInVoxels)
        : workspace_(workspace), size_(part.size), sigma_(sigmaInVoxels) {
        const auto runAlong = [&](int axis) { return CellRun{whole[axis], part.origin[axis], part.size[axis]}; };
        // Rows come last, since they are the hardest to take many of at once, and by then may be few.
        aroundColumns(2, runAlong(2), sigma_.z,
                      [&] { aroundColumns(1, runAlong(1), sigma_.y, [&] { alongRows(runAlong(0)); }); });
    }

    DeviceVolume appliedTo(const DeviceVolume& volume) const {
        if (passes_.empty()) return volume;
        const std::shared_ptr<Array> spare = passes_.size() > 1 ? workspace_.array(volume.info.type, size_) : nullptr;
        return workspace_.volumeOf(volume.info, [&](FieldIndex field, Array& result) {
            const Array* input = volume.field(field).get();
            for (std::size_t left = passes_.size(); const Pass& pass : passes_) {
                Array& output = left-- % 2 == 1 ? result : *spare;
                pass(*input, output);
                input = &output;
            }
        });
    }

private:
    using Pass = std::function<void(const Array& input, Array& output)>;

    bool changes(int axis, double sigma) const { return size_[axis] > 1 && narrowRadiusOf(sigma) > 0; }

    static GaussianMap convolution(const CellRun& run, double sigma) {
        return {run, run, sigma, narrowRadiusOf(sigma) + 0.5};
    }

    void launch(const char* function, glm::ivec3 grid, double cost,
                std::initializer_list<KernelArgument> arguments) const {
        const std::vector defines{"BLOCK=" + std::to_string(bandBlock),
                                  "MAX_ROW_RADIUS=" + std::to_string(maxNarrowRadius)};
        const int lanes = workspace_.rowLanes();
        workspace_.launchRows(workspace_.kernel("convolution.cl", function, defines, lanes), grid, lanes, cost,
                              arguments);
    }

    void addBand(int axis, const GaussianMap& map) {
        const BandMatrix band = bandMatrixOf(map);
        const auto blocks = std::make_shared<const Array>(Array::copyOf(std::span(band.blocks), {band.blocks.size()})),
                   taps = std::make_shared<const Array>(workspace_.table(band.taps));
        const glm::ivec3 grid(size_.x, divideRoundingUp(map.to.count, bandBlock), size_[3 - axis]);
        passes_.emplace_back([=, this, tapCount = band.tapCount](const Array& input, Array& output) {
            launch(
                "multiplyByBand", grid, 60.0 * tapCount,
                {input, overwrites(output), axis, glm::ivec2(map.from.count, map.to.count), *blocks, *taps, tapCount});
        });
        size_[axis] = map.to.count;
    }

    /// Adds the passes along y or z, and those that `between` adds, where the volume is smallest.
    void aroundColumns(int axis, const CellRun& fine, double sigma, const std::function<void()>& between) {
        const int longest = 1 << 20; // since the weights of a wide one take as much room as 30 columns
        if (!changes(axis, sigma) || !isWideGaussian(sigma) || fine.whole > longest) {
            between();
            if (changes(axis, sigma)) addBand(axis, convolution(fine, sigma));
            return;
        }
        CellRun coarse{static_cast<int>(std::ceil(fine.whole / (2 * sigma / 3)))};
        const std::int64_t cells = coarse.whole;
        coarse.first = static_cast<int>(cells * fine.first / fine.whole);
        coarse.count = static_cast<int>(divideRoundingUp<std::int64_t>(cells * (fine.first + fine.count), fine.whole)) -
                       coarse.first;
        const double half = sigma / std::numbers::sqrt2, radius = 3 * sigma,
                     scale = static_cast<double>(cells) / fine.whole;
        addBand(axis, {fine, coarse, half, radius});
        between();
        addBand(axis, {coarse, fine, half * scale, radius * scale});
    }

    void addTransposition(glm::ivec3 transposed, glm::ivec3 regarded) {
        passes_.emplace_back([=, this](const Array& input, Array& output) {
            launch("transposeSlice", transposed, 100, {input, overwrites(output)});
        });
        size_ = regarded;
    }

    void alongRows(const CellRun& run) {
        if (!changes(0, sigma_.x)) return;
        const glm::ivec3 size = size_;
        if (isWideGaussian(sigma_.x)) {
            const glm::ivec3 asColumns(size.y * size.z, size.x, 1);
            addTransposition(asColumns, asColumns);
            aroundColumns(1, run, sigma_.x, [] {});
            addTransposition({asColumns.y, asColumns.x, 1}, size);
            return;
        }
        const int radius = narrowRadiusOf(sigma_.x);
        const std::vector<double> all = convolution(run, sigma_.x).weightsOf(0);
        const auto weights = std::make_shared<const Array>(workspace_.table(std::span(all).subspan(radius)));
        passes_.emplace_back([=, this](const Array& input, Array& output) {
            launch("convolveRows", size, 60.0 * radius, {input, overwrites(output), radius, *weights});
        });
    }

    Workspace& workspace_;
    glm::ivec3 size_; ///< after the passes so far
    glm::dvec3 sigma_;
    std::vector<Pass> passes_;
};

DeviceVolume blurredAroundGaps(Workspace& workspace, const DeviceVolume& volume, const GaussianPasses& blur) {
    const VolumeInfo& info = volume.info;
    const Term value = Term::stored(volume), isGap(Operation::IsNan, {value});
    if (sumOf(workspace, info, {isGap}).value == 0) return blur.appliedTo(volume);
    const Term sum = Term::stored(blur.appliedTo(store(workspace, info, {where(isGap, 0, value)})));
    const Term weight = Term::stored(blur.appliedTo(store(workspace, info, {1 - isGap})));
    return store(workspace, info, {where(isGap, value, sum / weight)});
}

bool isSheared(const VolumeInfo& info) {
    const glm::dvec3 edges = info.spacing();
    const double upright = std::abs(glm::determinant(glm::dmat3(info.worldFromVoxel))) / (edges.x * edges.y * edges.z);
    return upright < 0.9995; // about two degrees
}

} // namespace

DeviceVolume gaussian(Workspace& workspace, const DeviceVolume& volume, glm::dvec3 sigma) {
    const VolumeInfo& info = volume.info;
    const glm::dvec3 inVoxels = sigma / info.spacing();
    for (int axis = 0; axis < 3; ++axis)
        if (info.size[axis] > 1 && inVoxels[axis] > maxSigmaInVoxels)
            throw Error("sigma can be at most " + std::to_string(maxSigmaInVoxels) + " voxels; it is in world units");
    if (isSheared(info))
        workspace.warn("the grid is sheared, and the Gaussian, which follows its axes, is sheared too");
    glm::ivec3 reach(0);
    for (int axis = 0; axis < 3; ++axis)
        if (const double own = inVoxels[axis]; info.size[axis] > 1)
            reach[axis] = isWideGaussian(own) ? static_cast<int>(6 * own) + 1 : narrowRadiusOf(own);
    const auto apply = [inVoxels, whole = info.size](Workspace& own, const DeviceVolume& part, glm::ivec3 origin) {
        return blurredAroundGaps(own, part, GaussianPasses(own, whole, {origin, part.info.size}, inVoxels));
    };
    return filtered(workspace, volume, {reach, apply});
}

} // namespace voxray
