#include "render/raycaster/device_classification.hpp"

#include "compute/device/opencl.hpp"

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

} // namespace

DeviceClassification::DeviceClassification(const Device& device, const DeviceField& field,
                                           Classification classification, std::uint64_t serial)
    : classification_(std::move(classification)), serial_(serial),
      table_(tableFor(classification_, field.field().summary)) {
    if (field.tracer() == Tracer::Image) {
        const Shape& shape = table_.entries.shape();
        tableImage_ = std::make_shared<const cl::Image2D>(device.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                                          cl::ImageFormat(CL_RGBA, CL_UNORM_INT16), shape[1], shape[2],
                                                          0, const_cast<std::byte*>(table_.entries.bytes().data()));
    }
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
        visibleAbove = nothingHidden;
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
        valueAtZero_ = classification_.isoValue -
                       rounding * std::min(dataWidth, std::abs(classification_.isoValue - summary.range.low));
        valuesPerUnit_ = dataWidth;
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
    if (std::exchange(rangesVersion_, field.rangesVersion()) != field.rangesVersion())
        distanceMap_ = majorants_ = nullptr;
    if (distanceMap_) return *distanceMap_;
    const kernel::Grid& grid = field.grid();
    const std::shared_ptr<Array> distances = field.spareBlockMap(), scratch = field.spareBlockMap();
    const Shape& shape = distances->shape();

    const auto named = [](const char* function) { return KernelName{"render/distance_map.cl", function}; };
    const WorkSize runs{{shape[0] / kernel::distanceRun, shape[1], shape[2]}, {4, 16, 1}};
    device.launch(named("markVisibleBlocks"), runs,
                  {grid, normalisation_, field.blockRanges(), table_.visibleBefore, overwrites(*scratch)});
    device.launch(named("distancesAlongX"), runs, {grid, *scratch, overwrites(*distances)});
    device.launch(named("distancesAlongAxis"), runs, {grid, 1, *distances, overwrites(*scratch)});
    device.launch(named("distancesAlongAxis"), runs, {grid, 2, *scratch, overwrites(*distances)});
    distanceMap_ = distances;
    return *distanceMap_;
}

const Array& DeviceClassification::majorants(const Device& device, const DeviceField& field) {
    const Array& distances = distanceMap(device, field);
    if (majorants_) return *majorants_;
    const std::shared_ptr<Array> marks = field.spareBlockMap();
    const Shape& shape = marks->shape();
    if (majorantMarks_.size() == 0) majorantMarks_ = majorantMarksOf(table_);
    device.launch({"render/cinematic/majorants.cl", "findMajorants"}, {{shape[0], shape[1], shape[2]}, {16, 4, 1}},
                  {field.grid(), normalisation_, field.blockRanges(), majorantMarks_, distances, overwrites(*marks)});
    majorants_ = marks;
    return *majorants_;
}

KernelArgument DeviceClassification::table() const {
    return tableImage_ ? KernelArgument(*tableImage_) : KernelArgument(table_.entries);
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
