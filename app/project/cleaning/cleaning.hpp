#pragma once

#include "app/project/project.hpp"

// A layer's cleanups are a few numbers each, so undo and scene files keep no voxels. These say what they mean.
namespace voxray {

/// The cleanups in terms of the layer's field, which for labels holds indices.
struct Cleaning {
    std::shared_ptr<const Field> guide; ///< whose values decide; null if nothing is hidden
    std::vector<Cleanup> steps;
    bool hidesRims = false;

    bool operator==(const Cleaning&) const = default;
};

Cleaning cleaningOf(const Layer& layer);

/// A value of the layer's field that the mode does not show. Nothing if it shows all, so that only a gap will do.
std::optional<double> unseenValueOf(const Layer& layer, Mode mode);

/// The step that keeps those connected components of what the mode shows which have that many voxels; at 0, the
/// largest.
ComponentFilter componentFilterFor(const Layer& layer, Mode mode, double leastVoxels);

/// Adds a step, unless it repeats the last. Throws `Error` if there are too many.
void addCleanup(Layer& layer, Cleanup step);

/// Adds a lasso to the selected layer alone if that shows labels, and else to each visible layer that may be cut. The
/// outline is in places of the 3D view's picture.
void addLasso(Project& project, const std::vector<glm::dvec2>& outline, bool hidesInside, std::size_t selected = 0);

/// Whether it is a visible model, or points.
bool centresZones(const Layer& layer);
/// Hides what lies further from all of those, as they lie now, in the place of any zone that it had.
void limitToZone(const Project& project, Layer& layer, double radius);
/// Gives a zone that was stored without its centres those of the others, or of the hidden ones if none shows.
void centreBareZones(Layer& layer, std::span<const Layer> others);

} // namespace voxray
