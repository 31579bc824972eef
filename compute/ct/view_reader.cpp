#include "compute/ct/view_reader.hpp"

#include "compute/algebra/workspace.hpp"
#include "compute/ct/rings.hpp"
#include "compute/ct/working_grid.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/slice_source.hpp"

namespace voxray {
namespace {

static_assert(Hardening().size() == kernel::hardeningTerms);

/// With the rows that a dead pixel's value may come from, unless a part costs as much to read as the whole.
Band storedRowsFor(const Scan& scan, const Orbit& orbit, Band rows) {
    const Band all{0, scan.detector().y};
    if (orbit.isTransposed || !hasCheapRows(scan.projections)) return all;
    return bandWithin(all, rows.first - kernel::inpaintingReach, rows.end() + kernel::inpaintingReach);
}

Array calibrationOf(const Scan& scan, std::span<const float> gains, Band rows) {
    const std::size_t width = scan.detector().x, first = rows.first * width;
    Array calibration(ElementType::Float32, {2, gains.empty() ? 1 : rows.count * width});
    const HostEdit<float> entries = calibration.edit<float>();
    for (std::size_t at = 0; at < calibration.size() / 2 && !gains.empty(); ++at) {
        entries[2 * at] = gains[first + at] > 0 ? scan.dark[first + at] : 0;
        entries[2 * at + 1] = gains[first + at];
    }
    return calibration;
}

} // namespace

ViewReader::ViewReader(const Device& device, const Scan& scan, const Orbit& orbit, const Corrections& corrections,
                       Band rows, const Progress& progress)
    : device_(device), scan_(scan), orbit_(orbit), rows_(corrections.phase ? Band{0, orbit.detector.y} : rows),
      sent_(storedRowsFor(scan, orbit, rows_)),
      sentType_(isWide(scan.projections.info.type) ? ElementType::Float32 : scan.projections.info.type),
      detector_{scan.detector().x, sent_.count, orbit.isTransposed, 1, 0, !scan.flat.empty(), {1}},
      gains_(gainsOf(scan)), calibration_(calibrationOf(scan, gains_, sent_)),
      rings_(ElementType::Float32, {static_cast<std::size_t>(orbit.detector.x) * rows_.count}),
      integrals_(ElementType::Float32, {rings_.size(), kernel::viewsPerBatch}),
      uploader_(device, sizeInBytes(sentType_) * detector_.width * detector_.height * kernel::viewsPerBatch) {
    const VolumeInfo& info = scan.projections.info;
    if (sentType_ == info.type) {
        detector_.slope = static_cast<float>(info.rescale.slope);
        detector_.intercept = static_cast<float>(info.rescale.intercept);
    }
    fillWithZeros(device, rings_);
    if (corrections.removesRings) findRings(progress);
    std::ranges::transform(corrections.hardening, detector_.hardening,
                           [](double term) { return static_cast<float>(term); });
    if (corrections.phase) phase_.emplace(device, orbit, *corrections.phase);
}

KernelName ViewReader::kernel(const char* function) const {
    return {"ct/correct.cl", function, {"STORED=" + kernelTypeOf(sentType_)}};
}

const cl::Memory& ViewReader::uploaded(std::span<const int> places) {
    const std::span<std::byte> batch = uploader_.next();
    const std::size_t bytes = batch.size() / kernel::viewsPerBatch;
    forEachInParallel(places.size(), [&](std::size_t at) {
        const int view = orbit_.views[places[at]].index;
        const std::span<std::byte> pixels = batch.subspan(at * bytes, bytes);
        if (sentType_ == scan_.projections.info.type) {
            readRows(scan_.projections, view, sent_.first, pixels);
        } else {
            const std::vector<float> narrowed = pixelsOf(scan_.projections, view, sent_);
            std::ranges::copy(std::as_bytes(std::span(narrowed)), pixels.begin());
        }
        if (sent_.count == scan_.detector().y &&
            isBlank(scan_, gains_, 0, pixels, sentType_, {detector_.slope, detector_.intercept}))
            throw BlankView("nothing was measured in view " + std::to_string(view + 1));
    });
    return uploader_.send();
}

const Array& ViewReader::read(std::span<const int> places) {
    const glm::ivec2 size(orbit_.detector.x, rows_.count);
    const glm::vec<2, std::size_t> items(size);
    device_.launch(
        kernel("correct"), {{items.x, items.y, places.size()}, {32, 8, 1}},
        {detector_, uploaded(places), calibration_, rows_.first - sent_.first, size, rings_, overwrites(integrals_)});
    if (phase_) phase_->apply(integrals_, static_cast<int>(places.size()));
    return integrals_;
}

void ViewReader::findRings(const Progress& progress) {
    Array sums(ElementType::Float32, rings_.shape());
    const auto views = static_cast<float>(orbit_.views.size());
    for (const std::vector<int>& batch : batchesOf(orbit_.views.size())) {
        report(progress, batch.front() / static_cast<double>(views));
        device_.launch(kernel("addPictures"), {{sums.size(), 1, 1}, {256, 1, 1}},
                       {static_cast<int>(sums.size()), static_cast<int>(batch.size()), read(batch), updates(sums)});
    }
    const std::span<const float> total = sums.read<float>();
    const HostEdit<float> errors = rings_.edit<float>();
    const std::size_t width = orbit_.detector.x;
    const AxisLine axis = orbit_.axisLine();
    forEachInParallel(rows_.count, [&](std::size_t row) {
        std::vector<float> mean(width);
        std::ranges::transform(total.subspan(row * width, width), mean.begin(), [=](float sum) { return sum / views; });
        const double v = rows_.first + static_cast<double>(row);
        std::ranges::copy(ringErrorsOf(mean, axis.pixel.x + (v - axis.pixel.y) * axis.columnsPerRow),
                          &errors[row * width]);
    });
}

std::vector<std::vector<int>> batchesOf(std::size_t count) {
    std::vector<std::vector<int>> batches(divideRoundingUp<std::size_t>(count, kernel::viewsPerBatch));
    for (std::size_t place = 0; place < count; ++place)
        batches[place / kernel::viewsPerBatch].push_back(static_cast<int>(place));
    return batches;
}

} // namespace voxray
