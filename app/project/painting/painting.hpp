#pragma once

#include "app/project/sources/source.hpp"
#include "compute/painting/label_canvas.hpp"

#include <mutex>

namespace voxray {

/// What growing all labels began with and led to.
struct LabelGrowth {
    std::size_t timepoint = 0;
    LabelVoxels strokes;
    LabelVoxels grown;
};

/// A label map at one moment of its editing. Copies share their tiles.
struct LabelVersion {
    std::vector<LabelVoxels> timepoints; ///< of indices into the labels
    SharedLabels labels;
    std::optional<LabelGrowth> growth; ///< the latest, so that it can be done again with more strokes
    std::optional<VolumeInfo> grid;    ///< if it is larger than that of the layer which it began as
};

inline ElementType indexTypeOf(const LabelVersion& version) {
    return version.timepoints.front()->original().volume.info.type;
}

/// The version that a scene held last, and its slabs there. Saving again packs only those that have changed.
struct PaintingEncoding {
    std::mutex mutex;
    std::vector<LabelVoxels> timepoints;
    std::vector<QByteArray> slabs;
};

/// Labels that were edited by hand. No file has them, so a scene holds them whole, and they outlive whatever they
/// began as.
struct Painting {
    LabelVersion version;
    QString path;          ///< of what they were painted on or began as, after which to name what is saved
    QStringList fileNames; ///< of that, if the layer was named after them
    std::shared_ptr<PaintingEncoding> encoding = std::make_shared<PaintingEncoding>(); ///< shared by all versions
};

/// A source whose volume has the labels' ids. `grid` gives its place.
std::shared_ptr<const Source> paintedSource(const VolumeInfo& grid, Painting painting);

/// A layer of all its labels, with or without voxels.
Layer paintedLayerOf(const Source& source, const Progress& progress = {});

/// With one label and no voxels, on another layer's grid and in its place. Throws `Error` if that is streamed.
Layer blankLabelsOn(const Project& project, const Layer& other);

/// Of a layer of labels, without what its cleanups hide. Throws `Error` if it is streamed.
LabelVersion versionOf(const Layer& layer, const DeviceSupply& device);

/// On the image's grid, if the layer's is a part of that, as a cropped mask's or a DICOM SEG's is.
LabelVersion extendedOver(const Layer& image, const Layer& layer, LabelVersion version);

/// In the keyframes too, or showing one would bring old voxels back.
void setVersion(Project& project, LayerId id, const LabelVersion& version);

/// Voxels that have the background everywhere.
LabelVoxels blankVoxels(glm::ivec3 size, ElementType type, LabelIndex background);

} // namespace voxray
