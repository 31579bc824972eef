#include "compute/ct/scan.hpp"

#include "compute/parallel.hpp"
#include "compute/volume/slice_source.hpp"

#include <random>

namespace voxray {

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

bool isBlank(const Scan& scan, std::span<const float> gains, int firstRow, std::span<const std::byte> pixels,
             ElementType type, Rescale rescale) {
    return withElementType(type, [&]<class T>(T) {
        const std::span elements(reinterpret_cast<const T*>(pixels.data()), pixels.size() / sizeof(T));
        const std::size_t looks = 400, first = static_cast<std::size_t>(firstRow) * scan.detector().x;
        std::minstd_rand random;
        std::size_t measured = 0;
        for (std::size_t look = 0; look < looks; ++look) {
            const std::size_t at = random() % elements.size();
            const double value = rescale.valueOf(elements[at]);
            const bool hasBeam = gains.empty() || (value - scan.dark[first + at]) * gains[first + at] > 0.005;
            measured += std::isfinite(value) && hasBeam ? 1 : 0;
        }
        return measured < looks / 25;
    });
}

std::vector<int> blankViewsOf(const Scan& scan, bool atAGlance, const Progress& progress) {
    const VolumeInfo& info = scan.projections.info;
    const std::vector<float> gains = gainsOf(scan);
    const auto areBlank = [&](std::size_t view, Band rows) {
        Array pixels(info.type, {static_cast<std::size_t>(info.size.x) * rows.count});
        readRows(scan.projections, static_cast<int>(view), rows.first, pixels.editBytes().span());
        return isBlank(scan, gains, rows.first, pixels.bytes(), info.type, info.rescale);
    };
    const Band all{0, info.size.y}, middle = bandWithin(all, all.count / 2 - 2, all.count / 2 + 2);
    std::vector<int> views(scan.geometry.size(), -1);
    const auto look = [&](std::size_t view) {
        if (scan.geometry[view] && (!atAGlance || areBlank(view, middle)) && areBlank(view, all))
            views[view] = static_cast<int>(view);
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

std::vector<float> pixelsOf(const Volume& projections, int view, std::optional<Band> rows) {
    const VolumeInfo& info = projections.info;
    const Band band = rows.value_or(Band{0, info.size.y});
    const Array stored = projections.source->read({{0, band.first, view}, {info.size.x, band.count, 1}});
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

Volume withRowsInMemory(const Volume& projections, Band rows, const Progress& progress) {
    const VolumeInfo& info = projections.info;
    const std::size_t rowBytes = sizeInBytes(info.type) * info.size.x, each = rowBytes * rows.count;
    const auto held = std::make_shared<Array>(ElementType::UInt8, Shape{each, static_cast<std::size_t>(info.size.z)});
    {
        const HostEdit<std::byte> bytes = held->editBytes();
        const auto read = [&](std::size_t view) {
            readRows(projections, static_cast<int>(view), rows.first, bytes.span().subspan(view * each, each));
        };
        forEachInParallel(info.size.z, read, progress);
    }
    return volumeOfRows(info, [=](int view, int firstRow, std::span<std::byte> into) {
        const std::size_t start = (firstRow - rows.first) * rowBytes;
        if (firstRow < rows.first || start + into.size() > each) return readRows(projections, view, firstRow, into);
        std::ranges::copy(held->bytes().subspan(view * each + start, into.size()), into.begin());
    });
}

} // namespace voxray
