#pragma once

#include "compute/ct/orbit.hpp"
#include "compute/error.hpp"
#include "compute/progress.hpp"

namespace voxray {

/// Projections, and what is needed to understand them.
struct Scan {
    Volume projections; ///< a slice for each view, of one real channel and one timepoint
    ScanGeometry geometry;
    // For each pixel. Without a flat picture, the projections are line integrals.
    std::vector<float> flat;
    std::vector<float> dark;

    glm::ivec2 detector() const { return projections.info.size; }
};

/// A reconstruction has met a view in which nothing was measured.
class BlankView : public Error {
public:
    using Error::Error;
};

/// For each pixel 1 / (flat − dark), or 0 if it is dead. None for line integrals. Throws `Error` if most see no beam.
std::vector<float> gainsOf(const Scan& scan);

/// Whether some rows of a view, stored in that way, are nearly all gaps or without beam. It looks at a few hundred.
bool isBlank(const Scan& scan, std::span<const float> gains, int firstRow, std::span<const std::byte> pixels,
             ElementType type, Rescale rescale);

/// Of those that have a matrix. At a glance, a view whose middle rows have values is taken to be good.
std::vector<int> blankViewsOf(const Scan& scan, bool atAGlance = false, const Progress& progress = {});

/// A volume whose timepoints, if it has any, follow each other as slices. Throws `Error` if it cannot be projections.
Volume asProjections(const Volume& volume);

/// The rescaled values of one slice.
std::vector<float> pixelsOf(const Volume& projections, int view, std::optional<Band> rows = {});
std::vector<float> meanViewOf(const Volume& projections);

/// The same, but those rows are read now, and are quick to work on again.
Volume withRowsInMemory(const Volume& projections, Band rows, const Progress& progress = {});

} // namespace voxray
