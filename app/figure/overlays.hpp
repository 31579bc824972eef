#pragma once

#include "app/figure/measure_overlay.hpp"

namespace voxray {

/// What the window adds to a slice's details.
struct DetailOptions {
    std::optional<LayerId> selected; ///< whose window they give
    double raisedBy = 0;             ///< to leave room for a slider
    MeasureDisplay measures;
};

bool hasOverlays(const Project& project);

/// Whether the tile has a slice's details in its corner.
bool hasSliceDetails(const Project& project, const Tile& tile);

/// Whether the tile has a scale bar, but cannot have one of the length that is asked for.
bool replacesScaleBar(const Project& project, const Tile& tile);

/// Draws the measures, and the overlays that the project asks for. The window and the exports both call this.
void paintOverlays(QPainter& painter, const Project& project, const Tile& tile, const DetailOptions& details = {});

/// Such as "01:30", "00:02.5" or "1:05:00", or "3 / 40" where the time between timepoints is not known.
QString textOfTime(const Project& project);

/// As minutes and seconds, with hours if `longest` has any.
QString textOfSeconds(double seconds, double longest, int decimals);

} // namespace voxray
