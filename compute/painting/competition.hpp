#pragma once

#include "compute/painting/label_canvas.hpp"

namespace voxray {

inline constexpr std::size_t maxContestedVoxels = std::size_t{1} << 27;

/// The labels that take part grow at once over the background around them, and each voxel goes to the one that reaches
/// it through values most like those under its strokes. A lone label has that region's border against it. Throws
/// `Error` if nothing is painted, or past `maxContestedVoxels`.
LabelVoxels withGrownLabels(const LabelCanvas& canvas, const std::function<bool(LabelIndex)>& takesPart,
                            const Progress& progress = {});

/// The strokes that `grown` came from, with all that has been painted over it since. Labels that take no part stay
/// whole.
LabelVoxels withLaterStrokes(const LabelCanvas& now, const LabelVoxels& strokes, const LabelVoxels& grown,
                             const std::function<bool(LabelIndex)>& takesPart);

} // namespace voxray
