#pragma once

#include "app/formats/placement.hpp"
#include "app/formats/readers/slices/stack.hpp"

namespace voxray {

struct TiffPage {
    Plane plane;
    PixelLayout layout;
    QByteArray description;
    bool isAside = false; ///< marked as a thumbnail, a level of a pyramid, or a mask
    int orientation = 1;
    std::optional<glm::dvec2> pixelsPerUnit;
    std::optional<double> millimetresPerUnit;
    std::int64_t pixelsAt = 0;
    std::int64_t storedBytes = 0; ///< if the pixels are one uncompressed run
    /// If that lies behind the tags, as with ImageJ: how many more such runs the file could hold.
    std::int64_t roomForPlanes = -1;
};

using TiffPages = std::vector<TiffPage>;

/// In their order. Throws `Error` if one is damaged or not wholly in the file.
TiffPages pagesOf(const StorePath& path, FileRole role, const Progress& progress);

/// A stack with no planes yet, of pages like this one, with what its tags say of their size and direction.
Stack stackLike(const TiffPage& page, const std::string& format);

/// The size of a pixel, in the unit of the resolution tags.
glm::dvec2 pixelSizeOf(const TiffPage& page);

/// Replaces the spacing of a stack, whose axes keep their directions.
void setSpacing(VolumeInfo& info, glm::dvec3 spacing);

/// For a microscope that knows the size of a pixel, the distance between slices, or both. An unknown `depth` is 0.
void setMicrometres(Stack& stack, std::optional<glm::dvec2> pixel, double depth);

} // namespace voxray
