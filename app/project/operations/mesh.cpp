#include "app/project/operations/mesh.hpp"

#include "app/project/files/mesh_file.hpp"
#include "app/project/settings/declare.hpp"
#include "app/project/sources/input_files.hpp"
#include "compute/error.hpp"
#include "compute/surfaces/isosurface.hpp"
#include "compute/surfaces/label_surfaces.hpp"
#include "compute/surfaces/simplification.hpp"
#include "compute/surfaces/smoothing.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

void transformMesh(Mesh& mesh, const glm::dmat4& matrix) {
    for (glm::dvec3& vertex : mesh.vertices) vertex = matrix * glm::dvec4(vertex, 1);
    if (glm::determinant(matrix) < 0)
        for (glm::uvec3& triangle : mesh.triangles) std::swap(triangle.y, triangle.z);
}

/// STL knows vertices only by their place, so labels that touch must not share any. Each is moved by its own few
/// thousandths of a voxel, from a low-discrepancy sequence.
void setLabelsApart(LabelSurfaces& surfaces) {
    const glm::dvec3 steps(0.8191725134, 0.6710436067, 0.5497004779);
    for (std::size_t vertex = 0; vertex < surfaces.indexOfVertex.size(); ++vertex) {
        const double rank = static_cast<double>(surfaces.indexOfVertex[vertex]) - surfaces.indexOfVertex.front();
        surfaces.mesh.vertices[vertex] += 0.01 * (glm::fract(0.5 + rank * steps) - 0.5);
    }
}

Mesh smoothLabelsOf(const Layer& layer, const SurfaceInput& input, int timepoint, const MeshOptions& options,
                    const Progress& progress) {
    LabelledVoxels labels{.mask = input.voxels, .within = input.options.within};
    const Field& indices = *layer.field();
    if (!options.joinsLabels)
        labels.indices = {indices.volume,
                          {indices.index.channel, std::min(timepoint, indices.volume.info.timepoints - 1)}};
    LabelSurfaces surfaces = surfacesOfLabels(labels, stage(progress, 0, 0.3));
    smooth(surfaces.mesh, options.smoothingFor(layer), surfaces.voxelsOfVertex, stage(progress, 0.3, 1));
    setLabelsApart(surfaces);
    transformMesh(surfaces.mesh, input.voxels.volume.info.worldFromVoxel);
    return std::move(surfaces.mesh);
}

Mesh smoothIsosurfaceOf(const SurfaceInput& input, int iterations, const Progress& progress) {
    const double marching = iterations > 0 ? 0.3 : 1;
    Mesh mesh = isosurfaceOf(input.voxels.volume, input.voxels.field, input.options, stage(progress, 0, marching));
    if (iterations == 0) return mesh;
    const glm::dmat4& worldFromVoxel = input.voxels.volume.info.worldFromVoxel;
    transformMesh(mesh, glm::inverse(worldFromVoxel));
    smooth(mesh, iterations, {}, stage(progress, marching, 1));
    transformMesh(mesh, worldFromVoxel);
    return mesh;
}

} // namespace

const Settings<MeshOptions>& meshSettings() {
    using Of = Declare<MeshOptions>;
    static const Settings<MeshOptions> all{
        Of::member(PART(smoothing), {.name = "smooth",
                                     .bounds = {0, 1000},
                                     .help = "iterations of smoothing, which keeps the volume",
                                     .otherwise = "40 for labels, and 0 for an isosurface",
                                     .row = {.title = "Smoothing"}}),
        Of::member(PART(simplification), {.name = "simplify",
                                          .valueName = "PERCENT",
                                          .bounds = {0, 99.9},
                                          .help = "remove this share of the triangles, and keep the volume",
                                          .row = {.title = "Simplify by"}}),
        Of::member(PART(joinsLabels), {.name = "join-labels",
                                       .help = "make one surface around all labels, instead of one around each",
                                       .row = {.title = "One surface around all labels"}})};
    return all;
}

HalfSpaces keptBy(std::span<const ClipPlane> planes, const VolumeInfo& placed) {
    HalfSpaces kept;
    for (const ClipPlane& plane : planes)
        kept.push_back(glm::dvec4(-plane.normal, glm::dot(plane.normal, plane.point)) * placed.worldFromVoxel);
    return kept;
}

Mesh meshOf(const Project& project, const Layer& layer, const DeviceSupply& device, const MeshOptions& options,
            const Progress& progress) {
    SurfaceInput input = layer.payload->surface(layer, project.views.timepoint, device, stage(progress, 0, 0.2));
    if (layer.isCut) input.options.within = keptBy(cuttingPlanesOf(project), layer.placed());
    const double made = options.simplification > 0 ? 0.5 : 1;
    Mesh mesh = layer.labels()
                    ? smoothLabelsOf(layer, input, project.views.timepoint, options, stage(progress, 0.2, made))
                    : smoothIsosurfaceOf(input, options.smoothingFor(layer), stage(progress, 0.2, made));
    if (mesh.triangles.empty()) throw Error(input.whyEmpty + ", so there is no surface");
    const double kept = static_cast<double>(mesh.triangles.size()) * (1 - options.simplification / 100);
    simplify(mesh, static_cast<std::size_t>(kept), stage(progress, made, 1));
    return mesh;
}

std::size_t saveMesh(const Project& project, const Layer& layer, const QString& path, const DeviceSupply& device,
                     const MeshOptions& options, const Progress& progress) {
    requireSpared(project, {path});
    const Mesh mesh = meshOf(project, layer, device, options, progress);
    writeMesh(mesh, path, project.world.unit);
    return mesh.triangles.size();
}

} // namespace voxray
