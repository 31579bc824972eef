#include "compute/filters/hiding.hpp"

#include "compute/filters/connected_components.hpp"
#include "compute/filters/lasso_stencil.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/memory_source.hpp"
#include "compute/volume/nearest_element.hpp"

#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>

namespace voxray {
namespace {

template <class To, class From> Array filledWhereHidden(const Array& stored, const Array& hidden, double fill) {
    Array filled(elementTypeOf<To>(), stored.shape());
    const To element = nearestElement<To>(fill);
    std::ranges::transform(
        stored.read<From>(), hidden.read<std::uint8_t>(), filled.edit<To>().begin(),
        [=](From voxel, std::uint8_t isHidden) { return isHidden ? element : static_cast<To>(voxel); });
    return filled;
}

/// The narrowest floating type that loses nothing of an integer one, or else a double.
template <class T> using RealFor = std::conditional_t<isWide(elementTypeOf<T>()), double, float>;

} // namespace

HidingMask emptyMask(glm::ivec3 size) {
    const auto zeros = [](const VoxelBox& box) { return Array(ElementType::UInt8, shapeOf(box)); };
    return std::make_shared<const EditedSource>(VolumeField{computedVolume({.size = size}, zeros)});
}

HidingMask afterLasso(const HidingMask& hidden, const Lasso& lasso, const Progress& progress) {
    const LassoStencil stencil(lasso);
    std::vector<VoxelBox> reached = hidden->tiles();
    std::erase_if(reached, [&](const VoxelBox& tile) { return stencil.holdsAllOrNone(tile) == !lasso.hidesInside; });
    const auto hide = [&](const VoxelBox& tile) {
        Array mask = hidden->copyOf(tile);
        const HostEdit<std::uint8_t> marks = mask.edit<std::uint8_t>();
        if (stencil.holdsAllOrNone(tile).has_value()) {
            std::ranges::fill(marks, 1);
            return mask;
        }
        auto mark = marks.begin();
        for (int z = 0; z < tile.size.z; ++z)
            for (int y = 0; y < tile.size.y; ++y)
                for (int x = 0; x < tile.size.x; ++x, ++mark)
                    if (*mark == 0 && stencil.holds(tile.origin + glm::ivec3(x, y, z)) == lasso.hidesInside) *mark = 1;
        return mask;
    };
    return hidden->edited(reached, hide, progress);
}

HidingMask afterZone(const HidingMask& hidden, const Zone& zone, const Progress& progress) {
    const glm::dmat3& map = zone.radiiFromVoxels;
    const glm::dmat3 rows = glm::transpose(glm::inverse(map));
    const glm::dvec3 reach(glm::length(rows[0]), glm::length(rows[1]), glm::length(rows[2]));
    std::vector<glm::dvec3> centres = *zone.centres;
    const auto depthOf = [](glm::dvec3 centre) { return centre.z; };
    std::ranges::sort(centres, {}, depthOf);
    const auto hide = [&](const VoxelBox& tile) {
        std::vector<std::uint8_t> isFar(voxelsIn(tile), 1);
        const glm::dvec3 first = tile.origin, last = tile.origin + tile.size - 1;
        for (auto centre = std::ranges::lower_bound(centres, first.z - reach.z, {}, depthOf);
             centre != centres.end() && centre->z <= last.z + reach.z; ++centre) {
            const glm::dvec3 low = glm::max(glm::ceil(*centre - reach), first), high = glm::min(*centre + reach, last);
            if (glm::any(glm::greaterThan(low, high))) continue;
            for (glm::ivec3 row = low; row.z <= high.z; ++row.z)
                for (row.y = static_cast<int>(low.y); row.y <= high.y; ++row.y) {
                    // The row's chord through the ball.
                    const glm::dvec3 aside = map * (glm::dvec3(first.x, row.y, row.z) - *centre);
                    const double square = glm::dot(map[0], map[0]), middle = -glm::dot(aside, map[0]) / square,
                                 half = std::sqrt(middle * middle + (1 - glm::dot(aside, aside)) / square);
                    const double from = std::max(std::ceil(middle - half), 0.0),
                                 to = std::min(std::floor(middle + half), last.x - first.x);
                    if (from <= to)
                        std::fill_n(
                            &isFar[indexIn(tile.size, glm::ivec3(from, row.y - tile.origin.y, row.z - tile.origin.z))],
                            static_cast<int>(to - from) + 1, 0);
                }
        }
        Array mask = hidden->copyOf(tile);
        const HostEdit<std::uint8_t> marks = mask.edit<std::uint8_t>();
        std::ranges::transform(marks, isFar, marks.begin(), std::bit_or<std::uint8_t>());
        return mask;
    };
    return hidden->edited(hidden->tiles(), hide, progress);
}

HidingMask afterComponentFilter(Workspace& workspace, const HidingMask& hidden, const DeviceVolume& volume,
                                const ComponentFilter& filter, bool hidesRim) {
    const VoxelBox whole{.size = volume.info.size};
    Array mask = hidden->copyOf(whole);
    const DeviceVolume foreground = foregroundOf(workspace, volume, filter.foreground, mask);
    const DeviceVolume components = describeComponents(
        workspace, foreground, filter.leastVoxels == 0 ? ComponentProperty::IsLargest : ComponentProperty::Size);
    const auto least = static_cast<std::uint32_t>(std::clamp(std::ceil(filter.leastVoxels), 1.0, 4294967295.0));
    workspace.launchRows(
        workspace.kernelReading(volume.info.type, "cleanup.cl", "hideComponents"), volume.info.size, 1, 200,
        {updates(mask), *components.fields.front(), *foreground.fields.front(), least, hidesRim ? 1 : 0});
    const Volume after = volumeInMemory({.size = whole.size}, mask.view(0, mask.shape()));
    return hidden->edited({&whole, 1}, [&](const VoxelBox& tile) { return after.source->read(tile); });
}

DeviceVolume foregroundOf(Workspace& workspace, const DeviceVolume& volume, std::span<const ValueRange> values,
                          const Array& hidden) {
    const Rescale& rescale = volume.info.rescale;
    std::vector<double> bounds;
    for (const ValueRange& range : values)
        bounds.insert(bounds.end(), {rescale.storedOf(range.low), rescale.storedOf(range.high)});
    if (rescale.slope < 0) std::ranges::reverse(bounds);
    if (bounds.empty()) bounds = {1, 0};
    const Array ranges = workspace.table(bounds);
    return workspace.volumeOf(holding(volume.info, ElementType::UInt8), [&](FieldIndex field, Array& output) {
        workspace.launchRows(
            workspace.kernelReading(volume.info.type, "cleanup.cl", "findForeground"), volume.info.size, 1, 200,
            {*volume.field(field), overwrites(output), hidden, ranges, static_cast<int>(bounds.size() / 2)});
    });
}

Volume withHidden(const VolumeField& field, const HidingMask& hidden, double fill) {
    VolumeInfo info = holding(field.volume.info, field.volume.info.type, field.volume.info.rescale);
    info.channels = info.timepoints = 1;
    info.isColour = false;
    const double stored = info.rescale.storedOf(fill);
    const auto filled = withElementType(info.type, [&]<class T>(T) {
        if constexpr (std::is_integral_v<T>) {
            if (!isInRangeOf<T>(stored)) {
                info.type = elementTypeOf<RealFor<T>>();
                return &filledWhereHidden<RealFor<T>, T>;
            }
        }
        return &filledWhereHidden<T, T>;
    });
    return computedVolume(info, [=](const VoxelBox& box) {
        return filled(field.volume.source->read({box.origin, box.size, field.field}), hidden->read(box), stored);
    });
}

} // namespace voxray
