#include "compute/ct/ramp_filter.hpp"

#include <numbers>

namespace voxray {
namespace {

constexpr std::size_t batchViews = kernel::viewsPerBatch;

/// The transform of the band-limited ramp's samples (Kak and Slaney). Sampling the ramp itself would lower all values.
Array gainsOf(const FilterResponse& response, int length) {
    constexpr double pi = std::numbers::pi;
    std::vector<double> cosines(length);
    for (int step = 0; step < length; ++step) cosines[step] = std::cos(2 * pi * step / length);
    std::vector<float> gains(length);
    for (int wave = 0; wave <= length / 2; ++wave) {
        double gain = 0.25;
        for (int tap = 1, step = wave; tap < length / 2; tap += 2) {
            gain -= 2 / (pi * pi) * cosines[step] / (static_cast<double>(tap) * tap);
            step += 2 * wave - (step + 2 * wave >= length ? length : 0);
        }
        const double frequency = static_cast<double>(wave) / length;
        gain /= 1 + std::pow(frequency / response.cutOff, 4);
        if (response.window == FilterWindow::SheppLogan && wave > 0)
            gain *= std::sin(pi * frequency) / (pi * frequency);
        if (response.window == FilterWindow::Hann) gain *= 0.5 + 0.5 * cosines[wave];
        gains[wave] = gains[(length - wave) % length] = static_cast<float>(gain);
    }
    return Array::copyOf(std::span(gains), {gains.size()});
}

} // namespace

RampFilter::RampFilter(const Device& device, const PaddedDetectorPlan& plan, Band rows, const FilterResponse& response)
    : device_(device), padded_(plan.padded), rows_(rows), weights_(floatsOfStructs(plan.weights)),
      response_(gainsOf(response, padded_.fftLength)),
      pairs_(ElementType::Complex64, {batchViews * padded_.fftLength * rows.count / 2}),
      columns_(ElementType::Float32, {batchViews * padded_.width * rows.count}),
      fft_(device, ElementType::Complex64, {padded_.fftLength, 1, 1}, std::nullopt, batchViews * rows.count / 2) {
    weights_.push(device);
    response_.push(device);
}

const Array& RampFilter::filtered(const Array& integrals, Band read, int first, int count) {
    const auto across = [&](int width) {
        return WorkSize{{static_cast<std::size_t>(width), static_cast<std::size_t>(rows_.count / 2), batchViews},
                        {32, 8, 1}};
    };
    const auto kernel = [](const char* function) { return KernelName{"ct/filter.cl", function}; };
    device_.launch(kernel("weigh"), across(padded_.fftLength),
                   {padded_, rows_, integrals, read, weights_, first, count, overwrites(pairs_)});
    device_.launch(kernel("extendRows"), {{2 * batchViews * rows_.count, 1, 1}},
                   {padded_, count * rows_.count, updates(pairs_)});
    fft_.transform(pairs_, FftDirection::Forward);
    device_.launch(kernel("applyResponse"), across(padded_.fftLength), {padded_, rows_, response_, updates(pairs_)});
    fft_.transform(pairs_, FftDirection::Inverse);
    device_.launch(kernel("storeColumns"), across(padded_.width), {padded_, rows_, pairs_, overwrites(columns_)});
    return columns_;
}

} // namespace voxray
