#include "app/project/compiling/scene_programs.hpp"

#include "compute/volume/memory_source.hpp"
#include "render/renderer.hpp"

#include <map>

namespace voxray {
namespace {

/// In the same place and with the same spacing, and of another size for each size seen so far. So layers share a grid
/// exactly if they did.
Volume blankCornerOf(VolumeInfo info, std::vector<glm::ivec3>& sizes) {
    if (std::ranges::count(sizes, info.size) == 0) sizes.push_back(info.size);
    const auto rank = static_cast<int>(std::ranges::find(sizes, info.size) - sizes.begin());
    info.size = {4 + rank, std::min(info.size.y, 4), std::min(info.size.z, 4)};
    info.timepoints = 1;
    Array voxels(info.type, {info.voxelCount() * info.channels});
    return volumeInMemory(std::move(info), std::move(voxels));
}

} // namespace

SceneKind sceneKindOf(const RenderScene& scene) {
    SceneKind kind{static_cast<int>(scene.mode), scene.isShaded,           scene.lighting.castsShadows,
                   scene.lighting.occludesSky,   scene.cinematic.denoises, scene.unrolled.has_value()};
    for (const RenderLayer& layer : scene.layers) {
        const RenderLayer& first = scene.layers.front();
        const VolumeInfo& info = layer.field->volume.info;
        const bool sharesGrid =
            info.size == first.field->volume.info.size && layer.worldFromVoxel == first.worldFromVoxel;
        kind.insert(kind.end(),
                    {layer.isVisible, static_cast<int>(info.type), info.size.z == 1, layer.field->summary.hasGaps,
                     layer.labels != nullptr, layer.isScalar(), layer.gradientOpacity.empty(), sharesGrid});
    }
    return kind;
}

RenderScene standInFor(RenderScene scene) {
    std::map<std::shared_ptr<const VoxelSource>, Volume> volumes;
    std::vector<glm::ivec3> sizes;
    const auto replace = [&](std::shared_ptr<const Field>& field) {
        if (!field) return;
        Volume& volume = volumes[field->volume.source];
        if (!volume.source) volume = blankCornerOf(field->volume.info, sizes);
        Field blank = *fieldOf(volume, {.channel = field->index.channel});
        blank.summary.hasGaps = field->summary.hasGaps;
        field = std::make_shared<const Field>(std::move(blank));
    };
    for (RenderLayer& layer : scene.layers) {
        replace(layer.field);
        std::ranges::for_each(layer.colours, replace);
    }
    // A dry run has no paths to estimate these from.
    scene.cinematic.samples = 1;
    scene.cinematic.apertureDegrees = 0;
    return scene;
}

std::vector<ProgramSource> programsLackedFor(const RenderScene& standIn, const Device& device,
                                             const RenderOptions& options, int antialias) {
    Renderer renderer(device, options);
    return device.programsLackedBy([&] { renderer.picture(standIn, glm::ivec2(4), {}, antialias); });
}

} // namespace voxray
