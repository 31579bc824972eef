#pragma once

#include "app/formats/placement.hpp"
#include "app/formats/readers/slices/stack.hpp"

namespace voxray {

struct TiffPage {
    Plane plane;
    PixelLayout layout;
    QByteArray description;
    const char* vendor = nullptr; ///< the kind of private tag, if any, in which a microscope describes the axes
    bool isAside = false;         ///< marked as a thumbnail, a level of a pyramid, or a mask
    bool isWhiteAtZero = false;
    int orientation = 1;
    std::optional<glm::dvec2> pixelsPerUnit;
    std::optional<double> millimetresPerUnit;
    /// If the pixels are one uncompressed run behind the tags, as with ImageJ: how many more such runs the file could
    /// hold, and the length of each.
    std::int64_t roomForPlanes = -1;
    std::int64_t storedBytes = 0;
};

using TiffPages = std::vector<TiffPage>;

/// The first page, or all of them in their order. Throws `Error` if one is damaged or not wholly in the file.
TiffPage firstPageOf(const QString& path, FileRole role);
TiffPages pagesOf(const QString& path, FileRole role, const Progress& progress);

/// A stack with no planes yet, of pages like this one, with what its tags say of their size and direction.
Stack stackLike(const TiffPage& page, const std::string& format);

/// The size of a pixel, in the unit of the resolution tags.
glm::dvec2 pixelSizeOf(const TiffPage& page);

/// Replaces the spacing of a stack, whose axes keep their directions.
void setSpacing(VolumeInfo& info, glm::dvec3 spacing);

} // namespace voxray
