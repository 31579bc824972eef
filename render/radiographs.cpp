#include "render/radiographs.hpp"

#include "compute/array/host_memory.hpp"
#include "compute/error.hpp"
#include "compute/volume/memory_source.hpp"
#include "render/bricks/large_fields.hpp"
#include "render/raycaster/passes.hpp"
#include "render/raycaster/ray_geometry.hpp"

#include <glm/gtc/matrix_access.hpp>

namespace voxray {
namespace {

struct PixelRays {
    kernel::Affine eyeFromPixel;
    kernel::Linear directionFromPixel;
};

/// In the renderer's space, which counts steps from the volume's centre.
PixelRays raysOf(ProjectionMatrix matrix, glm::dvec3 centre, double step) {
    matrix = normalised(matrix, centre);
    const glm::dvec3 shown = matrix * glm::dvec4(centre, 1);
    glm::dmat3 axes(matrix);
    if (!isParallel(matrix)) return {{{}, tripleOf((sourceOf(matrix) - centre) / step)}, linearOf(glm::inverse(axes))};
    const glm::dvec3 direction = glm::normalize(glm::cross(glm::row(axes, 0), glm::row(axes, 1)));
    const glm::dmat3 back = glm::inverse(glm::row(axes, 2, direction)) / step;
    return {{linearOf({back[0], back[1], glm::dvec3(0)}), tripleOf(back * glm::dvec3(-shown.x, -shown.y, 0))},
            {.z = tripleOf(direction)}};
}

} // namespace

Volume radiographsOf(const Device& device, RenderLayer layer, const ScanGeometry& geometry, const Radiography& how,
                     const Progress& progress) {
    requireSound(geometry);
    // As for a maximum's picture, what is no higher than black is skipped, and a normalised value of 1 is white.
    const ValueRange values = atTimepoint(layer.field, how.timepoint)->summary.range;
    const double white = std::max({-values.low, values.high, 1e-30});
    layer.greyRange = how.waterPerMm ? ValueRange{-1000, 0} : ValueRange{0, white};
    const bool isParallelBeam =
        isParallel(**std::ranges::find_if(geometry, [](const auto& matrix) { return matrix.has_value(); }));
    // An eye within the volume may look any way, so nothing is fitted to one view.
    const RenderScene scene{
        .layers = {layer},
        .camera = {.target = layer.placed().centre(), .distance = layer.placed().shortestEdge() / 4},
        .mode = Mode::Maximum,
        .stepInVoxels = how.stepInVoxels,
        .timepoint = how.timepoint};
    DeviceCache cache(device, tracersFor(device, how.tracer));
    if (needsBricks(scene, device, cache.tracers().front())) {
        const auto bytes = static_cast<double>(bytesOnDevice(layer.field->volume.info));
        throw Error("projecting needs the whole volume on the device, in " + describeBytes(bytes) + " of memory",
                    Remedy::MoreMemory, "resample the volume");
    }
    Slot slot = passesOf(scene, cache, stage(progress, 0, 0)).front().slots.front();
    kernel::Parameters& parameters = slot.parameters;
    if (isParallelBeam) parameters.view.nearest = -1e30F;
    const bool keepsNegatives = !how.waterPerMm && values.low < 0;
    if (keepsNegatives) parameters.skipsEmptySpace = 0;

    const double step = RayGeometry(scene).stepInWorld();
    const auto scale = static_cast<float>(step * how.waterPerMm.value_or(white));
    const VolumeInfo info{
        .format = "projections", .type = ElementType::Float32, .size = {how.detector, geometry.size()}};
    const std::size_t pixels = info.voxelCount() / geometry.size();
    Array all(info.type, {info.voxelCount()}), picture(info.type, {pixels});
    const Tracer tracer = slot.field->tracer();
    const KernelName name{"render/radiograph.cl", "radiograph", definesFor({slot.field}, tracer)};
    const Array& distanceMap = slot.classification->distanceMap(device, *slot.field);
    for (std::size_t view = 0; view < geometry.size(); ++view) {
        report(progress, static_cast<double>(view) / static_cast<double>(geometry.size()));
        const HostEdit<float> edit = all.edit<float>();
        const std::span<float> slice = edit.span().subspan(view * pixels, pixels);
        if (!geometry[view]) {
            std::ranges::fill(slice, NAN);
            continue;
        }
        const PixelRays rays = raysOf(*geometry[view], extentOf(scene).centre, step);
        device.inStretches(how.detector.y, 200.0 * parameters.view.halfDepth * how.detector.x, how.detector.y,
                           [&](std::size_t first, std::size_t end) {
                               parameters.region = {.width = how.detector.x,
                                                    .height = how.detector.y,
                                                    .firstRow = static_cast<int>(first),
                                                    .endRow = static_cast<int>(end),
                                                    .endColumn = how.detector.x};
                               device.launch(name, workSizeOf(tracer, {how.detector.x, end - first}),
                                             {parameters, slot.field->samples(), distanceMap, rays.eyeFromPixel,
                                              rays.directionFromPixel,
                                              keepsNegatives ? std::numeric_limits<float>::lowest() : 0.0F, scale,
                                              overwrites(picture)});
                           });
        std::ranges::copy(picture.read<float>(), slice.begin());
    }
    return volumeInMemory(info, std::move(all));
}

} // namespace voxray
