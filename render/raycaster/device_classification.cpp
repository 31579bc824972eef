#include "render/raycaster/device_classification.hpp"

#include <utility>

namespace voxray {
namespace {

float toFloat(double number) {
    return static_cast<float>(std::clamp(number, -1e30, 1e30));
}

// The other modes have no use for a table: to them, every value is visible.
TransferTable tableFor(const Classification& classification, const Summary& summary) {
    ValueRange data = summary.range;
    if (!summary.isComplete && classification.mode == Mode::Composite && !classification.labels)
        data.include(classification.transfer.span());
    if (classification.labels) return tabulate(*classification.labels, classification.depthPerStepInVoxels);
    if (classification.mode == Mode::Composite)
        return tabulate(classification.transfer, classification.gradientOpacity, data,
                        classification.depthPerStepInVoxels);
    return tabulate(TransferFunction({TransferPoint{.opacity = 1}}), {}, data, 1);
}

KernelName distanceKernel(const char* function) {
    return {"render/distance_map.cl", function};
}

WorkSize runsOf(const Shape& blocks) {
    return {{blocks[0] / kernel::distanceRun, blocks[1], blocks[2]}, {4, 16, 1}};
}

/// A little below the first entry that is not clear. The first of all also stands for what lies below it.
float firstVisibleOf(const TransferTable& table) {
    const std::span<const std::int32_t> visibleBefore = table.visibleBefore.read<std::int32_t>();
    const auto entry = std::ranges::upper_bound(visibleBefore, 0) - visibleBefore.begin() - 1;
    return entry > 0 ? static_cast<float>(entry) - 0.05F : -std::numeric_limits<float>::infinity();
}

} // namespace

DeviceClassification::DeviceClassification(const DeviceField& field, Classification classification,
                                           std::uint64_t serial)
    : classification_(std::move(classification)), serial_(serial),
      table_(tableFor(classification_, field.field().summary)) {
    chooseNormalisation(field);
    if (field.pool() != nullptr) blankSample_ = sampleThatShowsNothing(field);
}

float DeviceClassification::sampleThatShowsNothing(const DeviceField& field) const {
    if (field.field().summary.hasGaps && field.grid().sampleBytes == sizeof(float)) return NAN;
    if (classification_.mode != Mode::Composite) return normalisation_.origin;
    // The middle of the longest run of clear entries, which no rounding can leave.
    const std::span<const std::int32_t> visibleBefore = table_.visibleBefore.read<std::int32_t>();
    std::span<const std::int32_t> longest = visibleBefore.first(1);
    for (auto start = visibleBefore.begin(); start != visibleBefore.end();) {
        const auto end = std::upper_bound(start, visibleBefore.end(), *start);
        if (end - start > std::ssize(longest)) longest = {start, end};
        start = end;
    }
    const std::ptrdiff_t entry = longest.begin() - visibleBefore.begin() + (std::ssize(longest) - 2) / 2;
    return toFloat(field.sampleOf(valueAtZero_ + (static_cast<double>(entry) + 0.5) * valuesPerUnit_));
}

void DeviceClassification::chooseNormalisation(const DeviceField& field) {
    const Summary& summary = field.field().summary;
    const ValueRange &grey = classification_.greyRange, &domain = table_.domain;
    const double dataWidth =
        summary.range.width() > 0 ? summary.range.width() : std::max(std::abs(summary.range.low), 1.0);
    const double rounding = 1e-6;

    // A projection must look at every voxel that is not a gap, to learn whether its ray meets any.
    const float nothingHidden = -std::numeric_limits<float>::infinity();
    float visibleAbove =
        summary.hasGaps && isProjection(classification_.mode) ? nothingHidden : static_cast<float>(rounding);
    switch (classification_.mode) {
    case Mode::Composite:
    case Mode::Cinematic:
        valuesPerUnit_ = domain.width() / (table_.entryCount() - 1);
        valueAtZero_ = domain.low - valuesPerUnit_ / 2; // kernels round down
        visibleAbove = firstVisibleOf(table_);
        break;
    case Mode::Maximum:
        valueAtZero_ = grey.low;
        valuesPerUnit_ = grey.width();
        break;
    case Mode::Minimum:
        valueAtZero_ = grey.high;
        valuesPerUnit_ = -grey.width();
        break;
    case Mode::Average:
        valueAtZero_ = summary.range.low;
        valuesPerUnit_ = std::abs(grey.width());
        break;
    case Mode::Isosurface:
        // Voxels of exactly this value belong to the solid.
        valuesPerUnit_ = classification_.enclosesLower ? -dataWidth : dataWidth;
        valueAtZero_ =
            classification_.isoValue - std::copysign(rounding, valuesPerUnit_) *
                                           std::min(dataWidth, std::abs(classification_.isoValue - summary.range.low));
        visibleAbove = 0;
        break;
    }
    normalisation_ = {.origin = toFloat(field.sampleOf(valueAtZero_)),
                      .scale = toFloat(1 / (field.samplesPerValue() * valuesPerUnit_)),
                      .visibleAbove = visibleAbove,
                      // A coarse copy may not have the lowest value.
                      .visibleBelow = classification_.mode == Mode::Average && !summary.isComplete
                                          ? -static_cast<float>(rounding)
                                          : nothingHidden,
                      .lastEntry = table_.entryCount() - 1};

    // A few wild voxels must not make all other contrast look like noise.
    const double bulk = summary.quantile(0.999) - summary.quantile(0.001);
    contrastInSamples_ = std::abs((bulk > 0 ? bulk : dataWidth) * field.samplesPerValue());
}

const Array& DeviceClassification::distanceMap(const Device& device, const DeviceField& field) {
    if (std::exchange(rangesVersion_, field.rangesVersion()) != field.rangesVersion()) bounds_ = distanceMap_ = nullptr;
    if (distanceMap_) return *distanceMap_;
    const kernel::Grid& grid = field.grid();
    const std::shared_ptr<Array> distances = field.spareBlockMap(), scratch = field.spareBlockMap();
    const WorkSize runs = runsOf(distances->shape());
    device.launch(distanceKernel("markVisibleBlocks"), runs,
                  {grid, normalisation_, field.blockRanges(), table_.visibleBefore, overwrites(*scratch)});
    device.launch(distanceKernel("distancesAlongX"), runs, {grid, *scratch, overwrites(*distances)});
    device.launch(distanceKernel("distancesAlongAxis"), runs, {grid, 1, *distances, overwrites(*scratch)});
    device.launch(distanceKernel("distancesAlongAxis"), runs, {grid, 2, *scratch, overwrites(*distances)});
    distanceMap_ = distances;
    return *distanceMap_;
}

void DeviceClassification::followEdit(const Device& device, const DeviceField& field, std::span<const VoxelBox> changes,
                                      std::uint64_t serial) {
    serial_ = serial;
    bounds_ = nullptr;
    if (!distanceMap_) return;
    const int reach = kernel::maxBlockDistance;
    for (const VoxelBox& box : changes) {
        const VoxelBox blocks = blocksOver(box);
        glm::ivec3 start = glm::max(blocks.origin - reach, 0), end = blocks.origin + blocks.size + reach;
        start.x /= kernel::distanceRun;
        end.x = divideRoundingUp<int>(end.x, kernel::distanceRun);
        const glm::vec<3, std::size_t> count = end - start;
        device.launch(distanceKernel("shortenDistances"), {{count.x, count.y, count.z}, {4, 16, 1}},
                      {field.grid(), glm::ivec4(start, 0), glm::ivec4(blocks.origin, 0),
                       glm::ivec4(blocks.origin + blocks.size - 1, 0), updates(*distanceMap_)});
    }
}

const Array& DeviceClassification::blockMap(const Device& device, const DeviceField& field, BlockMap map) {
    const Array& distances = distanceMap(device, field);
    if (map == BlockMap::Distances) return distances;
    if (bounds_) return *bounds_;
    const std::shared_ptr<Array> marks = field.spareBlockMap();
    const Shape& shape = marks->shape();
    if (map == BlockMap::Maxima) {
        device.launch(distanceKernel("findMaxima"), runsOf(shape),
                      {field.grid(), normalisation_, field.blockRanges(), distances, overwrites(*marks)});
    } else {
        if (majorantMarks_.size() == 0) majorantMarks_ = majorantMarksOf(table_);
        device.launch(
            {"render/cinematic/majorants.cl", "findMajorants"}, {{shape[0], shape[1], shape[2]}, {16, 4, 1}},
            {field.grid(), normalisation_, field.blockRanges(), majorantMarks_, distances, overwrites(*marks)});
    }
    bounds_ = marks;
    return *bounds_;
}

void DeviceClassification::applyTo(kernel::Parameters& parameters, const ValueRange& range) const {
    const glm::vec3 colour = classification_.transfer.mostOpaque().colour;
    parameters.normalisation = normalisation_;
    parameters.grid.bricks.blankSample = blankSample_;
    parameters.surfaceColour = {colour.r, colour.g, colour.b};
    parameters.greyOffset = toFloat((valueAtZero_ - range.low) / range.width());
    parameters.greyScale = toFloat(valuesPerUnit_ / range.width());
    parameters.holdsLabels = classification_.labels ? 1 : 0;
}

} // namespace voxray
