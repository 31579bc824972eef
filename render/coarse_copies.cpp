#include "render/coarse_copies.hpp"

#include "compute/pyramid/pyramid.hpp"
#include "compute/volume/boxes.hpp"
#include "compute/volume/computed_source.hpp"
#include "compute/volume/memory_source.hpp"
#include "compute/volume/resident_source.hpp"

namespace voxray {
namespace {

/// A field that is not one run of memory is copied whenever it is read.
bool isSlowToRead(const Field& field) {
    const std::size_t mostBytes = std::size_t{1} << 29;
    return field.pyramid || field.origin || field.volume.info.fieldBytes() > mostBytes ||
           withResidence(field.volume, [](const Device&) {});
}

glm::ivec3 coarseSizeOf(glm::ivec3 size) {
    const std::size_t mostVoxels = 1 << 23;
    while (voxelsIn({.size = size}) > mostVoxels) {
        int& longest = size.z >= std::max(size.x, size.y) ? size.z : size.y >= size.x ? size.y : size.x;
        longest -= longest / 8;
    }
    return size;
}

/// Each voxel is the one nearest to its centre, so most slices are never read. Its world is the original's voxels.
Volume decimated(const VolumeField& field, const Progress& progress) {
    const VolumeInfo& info = field.volume.info;
    const glm::ivec3 size = coarseSizeOf(info.size);
    const glm::dvec3 shrink = glm::dvec3(info.size) / glm::dvec3(size);
    const auto nearest = [&](int axis, int index) { return static_cast<int>((index + 0.5) * shrink[axis]); };
    Array voxels(info.type, shapeOf({.size = size}));
    withElementType(info.type, [&]<class T>(T) {
        const HostEdit<T> copy = voxels.edit<T>();
        auto next = copy.begin();
        for (int z = 0; z < size.z; ++z) {
            report(progress, static_cast<double>(z) / size.z);
            const Array slice =
                field.volume.source->read({{0, 0, nearest(2, z)}, {info.size.x, info.size.y, 1}, field.field});
            const std::span<const T> stored = slice.read<T>();
            for (int y = 0; y < size.y; ++y)
                for (int x = 0; x < size.x; ++x)
                    *next++ = stored[indexIn(info.size, {nearest(0, x), nearest(1, y), 0})];
        }
    });
    return volumeInMemory(
        {.type = info.type, .size = size, .rescale = info.rescale, .worldFromVoxel = finestFromShrunk(shrink)},
        std::move(voxels));
}

std::shared_ptr<const Field> coarseCopyOf(const std::shared_ptr<const Field>& field, int timepoint,
                                          const Progress& progress) {
    if (!field->pyramid)
        return std::make_shared<const Field>(
            Field{.volume = decimated({field->volume, {field->index.channel, timepoint}}, progress),
                  .summary = field->summary});
    const Volume overview = atTimepoint(field, timepoint, progress)->pyramid->levels.back();
    Volume copy = decimated({volumeInMemory(overview.info, overview.source->read({.size = overview.info.size}))}, {});
    copy.info.worldFromVoxel = overview.info.worldFromVoxel * copy.info.worldFromVoxel;
    return std::make_shared<const Field>(Field{.volume = copy, .summary = field->summary});
}

} // namespace

RenderScene CoarseCopies::substitutedIn(RenderScene scene, const Progress& progress) {
    decltype(copies_) used;
    const auto substitute = [&](std::shared_ptr<const Field>& field) {
        if (!field) return;
        const std::pair key(field, std::min(scene.timepoint, field->volume.info.timepoints - 1));
        std::shared_ptr<const Field>& copy = copies_[key];
        if (!copy) copy = coarseCopyOf(field, key.second, progress);
        field = used[key] = copy;
    };
    for (RenderLayer& layer : scene.layers) {
        if (!layer.isVisible || !isSlowToRead(*layer.field)) continue;
        substitute(layer.field);
        std::ranges::for_each(layer.colours, substitute);
        layer.worldFromVoxel *= layer.field->volume.info.worldFromVoxel;
    }
    copies_ = std::move(used);
    return scene;
}

} // namespace voxray
