#pragma once

#include "app/formats/store/store_path.hpp"
#include "compute/volume/semantics.hpp"

#include <QString>

#include <glm/mat4x4.hpp>

namespace voxray {

/// One channel, tile, angle and illumination, at all timepoints.
struct SpimSetup {
    ChannelDescription channel;
    QString viewpoint; ///< the same for setups of the same tile and angle
    std::optional<glm::dvec3> voxelSize;
    QString unit;
    std::map<int, glm::dmat4> registrations; ///< by timepoint, from the voxels of the full resolution
};

/// The XML file of BigDataViewer and BigStitcher.
struct SpimData {
    QString loader;   ///< such as "bdv.hdf5"
    QString dataFile; ///< as it is named, from the XML file's folder
    std::map<int, SpimSetup> setups;
};

/// Nothing for a file of another kind. Throws `Error` for a damaged one.
std::optional<SpimData> readSpimData(const StorePath& path);

} // namespace voxray
