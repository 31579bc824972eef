#include "app/project/slice_planes.hpp"

#include <glm/matrix.hpp>

namespace voxray {
namespace {

int longestAxisOf(glm::dvec3 vector) {
    vector = glm::abs(vector);
    return static_cast<int>(std::max_element(&vector.x, &vector.x + 3) - &vector.x);
}

bool areParallel(glm::dvec3 one, glm::dvec3 other) {
    return glm::length(glm::cross(glm::normalize(one), glm::normalize(other))) < 1e-6;
}

/// Its columns give a point's voxel indices, by their dot products with it.
glm::dmat3 indexGradientsOf(const VolumeInfo& volume) {
    return glm::transpose(glm::inverse(glm::dmat3(volume.worldFromVoxel)));
}

} // namespace

glm::dmat3 acquiredAxesOf(const VolumeInfo& volume) {
    const glm::dvec3 along = glm::normalize(glm::dvec3(volume.worldFromVoxel[0])),
                     normal = glm::normalize(indexGradientsOf(volume)[2]);
    const int across = longestAxisOf(normal);
    glm::dvec3 inPlane = along;
    inPlane[across] = 0;
    const int first = longestAxisOf(inPlane), last = 3 - across - first;
    glm::dmat3 axes;
    axes[across] = normal * std::copysign(1.0, normal[across]);
    axes[first] = along * std::copysign(1.0, along[first]);
    axes[last] = glm::cross(axes[(last + 1) % 3], axes[(last + 2) % 3]);
    const glm::dmat3 world(1);
    return areParallel(axes[0], world[0]) && areParallel(axes[1], world[1]) ? world : axes;
}

glm::dmat3 sliceAxesOf(const Project& project) {
    if (!project.views.slices.areAsAcquired || project.layers.empty()) return glm::dmat3(1);
    return acquiredAxesOf(anchorOf(project).field()->volume.info);
}

glm::dvec3 normalOfSlice(const Project& project, Pane pane) {
    const int axis = pane == Pane::Axial ? 2 : pane == Pane::Coronal ? 1 : 0;
    return rotationOf(project.views.slices.tiltDegrees) * sliceAxesOf(project)[axis];
}

Pane paneAcross(const Project& project, glm::dvec3 direction) {
    return std::ranges::max(std::array{Pane::Axial, Pane::Coronal, Pane::Sagittal}, {},
                            [&](Pane pane) { return std::abs(glm::dot(normalOfSlice(project, pane), direction)); });
}

SliceStack sliceStackOf(const Project& project, Pane pane) {
    const VolumeInfo grid = gridOf(project);
    const glm::dmat3 gradients = indexGradientsOf(grid);
    const glm::dvec3 normal = normalOfSlice(project, pane), inVoxels = normal * gradients;
    // In a sheared grid, a step to the next plane may cross several rows of voxels.
    SliceStack stack;
    int axis = longestAxisOf(inVoxels);
    for (int other = 0; other < 3; ++other) {
        if (!areParallel(gradients[other], normal)) continue;
        axis = other;
        stack.isOfGrid = true;
    }
    stack.step = normal / inVoxels[axis];
    const ValueRange steps = stepsAcross(grid, project.views.slices.crosshair, stack.step);
    stack.count = stack.isOfGrid ? grid.size[axis] : static_cast<int>(std::min(std::round(steps.width()), 1e9)) + 1;
    stack.place = -steps.low;
    return stack;
}

glm::dvec3 onAcquiredSlice(const Project& project, glm::dvec3 point) {
    if (!project.views.slices.areAsAcquired) return point;
    const SliceStack stack = sliceStackOf(project, paneAcross(project, indexGradientsOf(gridOf(project))[2]));
    const double place =
        stack.place + glm::dot(point - project.views.slices.crosshair, stack.step) / glm::dot(stack.step, stack.step);
    const double nearest = std::round(place);
    const bool isThick = stack.isOfGrid && glm::length(stack.step) > 1.5 * gridOf(project).shortestEdge();
    const bool isBetween = nearest >= 0 && nearest < stack.count && std::abs(nearest - place) > 1e-9;
    return isThick && isBetween ? point + stack.step * (nearest - place) : point;
}

std::vector<FaceCrossing> crossingsOfBox(const Project& project, Pane pane, const glm::dmat4& worldFromBox,
                                         glm::dvec3 low, glm::dvec3 high) {
    const glm::dvec3 normal = normalOfSlice(project, pane);
    std::vector<FaceCrossing> crossings;
    for (int face = 0; face < 6; ++face) {
        const auto cornerOf = [&, axis = face / 2](int number) {
            glm::bvec3 isHigh;
            isHigh[axis] = face % 2 == 1;
            isHigh[(axis + 1) % 3] = number == 1 || number == 2;
            isHigh[(axis + 2) % 3] = number == 2 || number == 3;
            return glm::dvec3(worldFromBox * glm::dvec4(glm::mix(low, high, isHigh), 1));
        };
        std::vector<glm::dvec3> points;
        for (int edge = 0; edge < 4; ++edge) {
            const glm::dvec3 from = cornerOf(edge), to = cornerOf(edge + 1);
            const double start = glm::dot(from - project.views.slices.crosshair, normal),
                         end = glm::dot(to - project.views.slices.crosshair, normal);
            if ((start < 0) != (end < 0)) points.push_back(glm::mix(from, to, start / (start - end)));
        }
        if (points.size() == 2) crossings.push_back({face, points[0], points[1]});
    }
    return crossings;
}

QStringList planeTitles(bool hasAnatomy) {
    return hasAnatomy ? QStringList{"Axial", "Coronal", "Sagittal"} : QStringList{"XY", "XZ", "YZ"};
}

QString titleOfSlice(const Project& project, Pane pane) {
    return planeTitles(project.world.hasOrientation)[static_cast<int>(pane) - static_cast<int>(Pane::Axial)];
}

QStringList layoutTitles(bool hasAnatomy) {
    QStringList titles{"3D View"};
    for (const QString& plane : planeTitles(hasAnatomy)) titles.append(plane + " Slice");
    return titles << "All Four Views"
                  << "Curve, 3D and Unrolled"
                  << "Unrolled Surface"
                  << "Mosaic of Slices";
}

} // namespace voxray
