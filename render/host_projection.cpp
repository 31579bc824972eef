#include "render/host_projection.hpp"

#include "compute/volume/memory_source.hpp"

#include <glm/matrix.hpp>

#include <limits>

namespace voxray {
namespace {

constexpr double unbounded = std::numeric_limits<double>::infinity();

/// The points `origin + t * direction`, for t from `enter` to `leave`.
struct RaySegment {
    glm::dvec3 origin, direction;
    double enter = -unbounded, leave = unbounded;

    void clip(const ClipPlane& plane) {
        const double height = glm::dot(origin - plane.point, plane.normal), climb = glm::dot(direction, plane.normal);
        if (climb > 0) leave = std::min(leave, -height / climb);
        if (climb < 0) enter = std::max(enter, -height / climb);
        if (climb == 0 && height > 0) leave = -unbounded;
    }
};

std::vector<RaySegment> pixelRaysOf(const Camera& camera, glm::ivec2 size) {
    const glm::dmat4 worldFromView = camera.worldFromView();
    const glm::dvec3 eye = worldFromView[3], ahead = -worldFromView[2];
    const double halfPixel = camera.halfHeightAtTarget() / size.y;
    std::vector<RaySegment> rays;
    for (int y = 0; y < size.y; ++y)
        for (int x = 0; x < size.x; ++x) {
            const glm::dvec3 place(2 * x + 1 - size.x, size.y - 2 * y - 1, 0);
            const glm::dvec3 point = camera.target + glm::dmat3(worldFromView) * place * halfPixel;
            rays.push_back(camera.isOrthographic ? RaySegment{point, ahead} : RaySegment{eye, point - eye, 0});
        }
    return rays;
}

/// What is left of the rays within a layer, in its voxels' coordinates.
std::vector<RaySegment> raysWithin(const RenderLayer& layer, std::vector<RaySegment> rays,
                                   std::span<const ClipPlane> planes) {
    const glm::dmat4 voxelFromWorld = glm::inverse(layer.worldFromVoxel);
    const glm::dvec3 first(-0.5), last = glm::dvec3(layer.field->volume.info.size) - 0.5;
    for (RaySegment& ray : rays) {
        for (const ClipPlane& plane : planes)
            if (layer.isCut) ray.clip(plane);
        ray.origin = voxelFromWorld * glm::dvec4(ray.origin, 1);
        ray.direction = voxelFromWorld * glm::dvec4(ray.direction, 0);
        for (int axis = 0; axis < 3; ++axis) {
            ray.clip({first, -glm::dmat3(1)[axis]});
            ray.clip({last, glm::dmat3(1)[axis]});
        }
    }
    return rays;
}

/// For each ray, what `gather(so far, value)` makes of its finite values, from the front. It starts from -infinity.
template <class Gather>
std::vector<double> gatherAlong(std::span<const RaySegment> rays, const Field& field, int timepoint, Gather gather) {
    const VolumeInfo& info = field.volume.info;
    const Array stored = field.volume.source->read(
        {.size = info.size, .field = {field.index.channel, std::min(timepoint, info.timepoints - 1)}});
    const VoxelStrides strides = planarStrides(info);
    const double mostSamples = 96;
    std::vector<double> gathered(rays.size(), -unbounded);
    withElementType(stored.type(), [&]<class T>(T) {
        const std::span<const T> voxels = stored.read<T>();
        for (std::size_t pixel = 0; pixel < rays.size(); ++pixel) {
            const auto& [origin, direction, enter, leave] = rays[pixel];
            const double lengthInVoxels = (leave - enter) * glm::length(direction);
            if (!(lengthInVoxels > 0 && lengthInVoxels < unbounded)) continue;
            const int samples = static_cast<int>(std::min(std::ceil(lengthInVoxels), mostSamples));
            const glm::dvec3 step = direction * ((leave - enter) / samples), start = origin + direction * enter;
            for (int sample = 0; sample < samples; ++sample) {
                const glm::ivec3 nearest(start + step * (sample + 0.5) + 0.5);
                const double value =
                    info.rescale.valueOf(voxels[strides.offsetOf(glm::clamp(nearest, glm::ivec3(0), info.size - 1))]);
                if (std::isfinite(value)) gathered[pixel] = gather(gathered[pixel], value);
            }
        }
    });
    return gathered;
}

void addMaxima(const RenderLayer& layer, std::span<const RaySegment> rays, int timepoint,
               std::span<glm::dvec4> pixels) {
    for (int channel = 0; channel < (layer.isScalar() ? 1 : 3); ++channel) {
        const std::vector<double> maxima =
            gatherAlong(rays, layer.isScalar() ? *layer.field : *layer.colours[channel], timepoint,
                        [&](double highest, double value) {
                            const bool isBySize = layer.isSigned && highest > -unbounded;
                            return (isBySize ? std::abs(value) > std::abs(highest) : value > highest) ? value : highest;
                        });
        const glm::dvec3 primary = layer.isScalar() ? glm::dvec3(1) : glm::dmat3(1)[channel];
        for (std::size_t pixel = 0; pixel < pixels.size(); ++pixel) {
            const double value = maxima[pixel];
            if (value == -unbounded || (layer.hidden && value > layer.hidden->low && value < layer.hidden->high))
                continue;
            const glm::dvec4 colour(layer.colourAt(value) * primary, 1), old = glm::min(pixels[pixel], 1.0);
            pixels[pixel] = layer.isAdditive ? old + colour * layer.opacity : glm::mix(old, colour, layer.opacity);
        }
    }
}

void coverWithLabels(const RenderLayer& layer, std::span<const RaySegment> rays, int timepoint,
                     std::span<glm::dvec4> pixels) {
    if (layer.isOutlined) return; // at this size, they would be all outline
    const std::vector<Label>& labels = *layer.labels;
    const std::vector<double> firsts = gatherAlong(rays, *layer.field, timepoint, [&](double first, double index) {
        if (first >= 0 || index < 0 || index >= static_cast<double>(labels.size())) return first;
        const Label& label = labels[static_cast<std::size_t>(index)];
        return label.isVisible && !label.isBackground ? index : first;
    });
    for (std::size_t pixel = 0; pixel < pixels.size(); ++pixel)
        if (firsts[pixel] >= 0)
            pixels[pixel] = glm::mix(glm::min(pixels[pixel], 1.0),
                                     glm::dvec4(labels[static_cast<std::size_t>(firsts[pixel])].colour, 1), 0.55);
}

} // namespace

std::optional<Array> projectOnHost(const RenderScene& scene, glm::ivec2 size) {
    std::vector<RenderLayer> layers = scene.layers;
    std::erase_if(layers, [](const RenderLayer& layer) { return !layer.isVisible; });
    if (scene.unrolled) return std::nullopt;
    std::stable_partition(layers.begin(), layers.end(), [](const RenderLayer& layer) { return layer.isAdditive; });

    const std::vector<RaySegment> rays = pixelRaysOf(scene.camera, size);
    std::vector<glm::dvec4> pixels(rays.size(), glm::dvec4(0));
    for (const RenderLayer& layer : layers)
        (layer.labels ? coverWithLabels : addMaxima)(layer, raysWithin(layer, rays, scene.planes), scene.timepoint,
                                                     pixels);

    std::vector<std::uint8_t> bytes;
    for (const glm::dvec4& pixel : pixels) {
        const glm::dvec4 colour(glm::dvec3(pixel) + std::max(1 - pixel.a, 0.0) * glm::dvec3(scene.background), 1);
        for (int part = 0; part < 4; ++part)
            bytes.push_back(static_cast<std::uint8_t>(std::lround(255 * std::clamp(colour[part], 0.0, 1.0))));
    }
    return Array::copyOf(std::span<const std::uint8_t>(bytes),
                         {4, static_cast<std::size_t>(size.x), static_cast<std::size_t>(size.y)});
}

} // namespace voxray
