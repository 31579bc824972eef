#include "render/scene/sweep_layer.hpp"

#include "compute/volume/memory_source.hpp"
#include "render/scene/colour_map.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <mutex>

namespace voxray {
namespace {

Geometry sheetOfUnrolling(const Unrolling& flat) {
    const std::size_t stride = 4;
    const std::uint32_t stripsPerRib = 8;
    Geometry sheet;
    for (std::size_t at = 0; at < flat.curve.size(); at += stride) {
        const auto first = static_cast<std::uint32_t>(sheet.positions.size());
        for (const glm::dvec3& edge : flat.edges) sheet.positions.emplace_back(flat.curve[at] + edge);
        if (first / 2 % stripsPerRib == 0) sheet.segments.emplace_back(first, first + 1);
        if (first == 0) continue;
        sheet.segments.insert(sheet.segments.end(), {{first - 2, first}, {first - 1, first + 1}});
        sheet.triangles.insert(sheet.triangles.end(), {{first - 2, first, first - 1}, {first - 1, first, first + 1}});
    }
    return sheet;
}

/// Scenes compare shapes by their addresses, so equal sweeps must give the same one.
std::shared_ptr<const Geometry> sharedSheetOf(const Sweep& sweep) {
    static std::mutex mutex;
    static std::pair<Sweep, std::shared_ptr<const Geometry>> last;
    const std::scoped_lock lock(mutex);
    if (last.first != sweep) {
        const std::optional<Unrolling> flat = unrollingOf(sweep);
        last = {sweep, flat ? std::make_shared<const Geometry>(sheetOfUnrolling(*flat)) : nullptr};
    }
    return last.second;
}

} // namespace

std::optional<RenderLayer> layerOfSweep(const Sweep& sweep, const VolumeInfo& within) {
    const std::shared_ptr<const Geometry> sheet = sharedSheetOf(sweep);
    if (!sheet) return std::nullopt;
    static const std::shared_ptr<const Field> oneVoxel = [] {
        Array voxel(ElementType::UInt8, {1});
        voxel.edit<std::uint8_t>()[0] = 1;
        return fieldOf(volumeInMemory({.type = ElementType::UInt8, .size = glm::ivec3(1)}, std::move(voxel)));
    }();
    const glm::dvec3 size = within.size;
    return RenderLayer{.field = oneVoxel,
                       .worldFromVoxel = glm::scale(glm::translate(within.worldFromVoxel, (size - 1.0) / 2.0), size),
                       .isVisible = false,
                       .isCut = false,
                       .opacity = 0.45,
                       .geometry = RenderGeometry{
                           .shape = sheet, .radius = within.boundingRadius() / 300, .colour = colourOfHex(sweepHex)}};
}

} // namespace voxray
