#pragma once

#include "app/formats/open_volume.hpp"

namespace voxray {

/// Pictures of the open beam that were taken in a row.
struct FlatSeries {
    Volume frames;
    double view = 0; ///< when, counted in views: −0.5 is before the first
};

/// A CT scan that one file describes, but for its centre of rotation. Frames are slices, and stay on disk.
struct StoredScan {
    Volume projections; ///< without flats, darks and invalid frames; it has the warnings
    std::vector<FlatSeries> flats;
    std::optional<Volume> darks;
    std::optional<double> whiteLevel; ///< if the frames have been divided by their flats

    std::vector<double> degrees; ///< of each view; none if there is a note that they cannot be told
    std::string noteOnAngles;    ///< "cause", if they are not simply stated

    std::optional<glm::dvec2> pixelMm;
    std::optional<glm::dvec2> pixelAtAxisMm;
    std::optional<double> sourceToAxisMm;
    std::optional<double> axisToDetectorMm;
    std::optional<double> axisColumn;
    glm::bvec2 isFlipped{false};      ///< whether columns, and rows, are stored in reverse
    std::optional<double> centralRow; ///< as stored, where the rays are level, if that is not the middle
    std::vector<glm::dvec2> shifts;   ///< none, or by how many stored pixels each view is off
};

/// False for a folder, and for a file that cannot be read.
bool holdsStoredScan(const QString& path);

/// Nothing for any other path. Throws `Error` of the form "cause; way out".
std::optional<StoredScan> openStoredScan(const QString& path, const OpenOptions& options);

} // namespace voxray
