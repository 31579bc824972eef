#include "compute/ct/scan.hpp"

#include "compute/parallel.hpp"
#include "compute/volume/memory_source.hpp"
#include "compute/volume/slice_source.hpp"

#include <random>

namespace voxray {
namespace {

std::vector<float> partOfPicture(const std::vector<float>& pixels, int width, glm::ivec2 origin, glm::ivec2 size) {
    std::vector<float> part;
    for (std::ptrdiff_t y = origin.y; y < origin.y + size.y && !pixels.empty(); ++y)
        part.insert(part.end(), pixels.begin() + y * width + origin.x, pixels.begin() + y * width + origin.x + size.x);
    return part;
}

} // namespace

std::vector<float> gainsOf(const Scan& scan) {
    if (scan.flat.empty()) return {};
    std::vector<float> levels(scan.flat.size());
    std::ranges::transform(scan.flat, scan.dark, levels.begin(),
                           [](float flat, float dark) { return std::isfinite(flat - dark) ? flat - dark : 0; });
    std::vector<float> gains = levels;
    const auto middle = gains.begin() + std::ssize(gains) / 2;
    std::ranges::nth_element(gains, middle);
    const float median = *middle;
    if (!(median > 0))
        throw Error("the flat picture is no brighter than the dark one; check that they are not swapped");
    std::ranges::transform(levels, gains.begin(), [=](float level) { return level < 0.02F * median ? 0 : 1 / level; });
    return gains;
}

bool isBlank(const Scan& scan, std::span<const float> gains, std::span<const std::byte> pixels, ElementType type,
             Rescale rescale) {
    return withElementType(type, [&]<class T>(T) {
        const std::span elements(reinterpret_cast<const T*>(pixels.data()), pixels.size() / sizeof(T));
        const std::size_t looks = 400;
        std::minstd_rand random;
        std::size_t measured = 0;
        for (std::size_t look = 0; look < looks; ++look) {
            const std::size_t at = random() % elements.size();
            const double value = rescale.valueOf(elements[at]);
            const bool hasBeam = gains.empty() || (value - scan.dark[at]) * gains[at] > 0.005;
            measured += std::isfinite(value) && hasBeam ? 1 : 0;
        }
        return measured < looks / 25;
    });
}

std::vector<int> blankViewsOf(const Scan& scan, const Progress& progress) {
    const VolumeInfo& info = scan.projections.info;
    const std::vector<float> gains = gainsOf(scan);
    std::vector<int> views(scan.geometry.size(), -1);
    const auto look = [&](std::size_t view) {
        if (!scan.geometry[view]) return;
        Array pixels(info.type, {info.voxelCount() / info.size.z});
        readSlice(scan.projections, static_cast<int>(view), pixels.editBytes().span());
        if (isBlank(scan, gains, pixels.bytes(), info.type, info.rescale)) views[view] = static_cast<int>(view);
    };
    forEachInParallel(views.size(), look, progress);
    std::erase(views, -1);
    return views;
}

Volume asProjections(const Volume& volume) {
    VolumeInfo info = volume.info;
    if (info.channels > 1 || isComplex(info.type))
        throw Error("projections have one real value a pixel; pick a channel with calc");
    if (info.timepoints > 1 && info.size.z > 1)
        throw Error("it has both slices and timepoints, so it is not one scan; pick a timepoint with calc");
    if (static_cast<double>(info.size.x) * info.size.y > 1e8)
        throw Error("a projection can have at most 100 million pixels");
    if (info.timepoints == 1) return volume;
    std::swap(info.timepoints, info.size.z);
    return volumeOfSlices(info, [volume](int view, std::span<std::byte> into) {
        const Array picture = volume.source->read({.size = volume.info.size, .field = {0, view}});
        std::ranges::copy(picture.bytes(), into.begin());
    });
}

std::vector<float> pixelsOf(const Volume& projections, int view) {
    const VolumeInfo& info = projections.info;
    const Array stored = projections.source->read({{0, 0, view}, {info.size.x, info.size.y, 1}});
    std::vector<float> pixels(stored.size());
    withElementType(stored.type(), [&]<class T>(T) {
        std::ranges::transform(stored.read<T>(), pixels.begin(),
                               [&](T element) { return static_cast<float>(info.rescale.valueOf(element)); });
    });
    return pixels;
}

std::vector<float> meanViewOf(const Volume& projections) {
    const glm::ivec3 size = projections.info.size;
    std::vector<double> sums(static_cast<std::size_t>(size.x) * size.y), counts(sums.size());
    for (int view = 0; view < size.z; ++view) {
        const std::vector<float> pixels = pixelsOf(projections, view);
        for (std::size_t at = 0; at < pixels.size(); ++at) {
            if (!std::isfinite(pixels[at])) continue; // as in a frame whose file is missing
            sums[at] += pixels[at];
            ++counts[at];
        }
    }
    std::ranges::transform(sums, counts, sums.begin(), std::divides());
    return {sums.begin(), sums.end()};
}

Scan middleBandOf(const Scan& scan, const Orbit& orbit, const Progress& progress) {
    ValueRange rows;
    const glm::dmat4 worldFromOrbit = orbit.worldFromOrbit();
    for (const OrbitView& view : orbit.views)
        for (const glm::dvec2 corner : {glm::dvec2(1, 1), {1, -1}, {-1, 1}, {-1, -1}}) {
            const glm::dvec3 shown =
                view.pixelFromWorld * worldFromOrbit * glm::dvec4(corner * orbit.fieldRadius, 0, 1);
            rows.include(shown.y / shown.z);
        }
    const double margin = 6, last = orbit.detector.y - 1;
    const auto first = static_cast<int>(std::clamp(rows.low - margin, 0.0, last));
    glm::ivec2 origin(0, first),
        size(orbit.detector.x, static_cast<int>(std::clamp(rows.high + margin, 0.0, last)) + 1 - first);
    if (orbit.isTransposed) origin = {origin.y, origin.x}, size = {size.y, size.x};

    const int width = scan.detector().x;
    const VolumeInfo info{.type = ElementType::Float32, .size = {size, scan.projections.info.size.z}};
    Array band(info.type, {info.voxelCount()});
    {
        const HostEdit<float> pixels = band.edit<float>();
        const auto copyView = [&](std::size_t view) {
            const std::vector<float> part =
                partOfPicture(pixelsOf(scan.projections, static_cast<int>(view)), width, origin, size);
            std::ranges::copy(part, pixels.span().subspan(view * part.size()).begin());
        };
        forEachInParallel(info.size.z, copyView, progress);
    }
    return {volumeInMemory(info, std::move(band)), withPixelsShifted(scan.geometry, -origin),
            partOfPicture(scan.flat, width, origin, size), partOfPicture(scan.dark, width, origin, size)};
}

} // namespace voxray
