#include "app/project/operations/mesh.hpp"

#include "app/project/files/mesh_file.hpp"
#include "app/project/sources/input_files.hpp"
#include "compute/error.hpp"
#include "compute/surfaces/isosurface.hpp"

namespace voxray {

HalfSpaces keptBy(std::span<const ClipPlane> planes, const VolumeInfo& placed) {
    HalfSpaces kept;
    for (const ClipPlane& plane : planes)
        kept.push_back(glm::dvec4(-plane.normal, glm::dot(plane.normal, plane.point)) * placed.worldFromVoxel);
    return kept;
}

Mesh meshOf(const Project& project, const Layer& layer, const DeviceSupply& device, const Progress& progress) {
    SurfaceInput input = layer.payload->surface(layer, project.views.timepoint, device, stage(progress, 0, 0.2));
    if (layer.isCut) input.options.within = keptBy(cuttingPlanesOf(project), layer.placed());
    Mesh mesh = isosurfaceOf(input.voxels.volume, input.voxels.field, input.options, stage(progress, 0.2, 1));
    if (mesh.triangles.empty()) throw Error(input.whyEmpty + ", so there is no surface");
    return mesh;
}

std::size_t saveMesh(const Project& project, const Layer& layer, const QString& path, const DeviceSupply& device,
                     const Progress& progress) {
    requireSpared(project, {path});
    const Mesh mesh = meshOf(project, layer, device, progress);
    writeMesh(mesh, path, project.world.unit);
    return mesh.triangles.size();
}

} // namespace voxray
