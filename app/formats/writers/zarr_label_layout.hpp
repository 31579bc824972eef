#pragma once

#include "app/formats/readers/zarr/zarr_image.hpp"
#include "app/formats/writers/zarr_layout.hpp"

namespace voxray {

/// A label image in the `labels` group of an OME-Zarr image. The specification has it follow that image's axes and
/// levels, and one hierarchy has one version of Zarr. Failures throw `Error`.
class ZarrLabelLayout {
public:
    /// Given IMAGE/labels/NAME.
    explicit ZarrLabelLayout(const QString& path);

    ZarrAxes axes() const { return axes_; }
    /// The image as it opens.
    const VolumeInfo& grid() const { return grid_; }
    /// Each in its place, finest first. Their x is the arrays' last axis, whatever the image calls that.
    const std::vector<VolumeInfo>& levels() const { return levels_; }

    /// The label image's metadata files, by their keys. May add to the labels' warnings.
    std::map<QString, QJsonObject> metadataOf(VolumeInfo& labels) const;
    /// Adds its name to the group's list, and keeps all else that the group says.
    void enlist() const;

private:
    QString name_;
    QString groupPath_;
    ZarrImage image_;
    ZarrNode group_; ///< as it was
    ZarrAxes axes_;
    VolumeInfo grid_;
    std::vector<VolumeInfo> levels_;
};

} // namespace voxray
