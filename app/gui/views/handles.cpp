#include "app/gui/views/handles.hpp"

#include "app/figure/overlays.hpp"
#include "app/figure/slice_overlays.hpp"
#include "app/project/slice_planes.hpp"

#include <QCoreApplication>

namespace voxray {
namespace {

double armOf(const Project& project) {
    return extentOf(project).radius * 0.35;
}

/// How many times `axis` the pointer has gone. An axis that points at the eye follows the pointer's way down.
double travelAlong(const PaneFrame& frame, glm::dvec3 point, glm::dvec3 axis, QPointF moved) {
    const double halfHeight = frame.camera.halfHeightAtTarget(), probe = 0.01 * halfHeight / glm::length(axis);
    const double pixelsFaceOn = glm::length(axis) / halfHeight * frame.rect.height() / 2;
    const QPointF shown =
        (frame.pointOf(point + axis * probe).value_or(QPointF()) - frame.pointOf(point).value_or(QPointF())) / probe;
    const double squared = QPointF::dotProduct(shown, shown);
    if (squared > 0.04 * pixelsFaceOn * pixelsFaceOn) return QPointF::dotProduct(moved, shown) / squared;
    return std::copysign(1.0, glm::dot(axis, glm::dvec3(frame.camera.worldFromView()[2]))) * moved.y() / pixelsFaceOn;
}

Handle cropHandleOf(const Project& project, const PaneFrame& frame, int axis, bool isUpper) {
    const glm::dmat4 worldFromFractions = worldFromCropFractions(project);
    glm::dvec3 fractions = (project.cuts.cropFrom + project.cuts.cropTo) / 2.0;
    fractions[axis] = (isUpper ? project.cuts.cropTo : project.cuts.cropFrom)[axis];
    const glm::dvec3 point = worldFromFractions * glm::dvec4(fractions, 1);
    return {QCoreApplication::translate("Handles", "Crop"), point, [=](Project& edited, QPointF moved) {
                const double place = fractions[axis] + travelAlong(frame, point, worldFromFractions[axis], moved),
                             thinnest = 0.002;
                double &from = edited.cuts.cropFrom[axis], &to = edited.cuts.cropTo[axis];
                (isUpper ? to : from) =
                    std::clamp(isUpper ? std::max(place, from + thinnest) : std::min(place, to - thinnest), 0.0, 1.0);
            }};
}

std::vector<Handle> cropHandlesOnSlice(const Project& project, Pane slice, const PaneFrame& frame) {
    std::vector<Handle> handles;
    for (const auto& [face, from, to] :
         crossingsOfBox(project, slice, worldFromCropFractions(project), project.cuts.cropFrom, project.cuts.cropTo))
        handles.emplace_back(cropHandleOf(project, frame, face / 2, face % 2 == 1)).point = (from + to) / 2.0;
    return handles;
}

} // namespace

glm::dvec3 inViewPlane(const PaneFrame& frame, QPointF moved) {
    return pointInTargetPlane(frame.camera, frame.placeAt(frame.rect.center() + moved)) - frame.camera.target;
}

std::vector<Handle> cutHandlesOf(const Project& project, Pane pane, const PaneFrame& frame) {
    if (pane != Pane::Volume) return isSlice(pane) ? cropHandlesOnSlice(project, pane, frame) : std::vector<Handle>();
    std::vector<Handle> handles;
    const double arm = armOf(project);
    for (std::size_t index = 0; index < project.cuts.planes.size(); ++index) {
        const glm::dvec3 point = project.cuts.planes[index].point,
                         normal = glm::normalize(project.cuts.planes[index].normal);
        handles.push_back(
            {QCoreApplication::translate("Handles", "Move Plane"), point, [=](Project& edited, QPointF moved) {
                 edited.cuts.planes[index].point = point + normal * travelAlong(frame, point, normal, moved);
             }});
        handles.push_back({QCoreApplication::translate("Handles", "Turn Plane"), point + normal * arm,
                           [=](Project& edited, QPointF moved) {
                               const glm::dvec3 tip = normal + inViewPlane(frame, moved) / arm;
                               if (glm::length(tip) > 1e-6) edited.cuts.planes[index].normal = glm::normalize(tip);
                           }});
    }
    for (int face = 0; face < 6; ++face) handles.push_back(cropHandleOf(project, frame, face / 2, face % 2 == 1));
    return handles;
}

void paintCuts(const Canvas& canvas, const Project& project, Pane pane) {
    const QColor boxColour(0x7fb8e6), planeColour(0xff9f43);
    const std::vector<Handle> handles = cutHandlesOf(project, pane, canvas.frame);
    if (pane != Pane::Volume) {
        if (isSlice(pane)) paintCropBox(canvas, project, pane);
        for (const Handle& handle : handles)
            if (const std::optional<QPointF> shown = canvas.frame.pointOf(handle.point))
                canvas.dot(*shown, boxColour, 5);
        return;
    }
    const glm::dmat4 worldFromFractions = worldFromCropFractions(project);
    const auto cornerOf = [&](int bits) {
        return glm::dvec3(worldFromFractions * glm::dvec4(glm::mix(project.cuts.cropFrom, project.cuts.cropTo,
                                                                   glm::bvec3(bits & 1, bits & 2, bits & 4)),
                                                          1));
    };
    for (int corner = 0; corner < 8; ++corner)
        for (const int bit : {1, 2, 4})
            if ((corner & bit) == 0) canvas.line(cornerOf(corner), cornerOf(corner | bit), boxColour, 0.8);

    const double arm = armOf(project);
    for (const ClipPlane& plane : project.cuts.planes) {
        const glm::dvec3 normal = glm::normalize(plane.normal);
        const glm::dvec3 across =
            glm::normalize(glm::cross(normal, std::abs(normal.z) < 0.9 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0))) *
            1.3 * arm;
        const glm::dvec3 up = glm::cross(normal, across);
        const std::array corners{across + up, up - across, -across - up, across - up};
        for (std::size_t side = 0; side < 4; ++side)
            canvas.line(plane.point + corners[side], plane.point + corners[(side + 1) % 4], planeColour, 1);
        canvas.line(plane.point, plane.point + normal * arm, planeColour);
    }
    for (std::size_t index = 0; index < handles.size(); ++index) {
        const bool isOfPlane = index < 2 * project.cuts.planes.size(), isTip = isOfPlane && index % 2 == 1;
        if (const std::optional<QPointF> shown = canvas.frame.pointOf(handles[index].point))
            canvas.dot(*shown, isOfPlane ? planeColour : boxColour, isTip ? 4.5 : 6.5);
    }
}

} // namespace voxray
