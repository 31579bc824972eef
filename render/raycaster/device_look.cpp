#include "render/raycaster/device_look.hpp"

#include "compute/device/opencl.hpp"

namespace voxray {
namespace {

float toFloat(double number) {
    return static_cast<float>(std::clamp(number, -1e30, 1e30));
}

// The other modes have no use for a table: to them, every level is visible.
TransferTable tableFor(const Look& look, const Summary& summary) {
    ValueRange data = summary.range;
    if (!summary.isComplete && look.mode == Mode::Composite && !look.labels) data.include(look.transfer.span());
    if (look.labels) return tabulate(*look.labels, look.depthPerStepInVoxels);
    if (look.mode == Mode::Composite)
        return tabulate(look.transfer, look.gradientOpacity, data, look.depthPerStepInVoxels);
    return tabulate(TransferFunction({TransferPoint{.opacity = 1}}), {}, data, 1);
}

} // namespace

DeviceLook::DeviceLook(const Device& device, const DeviceField& field, Look look, std::uint64_t serial)
    : look_(std::move(look)), serial_(serial), table_(tableFor(look_, field.field().summary)) {
    if (field.tracer() == Tracer::Image) {
        const Shape& shape = table_.entries.shape();
        tableImage_ = std::make_shared<const cl::Image2D>(device.context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                                          cl::ImageFormat(CL_RGBA, CL_UNORM_INT16), shape[1], shape[2],
                                                          0, const_cast<std::byte*>(table_.entries.bytes().data()));
    }
    chooseLevels(field);
    if (field.pool() != nullptr) blankSample_ = sampleThatShowsNothing(field);
}

float DeviceLook::sampleThatShowsNothing(const DeviceField& field) const {
    if (field.field().summary.hasGaps && field.grid().sampleBytes == sizeof(float)) return NAN;
    if (look_.mode != Mode::Composite) return levels_.origin;
    // The middle of the longest run of clear entries, which no rounding can leave.
    const std::span<const std::int32_t> visibleBefore = table_.visibleBefore.read<std::int32_t>();
    std::span<const std::int32_t> longest = visibleBefore.first(1);
    for (auto start = visibleBefore.begin(); start != visibleBefore.end();) {
        const auto end = std::upper_bound(start, visibleBefore.end(), *start);
        if (end - start > std::ssize(longest)) longest = {start, end};
        start = end;
    }
    const std::ptrdiff_t entry = longest.begin() - visibleBefore.begin() + (std::ssize(longest) - 2) / 2;
    return toFloat(field.sampleOf(valueAtLevelZero_ + (static_cast<double>(entry) + 0.5) * valuesPerLevel_));
}

void DeviceLook::chooseLevels(const DeviceField& field) {
    const Summary& summary = field.field().summary;
    const ValueRange &grey = look_.greyRange, &domain = table_.domain;
    const double dataWidth =
        summary.range.width() > 0 ? summary.range.width() : std::max(std::abs(summary.range.low), 1.0);
    const double rounding = 1e-6;

    // A projection must look at every voxel that is not a gap, to learn whether its ray meets any.
    const float nothingHidden = -std::numeric_limits<float>::infinity();
    float visibleAbove = summary.hasGaps && isProjection(look_.mode) ? nothingHidden : static_cast<float>(rounding);
    switch (look_.mode) {
    case Mode::Composite:
    case Mode::Cinematic:
        valuesPerLevel_ = domain.width() / (table_.entryCount() - 1);
        valueAtLevelZero_ = domain.low - valuesPerLevel_ / 2; // kernels round down
        visibleAbove = nothingHidden;
        break;
    case Mode::Maximum:
        valueAtLevelZero_ = grey.low;
        valuesPerLevel_ = grey.width();
        break;
    case Mode::Minimum:
        valueAtLevelZero_ = grey.high;
        valuesPerLevel_ = -grey.width();
        break;
    case Mode::Average:
        valueAtLevelZero_ = summary.range.low;
        valuesPerLevel_ = std::abs(grey.width());
        break;
    case Mode::Isosurface:
        // Voxels of exactly this value belong to the solid.
        valueAtLevelZero_ =
            look_.isoValue - rounding * std::min(dataWidth, std::abs(look_.isoValue - summary.range.low));
        valuesPerLevel_ = dataWidth;
        visibleAbove = 0;
        break;
    }
    levels_ = {.origin = toFloat(field.sampleOf(valueAtLevelZero_)),
               .scale = toFloat(1 / (field.samplesPerValue() * valuesPerLevel_)),
               .visibleAbove = visibleAbove,
               // A coarse copy may not have the lowest value.
               .visibleBelow =
                   look_.mode == Mode::Average && !summary.isComplete ? -static_cast<float>(rounding) : nothingHidden,
               .lastEntry = table_.entryCount() - 1};

    // A few wild voxels must not make all other contrast look like noise.
    const double bulk = summary.quantile(0.999) - summary.quantile(0.001);
    contrastInSamples_ = std::abs((bulk > 0 ? bulk : dataWidth) * field.samplesPerValue());
}

const Array& DeviceLook::clearance(const Device& device, const DeviceField& field) {
    if (std::exchange(rangesVersion_, field.rangesVersion()) != field.rangesVersion())
        clearance_ = majorants_ = nullptr;
    if (clearance_) return *clearance_;
    const kernel::Grid& grid = field.grid();
    const std::shared_ptr<Array> distances = field.spareBlockMap(), scratch = field.spareBlockMap();
    const Shape& shape = distances->shape();

    const auto named = [](const char* function) { return KernelName{"render/clearance.cl", function}; };
    const WorkSize runs{{shape[0] / kernel::clearanceRun, shape[1], shape[2]}, {4, 16, 1}};
    device.launch(named("markVisibleBlocks"), runs,
                  {grid, levels_, field.blockRanges(), table_.visibleBefore, overwrites(*scratch)});
    device.launch(named("clearanceAlongX"), runs, {grid, *scratch, overwrites(*distances)});
    device.launch(named("widenClearance"), runs, {grid, 1, *distances, overwrites(*scratch)});
    device.launch(named("widenClearance"), runs, {grid, 2, *scratch, overwrites(*distances)});
    clearance_ = distances;
    return *clearance_;
}

const Array& DeviceLook::majorants(const Device& device, const DeviceField& field) {
    const Array& distances = clearance(device, field);
    if (majorants_) return *majorants_;
    const std::shared_ptr<Array> marks = field.spareBlockMap();
    const Shape& shape = marks->shape();
    if (majorantMarks_.size() == 0) majorantMarks_ = majorantMarksOf(table_);
    device.launch({"render/cinematic/majorants.cl", "findMajorants"}, {{shape[0], shape[1], shape[2]}, {16, 4, 1}},
                  {field.grid(), levels_, field.blockRanges(), majorantMarks_, distances, overwrites(*marks)});
    majorants_ = marks;
    return *majorants_;
}

KernelArgument DeviceLook::table() const {
    return tableImage_ ? KernelArgument(*tableImage_) : KernelArgument(table_.entries);
}

void DeviceLook::applyTo(kernel::Parameters& parameters, const ValueRange& range) const {
    const glm::vec3 colour = look_.transfer.mostOpaque().colour;
    parameters.levels = levels_;
    parameters.grid.bricks.blankSample = blankSample_;
    parameters.surfaceColour = {colour.r, colour.g, colour.b};
    parameters.greyOffset = toFloat((valueAtLevelZero_ - range.low) / range.width());
    parameters.greyScale = toFloat(valuesPerLevel_ / range.width());
    parameters.holdsLabels = look_.labels ? 1 : 0;
}

} // namespace voxray
