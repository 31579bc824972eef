#include "app/project/compiling/scene_programs.hpp"

#include "app/project/view_renderer.hpp"
#include "compute/pyramid/pyramid.hpp"
#include "compute/volume/memory_source.hpp"
#include "render/bricks/large_fields.hpp"
#include "render/progressive_renderer.hpp"

#include <bit>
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

/// Which kernels its steps take, and whether the field may get gaps.
int kindOfHiding(const Hiding& hiding) {
    int kind = hiding.fill ? 0 : 1;
    for (const Cleanup& step : hiding.cleaning.steps)
        if (const auto* filter = std::get_if<ComponentFilter>(&step)) kind |= filter->leastVoxels == 0 ? 2 : 4;
    return kind;
}

} // namespace

SceneKind sceneKindOf(const ViewScene& scene) {
    const RenderScene& drawn = scene.uncleaned;
    SceneKind kind{static_cast<int>(drawn.mode), drawn.isShaded,
                   drawn.lighting.castsShadows,  drawn.lighting.occludesSky,
                   drawn.cinematic.denoises,     drawn.unrolled.has_value(),
                   drawn.hasSilhouettes,         drawn.showsGeometry() ? 1 + drawn.isSlice : 0};
    for (const RenderLayer& layer : drawn.layers) {
        const RenderLayer& first = drawn.layers.front();
        const VolumeInfo& info = layer.field->volume.info;
        const bool sharesGrid =
            info.size == first.field->volume.info.size && layer.worldFromVoxel == first.worldFromVoxel;
        kind.insert(kind.end(),
                    {layer.isVisible, static_cast<int>(info.type), info.size.z == 1, layer.field->summary.hasGaps,
                     layer.labels != nullptr, layer.isScalar(), layer.gradientOpacity.empty(), sharesGrid,
                     layer.field->pyramid != nullptr, static_cast<int>(std::bit_width(info.fieldBytes() >> 26))});
        kind.insert(kind.end(),
                    {layer.isSigned, layer.hidden.has_value(), layer.colouredBy.has_value(), layer.showsThrough,
                     layer.opacity < 1 || layer.isOutlined, layer.isAdditive, layer.isNearest});
    }
    for (const std::vector<Hiding>& hidings : scene.hidings)
        kind.push_back(hidings.empty() ? -1 : kindOfHiding(hidings.front()));
    return kind;
}

ViewScene standInFor(ViewScene scene, const Device& device) {
    const Tracer tracer = tracersOf(device).front();
    const bool isInBricks = needsBricks(scene.uncleaned, device, tracer == Tracer::Image ? Tracer::Buffer : tracer);
    std::map<std::shared_ptr<const VoxelSource>, Volume> volumes;
    std::map<std::shared_ptr<const Field>, std::shared_ptr<const Field>> fields;
    std::vector<glm::ivec3> sizes;
    const auto blankFor = [&](const Field& field) {
        Volume& volume = volumes[field.volume.source];
        if (!volume.source) volume = blankCornerOf(field.volume.info, sizes);
        Field blank = *fieldOf(volume, {.channel = field.index.channel});
        blank.summary.hasGaps = field.summary.hasGaps;
        if (isInBricks)
            blank.pyramid = std::make_shared<const Pyramid>(Pyramid{{asLevel(volume, blank.index, glm::dmat4(1))}});
        return std::make_shared<const Field>(std::move(blank));
    };
    const auto replace = [&](std::shared_ptr<const Field>& field) {
        if (!field) return;
        std::shared_ptr<const Field>& blank = fields[field];
        if (!blank) blank = blankFor(*field);
        field = blank;
    };
    for (RenderLayer& layer : scene.uncleaned.layers) {
        replace(layer.field);
        std::ranges::for_each(layer.colours, replace);
        if (!layer.geometry) continue;
        layer.geometry = {std::make_shared<const Geometry>(Geometry{.positions = {glm::vec3(0)}, .balls = {0}}),
                          glm::dmat4(1), layer.geometry->isShown};
        layer.colouredBy.reset();
    }
    for (std::vector<Hiding>& hidings : scene.hidings)
        for (Hiding& hiding : hidings) {
            replace(hiding.field);
            replace(hiding.cleaning.guide);
        }
    // A dry run has no paths to estimate these from.
    scene.uncleaned.cinematic.samples = 1;
    scene.uncleaned.cinematic.apertureDegrees = 0;
    return scene;
}

std::vector<ProgramSource> programsLackedForPicture(const ViewScene& standIn, const Device& device,
                                                    const RenderOptions& options, int antialias) {
    ViewRenderer renderer(device, options);
    return device.programsLackedBy([&] { renderer.picture(renderer.cleaned(standIn), glm::ivec2(4), {}, antialias); });
}

std::vector<ProgramSource> programsLackedForView(const ViewScene& standIn, const Device& device,
                                                 const RenderOptions& options) {
    ViewRenderer renderer(device, options);
    return device.programsLackedBy([&] {
        const RenderScene scene = renderer.cleaned(standIn);
        const glm::ivec2 size(4);
        if (renderer.overviewOf(scene) > 0) ProgressiveRenderer().draft(renderer, scene, size, size);
        renderer.picture(scene, size);
    });
}

} // namespace voxray
