#pragma once

#include "kernels/render/parameters.h"
#include "render/scene/render_scene.hpp"

namespace voxray {

kernel::Triple tripleOf(glm::vec3 vector);
kernel::Linear linearOf(const glm::dmat3& matrix);
kernel::Affine affineOf(const glm::dmat4& matrix);
glm::dmat4 matrixOf(const kernel::Affine& affine);

/// How far from the scene's centre its layers may reach along parallel rays. Less than its radius only if it is thin
/// that way.
double reachAlong(const RenderScene& scene, glm::dvec3 direction);

/// What the rays of a scene have in common, whichever layer they pass through.
class RayGeometry {
public:
    explicit RayGeometry(const RenderScene& scene);

    /// The scene's step, lengthened if parallel rays run along very long voxels, or if a ray through all layers would
    /// otherwise take over 65,536 samples.
    double stepInWorld() const { return stepInWorld_; }

    /// By how much a layer is stretched along each of its axes. Where very flat or long voxels leave it thinner than a
    /// 400th of the picture, it would fall between the rays, or between their samples. It stays under a 200th.
    glm::dvec3 thickeningOf(const VolumeInfo& placed) const;

    /// In the shortest edges of a layer's voxels as they are drawn.
    double stepInEdgesOf(const VolumeInfo& placed) const;

    /// The least that a picture of the whole can show, or that its voxels can.
    double featureInWorld() const { return std::max(2 * extent_.shortestEdge, extent_.radius / 100); }

    /// Whether the rays cross only a slab too thin to leap in.
    bool isThinSlab() const;

    /// Sets the view, the cuts and the lighting for one layer. Gradients shorter than `weakestSurface`, in samples over
    /// two voxel edges, are lit as noise.
    void applyTo(kernel::Parameters& parameters, const VolumeInfo& placed, glm::dvec3 thickening, bool isCut,
                 double weakestSurface) const;

    /// From world space as the kernels have it.
    glm::dmat4 worldFromSteps() const;
    /// Those of a grid that has that space's own coordinates, for what has no voxels.
    kernel::Parameters parametersOfWorld() const;

private:
    Camera camera_;
    bool isShaded_;
    Lighting lighting_;
    Extent extent_;
    std::vector<ClipPlane> planes_;
    bool thickens_;
    double reach_ = 0;
    double stepInWorld_ = 0;
    double nearestInSteps_ = 0;
};

} // namespace voxray
