#include "compute/ct/view_filter.hpp"

#include "compute/algebra/workspace.hpp"
#include "compute/error.hpp"
#include "compute/parallel.hpp"
#include "compute/volume/slice_source.hpp"

#include <numbers>

namespace voxray {
namespace {

constexpr std::size_t batchViews = kernel::viewsPerLaunch;

std::size_t pixelCountOf(const Scan& scan) {
    return static_cast<std::size_t>(scan.detector().x) * scan.detector().y;
}

/// The transform of the band-limited ramp's samples (Kak and Slaney). Sampling the ramp itself would lower all values.
Array responseOf(RampFilter filter, int length) {
    constexpr double pi = std::numbers::pi;
    std::vector<double> cosines(length);
    for (int step = 0; step < length; ++step) cosines[step] = std::cos(2 * pi * step / length);
    std::vector<float> response(length);
    for (std::int64_t wave = 0; wave <= length / 2; ++wave) {
        double gain = 0.25;
        for (std::int64_t tap = 1; tap < length / 2; tap += 2)
            gain -= 2 * cosines[wave * tap % length] / (pi * pi * static_cast<double>(tap * tap));
        const double phase = pi * static_cast<double>(wave) / length;
        if (filter == RampFilter::SheppLogan && wave > 0) gain *= std::sin(phase) / phase;
        if (filter == RampFilter::Hann) gain *= 0.5 + 0.5 * cosines[wave];
        response[wave] = response[(length - wave) % length] = static_cast<float>(gain);
    }
    return Array::copyOf(std::span(response), {response.size()});
}

Array calibrationOf(const Scan& scan, std::span<const float> gains) {
    Array calibration(ElementType::Float32, {3, pixelCountOf(scan)});
    if (gains.empty()) return calibration;
    const HostEdit<float> entries = calibration.edit<float>();
    for (std::size_t at = 0; at < gains.size(); ++at) {
        entries[3 * at] = gains[at] > 0 ? scan.dark[at] : 0;
        entries[3 * at + 1] = gains[at];
    }
    return calibration;
}

float medianOf(std::span<float> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// How far the middle of up to nine values stands above their median, once their slope is taken out. They are spoilt.
float excessOfMiddle(std::span<float> window) {
    if (window.size() == 1) return 0;
    std::array<float, 8> steps{};
    std::ranges::transform(window.subspan(1), window, steps.begin(), std::minus());
    const float slope = medianOf(std::span(steps).first(window.size() - 1));
    for (float place = 0; float& value : window) value -= slope * place++;
    const float middle = window[window.size() / 2];
    return middle - medianOf(window);
}

std::vector<float> excessesOf(std::span<const float> row) {
    std::vector<float> excesses(row.size());
    for (std::size_t u = 0; u < row.size(); ++u) {
        const std::size_t reach = std::min({std::size_t{4}, u, row.size() - 1 - u});
        std::array<float, 9> window{};
        std::ranges::copy(row.subspan(u - reach, 2 * reach + 1), window.begin());
        excesses[u] = excessOfMiddle(std::span(window).first(2 * reach + 1));
    }
    return excesses;
}

} // namespace

ViewFilter::ViewFilter(const Device& device, const Scan& scan, const Orbit& orbit, const PaddedDetectorPlan& plan,
                       const Filtering& filtering, const Progress& progress)
    : device_(device), scan_(scan), orbit_(orbit),
      padded_(plan.padded), detector_{scan.detector().x, scan.detector().y, 1, 0, !scan.flat.empty()},
      sentType_(isWide(scan.projections.info.type) ? ElementType::Float32 : scan.projections.info.type),
      gains_(gainsOf(scan)), calibration_(calibrationOf(scan, gains_)),
      weights_(Array::copyOf(std::span(reinterpret_cast<const float*>(plan.weights.data()),
                                       plan.weights.size() * sizeof(kernel::ViewWeights) / sizeof(float)),
                             {sizeof(kernel::ViewWeights) / sizeof(float), plan.weights.size()})),
      response_(responseOf(filtering.filter, padded_.fftLength)),
      pairs_(ElementType::Complex64, {batchViews * padded_.fftLength * padded_.height / 2}),
      columns_(ElementType::Float32, {batchViews * padded_.width * padded_.height}),
      uploader_(device, batchViews * pixelCountOf(scan) * sizeInBytes(sentType_)),
      fft_(device, ElementType::Complex64, {padded_.fftLength, 1, 1}, std::nullopt, batchViews * padded_.height / 2) {
    const VolumeInfo& info = scan.projections.info;
    if (sentType_ == info.type) {
        detector_.slope = static_cast<float>(info.rescale.slope);
        detector_.intercept = static_cast<float>(info.rescale.intercept);
    }
    std::ranges::transform(filtering.hardening, detector_.hardening,
                           [](double term) { return static_cast<float>(term); });
    if (filtering.removesRings) findRings(progress);
}

KernelName ViewFilter::kernel(const char* function) const {
    return {"ct/filter.cl", function, {"STORED=" + kernelTypeOf(sentType_)}};
}

const cl::Memory& ViewFilter::uploaded(int first, int count) {
    const std::span<std::byte> batch = uploader_.next();
    const std::size_t bytes = batch.size() / batchViews;
    forEachInParallel(count, [&](std::size_t at) {
        const int view = orbit_.views[first + at].index;
        const std::span<std::byte> pixels = batch.subspan(at * bytes, bytes);
        if (sentType_ == scan_.projections.info.type) {
            readSlice(scan_.projections, view, pixels);
        } else {
            const std::vector<float> narrowed = pixelsOf(scan_.projections, view);
            std::ranges::copy(std::as_bytes(std::span(narrowed)), pixels.begin());
        }
        if (isBlank(scan_, gains_, pixels, sentType_, {detector_.slope, detector_.intercept}))
            throw BlankView("nothing was measured in view " + std::to_string(view + 1));
    });
    return uploader_.send();
}

// A pixel that errs alike in all views draws a ring. In the mean view it stands out from its neighbours, whereas the
// object is smeared across the axis; a median keeps the edges of what is round about it.
void ViewFilter::findRings(const Progress& progress) {
    const auto views = static_cast<int>(orbit_.views.size());
    Array sums(ElementType::Float32, {pixelCountOf(scan_)});
    const WorkSize pixels{{static_cast<std::size_t>(detector_.width), static_cast<std::size_t>(detector_.height), 1},
                          {32, 8, 1}};
    for (int first = 0; first < views; first += kernel::viewsPerLaunch) {
        report(progress, static_cast<double>(first) / views);
        const int count = std::min<int>(kernel::viewsPerLaunch, views - first);
        device_.launch(kernel("addViews"), pixels,
                       {detector_, uploaded(first, count), calibration_, count, updates(sums)});
    }
    const std::span<const float> total = sums.read<float>();
    const HostEdit<float> entries = calibration_.edit<float>();
    const glm::ivec2 size = orbit_.detector;
    forEachInParallel(size.y, [&](std::size_t v) {
        std::vector<float> row(size.x);
        for (int u = 0; u < size.x; ++u) row[u] = total[orbit_.offsetOf(u, v)] / static_cast<float>(views);
        // The first pass leaves the object's curvature, which is smooth, and goes in the second.
        row = excessesOf(excessesOf(row));
        for (int u = 0; u < size.x; ++u) entries[3 * orbit_.offsetOf(u, v) + 2] = row[u];
    });
    detector_.hasRings = 1;
}

const Array& ViewFilter::filtered(int first, int count) {
    const auto across = [&](int width) {
        return WorkSize{{static_cast<std::size_t>(width), static_cast<std::size_t>(padded_.height / 2), batchViews},
                        {32, 8, 1}};
    };
    device_.launch(
        kernel("weigh"), across(padded_.fftLength),
        {detector_, padded_, uploaded(first, count), calibration_, weights_, first, count, overwrites(pairs_)});
    fft_.transform(pairs_, FftDirection::Forward);
    device_.launch(kernel("applyResponse"), across(padded_.fftLength), {padded_, response_, updates(pairs_)});
    fft_.transform(pairs_, FftDirection::Inverse);
    device_.launch(kernel("storeColumns"), across(padded_.width), {padded_, pairs_, overwrites(columns_)});
    return columns_;
}

} // namespace voxray
