#pragma once

#include "app/formats/readers/arrays/array_axes.hpp"
#include "app/formats/readers/zarr/zarr_store.hpp"

#include <QJsonArray>

namespace voxray {

/// A pyramid of arrays, finest first: one entry of a group's "multiscales".
class ZarrImage {
public:
    ZarrImage(ZarrNode group, QJsonObject multiscale);

    /// The group's path, and the image's own name if it has one.
    QString name() const;

    int levelCount() const { return static_cast<int>(multiscale_["datasets"].toArray().size()); }
    ZarrNode level(ZarrStore& store, int index) const;

    /// Sets the sizes, placement and unit of a level of that shape, and returns the role of each axis.
    std::vector<AxisRole> describe(int index, const Extents& shape, VolumeInfo& info) const;

private:
    QJsonValue dataset(int index) const { return multiscale_["datasets"][index]; }
    /// Undefined if the array has no such axis.
    QJsonValue axisWith(AxisRole role, const std::vector<AxisRole>& roles) const;
    std::vector<AxisLabel> labels(std::size_t axisCount) const;
    glm::dmat4 transformOf(const QJsonValue& holder, const std::vector<AxisRole>& roles) const;
    void applyOrientation(const std::vector<AxisRole>& roles, VolumeInfo& info) const;
    bool isColour(int channels) const;

    ZarrNode group_;
    QJsonObject multiscale_;
};

/// OME-Zarr has no colour type. Channels are colour if "omero" gives them these labels.
inline constexpr const char* colourChannelLabels[] = {"Red", "Green", "Blue", "Alpha"};

} // namespace voxray
