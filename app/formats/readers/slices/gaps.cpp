#include "app/formats/readers/slices/gaps.hpp"

#include "compute/volume/computed_source.hpp"

#include <cstring>
#include <numeric>

namespace voxray {
namespace {

/// Such as 120059 and 120100, or 20240131 and 20240201, between which nothing is missing.
bool readsLikeClock(const std::vector<double>& sorted, double widestStep) {
    const auto jumpsToNextHundred = [&](double a, double b) {
        return b - a > widestStep && std::floor(a / 100) != std::floor(b / 100);
    };
    return sorted.front() >= 10'000 && std::ranges::adjacent_find(sorted, jumpsToNextHundred) != sorted.end() &&
           std::ranges::all_of(sorted, [](double number) { return std::fmod(number, 100) < 60; });
}

std::string countedAs(std::size_t count, const char* one, const char* several) {
    return std::to_string(count) + " missing " + (count == 1 ? one : several);
}

} // namespace

std::string NumberedAxis::describeGap(const char* what) const {
    return QString("there is a gap in the numbers of its %1, from %2 to %3")
        .arg(what, QString::number(firstGap->first, 'g', 15), QString::number(firstGap->second, 'g', 15))
        .toStdString();
}

NumberedAxis numberedAxis(const std::set<double>& numbers) {
    const std::vector<double> sorted(numbers.begin(), numbers.end());
    std::vector<double> distances;
    for (std::size_t index = 1; index < sorted.size(); ++index) distances.push_back(sorted[index] - sorted[index - 1]);
    // Rounded positions make the steps a little uneven.
    const double widestStep = distances.empty() ? 0 : 1.4 * std::ranges::min(distances);
    std::vector<double> steps = distances;
    std::erase_if(steps, [&](double distance) { return distance > widestStep; });
    const double step = std::reduce(steps.begin(), steps.end()) / std::max(static_cast<double>(steps.size()), 1.0);

    NumberedAxis axis{.isRegular = !readsLikeClock(sorted, widestStep)};
    std::vector<double> places{0};
    for (std::size_t index = 0; index < distances.size(); ++index) {
        const double inSteps = distances[index] > widestStep ? distances[index] / step : 1;
        if (inSteps != 1 && !axis.firstGap) axis.firstGap = {sorted[index], sorted[index + 1]};
        axis.isRegular &= std::abs(inSteps - std::round(inSteps)) <= 0.25;
        places.push_back(places.back() + std::max(std::round(inSteps), 1.0));
    }
    const std::int64_t placesEach = 2 * steps.size() >= distances.size() ? mostPlacesPerPlane : 2;
    axis.isRegular &= places.back() < static_cast<double>(placesEach * std::ssize(sorted));
    for (std::size_t index = 0; index < sorted.size(); ++index)
        axis.placeOf[sorted[index]] =
            static_cast<std::int64_t>(axis.isRegular ? places[index] : static_cast<double>(index));
    return axis;
}

void fillGaps(Stack& stack) {
    constexpr std::ptrdiff_t longestCopied = 7;
    const auto missing = static_cast<std::size_t>(std::ranges::count_if(stack.planes, &Plane::isMissing));
    std::size_t copied = 0;
    for (auto field = stack.planes.begin(); field != stack.planes.end(); field += stack.info.size.z) {
        const auto fieldEnd = field + stack.info.size.z;
        for (auto end = field; end != fieldEnd;) {
            const auto start = std::find_if(end, fieldEnd, std::mem_fn(&Plane::isMissing));
            end = std::find_if_not(start, fieldEnd, std::mem_fn(&Plane::isMissing));
            if (start == field || end == fieldEnd || end - start > longestCopied) continue;
            const auto middle = start + (end - start + 1) / 2;
            std::fill(start, middle, start[-1]);
            std::fill(middle, end, *end);
            copied += end - start;
        }
    }
    std::string fate = copied > 0 ? countedAs(copied, "slice repeats", "slices repeat") + " the nearest one" : "";
    if (missing > copied)
        fate += (copied > 0 ? ", and " : "") + countedAs(missing - copied, "slice is", "slices are") +
                (isInteger(stack.layout.type) ? " 0" : " NaN");
    stack.info.warnings.push_back(stack.whyPlanesAreMissing + "; " + fate + ", so that the others keep their places");
}

void decodeAsBlank(const PlaneJob& job, const PixelLayout& layout) {
    withElementType(layout.type, [&]<class T>(T zero) {
        const T blank(std::numeric_limits<decltype(realValue(zero))>::quiet_NaN()); // which is 0 for integers
        const std::size_t count = static_cast<std::size_t>(layout.size.x) * layout.size.y;
        for (int sample = 0; sample < layout.samples; ++sample)
            for (std::size_t index = 0; index < count; ++index)
                std::memcpy(job.sliceOf(sample) + index * sizeof blank, &blank, sizeof blank);
    });
}

Volume withMissingViews(const Volume& volume, const Stack& stack) {
    VolumeInfo info = volume.info;
    info.warnings.push_back(stack.whyPlanesAreMissing +
                            "; the missing views are empty, and the others keep their angles");
    if (!isInteger(info.type)) return {info, volume.source};
    info.type = ElementType::Float32;
    return computedVolume(info, [volume, stack](const VoxelBox& box) {
        const Array stored = volume.source->read(box);
        Array values(ElementType::Float32, shapeOf(box));
        const HostEdit<float> edit = values.edit<float>();
        withElementType(stored.type(), [&]<class T>(T) {
            std::ranges::transform(stored.read<T>(), edit.begin(),
                                   [](T element) { return static_cast<float>(realValue(element)); });
        });
        const std::ptrdiff_t pixels = std::ptrdiff_t{box.size.x} * box.size.y;
        for (int z = 0; z < box.size.z; ++z)
            if (stack.planeOf(box.origin.z + z, box.field).isMissing())
                std::fill_n(edit.begin() + z * pixels, pixels, std::numeric_limits<float>::quiet_NaN());
        return values;
    });
}

} // namespace voxray
